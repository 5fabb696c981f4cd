"""Gaining a level, from whoever gives most experience for the time."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache, partial

from pokeai.emerald.cartridge.tables import N_TRAINERS, Encounter, Tables
from pokeai.emerald.deciding import care, errands
from pokeai.emerald.deciding.steps import CloseMenus, NoteProgress, Spar, Steps, Tell
from pokeai.emerald.deciding.world import Spot, World
from pokeai.emerald.state.bag import Item
from pokeai.emerald.travel.terrain import WILD_BATTLE

# In frames. A step to and fro takes longer than one straight on.
_A_BLOW, _TRAINER_GREETING, _TRAINER_POKEMON, _PACE = 400, 900, 750, 12
_SAFE_ODDS = 0.92
_A_FAIR_RATE = 0.6  # of the usual one
_BADGES_TO_EAT_CANDY = 4  # it gives a whole level, so it is kept for the dearer ones
_FROM_A_TRAINER = 1.5  # times the experience
# Of a trainer's Pokémon: the experience yield at first, what each badge adds, and the level beside
# the carrier's.
_FIRST_YIELD, _YIELD_A_BADGE, _USUAL_LEVEL_GAP = 70, 10, 0.8


@lru_cache(1)
def wilds(tables: Tables) -> Mapping[Spot, Sequence[Encounter]]:
    by_spot = defaultdict(list)
    for encounter in tables.encounters:
        by_spot[encounter.place, encounter.in_water].append(encounter)
    return dict(by_spot)


def frames_a_battle(slots: Sequence[Encounter]) -> float:
    """To find a wild Pokémon there, and to fell it."""
    return WILD_BATTLE + _A_BLOW + _PACE * slots[0].steps


def gain_level(world: World, why: str, rivals: Collection[int] = (), then: Steps = ()) -> Steps:
    """Spars with anyone but `rivals`. `then` follows only if there was a way to gain the level."""
    level, started = world.carrier.level, world.frame

    def go_on(world: World, ground: Spot | int | None = None) -> Steps:
        if world.carrier.level != level:
            return [NoteProgress(started), care.study, CloseMenus(), *then]
        return [errands.recover, partial(spar, last=ground)]

    def spar(world: World, last: Spot | int | None) -> Steps:
        ground = last if isinstance(last, tuple) else best_ground(world, rivals)
        return [] if ground is None else [Spar(ground), partial(go_on, ground=ground)]

    candy: Steps = [care.eat_candy, CloseMenus()] if _candies(world) else []
    return [Tell(f"training from level {level}, {why}"), *candy, go_on]


def _candies(world: World) -> int:
    return world.bag[Item.RARE_CANDY] if world.badges >= _BADGES_TO_EAT_CANDY else 0


def usual_fight(world: World) -> float:
    """The experience from a trainer on the way, who has two Pokémon."""
    usual_yield = _FIRST_YIELD + _YIELD_A_BADGE * world.badges
    return 2 * _FROM_A_TRAINER * usual_yield * _USUAL_LEVEL_GAP * world.carrier.level / 7


def usual_rate(world: World) -> float:
    """Experience a frame, from such trainers."""
    return usual_fight(world) / (_TRAINER_GREETING + 2 * _TRAINER_POKEMON)


def frames_to_reach(world: World, level: int, rate: float) -> float:
    """At `rate` experience a frame, once the candy is eaten."""
    carrier = world.carrier
    due = world.tables.experience_at(carrier.species, max(level - _candies(world), 1))
    return max(due - carrier.experience, 0) / rate


def best_ground(world: World, rivals: Collection[int] = (), due: int = 0) -> Spot | int | None:
    ground, _ = best_training(world, rivals, due) or (None, 0)
    return ground


def best_training(
    world: World, rivals: Collection[int] = (), due: int = 0
) -> tuple[Spot | int, float] | None:
    """The trainer, or the wild Pokémon, that promise most experience a frame; and that rate.

    A walk is weighed against the experience that is `due`, or else the carrier's next two levels.
    """
    tables, carrier = world.tables, world.carrier

    ahead = tables.experience_at(carrier.species, min(carrier.level + 2, 100))
    due = due or max(ahead - carrier.experience, 1)
    rates: dict[Spot | int, float] = {}
    for spot, frames in world.near.spots(2 * errands.FAR).items():
        slots = wilds(tables)[spot]
        if max(slot.level for slot in slots) <= carrier.level:
            battles = due / sum(s.chance * _experience(tables, s.species, s.level) for s in slots)
            rates[spot] = due / (2 * frames + battles * frames_a_battle(slots))
    for trainer, frames in world.near.trainers(2 * errands.FAR).items():
        rates[trainer] = _rate_from(tables, trainer, frames)
    ranked = sorted((c for c in rates if c not in {*world.spent, *rivals}), key=lambda c: -rates[c])
    return next(((c, rates[c]) for c in ranked if isinstance(c, tuple) or is_safe(world, c)), None)


def _experience(tables: Tables, species: int, level: int) -> float:
    return tables.species(species).experience_yield * level / 7  # the game's formula


def _rate_from(tables: Tables, trainer: int, walk: int = 0) -> float:
    team = tables.trainer(trainer).team
    gain = _FROM_A_TRAINER * sum(_experience(tables, foe.species, foe.level) for foe in team)
    return gain / (walk + _TRAINER_GREETING + _TRAINER_POKEMON * len(team))


def worth_a_fight(world: World) -> frozenset[int]:
    """The trainers whose experience comes not much slower than is usual at the carrier's level."""
    least = _A_FAIR_RATE * usual_rate(world)
    return frozenset(t for t in range(1, N_TRAINERS) if _rate_from(world.tables, t) >= least)


def is_safe(world: World, trainer: int) -> bool:
    return not lacks_partner(world, [trainer]) and chance(world, [trainer]) >= _SAFE_ODDS


def chance(world: World, trainers: Sequence[int]) -> float:
    return world.odds.against(trainers, world.party, world.bag, world.badge_flags)


def lacks_partner(world: World, trainers: Sequence[int]) -> bool:
    """A pair of trainers will not fight fewer than two Pokémon."""
    able = sum(pokemon.can_fight for pokemon in world.party)
    return able < 2 and any(world.tables.trainer(trainer).is_double for trainer in trainers)
