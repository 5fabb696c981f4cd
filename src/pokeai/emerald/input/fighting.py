"""Playing a battle through its menus, with a policy that makes each choice."""

from collections.abc import Callable
from dataclasses import replace

from pokeai.console.emulator import Button
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.input.controls import Stalled
from pokeai.emerald.input.menus import Menus
from pokeai.emerald.situation import (
    Choice,
    Fight,
    Run,
    Situation,
    Switch,
    Use,
    read_situation,
    screen_order,
)

Policy = Callable[[Situation], Choice]

_FIGHT, _BAG, _POKEMON, _RUN = range(4)
_THROW = 0  # in the Safari Zone
_ASK_TO_LEARN, _ASK_TO_STOP_LEARNING = 0x5A, 0x5B  # commands of the battle's script
_LEARNER = 0x10  # in the game's BattleStruct: the slot that is gaining experience
_SEND_OUT = 1  # the party screen's purpose when there is no way back
_LONGEST_TURN = 20_000  # frames; Steven fights on alone once the player's side is down
_MOST_TURNS = 1000


class Fighter:
    def __init__(
        self,
        menus: Menus,
        policy: Policy,
        watch: Callable[[int], None],
        on_choice: Callable[[Situation, Choice], None] = lambda situation, choice: None,
    ) -> None:
        """`watch` is told the next command of the battle's script, on every frame of a turn."""
        self._on_choice = on_choice
        self._menus = menus
        self._controls = menus.controls
        self._emulator = menus.emulator
        self._policy = policy
        self._watch = watch
        self._offers: dict[int, tuple[Situation, set[Choice]]] = {}

    def play(self) -> None:
        """Plays the battle from wherever it stands to its end, and any evolution after it."""
        self._offers.clear()
        for _ in range(_MOST_TURNS):
            position = self._advance()
            if position is None:
                return
            if self._menus.showing(at.PARTY_TASK):
                self._send_out(self._choose(position, must_switch=True))
            elif self._waits(position, at.CHOOSING_IN_SAFARI):
                entry = _THROW if isinstance(self._choose(position), Use) else _RUN
                self._pick(position, at.CHOOSING_IN_SAFARI, at.ACTION_CURSORS, entry)
            else:
                self._carry_out(position, self._choose(position))
        raise Stalled("the battle would not end")

    def _advance(self) -> int | None:
        """Presses through messages until a battler must choose. None once the battle is over."""
        emulator, controls, menus = self._emulator, self._controls, self._menus
        for _ in menus.patiently("get through a battle's turn", _LONGEST_TURN):
            if not menus.field.in_battle:
                break
            # B says no to nicknames and to changing Pokémon, and leaves any stray menu.
            button = Button.B
            if controls.callback == at.BATTLE_SCREEN:
                for position in (0, 2):
                    if self._waits(position, at.CHOOSING_ACTION):
                        return position
                if self._waits(0, at.CHOOSING_IN_SAFARI):
                    return 0
                script = emulator.u32(at.BATTLE_SCRIPT)
                command = emulator.u8(script) if script else 0
                if command == _ASK_TO_LEARN and emulator.u8(at.BATTLE_LEARN_STEP) == 1:
                    learner = emulator.u8(emulator.u32(at.BATTLE_STRUCT_POINTER) + _LEARNER)
                    menus.answer_new_move(learner, at.MOVE_TO_LEARN)
                    continue
                if command == _ASK_TO_STOP_LEARNING:
                    button = Button.A
                self._watch(command)
            elif menus.showing(at.PARTY_TASK) and emulator.u8(at.PARTY_PURPOSE) == _SEND_OUT:
                return emulator.u8(at.BATTLER_IN_MENU)
            elif menus.attend_to_growth():
                continue
            elif controls.callback == at.NAME_SCREEN:
                controls.tap(Button.START)
                controls.tap(Button.A)
            controls.hold(Button.NONE if emulator.u16(at.HELD_KEYS) else button)
        return None

    def _choose(self, position: int, must_switch: bool = False) -> Choice:
        """Asks the policy. Meeting the very same situation again means that the game said no."""
        situation = self._menus.whole(
            lambda: read_situation(self._emulator, self._menus.tables, must_switch)
        )
        situation = replace(situation, position=position, must_switch=must_switch)
        if position not in self._offers or self._offers[position][0] != situation:
            self._offers[position] = situation, set()
        offered = self._offers[position][1]
        situation = replace(situation, refused=frozenset(offered))
        choice = self._policy(situation)
        if choice in offered or not _is_possible(choice, situation):
            if not situation.choices():
                offered.clear()
            choice = replace(situation, refused=frozenset(offered)).choices()[0]
        offered.add(choice)
        self._on_choice(situation, choice)
        return choice

    def _carry_out(self, position: int, choice: Choice) -> None:
        match choice:
            case Fight(slot, target):
                self._pick(position, at.CHOOSING_ACTION, at.ACTION_CURSORS, _FIGHT)
                self._fight(position, slot, target)
            case Switch():
                self._pick(position, at.CHOOSING_ACTION, at.ACTION_CURSORS, _POKEMON)
                self._menus.reach(at.PARTY_TASK, Button.NONE)
                self._send_out(choice)
            case Use(item, slot, move_slot):
                self._pick(position, at.CHOOSING_ACTION, at.ACTION_CURSORS, _BAG)
                self._menus.reach(at.BAG_TASK, Button.NONE)
                self._menus.use_from_bag(
                    item, lambda: screen_order(self._emulator).index(slot), move_slot
                )
            case Run():
                self._pick(position, at.CHOOSING_ACTION, at.ACTION_CURSORS, _RUN)

    def _fight(self, position: int, slot: int, target: int) -> None:
        for _ in range(8):
            if self._waits(position, at.CHOOSING_MOVE):
                break
            self._controls.wait(1)
        else:
            return  # Struggle or Encore: the game does not ask which move
        self._pick(position, at.CHOOSING_MOVE, at.MOVE_CURSORS, slot)
        for _ in range(4):  # once round the field; a move may not allow the target
            if not self._waits(position, at.CHOOSING_TARGET):
                return
            if self._emulator.u8(at.TARGET_CURSOR) == target:
                break
            self._controls.tap(Button.RIGHT)
        self._controls.press_until(
            Button.A, lambda: not self._waits(position, at.CHOOSING_TARGET), "a target"
        )

    def _send_out(self, choice: Choice) -> None:
        assert isinstance(choice, Switch)
        self._menus.pick_action(screen_order(self._emulator).index(choice.slot))

    def _pick(self, position: int, menu: int, cursors: int, goal: int) -> None:
        """Chooses from one of the battle's two-by-two menus."""
        for _ in self._menus.patiently("choose from the battle menu", 600):
            if not self._waits(position, menu):
                return
            cursor = self._emulator.u8(cursors + position)
            # Left and up first, so as not to pass through a missing fourth move.
            steps = (
                (cursor & ~goal & 1, Button.LEFT),
                (cursor & ~goal & 2, Button.UP),
                (goal & ~cursor & 1, Button.RIGHT),
                (goal & ~cursor & 2, Button.DOWN),
            )
            button = next((button for needed, button in steps if needed), Button.A)
            self._controls.hold(Button.NONE if self._emulator.u16(at.HELD_KEYS) else button)

    def _waits(self, position: int, menu: int) -> bool:
        return self._emulator.u32(at.BATTLER_CONTROLLERS + 4 * position) == menu | 1


def _is_possible(choice: Choice, situation: Situation) -> bool:
    """Whether the menus have such an entry. The game itself turns down the rest."""
    match choice:
        case Switch(slot):
            return slot in situation.bench
        case Fight(slot):
            return not situation.must_switch and 0 <= slot < len(situation.active.pokemon.moves)
        case Use(item, slot):
            in_party = 0 <= slot < len(situation.party) and situation.party[slot] is not None
            return not situation.must_switch and situation.bag[item] > 0 and in_party
        case Run():
            return not situation.must_switch
    raise TypeError(f"a policy must return a Fight, Switch, Use or Run, not {choice!r}")
