"""The jobs that are fights: training one Pokémon, and beating a trainer."""

import math
from dataclasses import dataclass
from functools import partial

from pokeai.emerald import story
from pokeai.emerald.cartridge.flags import FIRST_TRAINER_FLAG
from pokeai.emerald.cartridge.scripts import Forecast
from pokeai.emerald.cartridge.tables import N_TRAINERS, Tables
from pokeai.emerald.cartridge.tiles import Tile
from pokeai.emerald.deciding import errands, routines, steps, training
from pokeai.emerald.deciding.world import Spot
from pokeai.emerald.input.controls import Stalled
from pokeai.emerald.input.scenes import YES
from pokeai.emerald.jobs import blows, reach
from pokeai.emerald.jobs.job import PROGRESS, REGROUPING, Job, Refused
from pokeai.emerald.jobs.names import listed, spelt
from pokeai.emerald.jobs.party import PokemonJob
from pokeai.emerald.jobs.worksite import Worksite
from pokeai.emerald.situation import Choice, Fight, Kind, Situation, Switch
from pokeai.emerald.strategy import roster
from pokeai.emerald.travel import targets
from pokeai.emerald.travel.routes import Aim, Target
from pokeai.emerald.travel.terrain import Terrain

_LEAGUE = next(goal.trainers for goal in story.goals() if goal.is_gauntlet)
_MOST_TURNS_ALONE = 3
_BRACING_DISTANCE = 900  # frames short of a fight


@dataclass(frozen=True)
class Train(PokemonJob):
    """It goes first in each battle, and gives way to the strongest unless it can win alone."""

    level: int

    def is_done(self, site: Worksite) -> bool:
        return self.pokemon(site).level >= self.level

    def check(self, site: Worksite) -> None:
        self.check_at_hand(site)
        self._ground(site)

    def advance(self, site: Worksite) -> None:
        self.fetch(site)
        pupil = self.pokemon(site)
        site.wants_wilds, site.leader = True, pupil.personality
        site.team.intent = partial(share_battle, tables=site.tables, pupil=pupil.personality)
        ground = None
        while (now := self.pokemon(site)).level == pupil.level:
            if not now.hp or now.status:
                site.run(partial(errands.heal, within=errands.ANY_DISTANCE))
            site.get_ready()
            if not isinstance(ground, tuple):  # a trainer is good for one battle
                ground = self._ground(site)
            site.run(partial(_spar, ground=ground))
            if self.pokemon(site).experience > now.experience:
                site.allow_an_hour()

    def result(self, site: Worksite) -> str:
        pokemon = self.pokemon(site)
        return f"{site.name(pokemon.species)} is at level {pokemon.level}"

    def _ground(self, site: Worksite) -> Spot | int:
        world, pupil = site.world, self.pokemon(site)
        due = site.tables.experience_at(pupil.species, self.level) - pupil.experience
        if pupil.personality == world.carrier.personality:
            ground = training.best_ground(world, _LEAGUE, due)
        else:  # it gets half of a battle's experience, and none for a trainer's later Pokémon
            ground = training.best_ground(world, range(N_TRAINERS), 2 * due)
        if ground is None:
            reason = "no wild Pokémon that the party can safely fight live within reach"
            raise Refused(reason, (*PROGRESS, *REGROUPING))
        return ground


def _spar(_: object, ground: Spot | int) -> steps.Steps:
    return [steps.Spar(ground)]


def share_battle(situation: Situation, tables: Tables, pupil: int) -> Choice | None:
    """Whoever has been out shares the experience, and a switch comes before any blow."""
    if situation.must_switch or Kind.DOUBLE in situation.kind:
        return None
    own, carrier = situation.active.pokemon, roster.carrier_of(situation.party)
    if own.personality != pupil or carrier.personality == pupil:
        return None
    choice: Choice = Switch(situation.party.index(carrier))
    ours, worst = blows.ours(situation, tables), blows.worst_of_theirs(situation, tables)
    if ours and Kind.TRAINER not in situation.kind:
        slot = max(ours, key=lambda slot: ours[slot].least)
        turns = math.ceil(situation.opponents[1].pokemon.hp / ours[slot].least)
        if turns <= _MOST_TURNS_ALONE and (turns + 1) * worst < own.hp:
            choice = Fight(slot)
    return choice if choice in situation.choices() else None


@dataclass(frozen=True)
class Beat(Job):
    """The nearest of the trainers who is waiting. Rivals and grunts are many under one name."""

    trainers: tuple[int, ...]

    def is_done(self, site: Worksite) -> bool:
        beaten = sum(map(site.field.has_beaten, self.trainers))
        if "beaten" not in site.notes:
            site.notes["beaten"] = beaten
            if beaten and (self._is_league or site.walker.destination(self._target) is None):
                site.notes["beaten"] -= 1
        return beaten > site.notes["beaten"]

    def check(self, site: Worksite) -> tuple[Target, list[reach.Need]]:
        """Whom to fight next, and what the way there needs."""
        name = self._name(site)
        if self._is_league:
            if site.field.badges < len(story.BADGES):
                raise Refused(f"{name} is in the League, which takes all eight badges", PROGRESS)
            return self._target, []
        target: Target = self._target
        try:
            moves = reach.require(site, target, f"{name} is")
        except LookupError:
            reason = f"{name} is not waiting for a battle at this point in the story"
            raise Refused(reason, PROGRESS) from None
        except Refused:
            # In Norman's gym, each win opens the next door.
            gyms = [p for p in reach.find(site, self._target) if site.walker.atlas[p].is_gym]
            target = targets.anyone(lambda t, p: t.place in gyms and p.local_id in t.trainers)
            if site.walker.destination(target) is None:
                raise
            moves = []
        world = site.world
        is_alone = sum(not pokemon.is_egg for pokemon in world.party) < 2
        if is_alone and all(site.tables.trainer(n).is_double for n in self.trainers):
            raise Refused(f"{name} will fight only a party of two or more", REGROUPING)
        return target, moves

    def advance(self, site: Worksite) -> None:
        target, moves = self.check(site)
        if self._is_league:  # its doors lock, so the only way out is through
            site.play_story(story.MILESTONES[-1])
            return
        reach.prepare(site, moves)
        site.get_ready()
        goal = self._goal(site, target)

        def is_done() -> bool:
            return goal.is_done(site.field) or self.is_done(site)

        site.walker.approach(target, _BRACING_DISTANCE)
        if not is_done():  # the way may have led past the trainer's eyes
            site.run(partial(routines.brace, goal=goal))
        if not is_done():
            site.walker.visit(target, [YES], done=is_done)
        if not is_done():
            raise Stalled(f"no battle came of it; the last words were “{site.field.dialogue}”")

    def result(self, site: Worksite) -> str:
        return f"{self._name(site)} has been beaten"

    @property
    def _is_league(self) -> bool:
        return not set(self.trainers).isdisjoint(_LEAGUE)

    def _name(self, site: Worksite) -> str:
        names = (spelt(site.tables.trainer(trainer).name) for trainer in self.trainers)
        return listed(dict.fromkeys(names), "or")

    def _is_waiting(self, script: Forecast) -> bool:
        flag = script.facts.flag
        return any(n in self.trainers and not flag(FIRST_TRAINER_FLAG + n) for n in script.trainers)

    def _target(self, terrain: Terrain) -> dict[Tile, Aim]:
        people = targets.anyone(lambda land, p: self._is_waiting(land.state.then(p.script)))
        scenes = {tile: Aim() for tile, scene in terrain.scenes.items() if self._is_waiting(scene)}
        return scenes or dict(people(terrain))

    def _goal(self, site: Worksite, target: Target) -> story.Goal:
        """The fights that the nearest of the target's scripts has in store."""
        for _, (terrain, tile, _), aim in site.walker.planner.matches(target):
            scripts = [p.script for p in terrain.people if p.local_id == aim.local_id]
            fights = (terrain.state.then(scripts[0]) if scripts else terrain.scenes[tile]).trainers
            done = story.Done(FIRST_TRAINER_FLAG + fights[-1])
            return story.Goal(f"beat {self._name(site)}", done, terrain.place, trainers=(*fights,))
        raise Stalled(f"the way to {self._name(site)} has closed")
