"""Each hit in a real battle, beside the rolls that the engine predicts for it."""

import logging
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from pokeai.battle import dex
from pokeai.console.emulator import Emulator
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.situation import Kind, read_situation
from pokeai.emerald.state.pokemon import TornRecord
from pokeai.emerald.strategy.translation import Translation

# Commands of the battle's script, which runs one a frame.
_WORK_OUT_DAMAGE, _ANIMATE, _END_MOVE = 0x05, 0x09, 0x49
_VARYING = ("magnitude", "present", "rollout", "fury_cutter", "triple_kick")
_NO_DAMAGE, _CUT_SHORT = 0x29, 0xC0  # of a move's result: missed or failed; endured


class Hit(NamedTuple):
    attacker: str
    move: str
    defender: str
    is_critical: bool
    rolls: tuple[int, ...]
    damage: int = 0

    @property
    def was_predicted(self) -> bool:
        return self.damage in self.rolls

    def __str__(self) -> str:
        blow = f"{self.attacker}'s {'critical ' * self.is_critical}{self.move} on {self.defender}"
        return f"{blow}: {self.damage}, predicted {self.rolls[0]} to {self.rolls[-1]}"


class HitWatch:
    """Tells `on_hit` of the hits that go through the damage formula, by either side."""

    def __init__(self, emulator: Emulator, tables: Tables, on_hit: Callable[[Hit], object]) -> None:
        self._emulator, self._tables, self._on_hit = emulator, tables, on_hit
        self._pending: Hit | None = None

    def watch(self, command: int) -> None:
        """Is told, frame by frame, which command of the battle's script comes next."""
        emulator = self._emulator
        if command == _WORK_OUT_DAMAGE:
            self._pending = None
            try:
                self._pending = self._predict()
            except TornRecord:
                pass
            except Exception as fault:  # a line of the log is not worth a run
                logging.getLogger(__name__).warning("a hit could not be predicted: %r", fault)
        elif command == _ANIMATE and self._pending:
            if not emulator.u8(at.MOVE_RESULT) & (_NO_DAMAGE | _CUT_SHORT):
                self._on_hit(self._pending._replace(damage=emulator.u32(at.MOVE_DAMAGE)))
            self._pending = None
        elif command == _END_MOVE:
            self._pending = None

    def _predict(self) -> Hit | None:
        emulator = self._emulator
        attacker, defender = emulator.u8(at.ATTACKER), emulator.u8(at.DEFENDER)
        situation = read_situation(emulator, self._tables)
        if attacker % 2 == defender % 2 or Kind.TUTORIAL in situation.kind:
            return None
        # A foe that this very move has felled still counts as one of the two that share it.
        battlers = tuple(
            b and replace(b, pokemon=replace(b.pokemon, hp=b.pokemon.hp or 1))
            for b in situation.battlers
        )
        battle = Translation(replace(situation, battlers=battlers), self._tables).battle
        move, side = dex.MOVES[emulator.u16(at.CURRENT_MOVE)], attacker % 2
        is_critical = emulator.u8(at.CRITICAL_MULTIPLIER) > 1
        # The game has by now drawn these moves' power, or moved on the count that sets it.
        power = emulator.u16(at.MOVE_POWER) if move.effect in _VARYING else 0
        rolls = battle.damage(
            move, side, attacker // 2, defender // 2, critical=is_critical, power=power
        )
        user, target = (
            battle.sides[side].out[attacker // 2],
            battle.sides[1 - side].out[defender // 2],
        )
        return Hit(user.species.name, move.name, target.species.name, is_critical, rolls)
