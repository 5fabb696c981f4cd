"""Casting a rod at the water ahead, and striking when something bites."""

from pokeai.console.emulator import Button
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.input.menus import Menus
from pokeai.emerald.state.screen import TASK_DATA

_BITING = 7  # the one step at which A does not scare the Pokémon off


def cast(menus: Menus, rod: int) -> None:
    """Returns as the line comes in, with a battle about to begin or with nothing."""
    controls = menus.controls
    menus.use_key_item(rod)
    controls.wait_until(lambda: controls.task(at.FISHING_TASK), "the cast")
    for _ in menus.patiently("reel in", 4000):
        if (task := controls.task(at.FISHING_TASK)) is None:
            return
        controls.tap(Button.A if menus.emulator.u16(task + TASK_DATA) == _BITING else Button.B)
