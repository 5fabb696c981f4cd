"""Playing whatever has the screen, from the title to a cut-scene, until the player may walk."""

from collections import Counter
from collections.abc import Callable, Sequence

from pokeai.console.emulator import Button
from pokeai.emerald.cartridge import addresses
from pokeai.emerald.cartridge.tables import STARTERS
from pokeai.emerald.input import options
from pokeai.emerald.input.controls import Controls, Stalled, StartMenu
from pokeai.emerald.state.field import Field
from pokeai.emerald.state.screen import TASK_DATA

YES, NO = 0, 1

_DECLINED = ("nickname", "battle", "questionnaire")  # unless the caller has an answer
_CALM = 3  # frames: a scene may start on the frame after another has ended
_NUDGE = 90  # frames without a prompt, after which B is tried anyway
_REFUSALS = 2  # of an unknown screen's question, after which it must be asking "Quit?"
_LONGEST_SCENE = 20_000
_LESSON_MENU_SIZE = 8  # the copy of the start menu in the PokéNav lesson
_LESSON_CALL, _MATCH_CALL_ROW = 1, 2
_WINDOW_SIZE, _NO_LAYER = 12, 0xFF
_YES_NO_SIZES = ((5, 4), (6, 4))  # in tiles
_NAME_TEXT = 0x1800


class BlackedOut(Exception):
    """Every Pokémon fainted, and the player has woken at the last Pokémon Center."""


class EnteredHallOfFame(Exception):
    """The Hall of Fame is on the screen, and the game has been saved."""


class Scenes:
    """`handle` plays a battle or a menu if one is up, and says whether one was."""

    def __init__(
        self, controls: Controls, handle: Callable[[], bool], starter: str = "mudkip", seed: int = 0
    ) -> None:
        self.controls, self.field = controls, Field(controls.emulator)
        self._memory = controls.emulator
        self._handle, self._starter, self._seed = handle, STARTERS.index(starter), seed
        #: How often `handle` has played something.
        self.n_handled = 0
        self._settled_at = -1
        self._screens = {
            addresses.INTRO_SCREEN: lambda: controls.tap(Button.A),
            addresses.TITLE_SCREEN: self._leave_title,
            addresses.MAIN_MENU_SCREEN: self._hurry_birch,
            addresses.CLOCK_SCREEN: self._set_clock,
            addresses.STARTER_SCREEN: self._choose_starter,
            addresses.POKENAV_SCREEN: self._use_pokenav,
            addresses.OPTIONS_SCREEN: self._choose_options,
            addresses.HALL_OF_FAME_SCREEN: self._enter_hall_of_fame,
        }

    def settle(self, answers: Sequence[int] = ()) -> bool:
        """Returns once the player is free, and says whether the game had taken control.

        `answers` are the menu rows to choose at the next questions. After them, the answer is the
        first row, which is YES.
        """
        controls, field, memory = self.controls, self.field, self._memory
        if memory.frame == self._settled_at and field.is_free:
            return False  # and the routes worked out on this frame still hold
        to_give = list(answers)
        calm, interrupted, blacked_out = 0, False, False
        refusals = Counter[int]()  # by screen
        started = prompted = memory.frame
        while calm < _CALM:
            calm = calm + 1 if field.is_free else 0
            if memory.frame - started > _LONGEST_SCENE:
                raise Stalled(f"a scene does not end; its last words were “{field.dialogue}”")
            if field.has_control:
                controls.wait()
                continue
            interrupted = True
            screen = controls.callback
            blacked_out |= screen == addresses.BLACKOUT_SCREEN
            if screen in self._screens:
                self._screens[screen]()
            elif screen == addresses.NAME_SCREEN and not field.in_battle:
                self._type_name()
            elif self._handle():
                self.n_handled += 1
                started = prompted = memory.frame
            elif self._prompt(to_give):
                prompted = memory.frame
            elif memory.frame - prompted > _NUDGE:
                prompted = memory.frame
                self._back_out(refusals)
            else:
                controls.wait(2)
        self._settled_at = memory.frame
        if blacked_out:
            raise BlackedOut
        return interrupted

    def speed_up(self) -> None:
        """Sets the options that make the game shorter, if they are not set."""
        if options.rows_of(self.field.options) != options.rows_of(options.FASTEST):
            self.controls.open_from_start_menu(StartMenu.OPTION)
            self.controls.wait_until(
                lambda: self.controls.callback == addresses.OPTIONS_SCREEN, "the options"
            )
            self.settle()

    def _prompt(self, answers: list[int]) -> bool:
        """Presses only when asked to: a stray press would answer a question as it appears."""
        controls = self.controls
        tasks = controls.tasks()
        if menu := tasks & {addresses.YES_NO_TASK, addresses.MULTICHOICE_TASK}:
            if self._memory.u8(addresses.MENU_LAST_CHOICE) == _LESSON_MENU_SIZE - 1:
                answer: int = StartMenu.POKENAV
            elif answers:
                answer = answers.pop(0)
            else:
                question = self.field.dialogue.lower()
                answer = NO if any(word in question for word in _DECLINED) else YES
            controls.point_at(answer)
            controls.press_until(Button.A, lambda: not menu & controls.tasks(), "the menu to close")
        elif self.field.awaits_key or tasks & {
            addresses.PHONE_CALL_TASK,
            addresses.START_MENU_TASK,
        }:
            controls.tap(Button.B)
        else:
            return False
        return True

    def _back_out(self, refusals: Counter[int]) -> None:
        """B leaves most screens. On some it only raises a question, which B then turns down."""
        controls = self.controls
        screen = controls.callback
        refusals[screen] += self._is_asking
        if refusals[screen] > _REFUSALS:
            del refusals[screen]
            controls.point_at(YES)
            controls.tap(Button.A)
        else:
            controls.tap(Button.B)

    @property
    def _is_asking(self) -> bool:
        """A yes-or-no box is open, on whichever screen. Its window goes to others once it shuts."""
        memory = self._memory
        window = addresses.WINDOWS + _WINDOW_SIZE * memory.u8(addresses.YES_NO_WINDOW)
        layer, _, _, width, height = memory.read(window, 5)
        return layer != _NO_LAYER and (width, height) in _YES_NO_SIZES

    def _leave(self, button: int, what: str) -> None:
        screen = self.controls.callback
        self.controls.press_until(button, lambda: self.controls.callback != screen, what)

    # The game's dice are its frame counts, so a seed acts by dawdling: on the title screen for a
    # saved game, and on the naming and options screens for a new one.

    def _leave_title(self) -> None:
        self.controls.wait(self._seed % 256)
        self._leave(Button.A, "the main menu")

    def _hurry_birch(self) -> None:
        """The first entry continues a saved game or else starts one. Holding A prints faster."""
        self.controls.hold(Button.A, 5)
        self.controls.wait()

    def _type_name(self) -> None:
        """One letter, as it is printed in many messages."""
        controls = self.controls
        name = self._memory.u32(addresses.NAME_ENTRY) + _NAME_TEXT
        controls.press_until(Button.A, lambda: self._memory.u8(name) != 0xFF, "a letter")
        is_nickname = self._memory.u8(addresses.PLAYER_PARTY_COUNT)
        controls.wait(20 + (0 if is_nickname else self._seed % 256))
        controls.tap(Button.START)
        self._leave(Button.A, "the name to be taken")

    def _choose_options(self) -> None:
        options.choose(self.controls, options.FASTEST)
        self.controls.wait(self._seed // 256 % 256)
        self._leave(Button.B, "the options to close")

    def _set_clock(self) -> None:
        if self.controls.task(addresses.CLOCK_CONFIRM_TASK):
            self.controls.point_at(YES)
        self.controls.tap(Button.A)

    def _choose_starter(self) -> None:
        if task := self.controls.task(addresses.STARTER_TASK):
            is_left = self._starter < self._memory.u16(task + TASK_DATA)
            button = Button.LEFT if is_left else Button.RIGHT
            self.controls.dial(task + TASK_DATA, self._starter, button)
            self.controls.wait(2)
        self.controls.tap(Button.A)

    def _use_pokenav(self) -> None:
        """Closes it, after the one call that its lesson insists on."""
        memory = self._memory
        pokenav = memory.u32(addresses.POKENAV)
        if not pokenav or memory.u16(pokenav + 8) != _LESSON_CALL:
            self.controls.tap(Button.B)
            return
        in_first_menu, menu = not memory.u32(pokenav + 4), memory.u32(pokenav + 20)
        is_astray = in_first_menu and menu and memory.u16(menu + 2) != _MATCH_CALL_ROW
        self.controls.tap(Button.DOWN if is_astray else Button.A)

    def _enter_hall_of_fame(self) -> None:
        self.controls.wait(1200)  # while the game saves and shows the team
        raise EnteredHallOfFame
