"""The bag, the party screen, the shop and the PC, against menus that drop early presses."""

from types import SimpleNamespace

import pytest

from pokeai.console.emulator import Button
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.tables import FieldMove
from pokeai.emerald.input import pc
from pokeai.emerald.input.controls import Controls, Overdue, Stalled, StartMenu
from pokeai.emerald.input.menus import Menus
from pokeai.emerald.input.saving import save_game
from pokeai.emerald.input.shop import Shop
from tests.pokeai.emerald.stand_in import (
    BIDE,
    HEAP,
    KEY,
    ORAN_BERRY,
    POKE_BALL,
    POTION,
    SAVE_1,
    STORAGE,
    Console,
    record,
)

TWO_COLUMNS = {Button.RIGHT: 1, Button.LEFT: -1, Button.DOWN: 2, Button.UP: -2}
SUMMARY, SWITCH, CANCEL, FLY = 0, 1, 2, 24


@pytest.fixture
def console():
    console = Console()
    console.write(at.PLAYER_PARTY, record(1) + record(2, moves=(FieldMove.FLY,)) + record(3))
    console.fill_pocket(0, (14, 1), (15, 1), (16, 1), (POTION, 2))
    console.fill_pocket(3, (ORAN_BERRY, 1))
    return console


@pytest.fixture
def menus(console):
    return Menus(Controls(console), console.tables, growth=None)


def test_no_wait_is_endless(console):
    controls = Controls(console)
    with pytest.raises(Stalled, match="a miracle"):
        controls.press_until(Button.A, lambda: False, "a miracle", limit=50)
    assert console.frame == 50
    controls.deadline = 60
    with pytest.raises(Overdue):
        controls.wait_until(lambda: False, "a miracle")
    assert console.frame == 61


def test_an_entry_that_the_start_menu_lacks_is_named(console):
    console.play(console.start_menu())
    with pytest.raises(Stalled, match="no POKENAV"):
        Controls(console).open_from_start_menu(StartMenu.POKENAV)


@pytest.mark.parametrize(
    ("verb", "item", "entry"), [("use", POTION, 0), ("give", POTION, 1), ("use", ORAN_BERRY, 2)]
)
def test_an_item_is_found_in_the_bag_and_goes_to_the_pokemon(console, menus, verb, item, entry):
    chosen = []

    def game():
        chosen.append((yield from console.start_menu()))
        chosen.append((yield from console.bag()))
        chosen.append((yield from console.menu(at.BAG_LONG_MENU_TASK, moves=TWO_COLUMNS)))
        chosen.append((yield from console.menu(at.PARTY_TASK, at.PARTY_CURSOR)))
        yield from console.say("Done")
        chosen.append((yield from console.menu(at.BAG_TASK)))
        console.lock(False)

    console.play(game())
    getattr(menus, verb)(item, slot=2)
    menus.close()
    assert chosen == ["BAG", item, entry, 2, None]


def test_an_item_that_is_not_in_the_bag_is_not_mistaken_for_another(console, menus):
    console.play(console.bag())
    with pytest.raises(Stalled, match="could not find ITEM"):
        menus.use(POKE_BALL)


def party_action(console, *actions):
    """Returns the slot and the action chosen."""
    assert (yield from console.start_menu()) == "POKEMON"
    slot = yield from console.menu(at.PARTY_TASK, at.PARTY_CURSOR)
    console.put(at.PARTY_MENU_POINTER, "I", HEAP)
    console.put(HEAP, "3I3x8sB", 0, 0, 0, bytes(actions), len(actions))
    return slot, actions[(yield from console.menu(at.PARTY_ACTIONS_TASK, closing=0))]


def test_two_pokemon_change_places(console, menus):
    chosen = []

    def game():
        chosen.extend((yield from party_action(console, SUMMARY, FLY, SWITCH, CANCEL)))
        chosen.append((yield from console.menu(at.PARTY_TASK, at.PARTY_SECOND_CURSOR, start=2)))
        console.run(at.PARTY_TASK)

    console.play(game())
    menus.swap(2, 0)
    assert chosen == [2, SWITCH, 0]


def test_whoever_knows_fly_flies_to_the_square(console, menus):
    chosen = []

    def game():
        chosen.extend((yield from party_action(console, SUMMARY, FLY, SWITCH, CANCEL)))
        console.show(at.FLY_SCREEN)
        console.put(at.FLY_MAP_POINTER, "I", HEAP)
        x, y = 9, 3
        while not (yield) & Button.A:
            x += bool(console.held & Button.RIGHT) - bool(console.held & Button.LEFT)
            y += bool(console.held & Button.DOWN) - bool(console.held & Button.UP)
            console.put(HEAP + 0x5C, "HH", x, y)
        chosen.append((x, y))
        console.show(at.OVERWORLD_SCREEN)
        console.lock(False)

    console.play(game())
    menus.fly((4, 11))
    assert chosen == [1, FLY, (5, 13)]


def test_the_players_options_are_put_back(console, menus):
    data = []

    def game():
        assert (yield from console.start_menu()) == "OPTION"
        yield from console.options(data, 2, 1, 1)

    console.play(game())
    menus.set_options(0x401)  # middling text, no animations, and the offer to switch
    menus.close()
    assert data == [1, 1, 0]


@pytest.mark.parametrize("slot", [2, None])
def test_the_move_to_forget_is_the_callers_choice(console, slot):
    asked, chosen = [], []

    def game():
        chosen.append((yield from console.menu(at.FORGET_MOVE_TASK, HEAP + 0x40C6)))

    def slot_to_forget(pokemon, move):
        asked.append((pokemon.personality, move))
        return slot

    console.put(at.SUMMARY_POINTER, "I", HEAP)
    console.put(HEAP + 0x40BC, "8BH", 3, 0, 1, 2, 0, 0, 0, 0, BIDE)
    console.play(game())
    menus = Menus(Controls(console), console.tables, SimpleNamespace(slot_to_forget=slot_to_forget))
    assert menus.attend_to_growth()
    console.step(frames=10)
    assert (asked, chosen) == ([(2, BIDE)], [slot])
    assert not menus.attend_to_growth()


@pytest.mark.parametrize(
    ("step", "on_yes", "slot", "button"),
    [(8, 0, 0, Button.A), (8, 0, 1, Button.B), (22, 5, 1, Button.B), (22, 11, 1, Button.A)],
    ids=["evolves", "may not evolve", "keeps its moves", "stops learning"],
)
def test_an_evolution_and_its_questions(console, step, on_yes, slot, button):
    pressed = []

    def game():
        pressed.append((yield))

    growth = SimpleNamespace(
        may_evolve=lambda pokemon: pokemon.personality == 1, slot_to_forget=lambda *_: None
    )
    console.run(at.EVOLUTION_TASK, step, 0, 0, 0, 0, 0, 4, on_yes, 0, 0, slot)
    console.play(game())
    Menus(Controls(console), console.tables, growth).attend_to_growth()
    assert pressed == [button]


def test_a_pokemon_caught_half_decrypted_is_read_a_frame_later(console, menus):
    def game():
        console.write(at.PLAYER_PARTY + 40, bytes(4))
        yield
        console.write(at.PLAYER_PARTY, record(1))

    console.play(game())
    assert (len(menus.party()), console.frame) == (3, 1)


@pytest.mark.parametrize(("money", "expected"), [(9000, [1, 7, 0]), (950, [1, 3, 0]), (299, [])])
def test_no_more_is_bought_than_the_money_allows(console, menus, money, expected):
    chosen = []

    def game():
        chosen.append((yield from console.menu(at.SHOP_LIST_TASK, HEAP + 0x2006)))
        yield from console.say("How many?")
        count, more = console.run(0) + 2, {Button.UP: 1, Button.DOWN: -1}
        chosen.append((yield from console.menu(at.SHOP_HOW_MANY_TASK, count, more, start=1)))
        chosen.append((yield from console.menu(at.CONFIRM_TASK)))
        console.run(at.SHOP_LIST_TASK)

    console.put(SAVE_1 + 0x490, "I", money ^ KEY)
    console.put(at.SHOP_POINTER, "I", HEAP)
    console.put(HEAP, "HH", POKE_BALL, POTION)
    console.put(at.SHOP_STOCK, "IH", HEAP, 2)
    console.play(game())
    shop = Shop(menus)
    shop.buy(POTION, 7)
    assert (shop.stock, chosen) == ([POKE_BALL, POTION], expected)


def test_a_pokemon_is_deposited(console, menus):
    chosen = []

    def game():
        yield from console.say("Booted up")
        chosen.append((yield from console.menu(at.PC_MENU_TASK, data=[2])))
        chosen.append((yield from console.menu(at.PC_TASK, at.PC_CURSOR)))
        yield from console.until(Button.A)
        console.write(at.PLAYER_PARTY + 200, bytes(100))
        yield from console.until(Button.B)
        console.lock(False)

    console.play(game())
    pc.deposit(menus, 2)
    assert chosen == [1, 2] and len(menus.party()) == 2 and menus.field.is_free


def test_a_pokemon_is_withdrawn_from_its_box_and_place(console, menus):
    chosen = []

    def game():
        chosen.append((yield from console.menu(at.PC_MENU_TASK, data=[2])))
        console.run(at.PC_TASK)
        yield from console.until(Button.START)
        console.put(at.PC_CURSOR_AREA, "B", 2)
        while (yield from console.until(Button.RIGHT | Button.DOWN)) == Button.RIGHT:
            console.put(STORAGE, "B", console.u8(STORAGE) + 1)
        console.put(at.PC_CURSOR_AREA, "B", 0)
        moves = {Button.RIGHT: 1, Button.LEFT: -1, Button.DOWN: 6, Button.UP: -6}
        place = yield from console.menu(at.PC_TASK, at.PC_CURSOR, moves, start=2)
        chosen.append((console.u8(STORAGE), place))
        console.write(at.PLAYER_PARTY + 300, record(4))

    console.play(game())
    pc.withdraw(menus, box=3, place=19)
    assert chosen == [0, (3, 19)]


def test_saving_answers_yes_where_the_question_starts_on_no(console):
    def game():
        assert (yield from console.start_menu()) == "SAVE"
        if (yield from console.menu(at.YES_NO_TASK, start=1)) == 0:
            console.battery = lambda: b"new"
        console.lock(False)

    console.battery = lambda: b"old"
    console.play(game())
    save_game(console)
    assert console.battery() == b"new"
    console.play(game())
    with pytest.raises(Stalled, match="would not save"):  # the battery has not changed
        save_game(console)


def test_a_machines_question_is_answered_yes_and_its_messages_are_not(console, menus):
    chosen = []

    def game():
        yield from console.bag()
        yield from console.menu(at.BAG_SHORT_MENU_TASK)
        chosen.append((yield from console.until(Button.A | Button.B)))
        chosen.append((yield from console.menu(at.CONFIRM_TASK)))
        console.run(at.BAG_TASK)

    console.play(game())
    menus.use(POTION)
    assert chosen == [Button.B, 0]
