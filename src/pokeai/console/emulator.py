"""A headless Game Boy Advance, on stable-retro's mGBA core. It knows nothing of any game."""

import ctypes
import enum
import functools
import gc
import os
import signal
import tempfile
import time
from array import array
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pokeai.console import saves
from pokeai.console._bus import Bus
from pokeai.errors import PokeaiError, RomError, SaveError

FRAMES_PER_SECOND = 2**24 / 280_896
EWRAM, EWRAM_SIZE = 0x02000000, 0x40000
IWRAM, IWRAM_SIZE = 0x03000000, 0x8000
ROM = 0x08000000
FLASH = 0x0E000000
_TRIAL_FRAMES, _PACING_FRAMES = 30, 3
_LEAST_TRIAL_SECONDS = 0.5  # of CPU time
_TRIAL_PATIENCE = 100  # times as long as the frames of a sound state take on this computer


class Button(enum.IntFlag):
    """The bits are those of the console's key register."""

    NONE = 0
    A = 1
    B = 2
    SELECT = 4
    START = 8
    RIGHT = 16
    LEFT = 32
    UP = 64
    DOWN = 128
    R = 256
    L = 512


_RETRO_ORDER = "B NONE SELECT START UP DOWN LEFT RIGHT A NONE L R"


@functools.cache
def retro_action(buttons: int) -> NDArray[np.uint8]:
    """The same buttons as an action for `stable_retro`."""
    if not 0 <= buttons < 2 * Button.L:
        raise PokeaiError(f"{buttons} is not a set of buttons")
    return np.array([bool(buttons & Button[name]) for name in _RETRO_ORDER.split()], np.uint8)


def import_retro() -> Any:
    try:
        import stable_retro
    except ModuleNotFoundError as error:
        raise PokeaiError(
            "the emulator is not installed: pip install 'classic-game-ai[emerald]'"
        ) from error
    return stable_retro


class Emulator(Bus):
    """A console just switched on, or as `state` left it, with `battery` as the saved game.

    Without `battery`, the saved game is the one that mGBA stored with the state, if any.
    Memory and ROM are read with `u8`, `s8`, `u16`, `s16`, `u32` and `read`. Drawing costs a
    good part of a frame, so only one frame in `draw_every` is drawn; play is the same either way.
    The cartridge's clock chip is left unplugged, as with a dry battery, so that the same buttons
    give the same game on any day. A process can have one emulator open at a time.
    """

    def __init__(
        self,
        rom: bytes,
        battery: bytes | None = None,
        draw_every: int = 16,
        state: bytes | None = None,
    ) -> None:
        retro = import_retro()
        gc.collect()  # an emulator that was dropped unclosed may still hold the core
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "rom.gba")
            path.write_bytes(rom)
            try:
                self._retro: Any = retro.RetroEmulator(str(path))
            except RuntimeError as error:
                if "multiple" in str(error):
                    raise PokeaiError("a process can have one emulator open: close it") from error
                raise RomError("it is not a Game Boy Advance ROM") from error
        self._core: Any = ctypes.CDLL(str(next(Path(retro.core_path()).glob("mgba_libretro.*"))))
        self._reset_core(max(draw_every, 1) - 1)
        self._later_skip: int | None = None
        #: The buttons held on each frame so far.
        self.log = array("H")
        self._held = -1
        self._hooks: list[tuple[int, Callable[[], object]]] = []
        self._next_hook = -1
        try:
            if battery is None and state is not None:
                battery = saves.embedded_battery(state)
            if battery is not None:
                self._write(FLASH, saves.checked_battery(battery))
            self.set_state(self.get_state() if state is None else state, trusted=state is None)
        except BaseException:
            self.close()
            raise

    def _reset_core(self, skipped_frames: int) -> None:
        set_environment, reset = (
            ctypes.cast(function, ctypes.c_void_p).value or 0
            for function in (self._core.retro_set_environment, self._core.retro_reset)
        )
        self._attach(set_environment, reset, skipped_frames)

    def restart(self, state: bytes, battery: bytes, draw_every: int) -> None:
        """Plays on as a new emulator would from a trusted state, but is far quicker to open.

        `set_state` alone keeps a little of the sound hardware, which can shift the game's timing.
        The count of frames starts again, and the first and each multiple of `draw_every` is drawn.
        """
        self._reset_core(max(draw_every - 2, 0))
        self._later_skip, self._next_hook = draw_every - 1, -1
        del self.log[:]
        self._write(FLASH, saves.checked_battery(battery))
        self.set_state(state, trusted=True)

    @property
    def frame(self) -> int:
        """How many frames have been played."""
        return len(self.log)

    def step(self, buttons: int = 0, frames: int = 1) -> None:
        """Plays `frames` frames with exactly `buttons` held."""
        for _ in range(frames):
            if buttons != self._held:
                self._retro.set_button_mask(retro_action(buttons), 0)
                self._held = buttons
            try:
                self._retro.step()
            finally:  # Ctrl-C arrives just as a frame ends, and the log must not miss that frame
                self.log.append(buttons)
            if len(self.log) >= self._next_hook:
                self._run_hooks()

    def every(self, frames: int, hook: Callable[[], object]) -> None:
        """Calls `hook` whenever the frame count reaches a multiple of `frames`."""
        self._hooks.append((frames, hook))
        self._next_hook = -1

    def _run_hooks(self) -> None:
        if self._later_skip is not None:
            self._skip(self._later_skip)
            self._later_skip = None
        frame = self.frame
        self._next_hook = min((frame - frame % n + n for n, _ in self._hooks), default=1 << 62)
        for period, hook in self._hooks:
            if frame % period == 0:
                hook()

    def screen(self) -> NDArray[np.uint8]:
        """The last frame drawn, as 160 x 240 x RGB."""
        return np.asarray(self._retro.get_screen())

    def get_state(self) -> bytes:
        """Everything but the battery save, in mGBA's raw format."""
        # The core skips unused fields, which stable-retro's own call leaves full of stale memory.
        state = ctypes.create_string_buffer(saves.STATE_SIZE)
        if not self._core.retro_serialize(state, ctypes.c_size_t(len(state))) & 0xFF:
            raise PokeaiError("this stable-retro has another mGBA core than the one we know, 0.7")
        return state.raw

    def set_state(self, state: bytes, trusted: bool = False) -> None:
        """Takes the result of `get_state`, or the contents of a .state or .ss1 file.

        Unless it is `trusted`, the state is tried out first, which takes some milliseconds.
        """
        state = saves.fit_state(state, like=self.get_state())
        if not (trusted or self._survives(state)):
            raise SaveError("the save state is damaged")
        self._retro.set_state(state)
        # The core reports success even for a state that it refused.
        if saves.memory_sha1(self.get_state()) != saves.memory_sha1(state):
            raise SaveError("the emulator refused the save state")

    def _survives(self, state: bytes) -> bool:
        """Plays a little in a copy of this process. A raw state has no checksum, and damage in it
        can hold the core in one frame for ever, deaf even to Ctrl-C."""
        if not (child := os.fork()):
            try:
                signal.signal(signal.SIGPROF, signal.SIG_DFL)
                started = time.process_time()
                for _ in range(_PACING_FRAMES):
                    self._retro.step()
                pace = (time.process_time() - started) / _PACING_FRAMES
                limit = pace * _TRIAL_FRAMES * _TRIAL_PATIENCE
                signal.setitimer(signal.ITIMER_PROF, max(limit, _LEAST_TRIAL_SECONDS))
                self._retro.set_state(state)
                for _ in range(_TRIAL_FRAMES):
                    self._retro.step()
            finally:
                os._exit(0)
        return os.waitpid(child, 0)[1] == 0

    def battery(self) -> bytes:
        """What the game has saved to the cartridge, as a .sav file holds it."""
        return self.read(FLASH, saves.BATTERY_SIZE)

    def close(self) -> None:
        self._detach()
        self._hooks.clear()
        self._retro = self._core = _Closed()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class _Closed:
    def __getattr__(self, name: str) -> Any:
        raise PokeaiError("the emulator has been closed")
