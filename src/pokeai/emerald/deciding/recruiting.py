"""Who is in the party: pupils for field moves, from the PC or the wild, and a player's own."""

from collections.abc import Sequence
from functools import partial

from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.cartridge.tables import FieldMove
from pokeai.emerald.deciding import care, errands, training
from pokeai.emerald.deciding.errands import ANY_DISTANCE, FAR
from pokeai.emerald.deciding.steps import (
    CloseMenus,
    Deposit,
    Hunt,
    Seek,
    Stall,
    StartPC,
    Steps,
    UseItem,
    Withdraw,
)
from pokeai.emerald.deciding.world import Spot, World
from pokeai.emerald.state.bag import BALLS
from pokeai.emerald.state.pokemon import PARTY_SIZE
from pokeai.emerald.story import Goal
from pokeai.emerald.strategy import roster, supplies
from pokeai.emerald.strategy.supplies import Need

_MOST_HUNTS = 60
_BALLS_FOR_A_HUNT = (Need(BALLS[::-1], 6, True), Need(BALLS, 1, True))


def learn_moves_for(world: World, goal: Goal) -> Steps:
    """An HM's move is for good, so a player's team gets one only when the way demands it."""
    moves: Sequence[int] = goal.moves
    # The goal in the tunnel is itself a rock, which no route has to break.
    if world.keepsakes.has_team and goal.place != Place.RUSTURF_TUNNEL:
        moves = world.near.moves_needed(goal, [m for m in moves if m != FieldMove.FLY])
    return [partial(learn_field_move, move=move) for move in moves]


def learn_field_move(world: World, move: int) -> Steps:
    machine = care.machine_for(world, move)
    if machine is None or world.knows(move):
        return []

    def teach(world: World) -> Steps:
        slot = _pupil_for(world, move)
        return [] if slot is None or world.knows(move) else [UseItem(machine, slot), CloseMenus()]

    if move == FieldMove.FLY:  # only a shortcut
        is_full = world.keepsakes.has_team and len(world.party) == PARTY_SIZE
        return teach(world) if is_full else recruit(world, move, FAR, then=[teach])
    otherwise: Steps = [
        partial(training.gain_level, why="to earn money for balls"),
        Stall(f"found no Pokémon with room to learn {world.tables.move(move).name}"),
    ]
    return recruit(world, move, ANY_DISTANCE, [teach], otherwise)


def find_partner(world: World, trainers: Sequence[int]) -> Steps:
    if not training.lacks_partner(world, trainers) or sum(not p.is_egg for p in world.party) > 1:
        return []
    moves = roster.uncovered(world.party, world.tables)
    return recruit(world, min(moves), ANY_DISTANCE) if moves else []


def recruit(
    world: World,
    move: int,
    within: int,
    then: Steps = (),
    otherwise: Steps = (),
    tries: int = _MOST_HUNTS,
) -> Steps:
    """Gets a Pokémon that can learn `move` into the party. `otherwise` follows if it cannot."""
    if not tries:
        return otherwise
    if world.knows(move) or _pupil_for(world, move) is not None:
        return then
    again = partial(
        recruit, move=move, within=within, then=then, otherwise=otherwise, tries=tries - 1
    )

    def search(world: World) -> Steps:
        if place := _boxed_pupil(world, move):
            return [make_room, StartPC(), Withdraw(*place), again]
        return [make_room, buy_balls, hunt]

    def buy_balls(world: World) -> Steps:
        has_balls = supplies.first_owned(BALLS, world.bag)
        return [] if has_balls else errands.shop(world, _BALLS_FOR_A_HUNT, within)

    def hunt(world: World) -> Steps:
        if supplies.first_owned(BALLS, world.bag) and (spot := _best_spot(world, move, within)):
            return [Hunt(spot), again]
        return otherwise

    return [errands.recover, Seek(move), search]


def make_room(world: World) -> Steps:
    def deposit(world: World) -> Steps:
        return [Deposit(roster.most_spare(world.party, world.keepsakes))]

    return [StartPC(), deposit] if len(world.party) == PARTY_SIZE else []


def reunite(world: World) -> Steps:
    """Fetches the player's party back from the PC, where helpers go if they are in the way."""

    def fetch(world: World, place: tuple[int, int], personality: int) -> Steps:
        party, theirs = [pokemon.personality for pokemon in world.party], world.keepsakes.party
        if party.count(personality) >= theirs.count(personality):
            return []
        trip: Steps = [StartPC(), Withdraw(*place)]
        if len(party) < PARTY_SIZE:
            return trip
        helper = next(p for p in reversed(party) if p not in theirs)
        return [StartPC(), Deposit(party.index(helper)), *trip]

    return [
        partial(fetch, place=place, personality=pokemon.personality)
        for place, pokemon in world.near.boxes().items()
        if pokemon.personality in world.keepsakes.party
    ]


def _pupil_for(world: World, move: int) -> int | None:
    return roster.pupil_for(move, world.party, world.tables, world.keepsakes)


def _boxed_pupil(world: World, move: int) -> tuple[int, int] | None:
    """Those that the player left in the PC stay in their places."""
    keepsakes = world.keepsakes
    for place, pokemon in world.near.boxes().items():
        if pokemon.personality in keepsakes.others:
            continue
        if move in pokemon.moves or roster.has_room_for(pokemon, move, world.tables, keepsakes):
            return place
    return None


def _best_spot(world: World, move: int, within: int) -> Spot | None:
    """Where a pupil for `move` is soonest met."""
    costs = {}
    for spot, frames in world.near.spots(within).items():
        slots = training.wilds(world.tables)[spot]
        helpful = (slot for slot in slots if roster.would_help(slot.species, {move}, world.tables))
        if chance := sum(slot.chance for slot in helpful):
            costs[spot] = 2 * frames + training.frames_a_battle(slots) / chance
    return min(costs, key=costs.__getitem__, default=None)
