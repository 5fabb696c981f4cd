"""The first three rows of the options screen, which are all that the agent ever changes."""

from pokeai.console.emulator import Button
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.input.controls import Controls
from pokeai.emerald.state.screen import TASK_DATA

#: Fast text, no battle animations, and no offer to switch between the foe's Pokémon.
FASTEST = 0x602
_ROWS = ((0, 7), (10, 1), (9, 1))  # the shift and mask of each row in `Field.options`


def rows_of(options: int) -> list[int]:
    return [options >> shift & mask for shift, mask in _ROWS]


def choose(controls: Controls, options: int) -> None:
    """Sets the rows from bits like those of `Field.options`, and leaves the screen open."""
    controls.wait_until(lambda: controls.task(at.OPTIONS_TASK), "the options")
    cursor = (controls.task(at.OPTIONS_TASK) or 0) + TASK_DATA
    for row, value in enumerate(rows_of(options)):
        controls.point_at(row, cursor)
        # The task keeps each row's value after its cursor.
        controls.dial(cursor + 2 * (1 + row), value, Button.RIGHT)
