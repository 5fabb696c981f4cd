"""Which trips are worth their time: to a Pokémon Center, to a shop, or to an item."""

from collections.abc import Collection
from functools import partial

from pokeai.emerald.deciding import care
from pokeai.emerald.deciding.steps import Buy, CloseMenus, Heal, PickUp, Step, Steps
from pokeai.emerald.deciding.world import World
from pokeai.emerald.state.bag import ETHERS, TYPE_BOOSTERS, Item
from pokeai.emerald.strategy import roster, supplies
from pokeai.emerald.strategy.supplies import Basket, Need

_A_FEW_STEPS, NEAR, FAR, ANY_DISTANCE = 350, 1200, 4000, 40_000  # frames
_BADGES_TO_BUY_TMS = 6  # Lilycove, which sells them, comes next


def heal(world: World, within: int) -> Steps:
    return [Heal()] if world.near.has_center(within) else []


def recover(world: World) -> Steps:
    """The worse the carrier's state, the further it is worth walking to a Center."""
    if _wear(world) > 0.4 and (trip := heal(world, NEAR // 2)):
        return trip
    if care.stamina(world) < 0.35 and (trip := heal(world, 2 * NEAR)):
        return trip
    return [partial(care.mend, share=0.55), CloseMenus(), _heal_what_is_left]


def _heal_what_is_left(world: World) -> Steps:
    if (wear := _wear(world)) <= 0.5:
        return []
    return heal(world, ANY_DISTANCE if wear > 0.85 else FAR if wear > 0.7 else NEAR)


def _wear(world: World) -> float:
    """From 0 when fresh to 1 when out of HP or PP. An ailment alone is worth a short walk."""
    carrier = world.carrier
    ailing = 0.55 if carrier.status else 0.0
    return max(1 - carrier.hp / carrier.max_hp, 1 - care.stamina(world), ailing)


def gather(world: World) -> Steps:
    """Picks up what lies near the way and will pay for the steps."""
    if not world.badges or world.keepsakes.has_team:
        return []
    types = world.tables.species(world.carrier.species).types
    boosters = (TYPE_BOOSTERS[kind] for kind in types if kind in TYPE_BOOSTERS)
    wanted = frozenset({*ETHERS, Item.RARE_CANDY, Item.MASTER_BALL, *boosters})
    trip = [PickUp(wanted)] if world.near.has_item(wanted, _A_FEW_STEPS) else []
    return [*trip, partial(fetch_machine, within=2 * _A_FEW_STEPS)]


def fetch_machine(world: World, within: int) -> Steps:
    wanted = frozenset(care.useful_machines(world))
    if not (wanted and world.near.has_item(wanted, within)):
        return []
    return [PickUp(wanted), care.study, CloseMenus()]


def restock(world: World, within: int, for_gauntlet: bool = False) -> Steps:
    tables, boosts = world.tables, care.boosts(world)
    if for_gauntlet:
        needs = list(supplies.league_needs(boosts))
    else:
        wants_balls = world.badges > 0 and bool(roster.uncovered(world.party, tables))
        needs = list(supplies.needs(world.party, world.badges, wants_balls, boosts))
    if world.badges >= _BADGES_TO_BUY_TMS:
        machines = [item for item in care.useful_machines(world) if tables.item(item).price]
        needs.insert(0, Need(tuple(machines), 1, is_worth_a_trip=True))
    return [*shop(world, needs, within), care.study, CloseMenus()]


def shop(world: World, wanted: Collection[Need], within: int) -> Steps:
    """Makes one list for all the shops in reach, so that the first does not take every coin."""
    if not basket(world, wanted, [item for need in wanted for item in need.kinds]).urgent:
        return []
    stocks = world.near.stocks(within)
    items, urgent = basket(world, wanted, {item for stock in stocks for item in stock})
    trips: list[Step] = []
    for stock in stocks:
        if urgent.intersection(stock, items):
            trips.append(Buy(stock, {item: items.pop(item) for item in stock if item in items}))
    return trips


def basket(world: World, wanted: Collection[Need], stock: Collection[int]) -> Basket:
    return supplies.basket(wanted, stock, world.bag, world.money, world.tables)
