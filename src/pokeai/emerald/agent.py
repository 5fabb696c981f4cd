"""The agent's main loop: the next goal of the story, the team's errands, and a watchdog."""

import contextlib
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pokeai.console.emulator import Button, Emulator
from pokeai.emerald import story
from pokeai.emerald.cartridge.maps import Atlas
from pokeai.emerald.cartridge.places import name_of
from pokeai.emerald.cartridge.tables import STARTERS
from pokeai.emerald.input.controls import Controls, Overdue, Stalled
from pokeai.emerald.input.fighting import Policy
from pokeai.emerald.input.scenes import BlackedOut, EnteredHallOfFame, Scenes
from pokeai.emerald.story import MILESTONES, Goal
from pokeai.emerald.strategy.keepsakes import FREE_HAND, Keepsakes
from pokeai.emerald.stuck import Stuck
from pokeai.emerald.team.manager import Team
from pokeai.emerald.travel.routes import NoRoute
from pokeai.emerald.travel.walker import Walker
from pokeai.errors import PokeaiError

__all__ = ["Agent", "Stuck"]

_BRACING_DISTANCE = 900  # frames short of a fight
_FRAMES_PER_ATTEMPT = 60 * 3600  # an hour, besides any training
_FRAMES_TO_BOOT = 300
_MAX_STALLS, _MAX_LOSSES = 20, 20  # for one goal
_RESET = Button.A | Button.B | Button.START | Button.SELECT


class Agent:
    """Plays on from whatever state the emulator is in: all that it knows, it reads from the game.

    `on_event(kind, text)` hears of each "goal", "milestone", "battle", "blackout" and "stall", and
    of "free" moments, at which the player stands still. `keepsakes` are left as they were.
    """

    def __init__(
        self,
        emulator: Emulator,
        rom: bytes,
        starter: str = "mudkip",
        seed: int = 0,
        policy: Policy | None = None,
        on_event: Callable[[str, str], object] = lambda kind, text: None,
        keepsakes: Keepsakes = FREE_HAND,
    ) -> None:
        if starter not in STARTERS:
            raise PokeaiError(f"the starter must be one of {', '.join(STARTERS)}, not {starter!r}")
        self.controls = Controls(emulator)
        self.team = Team(self.controls, rom, seed, policy, on_event, keepsakes)
        self.scenes = Scenes(self.controls, self.team.handle, starter, seed)
        self.walker = Walker(self.scenes, Atlas(rom), self.team)
        self.walker.on_pause = partial(self.team.pause, self.walker)
        self.walker.avoids = lambda trainer: trainer not in self.team.crew.wanted_trainers
        self.field = self.scenes.field
        self._tell, self._keepsakes = on_event, keepsakes
        self._reached: set[str] | None = None

    def play(self, until: str = MILESTONES[-1]) -> None:
        """Returns on reaching the milestone, and raises Stuck if the agent cannot."""
        if until not in MILESTONES:
            raise PokeaiError(
                f"the milestone must be one of {', '.join(MILESTONES)}, not {until!r}"
            )
        stalls, losses = Counter[str](), Counter[str]()
        name = "start"
        while True:
            self.controls.deadline = self.controls.emulator.frame + _FRAMES_PER_ATTEMPT
            try:
                self.scenes.settle()
                self._note_milestones()
                if not (goal := story.next_goal(self.field, until)):
                    name = "put the team back"
                    self._put_back()
                    return
                name = goal.name
                self._attempt(goal)
            except EnteredHallOfFame:
                self._note_milestones()
                if self._keepsakes == FREE_HAND:
                    return
                # The game has saved itself with nothing put back yet, and the credits lead nowhere.
                self.controls.hold(_RESET, 10)
                self.controls.wait(_FRAMES_TO_BOOT)
            except BlackedOut:
                self._tell("blackout", name_of(self.field.map))
                losses[name] += 1
                if losses[name] == _MAX_LOSSES:
                    raise self._give_up(name, f"blacked out {_MAX_LOSSES} times") from None
            except Overdue as error:
                raise self._give_up(name, "an hour of play was not enough") from error
            except (Stalled, NoRoute) as error:
                self._tell("stall", str(error))
                stalls[name] += 1
                if stalls[name] == _MAX_STALLS:
                    raise self._give_up(name, str(error)) from error
                self.back_out(stalls[name])

    def _attempt(self, goal: Goal) -> None:
        self._tell("goal", goal.name)
        self._tell("free", "")
        self.scenes.speed_up()
        if not goal.trainers:
            foreseen = goal.foresee(self.walker.planner.region[goal.place])
            goal = replace(goal, trainers=tuple(foreseen.trainers))

        def is_done() -> bool:
            return goal.is_done(self.field)

        self.team.prepare(self.walker, goal)
        if goal.trainers and not is_done():
            self.walker.approach(goal.target, _BRACING_DISTANCE)
        if goal.trainers and not is_done():  # an errand may have run into the fight
            self.team.brace(self.walker, goal)
        for _ in range(2):  # some people have something else to say first
            self.walker.visit(goal.target, goal.answers, done=is_done)
            if is_done():
                return
        raise Stalled(f"nothing came of it; the last words were “{self.field.dialogue}”")

    def _put_back(self) -> None:
        if self._keepsakes != FREE_HAND:
            self.team.put_back(self.walker)

    def _note_milestones(self) -> None:
        """Tells of those reached in play, and not of those that a saved game came with."""
        reached = [g.name for g in story.goals() if g.name in MILESTONES and g.is_done(self.field)]
        for name in reached:
            if self._reached is not None and name not in self._reached:
                self._tell("milestone", name)
        self._reached = set(reached)

    def back_out(self, attempt: int) -> None:
        """Closes any menu, and lets people move on: for longer each time."""
        for _ in range(10 * attempt):
            if not self.field.has_control:
                self.controls.tap(Button.B)
            self.controls.wait(10)

    def _give_up(self, goal: str, reason: str) -> Stuck:
        where = f"{name_of(self.field.map)} {self.field.position}"
        if wishes := self.team.wishes():
            reason += f". With a free hand (--free-hand) it could {'; '.join(wishes)}"
        self.controls.deadline = self.controls.emulator.frame + _FRAMES_PER_ATTEMPT
        with contextlib.suppress(Stalled, NoRoute, Overdue, BlackedOut):
            self._put_back()
        return Stuck(f"stuck on “{goal}” in {where}: {reason}")
