"""Reading the game's event scripts to foresee what they would do, without running them.

This is how the planner knows which doors are shut, who stands where, which tiles turn the player
back, whom a person fights with and what a clerk sells. Questions are taken as answered YES and
battles as won; commands that bear on none of this are skipped.
"""

import operator
import struct
from dataclasses import dataclass, field
from typing import Protocol

from pokeai.console.emulator import ROM
from pokeai.emerald.cartridge.flags import FIRST_TRAINER_FLAG, FIRST_VAR
from pokeai.emerald.cartridge.tiles import Tile

# Bytes of arguments, as one hexadecimal digit for each command.
_SIZES = (
    "0000445511220015255528444442255584444240222240020203202117772777"
    "774044442442222682424246440350002226230400000024550444014e242313"
    "3333354442300002555323212214232204802012548244044702225044455445"
    "22217031400052202732020700041334735"
)
_COMPARISONS = (operator.lt, operator.eq, operator.gt, operator.le, operator.ge, operator.ne)
_MAX_COMMANDS = 1000  # some menus loop for ever on a fixed answer
_FIRST_SPECIAL_VAR, _RESULT = 0x8000, 0x800D
_LAST_TEMPORARY_FLAG, _LAST_TEMPORARY_VAR = 0x1F, 0x400F
_PLAYER = 0xFF
_STEPS = frozenset(range(0x04, 0x10)) | frozenset(range(0x15, 0x19))  # movements that change tile
_END_OF_MOVEMENT = 0xFE
_FIND_ITEM = 1  # a standard script
# By kind of trainer battle: how many pointers follow, and whether the last is a script for a win.
_BATTLES = {1: (3, True), 2: (3, True), 3: (1, False), 4: (3, False), 6: (4, True)}
_BATTLES |= {7: (3, False), 8: (4, True)}
_UNANNOUNCED = 3

ON_LOAD, ON_FRAME, ON_TRANSITION, ON_RESUME = 1, 2, 3, 5


class Facts(Protocol):
    """What scripts ask about the saved game."""

    @property
    def is_girl(self) -> bool: ...
    def flag(self, number: int) -> bool: ...
    def var(self, number: int) -> int: ...
    def has_key_item(self, item: int) -> bool: ...


@dataclass
class Forecast:
    """The effects of the scripts run so far."""

    rom: bytes
    facts: Facts
    on_arrival: bool = False  # entering a map clears the temporary flags and variables
    flags: dict[int, bool] = field(default_factory=dict)
    vars: dict[int, int] = field(default_factory=dict)
    layout: int | None = None
    metatiles: dict[Tile, tuple[int, bool]] = field(default_factory=dict)
    positions: dict[int, Tile] = field(default_factory=dict)  # by local id
    movements: dict[int, int] = field(default_factory=dict)
    warp: tuple[int, Tile] | None = None
    dive_warp: tuple[int, Tile] | None = None
    hole: int | None = None  # the map below
    moves_player: bool = False
    turntable: int | None = None  # the colour whose statues move
    trainers: list[int] = field(default_factory=list)
    stock: list[int] = field(default_factory=list)
    found: int | None = None  # the item in a ball
    wild: int | None = None  # the species that attacks
    wild_level: int = 0

    def flag(self, number: int) -> bool:
        if number in self.flags:
            return self.flags[number]
        cleared = number >= FIRST_VAR or (self.on_arrival and number <= _LAST_TEMPORARY_FLAG)
        return bool(number) and not cleared and self.facts.flag(number)

    def var(self, number: int) -> int:
        """Numbers below the first variable's stand for themselves."""
        if number < FIRST_VAR or number in self.vars:
            return self.vars.get(number, number)
        if number >= _FIRST_SPECIAL_VAR or (self.on_arrival and number <= _LAST_TEMPORARY_VAR):
            return 0
        return self.facts.var(number)

    def then(self, script: int) -> "Forecast":
        """What `script` alone would do next."""
        sequel = Forecast(self.rom, self.facts, self.on_arrival, dict(self.flags), dict(self.vars))
        return sequel.run(script)

    def frame_scripts(self, table: int) -> list[tuple[int, int, int]]:
        """A map's scripts that start by themselves: (variable, value, script)."""
        rows = []
        while self._unpack("H", table)[0]:
            var, value, script = self._unpack("HHI", table)
            rows.append((var, value, script))
            table += 8
        return rows

    def run(self, script: int) -> "Forecast":
        returns: list[int] = []
        compared = 0, 0
        for _ in range(_MAX_COMMANDS):
            if not script:
                break
            command, arguments = self.rom[script - ROM], script + 1
            if command >= len(_SIZES):
                break
            script = arguments + int(_SIZES[command], 16)
            match command:
                case 0x02 | 0x0C | 0x0D | 0x24 | 0x5E | 0x5F:  # ends, and jumps into the engine
                    break
                case 0x03:  # return
                    script = returns.pop() if returns else 0
                case 0x04 | 0x05 | 0x06 | 0x07:  # call, goto, goto_if, call_if
                    if command < 0x06 or _COMPARISONS[self.rom[arguments - ROM]](*compared):
                        if command in (0x04, 0x07):
                            returns.append(script)
                        (script,) = self._unpack("I", script - 4)
                case 0x21 | 0x22:  # compare a variable with a value, or with another
                    a, b = self._unpack("HH", arguments)
                    compared = self.var(a), self.var(b) if command == 0x22 else b
                case 0x2B | 0x60:  # checkflag, checktrainerflag
                    (number,) = self._unpack("H", arguments)
                    compared = self.flag(number + FIRST_TRAINER_FLAG * (command == 0x60)), 1
                case 0x5C:
                    script = self._fight(arguments, script)
                case _:
                    self._apply(command, arguments)
        return self

    def _unpack(self, form: str, address: int) -> tuple[int, ...]:
        return struct.unpack_from("<" + form, self.rom, address - ROM)

    def _fight(self, arguments: int, pointers: int) -> int:
        """Returns where the script goes on."""
        kind, trainer = self._unpack("BH", arguments)
        n_pointers, has_sequel = _BATTLES.get(kind, (2, False))
        after = pointers + 4 * n_pointers
        if kind != _UNANNOUNCED and self.flag(FIRST_TRAINER_FLAG + trainer):
            return after
        self.trainers.append(trainer)
        if has_sequel:
            return self._unpack("I", after - 4)[0]
        return after if kind == _UNANNOUNCED else 0

    def _destination(self, arguments: int) -> tuple[int, Tile]:
        group, index, x, y = self._unpack("BBxHH", arguments)
        return group << 8 | index, (self.var(x), self.var(y))

    def _apply(self, command: int, arguments: int) -> None:
        a, b, c, d = self._unpack("4H", arguments)
        match command:
            case 0x09 if a & 0xFF == _FIND_ITEM:  # callstd
                self.found = self.var(_FIRST_SPECIAL_VAR)
            case 0x09 | 0x6E:  # a question is answered YES, and a gift finds room
                self.vars[_RESULT] = 1
            case 0x16:  # setvar
                self.vars[a] = b
            case 0x17:  # addvar
                self.vars[a] = self.var(a) + b
            case 0x19 | 0x1A:  # copyvar
                self.vars[a] = self.var(b)
            case 0x26:  # specialvar: the engine's answer is unknown
                self.vars[a] = 0
            case 0x29 | 0x2A:  # setflag, clearflag
                self.flags[a] = command == 0x29
            case 0x39 | 0x3A | 0x3B | 0x3D | 0xD7:  # warps
                self.warp = self._destination(arguments)
            case 0x3C | 0x41 if a != 0xFFFF:  # warphole, setholewarp
                self.hole = self._destination(arguments)[0]
            case 0x40:  # setdivewarp
                self.dive_warp = self._destination(arguments)
            case 0x47:  # checkitem
                self.vars[_RESULT] = self.facts.has_key_item(self.var(a))
            case 0x4F if a == _PLAYER:  # applymovement
                start = (c << 16 | b) - ROM
                movement = self.rom[start : self.rom.index(_END_OF_MOVEMENT, start)]
                self.moves_player |= not _STEPS.isdisjoint(movement)
            case 0x63:  # setobjectxyperm
                self.positions[self.var(a)] = self.var(b), self.var(c)
            case 0x65:  # setobjectmovementtype
                self.movements[self.var(a)] = b & 0xFF
            case 0x86:  # pokemart
                shelf = self._unpack("32H", b << 16 | a)
                self.stock = list(shelf[: (*shelf, 0).index(0)])
            case 0x92:  # checkmoney
                self.vars[_RESULT] = 1
            case 0xA0:  # checkplayergender
                self.vars[_RESULT] = self.facts.is_girl
            case 0xA2:  # setmetatile
                self.metatiles[self.var(a), self.var(b)] = self.var(c), bool(d)
            case 0xA7:  # setmaplayoutindex
                self.layout = self.var(a)
            case 0xB6:  # setwildbattle
                self.wild, self.wild_level = a, b & 0xFF
            case 0xD3:  # moverotatingtileobjects
                self.turntable = self.var(a)
