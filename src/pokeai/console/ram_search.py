"""Finding where a game keeps a value, by watching how the value changes."""

from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from pokeai.console.emulator import EWRAM, EWRAM_SIZE, IWRAM, IWRAM_SIZE, Emulator
from pokeai.errors import PokeaiError


class RamSearch:
    """Starts with every aligned address in RAM. Play a little, say what happened, and repeat.

    Each test looks at memory as it is now, keeps the addresses that pass, and returns the search.
    """

    def __init__(self, emulator: Emulator, size: int = 2, signed: bool = False) -> None:
        if size not in (1, 2, 4):
            raise PokeaiError(f"a value takes 1, 2 or 4 bytes, not {size}")
        self._emulator = emulator
        self._dtype = np.dtype(f"<{'i' if signed else 'u'}{size}")
        self._candidates = np.arange((EWRAM_SIZE + IWRAM_SIZE) // size)
        self._values = self._read()

    @property
    def addresses(self) -> list[int]:
        offsets = self._candidates * self._dtype.itemsize
        bases = np.where(offsets < EWRAM_SIZE, EWRAM, IWRAM - EWRAM_SIZE)
        return list((bases + offsets).tolist())

    def __len__(self) -> int:
        return len(self._candidates)

    def equal(self, value: int) -> Self:
        self._look()
        return self._keep(self._values == value)

    def changed(self, by: int | None = None) -> Self:
        """By any amount since the last test, or else by exactly `by`, which may be negative."""
        change = self._look()
        return self._keep(change != 0 if by is None else change == by)

    def unchanged(self) -> Self:
        return self.changed(by=0)

    def increased(self) -> Self:
        return self._keep(self._look() > 0)

    def decreased(self) -> Self:
        return self._keep(self._look() < 0)

    def _read(self) -> NDArray[np.int64]:
        ram = self._emulator.read(EWRAM, EWRAM_SIZE) + self._emulator.read(IWRAM, IWRAM_SIZE)
        return np.frombuffer(ram, self._dtype)[self._candidates].astype(np.int64)

    def _look(self) -> NDArray[np.int64]:
        """Returns how much each value has changed."""
        before, self._values = self._values, self._read()
        return self._values - before

    def _keep(self, passed: NDArray[Any]) -> Self:
        self._candidates, self._values = self._candidates[passed], self._values[passed]
        return self
