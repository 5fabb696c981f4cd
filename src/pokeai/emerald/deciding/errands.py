"""Which trips are worth their time: to a Pokémon Center, to a shop, or to an item."""

from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import partial

from pokeai.emerald.deciding import care
from pokeai.emerald.deciding.steps import Buy, CloseMenus, Heal, PickUp, Step, Steps
from pokeai.emerald.deciding.world import World
from pokeai.emerald.state.bag import ETHERS, TYPE_BOOSTERS, Item
from pokeai.emerald.strategy import roster, supplies
from pokeai.emerald.strategy.supplies import Basket, Need

_A_FEW_STEPS, NEAR, FAR, ANY_DISTANCE = 350, 1200, 4000, 40_000  # frames
_WELL_OFF = 15_000  # with which no valuable is worth stooping for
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
    if world.money < _WELL_OFF:
        wanted |= supplies.valuables(world.tables)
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
            whole_list = {} if trips else dict(items)  # the first clerk buys enough for them all
            trip = purchase(world, stock, whole_list)
            trips.append(replace(trip, items={i: items.pop(i) for i in stock if i in items}))
    return trips


def basket(world: World, wanted: Collection[Need], stock: Collection[int]) -> Basket:
    means = world.money + sum(surplus(world).values())
    return supplies.basket(wanted, stock, world.bag, means, world.tables)


def purchase(world: World, stock: list[int], items: Mapping[int, int]) -> Buy:
    """Paid for by selling the dearest of the surplus, as far as the purse falls short."""
    short = sum(world.tables.item(item).price * n for item, n in items.items()) - world.money
    sold = []
    for item, takings in surplus(world).most_common():
        if short > 0:
            sold.append(item)
            short -= takings
    return Buy(stock, items, tuple(sold))


def surplus(world: World) -> Counter[int]:
    """What a clerk pays for one of each valuable, and of each TM that is no use to the carrier."""
    if world.keepsakes.has_team:
        return Counter()
    tables, carrier = world.tables, world.carrier
    learnable = tables.species(tables.species_at(carrier.species, 100)).machine_moves
    spare = supplies.valuables(tables) | {
        item
        for item, move in tables.machines.items()
        if world.bag[item] and not (move in learnable and tables.move(move).power)
    }
    return +Counter(
        {item: tables.item(item).price // 2 for item in sorted(spare) if world.bag[item]}
    )
