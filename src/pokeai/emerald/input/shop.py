"""Buying and selling at a Poké Mart's counter."""

from collections.abc import Sequence

from pokeai.console.emulator import Button
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.input.menus import Menus
from pokeai.emerald.state.bag import read_money
from pokeai.emerald.state.screen import TASK_DATA

_LIST_ROW = 0x2006  # in the game's ShopData, followed by how far the list has scrolled
LARGEST_STACK = 99
_SELL = 1  # in the clerk's menu


def sell(menus: Menus, items: Sequence[int]) -> None:
    """Sells one of each to the clerk just spoken to, and comes back to the clerk's menu."""
    if not items:
        return
    _await_clerks_menu(menus)
    menus.pick_row(at.SHOP_MENU_TASK, _SELL)
    menus.reach(at.BAG_TASK, Button.NONE)
    for item in items:
        menus.pick_item(item)
        menus.reach(at.BAG_TASK, Button.A)  # one of it, yes, and thanks
    menus.confirm(at.BAG_TASK, Button.B)
    _await_clerks_menu(menus)


def _await_clerks_menu(menus: Menus) -> None:
    """It would take a stray press on the very frame that it opens."""
    for _ in menus.patiently("get the clerk's menu"):
        if menus.showing(at.SHOP_MENU_TASK):
            return
        menus.controls.tap(Button.B if menus.field.awaits_key else Button.NONE)


class Shop:
    """Made once the clerk has been spoken to. Leave with `Menus.close`."""

    def __init__(self, menus: Menus) -> None:
        self._menus = menus
        emulator = menus.emulator
        menus.reach(at.SHOP_LIST_TASK, Button.A)
        first, count = emulator.u32(at.SHOP_STOCK), emulator.u16(at.SHOP_STOCK + 4)
        self.stock = [emulator.u16(first + 2 * i) for i in range(count)]

    def buy(self, item: int, count: int) -> None:
        """Buys `count`, or as many as the money allows."""
        menus, emulator = self._menus, self._menus.emulator
        count = min(count, LARGEST_STACK, read_money(emulator) // menus.tables.item(item).price)
        if count <= 0:
            return
        row = emulator.u32(at.SHOP_POINTER) + _LIST_ROW
        menus.steer(lambda: emulator.u16(row) + emulator.u16(row + 2), self.stock.index(item))
        menus.confirm(at.SHOP_LIST_TASK)
        menus.reach(at.SHOP_HOW_MANY_TASK)
        task = menus.controls.task(at.SHOP_HOW_MANY_TASK)
        assert task is not None
        menus.steer(lambda: emulator.u16(task + TASK_DATA + 2), count, Button.UP)
        menus.confirm(at.SHOP_HOW_MANY_TASK)
        menus.reach(at.CONFIRM_TASK)
        menus.confirm(at.CONFIRM_TASK)
        menus.reach(at.SHOP_LIST_TASK)
