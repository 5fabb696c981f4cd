"""The player as the explorer's `Body`: it walks, bumps and listens."""

from collections import Counter

from pokeai.console.emulator import Button
from pokeai.emerald.blind.battles import BlindParty
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.input.controls import Controls, Stalled
from pokeai.emerald.input.scenes import BlackedOut, Scenes
from pokeai.explorer import Aim, Overtaken, Spot
from pokeai.pathfinding.grid import Side

_BUTTONS = {side: int(Button[str(side.name)]) for side in Side}
_FACINGS = {Side.DOWN: 1, Side.UP: 2, Side.LEFT: 3, Side.RIGHT: 4}
# In the player's record among the people on the map: its size, a flag, and the movement under way.
_RECORD_SIZE, _HAS_FINISHED, _MOVEMENT = 36, 0x80, 0x1C
_BUMPING = 0x18  # plus the facing
_LONGEST_TURN, _LONGEST_STEP, _WAIT_TO_PASS = 20, 64, 40  # frames
_MOST_REFUSALS = 3  # of a menu of choices, after which it must be one that B does not leave
_MOST_STALLS = 5  # in one scene
#: What it agrees to when it is wary, as with a player's save, where a yes might give something up.
_OFFERS_OF_REST = ("rest your", "heal")


class BlindBody:
    """The game takes a new direction at once while the player is in stride or bumping, but needs
    eight frames to turn from a standstill. So a walk returns on its step's last frame, before the
    game has looked at the new tile, and a bump costs three frames."""

    def __init__(
        self, controls: Controls, party: BlindParty, starter: str, seed: int, is_wary: bool
    ) -> None:
        self._controls, self._party, self._is_wary = controls, party, is_wary
        self._scenes = Scenes(controls, self._listen, starter, seed)
        self._field = self._scenes.field
        self._lines: list[str] = []
        self._n_asked = Counter[str]()
        self._is_in_stride = False
        self._last_bump: tuple[Spot, Side] | None = None
        self.spot = self._locate()

    def get_ready(self) -> None:
        """Plays on from any screen until the player may walk, with the fastest options."""
        self.settle()
        self._scenes.speed_up()

    def walk(self, side: Side) -> str:
        controls, field, start = self._controls, self._field, self.spot
        buttons = _BUTTONS[side] if field.is_cycling else _BUTTONS[side] | Button.B.value
        if self._is_in_stride:
            self._is_in_stride = False
            # Straight on, a door ahead could not be told from a scene underfoot.
            controls.hold(0 if field.facing == _FACINGS[side] else buttons)
            if not field.has_control:
                raise Overtaken(self.settle())
        elif self._last_bump == (start, side):
            controls.wait(_WAIT_TO_PASS)
        self._last_bump = None
        was_bumping = False
        for _ in range(_LONGEST_TURN):
            if not field.has_control:
                said = self.settle()
                # A wild battle or a call may come in a turn, and says nothing of the way.
                return said if said or self.spot != start else self.walk(side)
            if self._locate() != start:
                return self._finish_step()
            if was_bumping:  # for a second frame, on which a door would have opened
                break
            was_bumping = self._player(_MOVEMENT) == _BUMPING + _FACINGS[side]
            controls.hold(buttons)
        self._last_bump = start, side
        return ""

    def press_a(self) -> str:
        self._controls.hold(Button.A)
        if self._field.has_control:
            return ""
        self._last_bump = None
        return self.settle()

    def settle(self) -> str:
        """Returns, once the player stands free, all that was said."""
        self._lines, self._is_in_stride = [], False
        self._n_asked.clear()
        for n_stalls in range(1, _MOST_STALLS + 1):
            try:
                self._scenes.settle()
                break
            except BlackedOut:
                self._party.n_losses += 1
                break
            except Stalled:
                if n_stalls == _MOST_STALLS:
                    raise
                for button in (Button.B, Button.START, Button.A, Button.B):
                    self._controls.tap(button)
                    self._controls.wait(_WAIT_TO_PASS)
        self._party.look_over()
        self.spot = self._locate()
        return " ".join(self._lines)

    def _locate(self) -> Spot:
        x, y = self._field.position
        return Spot(self._field.map, max(x, 0), max(y, 0))

    def _player(self, offset: int) -> int:
        memory = self._controls.emulator
        return memory.u8(at.OBJECT_EVENTS + _RECORD_SIZE * memory.u8(at.PLAYER_AVATAR + 5) + offset)

    def _finish_step(self) -> str:
        for _ in range(_LONGEST_STEP):
            self._controls.wait()
            if self._player(0) & _HAS_FINISHED:
                break
        if not self._field.has_control:
            return self.settle()
        self._is_in_stride, self.spot = True, self._locate()
        return ""

    def _listen(self) -> bool:
        """Called while a scene has control. False leaves the press to `Scenes`, which says yes."""
        controls = self._controls
        if self._party.handle():
            return True
        if controls.emulator.u8(at.MESSAGE_BOX_MODE):
            line = self._field.dialogue
            if line not in self._lines:
                self._lines.append(line)
        menu = controls.tasks() & {at.YES_NO_TASK, at.MULTICHOICE_TASK}
        if not menu:
            return False
        question = self._field.dialogue
        self._n_asked[question] += 1
        if at.MULTICHOICE_TASK in menu:
            agrees = self._n_asked[question] > _MOST_REFUSALS
        else:
            agrees = self._agrees(question.lower()) == self._n_asked[question] % 2
        if not agrees:
            for _ in range(_WAIT_TO_PASS):
                if menu & controls.tasks():
                    controls.tap(Button.B)
        return not agrees

    def _agrees(self, question: str) -> bool:
        """The first answer. A question that comes round again gets the other."""
        if any(words in question for words in _OFFERS_OF_REST):
            return True
        return self._party.aim is not Aim.STAY and (not self._is_wary or "sail" in question)
