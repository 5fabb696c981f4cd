"""A blind run's referee, who reads the story's flags to score it and tells the explorer nothing."""

import contextlib
import re
from collections.abc import Callable

from pokeai.console.emulator import FRAMES_PER_SECOND, Emulator
from pokeai.emerald import story
from pokeai.emerald.blind.battles import BlindParty
from pokeai.emerald.blind.body import BlindBody
from pokeai.emerald.cartridge.places import Place, name_of
from pokeai.emerald.input.controls import Controls, Overdue, Stalled
from pokeai.emerald.input.fighting import Policy
from pokeai.emerald.input.scenes import EnteredHallOfFame
from pokeai.emerald.state.field import Field
from pokeai.emerald.strategy.keepsakes import FREE_HAND, Keepsakes
from pokeai.emerald.stuck import Stuck
from pokeai.errors import RunError
from pokeai.explorer import Aim, Explorer, Memory

_PLACES = {"route-101": Place.ROUTE101} | {
    place.name.lower().replace("_", "-"): place for place in Place if place < Place.ROUTE101
}
#: Where a blind run may be told to stop, besides after some hours.
MILESTONES = (*story.MILESTONES, *_PLACES)
DEFAULT_MILESTONE = "oldale-town"
MOST_HOURS = 500  # a run folder holds the buttons of 600
_HOUR = round(3600 * FRAMES_PER_SECOND)
_HOURS_TO_GIVE_UP = 4  # with no new tile
_SCORING_FRAMES = 60


def after_hours(hours: float) -> str:
    """The milestone that a run reaches by lasting so long."""
    if not (isinstance(hours, int | float) and 0.001 <= hours <= MOST_HOURS):
        raise RunError(f"hours must be from 0.001 to {MOST_HOURS}, not {hours!r}")
    return f"{hours:g}-hours"


def hours_in(milestone: str) -> float | None:
    match = re.fullmatch(r"(\d+(?:\.\d+)?)-hours", milestone)
    return float(match[1]) if match else None


class BlindRun:
    """Takes the same arguments as `Agent`, and the `memory` in which the explorer learns."""

    def __init__(
        self,
        emulator: Emulator,
        rom: bytes,
        starter: str = "mudkip",
        seed: int = 0,
        policy: Policy | None = None,
        on_event: Callable[[str, str], object] = lambda kind, text: None,
        keepsakes: Keepsakes = FREE_HAND,
        memory: Memory | None = None,
    ) -> None:
        self._emulator, self._field, self._tell = emulator, Field(emulator), on_event
        self._controls = Controls(emulator)
        self._party = BlindParty(self._controls, rom, policy, on_event, keepsakes)
        self._body = BlindBody(self._controls, self._party, starter, seed, keepsakes.has_team)
        self.explorer = Explorer(self._body, self._party, memory)
        self._reached: set[str] | None = None
        self._aim: Aim | None = None
        self._n_tiles = self._n_losses = self._score_at = 0

    def play(self, until: str = DEFAULT_MILESTONE) -> None:
        self._controls.deadline = self._emulator.frame + _HOURS_TO_GIVE_UP * _HOUR
        hours = hours_in(until)

        def is_over() -> bool:
            self._tell("free", "")
            frame = self._emulator.frame
            if frame < self._score_at:
                return False
            self._score_at = frame + _SCORING_FRAMES
            self._report(is_patient=hours is not None)
            is_reached = until in self._score() or bool(hours and frame >= hours * _HOUR)
            if is_reached:
                self._score_at = frame  # so that it stays over
            return is_reached

        try:
            self._body.get_ready()
            self.explorer.explore(is_over)
            self._put_back()
        except EnteredHallOfFame:
            if until not in self._score():
                raise Stuck(f"the game ended before {until}") from None
        except (Overdue, Stalled) as error:
            reason = str(error)
            if isinstance(error, Overdue):
                reason = f"{_HOURS_TO_GIVE_UP} hours of exploring found no new tile, nor {until}"
            with contextlib.suppress(Stalled, Overdue):
                self._put_back()
            raise Stuck(reason) from error

    def _put_back(self) -> None:
        self._controls.deadline = self._emulator.frame + _HOUR
        self._body.settle()
        self._party.put_back()

    def _score(self) -> set[str]:
        """Tells of the milestones reached in play, and not of those that a save came with."""
        field = self._field
        goals = (goal for goal in story.goals() if goal.name in story.MILESTONES)
        reached = [goal.name for goal in goals if goal.is_done(field)]
        for name in reached:
            if self._reached is not None and name not in self._reached:
                self._tell("milestone", name)
        self._reached = set(reached)
        for name, place in _PLACES.items():
            if self._body.spot.place == place:
                self._tell("milestone", name)
                reached.append(name)
        return set(reached)

    def _report(self, is_patient: bool) -> None:
        party, n_tiles = self._party, len(self.explorer.chart)
        if n_tiles > self._n_tiles or is_patient:
            self._controls.deadline = self._emulator.frame + _HOURS_TO_GIVE_UP * _HOUR
        if party.n_losses > self._n_losses:
            self._tell("blackout", name_of(self._field.map))
        if party.aim is not self._aim:
            self._tell("goal", party.aim.value)
        self._n_tiles, self._n_losses, self._aim = n_tiles, party.n_losses, party.aim
