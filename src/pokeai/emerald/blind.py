"""The blind explorer in the real game. It is given no map and no goal: only where it stands."""

from collections.abc import Callable
from contextlib import suppress

from pokeai.console.emulator import Button, Emulator
from pokeai.emerald.cartridge import addresses
from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.input.controls import Controls, Overdue, Stalled
from pokeai.emerald.input.fighting import Policy
from pokeai.emerald.input.scenes import BlackedOut, Scenes
from pokeai.emerald.strategy.keepsakes import FREE_HAND, Keepsakes
from pokeai.emerald.stuck import Stuck
from pokeai.emerald.team.manager import Team
from pokeai.explorer import Explorer, Spot
from pokeai.pathfinding.grid import Side

#: Where a blind run may be told to stop. The explorer never learns of them.
MILESTONES = {
    "littleroot-town": Place.LITTLEROOT_TOWN,
    "route-101": Place.ROUTE101,
    "oldale-town": Place.OLDALE_TOWN,
}
_FRAMES_TO_GIVE_UP = 8 * 60 * 3600  # eight hours
_FRAMES_TO_SET_OFF = 12  # a turn takes eight
_FRAMES_TO_ANSWER = 4
_BUTTONS = {side: Button[str(side.name)] for side in Side}


class BlindAgent:
    """Takes the same arguments as `Agent`, and shares its handling of dialogue and battles."""

    def __init__(
        self,
        emulator: Emulator,
        rom: bytes,
        starter: str = "mudkip",
        seed: int = 0,
        policy: Policy | None = None,
        on_event: Callable[[str, str], object] = lambda kind, text: None,
        keepsakes: Keepsakes = FREE_HAND,
    ) -> None:
        self._controls = Controls(emulator)
        self._team = Team(self._controls, rom, seed, policy, on_event, keepsakes)
        self._scenes = Scenes(self._controls, self._listen, starter, seed)
        self._field, self._tell = self._scenes.field, on_event
        self._said = ""
        self.explorer = Explorer(self)

    def play(self, until: str = "oldale-town") -> None:
        def has_arrived() -> bool:
            self._tell("free", "")
            for name, place in MILESTONES.items():
                if self._field.map == place:
                    self._tell("milestone", name)
            return self._field.map == MILESTONES[until]

        self._controls.deadline = self._controls.emulator.frame + _FRAMES_TO_GIVE_UP
        self._tell("goal", "exploring")
        try:
            self._settle()
            self._scenes.speed_up()
            self.explorer.explore(has_arrived)
            self._team.tidy_up()
        except Overdue as error:
            raise Stuck(f"eight hours of exploring did not lead to {until}") from error
        except Stalled as error:
            raise Stuck(str(error)) from error

    @property
    def spot(self) -> Spot:
        x, y = self._field.position
        return Spot(self._field.map, max(x, 0), max(y, 0))

    def walk(self, side: Side) -> str:
        start = self.spot
        for _ in range(_FRAMES_TO_SET_OFF):
            self._controls.hold(_BUTTONS[side])
            if self.spot != start or not self._field.has_control:
                break
        return self._settle()

    def press_a(self) -> str:
        self._controls.hold(Button.A)
        self._controls.wait(_FRAMES_TO_ANSWER)
        return self._settle()

    def _settle(self) -> str:
        self._said = ""
        with suppress(BlackedOut):  # to the explorer, just another way of being led off
            self._scenes.settle()
        return self._said

    def _listen(self) -> bool:
        """Called while a scene has control. Plays battles, and backs out of menus of choices."""
        if self._field.in_battle:
            self._said = "a battle"
        elif self._controls.emulator.u8(addresses.MESSAGE_BOX_MODE):
            self._said = self._field.dialogue
        if self._controls.task(addresses.MULTICHOICE_TASK):
            self._controls.tap(Button.B)
            return True
        return self._team.handle()
