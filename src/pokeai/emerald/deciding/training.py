"""Gaining a level, from whoever gives most experience for the time."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache, partial

from pokeai.emerald.cartridge.tables import Encounter, Tables
from pokeai.emerald.deciding import care, errands
from pokeai.emerald.deciding.steps import CloseMenus, NoteProgress, Spar, Steps, Tell
from pokeai.emerald.deciding.world import Spot, World
from pokeai.emerald.travel.terrain import WILD_BATTLE

# In frames. A step to and fro takes longer than one straight on.
_A_BLOW, _TRAINER_GREETING, _TRAINER_POKEMON, _PACE = 400, 900, 750, 12
_SAFE_ODDS = 0.95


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

    # Candy gives a whole level, so it is best kept for the dearest levels.
    candy: Steps = [care.eat_candy, CloseMenus()] if all(world.badge_flags) else []
    return [Tell(f"training from level {level}, {why}"), *candy, go_on]


def best_ground(world: World, rivals: Collection[int] = (), due: int = 0) -> Spot | int | None:
    """The trainer, or the wild Pokémon, that promise most experience for the time.

    A walk is weighed against the experience that is `due`, or else the carrier's next two levels.
    """
    tables, carrier = world.tables, world.carrier

    def experience(species: int, level: int) -> float:
        return tables.species(species).experience_yield * level / 7  # the game's formula

    def is_safe(trainer: int) -> bool:
        if trainer in rivals or lacks_partner(world, [trainer]):
            return False
        return chance(world, [trainer]) >= _SAFE_ODDS

    ahead = tables.experience_at(carrier.species, min(carrier.level + 2, 100))
    due = due or max(ahead - carrier.experience, 1)
    rates: dict[Spot | int, float] = {}
    for spot, frames in world.near.spots(2 * errands.FAR).items():
        slots = wilds(tables)[spot]
        if max(slot.level for slot in slots) <= carrier.level:
            battles = due / sum(s.chance * experience(s.species, s.level) for s in slots)
            rates[spot] = due / (2 * frames + battles * frames_a_battle(slots))
    for trainer, frames in world.near.trainers(2 * errands.FAR).items():
        team = tables.trainer(trainer).team
        # Half as much again from a trainer, and as much again in prize money.
        gain = 2 * sum(experience(member.species, member.level) for member in team)
        rates[trainer] = gain / (1.5 * frames + _TRAINER_GREETING + _TRAINER_POKEMON * len(team))
    ranked = sorted((c for c in rates if c not in world.spent), key=lambda c: -rates[c])
    return next((c for c in ranked if isinstance(c, tuple) or is_safe(c)), None)


def chance(world: World, trainers: Sequence[int]) -> float:
    return world.odds.against(trainers, world.party, world.bag, world.badge_flags)


def lacks_partner(world: World, trainers: Sequence[int]) -> bool:
    """A pair of trainers will not fight fewer than two Pokémon."""
    able = sum(pokemon.can_fight for pokemon in world.party)
    return able < 2 and any(world.tables.trainer(trainer).is_double for trainer in trainers)
