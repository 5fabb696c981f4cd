"""Which screen and which menus are up, told by the functions that the game is running."""

import struct

from pokeai.console.emulator import Emulator
from pokeai.emerald.cartridge import addresses

_TASK = struct.Struct("<I?35x")
_N_TASKS = 16
TASK_DATA = 8  # where a task's sixteen halfwords of data start


class Screen:
    def __init__(self, emulator: Emulator) -> None:
        self.emulator = emulator

    @property
    def in_start_menu(self) -> bool:
        task = self.task(addresses.START_MENU_TASK)
        return (
            task is not None
            and self.emulator.u16(task + TASK_DATA) == 1
            and self.emulator.u32(addresses.START_MENU_CALLBACK) & ~1 == addresses.START_MENU_INPUT
        )

    @property
    def callback(self) -> int:
        """The function that runs the present screen."""
        return self.emulator.u32(addresses.MAIN_CALLBACK) & ~1

    def tasks(self) -> set[int]:
        """The functions that the game is running in the background."""
        return set(self._tasks())

    def task(self, function: int) -> int | None:
        """The address of the task that runs `function`, if one does."""
        return self._tasks().get(function)

    def _tasks(self) -> dict[int, int]:
        table = self.emulator.read(addresses.TASKS, _N_TASKS * _TASK.size)
        return {
            function & ~1: addresses.TASKS + i * _TASK.size
            for i, (function, active) in enumerate(_TASK.iter_unpack(table))
            if active
        }
