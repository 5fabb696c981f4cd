"""Looking after the team from the bag, with no walking: medicine, TMs, held items and order."""

from functools import partial

from pokeai.emerald.cartridge.tables import FIRST_SPECIAL_TYPE, HM_MOVES, FieldMove
from pokeai.emerald.deciding.steps import GiveItem, Step, Steps, Swap, UseItem
from pokeai.emerald.deciding.world import World
from pokeai.emerald.state.bag import ETHERS, REPELS, REVIVES, TYPE_BOOSTERS, Item
from pokeai.emerald.strategy import roster, supplies

_WORTH_A_TM = 0.035  # the gain in the worth of a moveset
_RELIED_ON = 0.4  # of the best attack's power
_MOST_DOSES = 8  # at one sitting, in case the game refuses an item
# An Ether gives 10 PP to one move, and an Elixir to each: the least that each should restore.
_WORTH_AN_ETHER, _WORTH_AN_ELIXIR = 7, 18


def attack_pp(world: World) -> dict[int, tuple[int, int]]:
    """By slot, the PP left and the PP when full of the attacks that the carrier relies on."""
    carrier = world.carrier
    powers = [world.movesets.power(carrier, move) for move in carrier.moves]
    return {
        slot: (carrier.pp[slot], world.tables.move(move).pp)
        for slot, move in enumerate(carrier.moves)
        if powers[slot] >= _RELIED_ON * max(powers)
    }


def stamina(world: World) -> float:
    """The share of its attacks' PP that the carrier has left."""
    shares = [left / full for left, full in attack_pp(world).values()]
    return sum(shares) / len(shares)


def boosts(world: World) -> list[int]:
    """The X items that would strengthen or hasten the attacks that the carrier relies on."""
    types = (world.tables.move(world.carrier.moves[slot]).type for slot in attack_pp(world))
    kinds = {Item.X_SPECIAL if t >= FIRST_SPECIAL_TYPE else Item.X_ATTACK for t in types}
    return [*sorted(kinds), Item.X_SPEED]


def mend(world: World, share: float, most: int = _MOST_DOSES) -> Steps:
    """Revives and cures the carrier, and brings it up to that share of its HP."""
    carrier, bag = world.carrier, world.bag
    if not carrier.hp:
        item = supplies.first_owned(REVIVES, bag)
    else:
        item = supplies.cure_for(carrier, bag)
        if item is None and carrier.hp < share * carrier.max_hp:
            item = supplies.potion_for(carrier, bag)
    if item is None or not most:
        return []
    return [UseItem(item, world.carrier_slot), partial(mend, share=share, most=most - 1)]


def revive_helpers(world: World, keep: int) -> Steps:
    """A helper left standing can revive the carrier in turn."""
    fallen = [slot for slot, p in enumerate(world.party) if not p.hp and not p.is_egg]
    return [UseItem(Item.REVIVE, slot) for slot in fallen[: max(world.bag[Item.REVIVE] - keep, 0)]]


def restore_pp(world: World, most: int = _MOST_DOSES) -> Steps:
    """Uses Ethers and Elixirs where little of them goes to waste."""
    used = {slot: full - left for slot, (left, full) in attack_pp(world).items()}
    slot = max(used, key=used.__getitem__)
    kinds = list(ETHERS[:2]) if used[slot] >= _WORTH_AN_ETHER else []
    if sum(used.values()) >= _WORTH_AN_ELIXIR:
        kinds[:0] = ETHERS[2:]
    if not (most and (item := supplies.first_owned(kinds, world.bag))):
        return []
    return [UseItem(item, world.carrier_slot, slot), partial(restore_pp, most=most - 1)]


def repel(world: World) -> Steps:
    item = supplies.first_owned(REPELS, world.bag)
    if not item or world.repel_steps or world.wants_wilds or not world.near.in_grass():
        return []
    return [UseItem(item)]


def lead_with_carrier(world: World) -> Steps:
    return [Swap(world.carrier_slot, 0)] if world.carrier_slot else []


def restore_order(world: World) -> Steps:
    """The player's Pokémon as they stood, and then any helpers."""
    order, slot = [pokemon.personality for pokemon in world.party], 0
    swaps: list[Step] = []
    for personality in world.keepsakes.party:
        if personality in order[slot:]:
            if (found := order.index(personality, slot)) != slot:
                swaps.append(Swap(found, slot))
                order[found], order[slot] = order[slot], personality
            slot += 1
    return swaps


def eat_candy(world: World) -> Steps:
    return [UseItem(Item.RARE_CANDY, world.carrier_slot)] if world.bag[Item.RARE_CANDY] else []


def equip(world: World) -> Steps:
    """Gives an empty-handed carrier whatever strengthens its best attack."""
    carrier = world.carrier
    best = max(carrier.moves, key=lambda move: world.movesets.power(carrier, move))
    item = TYPE_BOOSTERS.get(world.tables.move(best).type, 0)
    if not world.bag[item] or carrier.item or world.keepsakes.owns(carrier):
        return []
    return [GiveItem(item, world.carrier_slot)]


def study(world: World, most: int = 4) -> Steps:
    """Teaches the carrier the best of the TMs in the bag: at most a whole set of moves."""
    if not (most and (item := supplies.first_owned(useful_machines(world), world.bag))):
        return []
    return [UseItem(item, world.carrier_slot), partial(study, most=most - 1)]


def useful_machines(world: World) -> list[int]:
    """The TMs and HMs, owned or not, that would better the carrier's moves. Best first."""
    return [] if world.keepsakes.has_team else _better_machines(world)


def _better_machines(world: World) -> list[int]:
    carrier = world.carrier
    learnable = world.tables.species(carrier.species).machine_moves
    gains = {
        item: world.movesets.gain(carrier, move)[0]
        for item, move in world.tables.machines.items()
        if move in learnable - (HM_MOVES - roster.FIGHTING_HMS)
    }
    return sorted((i for i in gains if gains[i] >= _WORTH_A_TM), key=lambda i: -gains[i])


def machine_for(world: World, move: int) -> int | None:
    """The HM for a field move, once it is owned and a badge allows the move."""
    item = next(item for item, taught in world.tables.machines.items() if taught == move)
    allowed = world.badge_flags[list(FieldMove).index(FieldMove(move))]
    return item if allowed and world.bag[item] else None


def wishes(world: World) -> list[str]:
    """What a free hand would do for the carrier, in words."""
    if not world.keepsakes.has_team:
        return []
    tables, kept = world.tables, world.whole_bag - world.bag
    name = tables.species(world.carrier.species).name
    moves = (tables.machines[item] for item in _better_machines(world) if world.whole_bag[item])
    wishes = [f"teach {name} {tables.move(move).name}" for move in moves][:3]
    wishes += [
        f"use {tables.item(item).name} ({kept[item]} in the bag)"
        for item in (Item.RARE_CANDY, *ETHERS, *REVIVES)
        if kept[item]
    ]
    return [*wishes, "let the team evolve and replace its moves"]
