"""A game played in steps: what is seen after each, and which of the story's goals it reached."""

import itertools
from collections.abc import Collection, Iterable

import numpy as np
from numpy.typing import NDArray

from pokeai.emerald.game import Game
from pokeai.errors import PokeaiError
from pokeai.learning.consoles import Console, Snapshot
from pokeai.learning.observations import GOALS, OBSERVATIONS, Arrays, Observer, has_begun, is_whole

FRAMES_PER_STEP = 16  # one tile on foot
_MOST_FRAMES_PER_STEP = 3600


def choose(what: str, value: object, choices: Collection[str]) -> str:
    """The choice that is meant, whatever the letter case and the spacing."""

    def plain(name: object) -> str:
        return " ".join(str(name).lower().replace("-", " ").replace("_", " ").split())

    for choice in choices:
        if plain(choice) == plain(value):
            return choice
    raise PokeaiError(f"{what} must be one of {', '.join(choices)}; not {value!r}")


def check_frames(frames: int) -> int:
    if not (hasattr(frames, "__index__") and 1 <= frames <= _MOST_FRAMES_PER_STEP):
        raise PokeaiError(f"a step has 1 to {_MOST_FRAMES_PER_STEP} frames, not {frames!r}")
    return int(frames)


class Episodes:
    """The environment and the export both play through this, and so see the same."""

    def __init__(self, rom: bytes, observe: str, frames_per_step: int, draws: bool = False) -> None:
        """With `draws`, `screen` is kept up to date even if it is not observed."""
        self._frames_per_step = frames_per_step
        self._sees_screen, self._sees_state = (
            name in OBSERVATIONS[observe] for name in ("screen", "map")
        )
        self._draws = draws or self._sees_screen
        self.console = Console(rom, frames_per_step if self._draws else _MOST_FRAMES_PER_STEP)
        self._game = Game(self.console.emulator, rom)
        self._observer = Observer(self._game, rom)
        self._opening: tuple[Snapshot, NDArray[np.uint8]] | None = None
        #: The goals that the start came with or that play has reached. None until a game begins.
        self.done: set[str] | None = None

    @property
    def game(self) -> Game:
        self._game.memory = self.console.emulator
        return self._game

    @property
    def goal(self) -> str:
        """The first that is still open."""
        return next(itertools.filterfalse((self.done or ()).__contains__, GOALS), "")

    def begin(self, start: Snapshot) -> None:
        if not self._opening or self._opening[0] != start:
            emulator = self.console.load(start)
            emulator.step()  # a state holds no picture
            self._opening = start, emulator.screen()
        self.console.load(start)
        self.screen, self.done = self._opening[1], None
        self._observer.clear()
        self._read()
        if not is_whole(self._game):  # its flags may be half moved
            self.done = None

    def press(self, buttons: Iterable[int]) -> None:
        """Holds each for one frame."""
        emulator = self.console.emulator
        for held, frames in itertools.groupby(buttons):
            emulator.step(held, len(list(frames)))

    def end_step(self, patience: int = 0) -> tuple[str, ...]:
        """Waits for the frame that is drawn, and returns the goals reached for the first time.

        It waits up to `patience` steps more for a frame on which the game can be read.
        """
        emulator = self.console.emulator
        emulator.step(frames=-emulator.frame % self._frames_per_step)
        for _ in range(patience):
            if not is_whole(self._game):
                emulator.step(frames=self._frames_per_step)
        if self._draws and emulator.frame:
            self.screen = emulator.screen()
        return self._read() if is_whole(self._game) else ()

    def observation(self) -> Arrays:
        arrays = {"screen": self.screen} if self._sees_screen else {}
        if self._sees_state:
            arrays |= self._observer.arrays
        return {name: array.copy() for name, array in arrays.items()}

    def _read(self) -> tuple[str, ...]:
        if not has_begun(self._game):
            return ()
        if self._sees_state:
            self._observer.read_the_rest()
        if not self._observer.read_story() and self.done is not None:
            return ()
        done = list(itertools.compress(GOALS, self._observer.arrays["goals"].tolist()))
        if self.done is None:
            self.done = set(done)
        reached = tuple(goal for goal in done if goal not in self.done)
        self.done.update(reached)
        return reached
