"""Emerald as a Gymnasium environment. Importing this registers `pokeai/Emerald-v0`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokeai.console.emulator import FRAMES_PER_SECOND, Button
from pokeai.emerald.cartridge.rom import read_rom
from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.game import Game
from pokeai.emerald.jobs.job import Refused
from pokeai.emerald.jobs.names import Names
from pokeai.emerald.jobs.orders import read_order, simple_orders
from pokeai.emerald.jobs.player import Player
from pokeai.emerald.stuck import Stuck
from pokeai.errors import PokeaiError
from pokeai.files import StrPath
from pokeai.learning import starts
from pokeai.learning.consoles import Snapshot
from pokeai.learning.episodes import FRAMES_PER_STEP, Episodes, check_frames, choose
from pokeai.learning.observations import GOALS, OBSERVATIONS, Form
from pokeai.runs.playing import read_start
from pokeai.runs.record import Start

try:
    import gymnasium
    from gymnasium import spaces
except ModuleNotFoundError as error:
    raise PokeaiError(
        "the environment needs Gymnasium: pip install 'classic-game-ai[gym]'"
    ) from error

__all__ = ["GOALS", "EmeraldEnv"]

Info = dict[str, Any]

_BUTTONS = ("NONE", "UP", "DOWN", "LEFT", "RIGHT", "A", "B", "START", "SELECT")
_TAPPED = Button.A | Button.B | Button.START | Button.SELECT
_N_BUTTON_SETS = 2 * Button.L
_PATIENCE = 60  # steps after a job, whose observation must not be the one from before it
_START_OPTIONS = ("start", "state", "save")


class EmeraldEnv(gymnasium.Env[Any, Any]):
    """Each of the story's goals earns 1, and the goal `until` ends the episode.

    `actions` are "buttons", "frames" (a set of buttons for each frame), "jobs" or a list of jobs.
    `observe` is "screen", "state" or "both". An episode begins at `start` (power-on, a milestone or
    a demonstration's), or in the files `state` and `save`; `reset` takes these three as options.
    """

    metadata = {"render_modes": ["rgb_array"]}  # noqa: RUF012

    def __init__(
        self,
        rom: StrPath | None = None,
        *,
        actions: str | Sequence[str] = "buttons",
        observe: str = "screen",
        start: str | Snapshot | None = None,
        state: StrPath | None = None,
        save: StrPath | None = None,
        until: str | None = None,
        frames_per_step: int = FRAMES_PER_STEP,
        max_wait: int = 0,
        free_hand: bool = True,
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = render_mode and choose("render_mode", render_mode, ["rgb_array"])
        self._observe = choose("observe", observe, OBSERVATIONS)
        self._until = until and choose("until", until, GOALS)
        self._frames = check_frames(frames_per_step)
        if not (hasattr(max_wait, "__index__") and max_wait >= 0):
            raise PokeaiError(f"max_wait is a number of steps, not {max_wait!r}")
        self._max_wait, self._free_hand, self._rom = max_wait, free_hand, read_rom(rom)
        self.metadata = self.metadata | {"render_fps": FRAMES_PER_SECOND / self._frames}

        boxes = {name: _box(form) for name, form in OBSERVATIONS[self._observe].items()}
        self.observation_space = boxes["screen"] if len(boxes) == 1 else spaces.Dict(boxes)
        #: Action `i` is `actions[i]`: a button's name, or a job. Empty for "frames".
        self._kind, self.actions = _read_actions(actions, self._rom)
        self.action_space = (
            spaces.Discrete(len(self.actions))
            if self.actions
            else spaces.MultiDiscrete([_N_BUTTON_SETS] * self._frames, np.uint16)
        )

        self._start = self._read_start(start, state, save)
        self._snapshots: dict[str | Start, Snapshot] = {}
        # Opened by `reset`: a vector environment makes one more of these, only for its spaces.
        self._opened: Episodes | None = None
        self._player: Player | None = None

    @property
    def game(self) -> Game:
        """The game as it stands. Its `memory` is the emulator."""
        return self._episodes.game

    @property
    def _episodes(self) -> Episodes:
        if not self._opened:
            raise gymnasium.error.ResetNeeded("the game has not been started: call reset()")
        return self._opened

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Any, Info]:
        super().reset(seed=seed)
        for name in options or ():
            if name not in _START_OPTIONS:
                raise PokeaiError(f"reset's options are {', '.join(_START_OPTIONS)}; not {name!r}")
        start = self._read_start(**options) if options else self._start
        if not self._opened:
            self._opened = Episodes(self._rom, self._observe, self._frames, bool(self.render_mode))
        episodes = self._opened
        episodes.begin(self._snapshot(start))
        if self._until in (episodes.done or ()):
            raise PokeaiError(f"the start has already reached {self._until}: choose a later end")
        for _ in range(self.np_random.integers(self._max_wait + 1)):
            episodes.press([Button.NONE])
            episodes.end_step()
        if self._kind == "jobs":
            emulator, dice = episodes.console.emulator, int(self.np_random.integers(2**31))
            self._player = Player(emulator, self._rom, free_hand=self._free_hand, seed=dice)
        return self._observation(), self._info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, Info]:
        episodes, outcome = self._episodes, {}
        if self._kind == "jobs":
            outcome = self._do(action if isinstance(action, str) else self._named(action))
        else:
            episodes.press(self._presses(action))
        reached = episodes.end_step(_PATIENCE if outcome else 0)
        is_over, is_stuck = (self._until or GOALS[-1]) in reached, outcome.get("status") == "stuck"
        info = self._info(reached) | outcome
        return self._observation(), float(len(reached)), is_over, is_stuck, info

    def render(self) -> Any:
        return self._episodes.screen.copy() if self.render_mode else None

    def close(self) -> None:
        if self._opened:
            self._opened.console.close()
        self._opened = self._player = None

    def _read_start(
        self,
        start: str | Snapshot | None = None,
        state: StrPath | None = None,
        save: StrPath | None = None,
    ) -> str | Start:
        if state is not None or save is not None:
            if start is not None:
                raise PokeaiError("give a start, or else a state or a save, but not both")
            if not (files := read_start(state, save)):
                raise PokeaiError("the name of the state or the save is empty")
            return files
        if isinstance(start, Snapshot):
            return Start(*start)
        default = "pokedex" if self._kind == "jobs" else starts.POWER_ON  # jobs need a Pokémon
        return choose("start", default if start is None else start, starts.STARTS)

    def _snapshot(self, start: str | Start) -> Snapshot:
        if start not in self._snapshots:
            console = self._episodes.console
            if len(self._snapshots) > 100:  # half a megabyte each, and a curriculum may be endless
                del self._snapshots[next(iter(self._snapshots))]
            self._snapshots[start] = (
                starts.at_milestone(console, self._rom, start)
                if isinstance(start, str)
                else starts.from_files(console, self._rom, start)
            )
        return self._snapshots[start]

    def _named(self, action: Any) -> str:
        if not (hasattr(action, "__index__") and 0 <= action < len(self.actions)):
            raise PokeaiError(f"an action is from 0 to {len(self.actions) - 1}, not {action!r}")
        return self.actions[int(action)]

    def _presses(self, action: Any) -> list[int]:
        if self._kind == "buttons":
            button = Button[self._named(action)].value
            # The game acts on a new press, so one held into the next step would be lost.
            is_let_go = button & _TAPPED.value and self._frames > 1
            return [button] * (self._frames - 1) + [0 if is_let_go else button]
        held: NDArray[Any] = np.asarray(action)
        is_shaped = held.shape == (self._frames,) and held.dtype.kind in "iu"
        if not (is_shaped and held.min() >= 0 and held.max() < _N_BUTTON_SETS):
            raise PokeaiError(f"an action is {self._frames} sets of buttons, not {action!r}")
        return list(held.tolist())

    def _do(self, job: str) -> dict[str, str]:
        assert self._player
        self._player.emulator = self._episodes.console.emulator  # with this game in it
        try:
            outcome = self._player.do(job)
        except (Refused, Stuck) as error:
            status = "refused" if isinstance(error, Refused) else "stuck"
            return {"status": status, "text": str(error)}
        return {"status": outcome.status, "text": outcome.text}

    def _observation(self) -> Any:
        arrays = self._episodes.observation()
        return arrays["screen"] if self._observe == "screen" else arrays

    def _info(self, reached: tuple[str, ...] = ()) -> Info:
        episodes = self._episodes
        return {"frame": episodes.console.frame, "goal": episodes.goal, "reached": reached}


def _box(form: Form) -> spaces.Space[Any]:
    limits = np.iinfo(form.dtype)
    return spaces.Box(limits.min, form.high or limits.max, form.shape, form.dtype)


def _read_actions(actions: str | Sequence[str], rom: bytes) -> tuple[str, tuple[str, ...]]:
    if isinstance(actions, str):
        kind = choose("actions", actions, ("buttons", "frames", "jobs"))
        if kind == "jobs":
            return kind, simple_orders(Tables(rom))
        return kind, _BUTTONS if kind == "buttons" else ()
    if not len(actions):
        raise PokeaiError("the list of jobs is empty")
    names = Names(Tables(rom))
    for job in actions:
        read_order(job, names)
    return "jobs", tuple(actions)


gymnasium.register("pokeai/Emerald-v0", f"{__name__}:EmeraldEnv")
