import pytest

from pokeai.console.emulator import Button
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.input.controls import Controls, Stalled
from pokeai.emerald.input.scenes import NO, BlackedOut, Scenes
from tests.pokeai.emerald.stand_in import HEAP, SAVE_2, Console


def scenes_of(console, game, **options):
    def then_free():
        yield from game
        console.show(at.OVERWORLD_SCREEN)
        console.lock(False)

    console.play(then_free())
    return Scenes(Controls(console), lambda: False, **options)


def test_questions_get_the_callers_answers_and_then_yes_but_never_a_nickname():
    console, answers = Console(), []

    def game():
        for question in ("Ready?", "Sure?", "Give it a nickname?"):
            answers.append((yield from console.ask(question)))

    scenes = scenes_of(console, game())
    assert scenes.settle([NO])
    assert answers == [False, True, False]
    assert not scenes.settle()


def test_a_scene_that_starts_as_another_ends_is_played_too():
    console = Console()

    def game():
        yield from console.say("Bye")
        console.lock(False)
        yield from console.pause(2)
        yield from console.say("Wait")

    scenes = scenes_of(console, game())
    scenes.settle()
    assert scenes.field.dialogue == "Wait" and scenes.field.is_free


def new_game(starter, seed):
    """Returns the Poké Ball chosen, and the frames taken."""
    console, chosen = Console(), []

    def game():
        for screen in (at.INTRO_SCREEN, at.TITLE_SCREEN, at.MAIN_MENU_SCREEN, at.NAME_SCREEN):
            console.show(screen)
            console.put(at.NAME_ENTRY, "I", HEAP)
            console.put(HEAP + 0x1800, "B", 0xFF)
            yield from console.until(Button.A)
        console.put(HEAP + 0x1800, "B", 0xBB)
        yield from console.until(Button.START)
        yield from console.until(Button.A)
        console.show(at.CLOCK_SCREEN)
        assert (yield from console.menu(at.CLOCK_CONFIRM_TASK, start=NO)) == 0
        console.show(at.STARTER_SCREEN)
        moves = {Button.LEFT: -1, Button.RIGHT: 1}
        chosen.append((yield from console.menu(at.STARTER_TASK, console.run(0), moves, start=1)))

    scenes_of(console, game(), starter=starter, seed=seed).settle()
    return chosen[0], console.frame


def test_a_new_game_is_played_to_the_starter_asked_for():
    assert [new_game(name, 0)[0] for name in ("treecko", "torchic", "mudkip")] == [0, 1, 2]


def test_a_seed_acts_by_waiting():
    assert new_game("mudkip", 7)[1] == new_game("mudkip", 0)[1] + 2 * 7


def test_the_options_are_set_to_the_fastest_unless_they_are():
    console, saved = Console(), []

    def game():
        assert (yield from console.start_menu()) == "OPTION"
        yield from console.options(saved, 1, 0, 0)

    scenes = scenes_of(console, game())
    scenes.speed_up()
    assert saved == [2, 1, 1]
    console.put(SAVE_2 + 0x14, "H", 2 | 5 << 3 | 1 << 9 | 1 << 10)
    frame = console.frame
    scenes.speed_up()
    assert console.frame == frame


def test_an_unknown_screen_that_asks_whether_to_quit_is_left():
    console, answers = Console(), []

    def game():
        console.show(0x08001234)
        while 0 not in answers:
            console.put(at.WINDOWS, "B", 0xFF)
            yield from console.until(Button.B)
            console.put(at.WINDOWS, "5B", 0, 21, 9, 5, 4)
            answers.append((yield from console.menu(0x08005678, start=NO)))

    scenes_of(console, game()).settle()
    assert answers == [None, None, 0]


def test_a_blackout_is_reported_once_the_player_is_free():
    console = Console()
    console.show(at.BLACKOUT_SCREEN)
    scenes = scenes_of(console, console.pause(30))
    with pytest.raises(BlackedOut):
        scenes.settle()
    assert scenes.field.is_free


def test_a_scene_that_never_ends_is_quoted(monkeypatch):
    monkeypatch.setattr("pokeai.emerald.input.scenes._LONGEST_SCENE", 200)
    console = Console()
    console.play(console.say("For ever"))
    with pytest.raises(Stalled, match="For ever"):
        Scenes(Controls(console), lambda: False).settle()


def test_the_pokenav_is_chosen_in_its_lesson():
    console, rows = Console(), []

    def game():
        console.lock()
        console.put(at.MENU_LAST_CHOICE, "B", 7)
        rows.append((yield from console.menu(at.MULTICHOICE_TASK)))

    scenes_of(console, game()).settle()
    assert rows == [3]
