"""A battle told turn by turn: who is out, what was chosen and why, and what the game said."""

from collections.abc import Callable
from typing import assert_never

from pokeai.console.emulator import Emulator
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.cartridge.text import END, decode
from pokeai.emerald.situation import Choice, Fight, Kind, Run, Situation, Switch, Use
from pokeai.emerald.state.pokemon import Pokemon, Status
from pokeai.emerald.strategy.tactics import Tactics

_OUTCOMES = {1: "won", 2: "lost", 3: "lost", 4: "ran", 7: "caught"}
_LONGEST_MESSAGE = 300
_SCORES_SHOWN = 5
_FULL_STOPS = ("!", ".", "…")  # menus and questions are printed as messages are, but have none


class Commentary:
    """Tells of each "turn", "choice" and "message", and at the end of the "battle"."""

    def __init__(
        self,
        emulator: Emulator,
        tables: Tables,
        tactics: Tactics,
        tell: Callable[[str, str], object],
    ) -> None:
        self._emulator, self._tables, self._tell = emulator, tables, tell
        self._tactics = tactics
        self._heard: bytes | None = None
        self._glimpsed = b""
        self._wild = "the wild"

    def listen(self) -> None:
        """Call it on each frame of a turn."""
        text = self._emulator.read(at.BATTLE_TEXT, _LONGEST_MESSAGE).partition(bytes([END]))[0]
        is_steady, self._glimpsed = text == self._glimpsed, text  # a frame can end in mid-writing
        if is_steady and text != self._heard:
            message = " ".join(decode(text).split())
            # What is there at first is left from the battle before.
            if self._heard is not None and message.endswith(_FULL_STOPS):
                self._tell("message", message)
            self._heard = text

    def note(self, situation: Situation, choice: Choice) -> None:
        """A choice made by rule, or by a user's policy, has no scores."""
        scores, self._tactics.scores = self._tactics.scores, {}
        ours, theirs = (
            " and ".join(self._condition(b.pokemon) for b in situation.battlers[side::2] if b)
            for side in (0, 1)
        )
        if Kind.TRAINER not in situation.kind and (wild := situation.foes[0]):
            self._wild = f"wild {self._name(wild)}, level {wild.level}"
        self._tell("turn", f"{ours} against {theirs}")
        best = sorted(scores, key=scores.__getitem__, reverse=True)[:_SCORES_SHOWN]
        weighed = ", ".join(f"{self._words(situation, each)} {scores[each]:+.1f}" for each in best)
        self._tell("choice", self._words(situation, choice) + (f" ({weighed})" if best else ""))

    def sum_up(self) -> str:
        """Tells how the battle ended, and returns that word."""
        emulator, foe = self._emulator, self._wild
        outcome = _OUTCOMES.get(emulator.u8(at.BATTLE_OUTCOME), "left")
        kind = emulator.u32(at.BATTLE_KIND)
        if kind & Kind.TUTORIAL:
            foe, outcome = "Wally's catch", "watched"
        elif kind & Kind.TRAINER:
            foe = self._tables.trainer(emulator.u16(at.BATTLE_OPPONENT)).name.title()
        self._heard, self._wild = None, "the wild"
        self._tell("battle", f"{foe}: {outcome}")
        return outcome

    def _name(self, pokemon: Pokemon | None) -> str:
        return self._tables.species(pokemon.species).name.title() if pokemon else "nobody"

    def _condition(self, pokemon: Pokemon) -> str:
        ailments = [
            name.lower() for name, bits in Status.__members__.items() if pokemon.status & bits
        ]
        facts = [f"level {pokemon.level}", f"{pokemon.hp}/{pokemon.max_hp} HP", *ailments]
        if pokemon.item:
            facts.append(self._tables.item(pokemon.item).name.title())
        return f"{self._name(pokemon)} ({', '.join(facts)})"

    def _words(self, situation: Situation, choice: Choice) -> str:
        match choice:
            case Fight(slot, target):
                moves, foes = situation.active.pokemon.moves, situation.opponents
                move = self._tables.move(moves[slot]).name.title() if slot < len(moves) else "Fight"
                is_aimed = len(foes) > 1 and target in foes
                return f"{move} at {self._name(foes[target].pokemon)}" if is_aimed else move
            case Switch(slot):
                return f"Switch to {self._name(situation.party[slot])}"
            case Use(item):
                return f"Use {self._tables.item(item).name.title()}"
            case Run():
                return "Run"
            case _:
                assert_never(choice)
