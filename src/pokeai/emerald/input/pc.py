"""Depositing and withdrawing Pokémon. Each call starts at a PC just booted up, and logs off."""

from collections import Counter

from pokeai.console.emulator import Button
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.input.menus import Menus
from pokeai.emerald.state.pokemon import BOX_SIZE, N_BOXES, read_boxes
from pokeai.emerald.state.screen import TASK_DATA

_WITHDRAW, _DEPOSIT = 0, 1
_IN_BOX, _ON_TITLE = 0, 2  # where the hand is
_AWAITING_CHOICE = 2  # a step of the PC's menu
_BOX_WIDTH = 6


def deposit(menus: Menus, slot: int) -> None:
    _open(menus, _DEPOSIT)
    menus.steer(lambda: menus.emulator.u8(at.PC_CURSOR), slot)
    menus.confirm(at.PC_TASK)
    before = len(menus.party())
    boxes = menus.whole(lambda: read_boxes(menus.emulator, menus.tables))
    is_any_full = BOX_SIZE in Counter(box for box, _ in boxes).values()
    for _ in menus.patiently("deposit a Pokémon", 3000):
        if len(menus.party()) < before:
            break
        # A takes STORE and then the box on offer; if that is full, RIGHT offers the next.
        for button in (Button.A, Button.RIGHT) if is_any_full else (Button.A,):
            menus.controls.tap(button)
            menus.controls.wait(8)
    menus.close()


def withdraw(menus: Menus, box: int, place: int) -> None:
    emulator, controls = menus.emulator, menus.controls
    _open(menus, _WITHDRAW)
    open_box = emulator.u32(at.STORAGE_POINTER)
    controls.press_until(
        Button.START, lambda: emulator.u8(at.PC_CURSOR_AREA) == _ON_TITLE, "the box's title"
    )
    controls.press_until(
        Button.RIGHT, lambda: emulator.u8(open_box) == box, "the box", 120 * N_BOXES
    )
    controls.press_until(Button.DOWN, lambda: emulator.u8(at.PC_CURSOR_AREA) == _IN_BOX, "a box")
    row, column = divmod(place, _BOX_WIDTH)
    menus.steer(lambda: emulator.u8(at.PC_CURSOR) // _BOX_WIDTH, row)
    menus.steer(lambda: emulator.u8(at.PC_CURSOR) % _BOX_WIDTH, column, Button.RIGHT)
    before = len(menus.party())
    controls.press_until(Button.A, lambda: len(menus.party()) > before, "the Pokémon")
    menus.close()


def _open(menus: Menus, option: int) -> None:
    def is_asking() -> bool:
        task = menus.controls.task(at.PC_MENU_TASK)
        return task is not None and menus.emulator.u16(task + TASK_DATA) == _AWAITING_CHOICE

    menus.controls.press_until(Button.A, is_asking, "the PC's menu", 1200)
    menus.pick_row(at.PC_MENU_TASK, option)
    menus.reach(at.PC_TASK, Button.NONE)
