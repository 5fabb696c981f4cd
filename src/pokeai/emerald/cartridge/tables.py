"""The cartridge's tables of species, moves, items, trainers and wild Pokémon."""

import contextlib
import enum
import struct
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property

from pokeai.battle.pokemon import work_out_stats
from pokeai.console.emulator import ROM
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.text import decode

STARTERS = ("treecko", "torchic", "mudkip")  # from left to right in the bag, as sold
N_TRAINERS, LAST_MOVE = 855, 354
LEADERS = range(265, 273)  # the trainers, by badge
SPECIES = frozenset({*range(1, 252), *range(277, 412)})  # the ids between are unused
_N_TYPES, _N_ABILITIES, _MOST_PP = 18, 78, 64
_BY_LEVEL = (4, *range(8, 14))  # ways of evolving
FIRST_TM, FIRST_HM, N_MACHINES = 289, 339, 58
FIRST_SPECIAL_TYPE = 10  # Fire; the type of a move decides which stats it uses
LAND_ODDS = (20, 20, 10, 10, 10, 10, 5, 5, 4, 4, 1, 1)
WATER_ODDS = (60, 30, 5, 4, 1)


class FieldMove(enum.IntEnum):
    """The moves that HMs teach, in the order of the badges that allow them."""

    CUT = 15
    FLASH = 148
    ROCK_SMASH = 249
    STRENGTH = 70
    SURF = 57
    FLY = 19
    DIVE = 291
    WATERFALL = 127


HM_MOVES = frozenset(FieldMove)


@dataclass(frozen=True)
class Species:
    """`base` is HP, Attack, Defense, Speed, Sp. Atk, Sp. Def: the game's order for all stats."""

    name: str
    number: int  # in the National Pokédex
    base: tuple[int, ...]
    types: tuple[int, int]
    abilities: tuple[int, int]
    catch_rate: int
    experience_yield: int
    growth_rate: int
    learnset: tuple[tuple[int, int], ...]  # (level, move)
    machine_moves: frozenset[int]
    evolution: tuple[int, int] | None = None  # (level, species), if levels alone bring one

    def moves_at(self, level: int) -> tuple[int, ...]:
        """What a wild one of this level knows."""
        moves: list[int] = []
        for learnt_at, move in self.learnset:
            if learnt_at <= level and move not in moves:
                moves = [*moves[-3:], move]
        return tuple(moves)

    def stats_at(
        self, level: int, ivs: tuple[int, ...], evs: tuple[int, ...], nature: int
    ) -> tuple[int, ...]:
        raised, lowered = divmod(nature, 5)
        return work_out_stats(self.base, level, ivs, evs, 1 + raised, 1 + lowered)


@dataclass(frozen=True)
class Move:
    name: str
    effect: int
    power: int
    type: int
    accuracy: int  # 0 never misses
    pp: int


@dataclass(frozen=True)
class ItemFacts:
    name: str
    price: int
    pocket: int  # from 0: items, balls, TMs and HMs, berries, key items


@dataclass(frozen=True)
class TrainerPokemon:
    species: int
    level: int
    iv: int
    personality: int
    item: int
    moves: tuple[int, ...]


@dataclass(frozen=True)
class Trainer:
    name: str
    team: tuple[TrainerPokemon, ...]
    items: tuple[int, ...]
    is_double: bool


@dataclass(frozen=True)
class Encounter:
    """One slot of a map's wild Pokémon."""

    place: int
    in_water: bool
    species: int
    level: int  # the highest
    chance: float  # that a battle here is with this slot
    steps: float  # between battles, on average


class Tables:
    """Entries are read on first use, by the game's own ids."""

    def __init__(self, rom: bytes) -> None:
        self._rom = rom
        self.species = cache(self._species)
        self.move = cache(self._move)
        self.item = cache(self._item)
        self.trainer = cache(self._trainer)

    def experience_at(self, species: int, level: int) -> int:
        row = self.species(species).growth_rate
        return self._unpack("I", at.EXPERIENCE_TABLES + 4 * (101 * row + level))[0]

    def species_at(self, species: int, level: int) -> int:
        """What it will have grown into by that level."""
        for _ in range(2):  # no family has more stages, though a randomiser's may go round
            if (evolution := self.species(species).evolution) and evolution[0] <= level:
                species = evolution[1]
        return species

    def effectiveness(self, move_type: int, types: tuple[int, int]) -> float:
        first, second = (self._type_chart.get((move_type, kind), 1.0) for kind in types)
        return first if types[0] == types[1] else first * second

    def fault(self) -> str | None:
        """Names a table that holds something which the game, as we know it, does not have."""
        moves = range(1, LAST_MOVE + 1)

        def is_sound(facts: Species) -> bool:
            return (
                max(facts.types) < _N_TYPES
                and 0 < min(facts.abilities) <= max(facts.abilities) < _N_ABILITIES
                and all(move in moves for _, move in facts.learnset)
                and (facts.evolution is None or facts.evolution[1] in SPECIES)
            )

        checks: dict[str, Callable[[], bool]] = {
            "moves": lambda: all(
                m.type < _N_TYPES and 0 < m.pp <= _MOST_PP for m in map(self.move, moves)
            ),
            "TMs and HMs": lambda: all(
                move in moves and (item >= FIRST_HM) == (move in HM_MOVES)
                for item, move in self.machines.items()
            ),
            "species": lambda: all(is_sound(self.species(species)) for species in SPECIES),
            "starters": lambda: SPECIES.issuperset(self.starters),
            "wild Pokémon": lambda: all(slot.species in SPECIES for slot in self.encounters),
            "trainers": lambda: all(
                member.species in SPECIES and all(move in moves for move in member.moves)
                for trainer in range(1, N_TRAINERS)
                for member in self.trainer(trainer).team
            ),
        }
        for name, check in checks.items():
            with contextlib.suppress(struct.error, ZeroDivisionError):  # a stray pointer or rate
                if check():
                    continue
            return f"its table of {name} holds what the game does not have"
        return None

    @cached_property
    def starters(self) -> tuple[int, ...]:
        """From left to right in Birch's bag."""
        return self._unpack("3H", at.STARTERS)

    @cached_property
    def machines(self) -> dict[int, int]:
        """The move that each TM and HM teaches, by item."""
        return dict(enumerate(self._unpack(f"{N_MACHINES}H", at.MACHINE_MOVES), FIRST_TM))

    @cached_property
    def encounters(self) -> tuple[Encounter, ...]:
        found: list[Encounter] = []
        for header in range(at.ENCOUNTER_HEADERS, ROM + len(self._rom), 20):
            group, number, land, water = self._unpack("BBxxII", header)
            if group == 0xFF:
                break
            for in_water, info, odds in ((False, land, LAND_ODDS), (True, water, WATER_ODDS)):
                if not info:
                    continue
                rate, slots = self._unpack("BxxxI", info)
                for i, percent in enumerate(odds):
                    _, level, species = self._unpack("BBH", slots + 4 * i)
                    place = group << 8 | number
                    found.append(
                        Encounter(place, in_water, species, level, percent / 100, 180 / rate)
                    )
        return tuple(found)

    def town_map_square(self, section: int) -> tuple[int, int]:
        """The top left square of a town or route on the map of Hoenn."""
        x, y = self._unpack("BB", at.REGION_MAP_ENTRIES + 8 * section)
        return x, y

    @cached_property
    def _type_chart(self) -> dict[tuple[int, int], float]:
        rows = (self._unpack("BBB", at.TYPE_CHART + 3 * i) for i in range(112))
        return {(attack, defence): tenths / 10 for attack, defence, tenths in rows}

    def _species(self, species: int) -> Species:
        entry = self._unpack("28B", at.SPECIES_INFO + 28 * species)
        learnset = []
        (address,) = self._unpack("I", at.LEARNSETS + 4 * species)
        while (packed := self._unpack("H", address)[0]) != 0xFFFF:
            learnset.append((packed >> 9, packed & 0x1FF))
            address += 2
        (machine_bits,) = self._unpack("Q", at.MACHINE_LEARNSETS + 8 * species)
        ways = (self._unpack("3H", at.EVOLUTIONS + 40 * species + 8 * i) for i in range(5))
        return Species(
            name=self._name(at.SPECIES_NAMES + 11 * species, 11),
            number=self._unpack("H", at.NATIONAL_NUMBERS + 2 * (species - 1))[0],
            base=entry[:6],
            types=(entry[6], entry[7]),
            abilities=(entry[22], entry[23] or entry[22]),
            catch_rate=entry[8],
            experience_yield=entry[9],
            growth_rate=entry[19],
            learnset=tuple(learnset),
            machine_moves=frozenset(
                move for i, move in enumerate(self.machines.values()) if machine_bits >> i & 1
            ),
            evolution=next(((level, to) for way, level, to in ways if way in _BY_LEVEL), None),
        )

    def _move(self, move: int) -> Move:
        name = self._name(at.MOVE_NAMES + 13 * move, 13)
        return Move(name, *self._unpack("5B", at.MOVES + 12 * move))

    def _item(self, item: int) -> ItemFacts:
        entry = at.ITEMS + 44 * item
        price, pocket = self._unpack("16xH8xB", entry)
        return ItemFacts(self._name(entry, 14), price, pocket - 1)

    def _trainer(self, trainer: int) -> Trainer:
        entry = at.TRAINERS + 40 * trainer
        layout, music, *items, is_double, size, members = self._unpack("BxB13x4HB7xB3xI", entry)
        has_moves, has_item = layout & 1, layout >> 1 & 1
        team, name_sum = [], 0
        for i in range(size):
            iv, level, species, *rest = self._unpack("HBx6H", members + (8 << has_moves) * i)
            # The game derives each personality, and so each nature, from the names so far.
            name_sum += sum(self._letters(entry + 4, 12))
            name_sum += sum(self._letters(at.SPECIES_NAMES + 11 * species, 11))
            personality = (name_sum << 8) + (0x80 if is_double else 0x78 if music & 0x80 else 0x88)
            moves = rest[has_item:][:4] if has_moves else self.species(species).moves_at(level)
            held = rest[0] if has_item else 0
            known = tuple(filter(None, moves))
            team.append(TrainerPokemon(species, level, iv * 31 // 255, personality, held, known))
        name = self._name(entry + 4, 12)
        return Trainer(name, tuple(team), tuple(filter(None, items)), bool(is_double))

    def _unpack(self, layout: str, address: int) -> tuple[int, ...]:
        return struct.unpack_from("<" + layout, self._rom, address - ROM)

    def _letters(self, address: int, size: int) -> bytes:
        return self._rom[address - ROM : address - ROM + size].partition(b"\xff")[0]

    def _name(self, address: int, size: int) -> str:
        return decode(self._letters(address, size))
