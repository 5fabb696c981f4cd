"""Turns at the one emulator that a process can have open, so that it may hold many games."""

import weakref
from typing import NamedTuple

from pokeai.console.emulator import Emulator


class Snapshot(NamedTuple):
    """All that a console holds."""

    state: bytes
    battery: bytes

    @classmethod
    def of(cls, emulator: Emulator) -> "Snapshot":
        return cls(emulator.get_state(), emulator.battery())


class _Shared:
    def __init__(self, rom: bytes) -> None:
        self.emulator = Emulator(rom)
        self.power_on = Snapshot.of(self.emulator)
        self.users = weakref.WeakSet["Console"]()


_open = weakref.WeakValueDictionary[bytes, _Shared]()  # by ROM


class Console:
    """One game. It is put aside, as a snapshot, while another has the emulator."""

    def __init__(self, rom: bytes, draw_every: int) -> None:
        self._rom, self._draw_every = rom, draw_every
        self._shared = _open.get(rom) or _open.setdefault(rom, _Shared(rom))
        self._shared.users.add(self)
        self.power_on = self._shared.power_on
        self._aside: Snapshot | None = self.power_on
        self._earlier_frames = 0

    @property
    def emulator(self) -> Emulator:
        """With this game in it."""
        if self._aside:
            frames = self._earlier_frames
            self.load(self._aside)
            self._earlier_frames = frames
        return self._shared.emulator

    @property
    def frame(self) -> int:
        """How many have been played since `load`."""
        return self._earlier_frames + (0 if self._aside else self._shared.emulator.frame)

    def load(self, snapshot: Snapshot) -> Emulator:
        emulator = self._shared.emulator
        for other in self._shared.users:
            if other is not self and not other._aside:
                other._earlier_frames, other._aside = other.frame, Snapshot.of(emulator)
        emulator.restart(*snapshot, self._draw_every)
        self._aside, self._earlier_frames = None, 0
        return emulator

    def close(self) -> None:
        if self in (users := self._shared.users):
            users.remove(self)
            if not users:
                self._shared.emulator.close()
                del _open[self._rom]
