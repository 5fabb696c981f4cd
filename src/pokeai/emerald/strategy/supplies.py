"""What to buy, and which medicine to use."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.state.bag import BALLS, CURES, POTIONS, REPELS, REVIVES, Item
from pokeai.emerald.state.pokemon import Pokemon
from pokeai.emerald.strategy import roster

ROUNDS_OF_ARMS = 3
_TRINKETS = (*range(63, 68), *range(69, 72), *range(103, 111))
_A_GOOD_PRICE = 5000  # of which a clerk pays half


@dataclass(frozen=True)
class Need:
    """`count` items of these kinds, of which the first that a shop sells is bought."""

    kinds: tuple[int, ...]
    count: int
    is_worth_a_trip: bool = False


class Basket(NamedTuple):
    items: Counter[int]
    urgent: set[int]  # those that justify going to a shop


def potion_for(pokemon: Pokemon, bag: Counter[int]) -> int | None:
    """The weakest that mends most of the harm, or else the strongest."""
    owned = [item for item in POTIONS if bag[item]]
    enough = (item for item in owned if POTIONS[item] >= 0.8 * (pokemon.max_hp - pokemon.hp))
    return next(enough, owned[-1] if owned else None)


def cure_for(pokemon: Pokemon, bag: Counter[int]) -> int | None:
    return next((item for item, ills in CURES.items() if bag[item] and ills & pokemon.status), None)


def first_owned(kinds: Collection[int], bag: Counter[int]) -> int | None:
    return next((item for item in kinds if bag[item]), None)


def needs(
    party: Sequence[Pokemon], badges: int, wants_balls: bool, boosts: Collection[int]
) -> Iterator[Need]:
    """Most pressing first. The first of each thing comes before plenty of anything."""
    potions = _potions_for(roster.carrier_of(party))
    if wants_balls:
        yield Need((Item.GREAT_BALL, *BALLS), 5)
    yield Need(potions, 3 if badges else 7, is_worth_a_trip=True)
    if not badges:
        return
    yield Need((Item.SUPER_REPEL, *REPELS), min(1 + 2 * badges, 8), is_worth_a_trip=True)
    yield Need((Item.FULL_HEAL, Item.ANTIDOTE), 2)
    yield Need((Item.FULL_HEAL, Item.PARALYZE_HEAL), 2)
    yield from (Need((item,), 2 + badges // 2) for item in boosts)
    yield Need((Item.ESCAPE_ROPE,), 1)
    yield Need(potions, 4 + badges // 2)
    yield Need((Item.SUPER_REPEL, *REPELS), 3 + 2 * badges)
    if badges > 3:
        yield Need((Item.FULL_HEAL,), 4)
        yield Need(REVIVES, 2 * (len(party) > 1))


def arms(carrier: Pokemon, boosts: Collection[int], rounds: int = ROUNDS_OF_ARMS) -> Iterator[Need]:
    """For one hard fight. Each round adds some of everything."""
    for count in range(2, 2 * rounds + 1, 2):
        yield Need(_potions_for(carrier), 2 * count)
        yield from (Need((i,), min(count, 3) if i == Item.X_SPEED else count) for i in boosts)
        yield Need((Item.X_DEFEND,), count - 1)
        yield Need((Item.FULL_HEAL,), count // 2 + 1)


def league_needs(boosts: Collection[int]) -> Iterator[Need]:
    """In rounds, so that a thin purse buys some of everything."""
    for n in range(1, 5):
        yield from (Need((i,), (3 if i == Item.X_SPEED else 6) * min(n, 3), True) for i in boosts)
        yield Need((Item.HYPER_POTION,), 5 * n, is_worth_a_trip=True)
        yield Need((Item.FULL_RESTORE,), 3 * n, is_worth_a_trip=True)
        yield Need(REVIVES, 2 * n, is_worth_a_trip=True)
        yield Need((Item.FULL_HEAL,), 2 * n)


def valuables(tables: Tables) -> frozenset[int]:
    """What fetches a good price and is of no use to the agent: nuggets, vitamins and the like."""
    prices = {item: tables.item(item).price for item in _TRINKETS}
    return frozenset(item for item, price in prices.items() if price >= _A_GOOD_PRICE)


def _potions_for(pokemon: Pokemon) -> tuple[int, ...]:
    if pokemon.max_hp <= 45:
        return (Item.POTION,)
    if pokemon.max_hp < 90:
        return (Item.SUPER_POTION,)
    return (Item.HYPER_POTION, Item.SUPER_POTION) if pokemon.max_hp < 125 else (Item.HYPER_POTION,)


def basket(
    wanted: Collection[Need], stock: Collection[int], bag: Counter[int], money: int, tables: Tables
) -> Basket:
    """What to buy of this stock."""
    bought, urgent = Counter[int](), set()
    for need in wanted:
        item = next((kind for kind in need.kinds if kind in stock), None)
        if item is None:
            continue
        owned = sum(bag[kind] + bought[kind] for kind in set(need.kinds))
        count = min(need.count - owned, money // tables.item(item).price)
        if count > 0:
            bought[item] += count
            money -= count * tables.item(item).price
            if need.is_worth_a_trip and 2 * bought[item] >= need.count:
                urgent.add(item)
    return Basket(bought, urgent)
