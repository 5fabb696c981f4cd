from types import SimpleNamespace

import pytest

from pokeai.console.emulator import Button
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.input.controls import Controls
from pokeai.emerald.input.fighting import Fighter
from pokeai.emerald.input.menus import Menus
from pokeai.emerald.situation import Fight, Run, Switch, Use
from tests.pokeai.emerald.stand_in import BIDE, HEAP, POTION, Console, record


class Battle(Console):
    """One turn, in which running away is refused. `chosen` is what the menus were told."""

    def __init__(self, n_battlers=2, has_fainted=False):
        super().__init__()
        self.chosen = []
        self.start_battle(kind=8, n_battlers=n_battlers)
        self.fill_pocket(0, (POTION, 1))
        self.put(at.ACTION_CURSORS, "B", 3)  # where an earlier turn left them
        self.put(at.MOVE_CURSORS, "B", 1)
        self.play(self._turn(n_battlers, has_fainted))

    def _turn(self, n_battlers, has_fainted):
        action = "POKEMON"
        self.put(at.PARTY_PURPOSE, "B", has_fainted)
        while not has_fainted:
            yield from self.until(Button.A | Button.B)  # a message
            cursor = yield from self._square(at.CHOOSING_ACTION, at.ACTION_CURSORS, 4)
            self.chosen.append(action := ("FIGHT", "BAG", "POKEMON", "RUN")[cursor])
            if action != "RUN":
                break
        if action == "FIGHT":
            self.chosen.append((yield from self._square(at.CHOOSING_MOVE, at.MOVE_CURSORS, 3)))
            if n_battlers == 4:
                yield from self._target()
        else:
            self.show(at.PARTY_SCREEN)
            if action == "BAG":
                self.chosen.append((yield from self.bag()))
                yield from self.menu(at.BAG_SHORT_MENU_TASK)
            yield from self._party()
            if action == "POKEMON":
                self.put(at.PARTY_MENU_POINTER, "I", HEAP)
                assert (yield from self.menu(at.PARTY_ACTIONS_TASK)) == 0
            self.show(at.BATTLE_SCREEN)
        yield from self.until(Button.A | Button.B)
        self.put(at.IN_BATTLE, "B", 0)

    def _square(self, controller, cursor, n_entries):
        self.put(at.BATTLER_CONTROLLERS, "I", controller | 1)
        while (pressed := (yield)) != Button.A:
            now = self.u8(cursor)
            moves = {Button.LEFT: now & 2, Button.RIGHT: now | 1}
            moves |= {Button.UP: now & 1, Button.DOWN: now | 2}
            if moves.get(pressed, n_entries) < n_entries:
                self.put(cursor, "B", moves[pressed])
        self.put(at.BATTLER_CONTROLLERS, "I", 0)
        return self.u8(cursor)

    def _target(self):
        self.put(at.BATTLER_CONTROLLERS, "I", at.CHOOSING_TARGET | 1)
        self.put(at.TARGET_CURSOR, "B", 1)
        while (yield from self.until(Button.A | Button.RIGHT)) == Button.RIGHT:
            self.put(at.TARGET_CURSOR, "B", self.u8(at.TARGET_CURSOR) % 3 + 1)
        self.put(at.BATTLER_CONTROLLERS, "I", 0)
        self.chosen.append(self.u8(at.TARGET_CURSOR))

    def _party(self):
        """Earlier switches have left the rows in another order than the slots."""
        order = (0, 2, 1)
        self.write(at.PARTY_BATTLE_ORDER, b"\x02\x13\x45")
        self.write(at.PLAYER_PARTY, b"".join(record(slot + 1) for slot in order))
        self.chosen.append(order[(yield from self.menu(at.PARTY_TASK, at.PARTY_CURSOR))])

    def fight(self, policy):
        Fighter(Menus(Controls(self), self.tables, None), policy, lambda command: None).play()
        return self.chosen


@pytest.mark.parametrize(
    ("choice", "chosen"),
    [
        (Fight(2), ["FIGHT", 2]),
        (Use(POTION), ["BAG", POTION, 0]),
        (Switch(1), ["POKEMON", 1]),
        (Use(POTION, 2), ["BAG", POTION, 2]),
    ],
)
def test_a_choice_reaches_the_game(choice, chosen):
    assert Battle().fight(lambda _: choice) == chosen


def test_a_move_is_aimed_in_a_double_battle():
    assert Battle(n_battlers=4).fight(lambda _: Fight(0, target=3)) == ["FIGHT", 0, 3]


def test_the_policy_is_told_what_the_game_refused():
    chosen = Battle().fight(lambda situation: Fight(2) if Run() in situation.refused else Run())
    assert chosen == ["RUN", "FIGHT", 2]


def test_a_policy_that_insists_is_overruled():
    assert Battle().fight(lambda _: Run()) == ["RUN", "FIGHT", 0]


@pytest.mark.parametrize("choice", [Fight(3), Switch(0), Switch(5), Use(99), Use(POTION, 4)])
def test_a_choice_that_the_menus_lack_gives_way_to_the_first_move(choice):
    assert Battle().fight(lambda _: choice) == ["FIGHT", 0]


def test_only_a_switch_will_do_after_a_faint():
    assert Battle(has_fainted=True).fight(lambda s: Switch(2) if s.must_switch else Run()) == [2]
    assert Battle(has_fainted=True).fight(lambda _: Fight(0)) == [1]


def test_a_policy_that_returns_no_choice_is_told_so():
    with pytest.raises(TypeError, match="must return a Fight"):
        Battle().fight(lambda _: "tackle")


def test_the_second_pokemon_of_a_pair_is_asked_for_its_own_choice():
    console, cursors = Console(), []

    def game():
        console.put(at.BATTLER_CONTROLLERS + 8, "I", at.CHOOSING_ACTION | 1)
        moves = {Button.RIGHT: 1, Button.DOWN: 2}
        cursors.append((yield from console.menu(0, at.ACTION_CURSORS + 2, moves, closing=0)))
        console.put(at.BATTLER_CONTROLLERS + 8, "I", 0)
        console.put(at.IN_BATTLE, "B", 0)

    console.start_battle(kind=1, n_battlers=4)
    console.play(game())
    menus = Menus(Controls(console), console.tables, None)
    Fighter(menus, lambda s: Run() if s.active.slot == 1 else Fight(0), lambda _: None).play()
    assert cursors == [3]


@pytest.mark.parametrize(("learner", "answers"), [(1, [Button.A]), (2, [Button.B, Button.A])])
def test_a_new_move_is_learnt_or_given_up_as_the_caller_says(learner, answers):
    console, pressed = Console(), []

    def game():
        for command in (0x5A, 0x5B):  # "Delete a move?" and, after NO, "Stop learning?"
            console.put(HEAP + 0x100, "B", command)
            pressed.append((yield from console.until(Button.A | Button.B)))
            if pressed[0] == Button.A:
                break
        console.put(at.IN_BATTLE, "B", 0)

    def slot_to_forget(pokemon, move):
        return 0 if (pokemon.personality, move) == (2, BIDE) else None

    console.start_battle()
    console.put(at.BATTLE_SCRIPT, "I", HEAP + 0x100)
    console.put(at.BATTLE_STRUCT_POINTER, "I", HEAP)
    console.put(HEAP + 0x10, "B", learner)
    console.put(at.BATTLE_LEARN_STEP, "B", 1)
    console.put(at.MOVE_TO_LEARN, "H", BIDE)
    console.play(game())
    menus = Menus(Controls(console), console.tables, SimpleNamespace(slot_to_forget=slot_to_forget))
    Fighter(menus, None, lambda _: None).play()
    assert pressed == answers
