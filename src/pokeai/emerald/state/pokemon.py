"""Pokémon as the game stores them: in the party, the PC and the other side's team."""

import enum
import itertools
import struct
from dataclasses import dataclass

from pokeai.console.emulator import Emulator
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.tables import LAST_MOVE, SPECIES, Tables, TrainerPokemon
from pokeai.errors import PokeaiError, SaveError

PARTY_SIZE, N_BOXES, BOX_SIZE = 6, 14, 30
RECORD_SIZE, BOXED_RECORD_SIZE = 100, 80
_PART_ORDERS = list(itertools.permutations(range(4)))
_BAD_EGG, _HAS_SPECIES = 1, 2
_AVERAGE_IV = 15


class Status(enum.IntFlag):
    SLEEP = 7  # the turns left
    POISON = 8
    BURN = 16
    FREEZE = 32
    PARALYSIS = 64
    TOXIC = 128


class TornRecord(PokeaiError):
    """The frame ended while the game was decrypting a Pokémon: read again a frame later."""


@dataclass(frozen=True)
class Pokemon:
    """Ids are the game's own. Stats run HP, Attack, Defense, Speed, Sp. Atk, Sp. Def."""

    species: int
    level: int
    hp: int
    stats: tuple[int, ...]
    moves: tuple[int, ...]
    pp: tuple[int, ...]
    ivs: tuple[int, ...]
    evs: tuple[int, ...] = (0,) * 6
    personality: int = 0
    ability: int = 0
    item: int = 0
    status: int = 0
    experience: int = 0
    friendship: int = 70
    is_egg: bool = False

    @property
    def max_hp(self) -> int:
        return self.stats[0]

    @property
    def nature(self) -> int:
        return self.personality % 25

    @property
    def can_fight(self) -> bool:
        return self.hp > 0 and not self.is_egg


def decode_pokemon(record: bytes, tables: Tables) -> Pokemon | None:
    """From 100 bytes of a party or 80 of a box. None for an empty slot.

    A Bad Egg is read as an egg, and so is a damaged or glitch Pokémon in a box: they take up room,
    and nothing else is done with them. In a party, the game would send a glitch Pokémon out.
    """
    personality, trainer, flags, checksum, *words = struct.unpack_from("<II11xB8xHxx12I", record)
    if not flags & _HAS_SPECIES:
        return None
    is_boxed = len(record) == BOXED_RECORD_SIZE
    plain = struct.pack("<12I", *(word ^ personality ^ trainer for word in words))
    is_whole = sum(struct.unpack("<24H", plain)) & 0xFFFF == checksum
    if flags & _BAD_EGG or (is_boxed and not is_whole):
        return _bad_egg(personality)
    if not is_whole:
        raise TornRecord("the record of a Pokémon in the party is damaged")
    growth, attacks, effort, misc = (12 * _PART_ORDERS[personality % 24].index(i) for i in range(4))
    species, item, experience, friendship = struct.unpack_from("<HHIxB", plain, growth)
    moves = tuple(filter(None, struct.unpack_from("<4H", plain, attacks)))
    (genes,) = struct.unpack_from("<4xI", plain, misc)
    ivs = tuple(genes >> 5 * i & 31 for i in range(6))
    evs = tuple(plain[effort : effort + 6])
    if species not in SPECIES or max(moves, default=0) > LAST_MOVE:
        if is_boxed:
            return _bad_egg(personality)
        glitch = f"move {max(moves):#x}" if species in SPECIES else f"species {species:#x}"
        raise SaveError(f"the party holds a glitch Pokémon ({glitch}): leave it in the PC first")
    if not moves:  # which lasts a moment while the game makes one, and for ever in an edited save
        if is_boxed:
            return _bad_egg(personality)
        raise TornRecord("a Pokémon in the party knows no moves")
    facts = tables.species(species)
    if not is_boxed:
        status, level, hp, *stats = struct.unpack_from("<IBx7H", record, BOXED_RECORD_SIZE)
    else:
        level = sum(tables.experience_at(species, n) <= experience for n in range(2, 101)) + 1
        stats = list(facts.stats_at(level, ivs, evs, personality % 25))
        status, hp = 0, stats[0]
    return Pokemon(
        species=species,
        level=level,
        hp=hp,
        stats=tuple(stats),
        moves=moves,
        pp=tuple(plain[attacks + 8 : attacks + 8 + len(moves)]),
        ivs=ivs,
        evs=evs,
        personality=personality,
        ability=facts.abilities[genes >> 31],
        item=item,
        status=status,
        experience=experience,
        friendship=friendship,
        is_egg=bool(genes >> 30 & 1),
    )


def _bad_egg(personality: int) -> Pokemon:
    """Its contents are noise, so it is given those of the first species, with no HP."""
    ones = (1,) * 6
    return Pokemon(1, 1, 0, ones, (1,), (0,), ones, personality=personality, is_egg=True)


def create_pokemon(entry: TrainerPokemon, tables: Tables) -> Pokemon:
    """A trainer's Pokémon as it will enter battle."""
    facts, ivs = tables.species(entry.species), (entry.iv,) * 6
    stats = facts.stats_at(entry.level, ivs, (0,) * 6, entry.personality % 25)
    return Pokemon(
        species=entry.species,
        level=entry.level,
        hp=stats[0],
        stats=stats,
        moves=entry.moves,
        pp=tuple(tables.move(move).pp for move in entry.moves),
        ivs=ivs,
        personality=entry.personality,
        ability=facts.abilities[entry.personality & 1],
        item=entry.item,
    )


def average_pokemon(species: int, level: int, tables: Tables) -> Pokemon:
    """What to expect of one that is given or caught."""
    moves = tables.species(species).moves_at(level)
    return create_pokemon(TrainerPokemon(species, level, _AVERAGE_IV, 0, 0, moves), tables)


def read_slots(emulator: Emulator, tables: Tables, address: int) -> list[Pokemon | None]:
    """All six slots: beside a partner or against two trainers, a team has gaps."""
    return [
        decode_pokemon(emulator.read(address + RECORD_SIZE * i, RECORD_SIZE), tables)
        for i in range(PARTY_SIZE)
    ]


def read_party(emulator: Emulator, tables: Tables) -> list[Pokemon]:
    return list(filter(None, read_slots(emulator, tables, at.PLAYER_PARTY)))


def read_boxes(emulator: Emulator, tables: Tables) -> dict[tuple[int, int], Pokemon]:
    """The Pokémon in the PC, by box and place in it."""
    first = emulator.u32(at.STORAGE_POINTER) + 4
    records = (
        emulator.read(first + BOXED_RECORD_SIZE * i, BOXED_RECORD_SIZE)
        for i in range(N_BOXES * BOX_SIZE)
    )
    return {
        divmod(i, BOX_SIZE): pokemon
        for i, record in enumerate(records)
        if (pokemon := decode_pokemon(record, tables))
    }
