"""The start menu, the bag and the party screen. Every press is repeated until it takes effect."""

from collections.abc import Callable, Iterator
from typing import Protocol, TypeVar

from pokeai.console.emulator import Button
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.tables import FieldMove, Tables
from pokeai.emerald.input import options
from pokeai.emerald.input.controls import Controls, Stalled, StartMenu
from pokeai.emerald.state.bag import Item, read_pocket
from pokeai.emerald.state.field import Field
from pokeai.emerald.state.pokemon import PARTY_SIZE, Pokemon, TornRecord, read_party
from pokeai.emerald.state.screen import TASK_DATA

T = TypeVar("T")

_SWITCH, _ENTER, _FIRST_FIELD_MOVE = 1, 12, 19  # of a Pokémon's own menu
_N_POCKETS, _BERRY_POCKET = 5, 3
# The bag's pop-up has two columns: USE and GIVE on top, or under CHECK TAG for a berry.
_USE, _GIVE, _USE_BERRY = 0, 1, 2
_REGISTER = _GIVE  # for a key item
# Offsets in the game's PartyMenuInternal, PokemonSummaryScreenData and fly map.
_ACTIONS, _N_ACTIONS = 0x0F, 0x17
_SUMMARY_SLOT, _SUMMARY_NEW_MOVE, _SUMMARY_CURSOR = 0x40BE, 0x40C4, 0x40C6
_FLY_CURSOR = 0x5C
_MAP_LEFT, _MAP_TOP = 1, 2  # the fly map's cursor counts from the screen's edge
# The halfwords of an evolution's task that hold its step, its step in learning a move, the step
# to which YES leads, and the party slot.
_EVOLUTION_DATA = (0, 6, 7, 10)
_CHANGING_SHAPE = 8  # the step at which B stops it
# Learning a move, at a question, where YES opens the moves. "Stop learning?" differs in the last.
_ASKING_TO_DELETE = (22, 4, 5)


class Growth(Protocol):
    """Who answers when a Pokémon is about to change."""

    def slot_to_forget(self, pokemon: Pokemon, move: int, /) -> int | None: ...
    def may_evolve(self, pokemon: Pokemon, /) -> bool: ...


class Menus:
    """The field methods may be chained, and leave a menu open: end with `close`."""

    def __init__(self, controls: Controls, tables: Tables, growth: Growth) -> None:
        self.controls = controls
        self.emulator = controls.emulator
        self.tables = tables
        self.field = Field(self.emulator)
        self._growth = growth

    def party(self) -> list[Pokemon]:
        return self.whole(lambda: read_party(self.emulator, self.tables))

    def whole(self, read: Callable[[], T]) -> T:
        """The result of `read`, on the first frame that does not catch a Pokémon half decrypted."""
        for _ in self.patiently("read a Pokémon", 60):
            try:
                return read()
            except TornRecord:
                self.controls.wait(1)
        raise AssertionError

    def patiently(self, what: str, limit: int = 1800) -> Iterator[None]:
        """For a loop that presses buttons: raises Stalled once it has run for `limit` frames."""
        deadline = self.emulator.frame + limit
        while self.emulator.frame < deadline:
            yield
        raise Stalled(f"could not {what}")

    def showing(self, task: int) -> bool:
        return self.controls.task(task) is not None

    def steer(self, cursor: Callable[[], int], goal: int, forward: Button = Button.DOWN) -> None:
        back = {Button.DOWN: Button.UP, Button.UP: Button.DOWN, Button.RIGHT: Button.LEFT}[forward]
        for _ in self.patiently("move a menu's cursor"):
            ahead = goal - cursor()
            if not ahead:
                return
            self.controls.tap(forward if ahead > 0 else back)

    def confirm(self, task: int, button: Button = Button.A) -> None:
        """Presses until the menu that `task` runs has taken the press."""
        self.controls.press_until(button, lambda: not self.showing(task), "a menu to close")

    def pick_row(self, task: int, row: int) -> None:
        """Chooses from one of the small pop-up lists."""
        self.controls.point_at(row)
        self.confirm(task)

    def reach(self, task: int, button: Button = Button.B) -> None:
        """Presses through messages until the menu that `task` runs is up."""
        self.controls.press_until(button, lambda: self.showing(task), "a menu to open", 1200)

    def close(self) -> None:
        """Backs out of all menus, to the overworld."""
        for _ in self.patiently("close the menus"):
            if self.field.is_free:
                return
            self.controls.tap(Button.B)

    def set_options(self, bits: int) -> None:
        """Sets the rows that the agent ever changes, from bits like those of `Field.options`."""
        if self.field.options != bits:
            self._open(StartMenu.OPTION, at.OPTIONS_TASK)
            options.choose(self.controls, bits)

    # The bag

    def use(self, item: int, slot: int = 0, move_slot: int = 0) -> None:
        """Uses a medicine, Repel, TM or HM in the field, on the Pokémon in `slot` if it asks."""
        self._open(StartMenu.BAG, at.BAG_TASK)
        self.use_from_bag(item, lambda: slot, move_slot)

    def use_key_item(self, item: int) -> None:
        """Returns as the bag closes."""
        self._pick_from_top_row(item, _USE)

    def give(self, item: int, slot: int) -> None:
        """Hands an item of the first pocket to a Pokémon that holds nothing."""
        self._pick_from_top_row(item, _GIVE)
        self._apply(lambda: slot, 0)

    def register(self, item: int) -> None:
        """Makes it the key item that SELECT uses."""
        self._pick_from_top_row(item, _REGISTER)
        self.reach(at.BAG_TASK, Button.NONE)

    def escape(self) -> None:
        """Uses an Escape Rope, and returns as the bag closes."""
        self._pick_from_top_row(Item.ESCAPE_ROPE, _USE)
        self.controls.wait_until(lambda: self.controls.callback == at.OVERWORLD_SCREEN, "the rope")

    def _pick_from_top_row(self, item: int, column: int) -> None:
        self._open(StartMenu.BAG, at.BAG_TASK)
        self.pick_item(item)
        self.reach(at.BAG_LONG_MENU_TASK, Button.NONE)
        self.steer(lambda: self.emulator.s8(at.MENU_CURSOR), column, Button.RIGHT)
        self.confirm(at.BAG_LONG_MENU_TASK)

    def pick_item(self, item: int) -> None:
        """In the open bag, finds `item` and presses A on it."""
        u16, pocket = self.emulator.u16, self.tables.item(item).pocket
        for _ in self.patiently("find a pocket"):
            ahead = (pocket - self.emulator.u8(at.BAG_POCKET)) % _N_POCKETS
            if not self.showing(at.BAG_TASK):
                self.controls.wait(1)
            elif ahead:
                self.controls.tap(Button.RIGHT if ahead <= _N_POCKETS // 2 else Button.LEFT)
            else:
                break
        rows = [held for held, _ in read_pocket(self.emulator, pocket)]
        if item not in rows:
            raise Stalled(f"could not find {self.tables.item(item).name} in the bag")
        row, scroll = at.BAG_ROWS + 2 * pocket, at.BAG_SCROLLS + 2 * pocket
        self.steer(lambda: u16(row) + u16(scroll), rows.index(item))
        self.confirm(at.BAG_TASK)

    def use_from_bag(self, item: int, slot: Callable[[], int], move_slot: int = 0) -> None:
        """Returns back in the bag or the battle. `slot` is asked once the party is on screen."""
        self.pick_item(item)
        if self.showing(at.BAG_LONG_MENU_TASK):
            use_row = _USE_BERRY if self.tables.item(item).pocket == _BERRY_POCKET else _USE
            self.pick_row(at.BAG_LONG_MENU_TASK, use_row)
        else:
            self.confirm(at.BAG_SHORT_MENU_TASK)
        self._apply(slot, move_slot)

    def _apply(self, slot: Callable[[], int], move_slot: int) -> None:
        chosen = False
        for _ in self.patiently("use an item", 6000):
            tasks = self.controls.tasks()
            if at.BAG_TASK in tasks or self.controls.callback == at.BATTLE_SCREEN:
                return
            if at.PARTY_TASK in tasks and not chosen:
                self.pick_pokemon(slot())
                chosen = True
            elif at.PARTY_WHICH_MOVE_TASK in tasks:
                self.pick_row(at.PARTY_WHICH_MOVE_TASK, move_slot)
            elif at.CONFIRM_TASK in tasks:
                self.controls.tap(Button.A)
            elif not self.attend_to_growth():
                self.controls.tap(Button.B)

    # The party screen

    def pick_pokemon(self, slot: int) -> None:
        self.steer(lambda: self.emulator.s8(at.PARTY_CURSOR), slot)
        self.confirm(at.PARTY_TASK)

    def pick_action(self, slot: int, action: int | None = None) -> None:
        """Opens a Pokémon's own menu and takes `action`, or else the first entry."""
        self.pick_pokemon(slot)
        self.reach(at.PARTY_ACTIONS_TASK, Button.NONE)
        menu = self.emulator.u32(at.PARTY_MENU_POINTER)
        actions = self.emulator.read(menu + _ACTIONS, self.emulator.u8(menu + _N_ACTIONS))
        if action is not None and action not in actions:
            raise Stalled("could not find an entry in a Pokémon's menu")
        self.pick_row(at.PARTY_ACTIONS_TASK, 0 if action is None else actions.index(action))

    def swap(self, first: int, second: int) -> None:
        self._open(StartMenu.POKEMON, at.PARTY_TASK)
        self.pick_action(first, _SWITCH)
        self.steer(lambda: self.emulator.s8(at.PARTY_SECOND_CURSOR), second)
        self.confirm(at.PARTY_TASK)
        self.reach(at.PARTY_TASK, Button.NONE)

    def enter(self, slots: list[int]) -> None:
        """On the screen that asks for up to three Pokémon, enters these and confirms."""
        for slot in slots:
            entrants = self.emulator.read(at.PARTY_ENTRANTS, 3)  # slots from 1, or 0 for none
            if slot + 1 not in entrants and 0 in entrants:
                self.pick_action(slot, _ENTER)
        self.controls.press_until(
            Button.START, lambda: self.emulator.s8(at.PARTY_CURSOR) == PARTY_SIZE, "CONFIRM"
        )
        self.confirm(at.PARTY_TASK)

    def use_field_move(self, move: FieldMove) -> None:
        slot = next(i for i, pokemon in enumerate(self.party()) if move in pokemon.moves)
        self._open(StartMenu.POKEMON, at.PARTY_TASK)
        self.pick_action(slot, _FIRST_FIELD_MOVE + list(FieldMove).index(move))

    def fly(self, square: tuple[int, int]) -> None:
        """Flies to the town on that square of the map of Hoenn."""
        self.use_field_move(FieldMove.FLY)
        self.controls.wait_until(lambda: self.controls.callback == at.FLY_SCREEN, "the map")
        cursor = self.emulator.u32(at.FLY_MAP_POINTER) + _FLY_CURSOR
        for _ in self.patiently("point at a town"):
            across = square[0] + _MAP_LEFT - self.emulator.u16(cursor)
            down = square[1] + _MAP_TOP - self.emulator.u16(cursor + 2)
            if not across and not down:
                break
            # The cursor glides for a few frames, and reports its square only on arrival.
            self.controls.hold(
                (Button.RIGHT if across > 0 else Button.LEFT if across else Button.NONE)
                | (Button.DOWN if down > 0 else Button.UP if down else Button.NONE)
            )
        self.controls.press_until(
            Button.A, lambda: self.controls.callback != at.FLY_SCREEN, "take-off"
        )
        self.controls.wait_until(lambda: self.field.is_free, "landing", 1200)

    def _open(self, entry: StartMenu, task: int) -> None:
        if self.showing(task):
            return
        self.controls.press_until(
            Button.B, lambda: self.field.is_free or self.controls.in_start_menu, "the start menu"
        )
        self.controls.open_from_start_menu(entry)
        self.reach(task, Button.NONE)

    # Learning moves and evolving

    def attend_to_growth(self) -> bool:
        """Makes one press if a Pokémon is evolving or asking about a new move."""
        emulator, tasks = self.emulator, self.controls.tasks()
        if at.FORGET_MOVE_TASK in tasks:
            summary = emulator.u32(at.SUMMARY_POINTER)
            pokemon = self.party()[emulator.u8(summary + _SUMMARY_SLOT)]
            slot = self._growth.slot_to_forget(pokemon, emulator.u16(summary + _SUMMARY_NEW_MOVE))
            if slot is not None:
                self.steer(lambda: emulator.u8(summary + _SUMMARY_CURSOR), slot)
            self.confirm(at.FORGET_MOVE_TASK, Button.B if slot is None else Button.A)
        elif at.PARTY_LEARN_TASK in tasks:
            self.answer_new_move(emulator.s8(at.PARTY_CURSOR), at.PARTY_MOVE_TO_LEARN)
        elif at.PARTY_STOP_LEARNING_TASK in tasks:
            self.controls.tap(Button.A)
        elif (evolution := self.controls.task(at.EVOLUTION_TASK)) is not None:
            step, learn_step, on_yes, slot = (
                emulator.u16(evolution + TASK_DATA + 2 * i) for i in _EVOLUTION_DATA
            )
            if (step, learn_step, on_yes) == _ASKING_TO_DELETE:
                self.answer_new_move(slot, at.MOVE_TO_LEARN)
            elif step == _CHANGING_SHAPE and not self._growth.may_evolve(self.party()[slot]):
                self.controls.tap(Button.B)
            else:
                self.controls.tap(Button.A)
        else:
            return False
        return True

    def answer_new_move(self, slot: int, move_address: int) -> None:
        """Answers "Delete a move to make room?"."""
        forget = self._growth.slot_to_forget(self.party()[slot], self.emulator.u16(move_address))
        self.controls.tap(Button.B if forget is None else Button.A)
