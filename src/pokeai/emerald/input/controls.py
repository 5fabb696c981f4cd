"""Pressing buttons, and making sure that the game noticed."""

import enum
from collections.abc import Callable

from pokeai.console.emulator import Button, Emulator
from pokeai.emerald.cartridge import addresses
from pokeai.emerald.state.screen import Screen
from pokeai.errors import PokeaiError


class Stalled(PokeaiError):
    """The game did not do what a press should have made it do."""


class Overdue(PokeaiError):
    """Play went on past `Controls.deadline`."""


class StartMenu(enum.IntEnum):
    POKEDEX = 0
    POKEMON = 1
    BAG = 2
    POKENAV = 3
    PLAYER = 4
    SAVE = 5
    OPTION = 6


class Controls(Screen):
    """The only way in which the agent acts. No wait is endless: each has a limit in frames."""

    def __init__(self, emulator: Emulator) -> None:
        super().__init__(emulator)
        #: The frame after which every press raises Overdue, whichever loop makes it.
        self.deadline: int | None = None

    def hold(self, buttons: int, frames: int = 1) -> None:
        if self.deadline is not None and self.emulator.frame > self.deadline:
            raise Overdue("ran out of time")
        self.emulator.step(buttons, frames)

    def wait(self, frames: int = 1) -> None:
        self.hold(0, frames)

    def tap(self, button: int) -> None:
        self.hold(button)
        self.hold(0)

    def wait_until(self, test: Callable[[], object], what: str, limit: int = 600) -> None:
        self._repeat(self.wait, test, what, limit)

    def press_until(
        self, button: int, test: Callable[[], object], what: str, limit: int = 600
    ) -> None:
        """Taps `button` until `test` passes, which may be before the first tap."""
        self._repeat(lambda: self.tap(button), test, what, limit)

    def _repeat(
        self, act: Callable[[], None], test: Callable[[], object], what: str, limit: int
    ) -> None:
        last_frame = self.emulator.frame + limit
        while not test():
            if self.emulator.frame >= last_frame:
                raise Stalled(f"waited in vain for {what}")
            act()

    def point_at(self, choice: int, cursor: int = addresses.MENU_CURSOR) -> None:
        """Moves the cursor of an upright menu, which is the byte at `cursor`."""
        u8 = self.emulator.u8
        button = Button.DOWN if u8(cursor) < choice else Button.UP
        self.press_until(button, lambda: u8(cursor) == choice, f"menu entry {choice}", 120)

    def dial(self, address: int, value: int, button: int) -> None:
        """Taps `button` until the halfword at `address` is `value`."""
        self.press_until(button, lambda: self.emulator.u16(address) == value, "a choice")

    def open_from_start_menu(self, entry: StartMenu) -> None:
        """Returns as soon as the game has taken the choice."""
        memory = self.emulator
        self.press_until(Button.START, lambda: self.in_start_menu, "the start menu")
        entries = memory.read(addresses.START_MENU_ENTRIES, memory.u8(addresses.START_MENU_SIZE))
        if entry not in entries:
            raise Stalled(f"the start menu has no {entry.name}")
        self.point_at(entries.index(entry), addresses.START_MENU_CURSOR)
        self.press_until(Button.A, lambda: not self.in_start_menu, f"{entry.name} to open")
