"""A battle as it stands in the game's memory, and the choices that the player can make in it."""

import enum
import struct
from collections import Counter
from dataclasses import dataclass, replace

from pokeai.console.emulator import Emulator
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.state.bag import read_bag
from pokeai.emerald.state.field import Field
from pokeai.emerald.state.pokemon import PARTY_SIZE, Pokemon, read_slots

SAFARI_BALL = 5


class Kind(enum.IntFlag):
    DOUBLE = 1
    TRAINER = 8
    FIRST = 0x10  # rescuing Birch: no running away
    SAFARI = 0x80  # nothing but a Safari Ball, or running
    TUTORIAL = 0x200
    TWO_TRAINERS = 0x8000
    PARTNER = 0x400000


@dataclass(frozen=True)
class Battler:
    """A Pokémon on the field, with its stats, moves and ability as the battle has left them."""

    slot: int  # in its side's team
    pokemon: Pokemon
    types: tuple[int, int]
    stages: tuple[int, ...]  # -6 to 6: Attack, Defense, Speed, Sp. Atk, Sp. Def, accuracy, evasion
    volatile: int  # the game's status2 bits
    lingering: int  # the game's status3 bits
    counters: bytes  # the game's DisableStruct
    last_move: int
    locked_move: int
    is_helped: bool = False  # by Helping Hand, this turn


@dataclass(frozen=True)
class Fight:
    """Use the move in `slot`; in a double battle, on the battler at position `target`."""

    slot: int
    target: int = 1


@dataclass(frozen=True)
class Switch:
    slot: int


@dataclass(frozen=True)
class Use:
    """Use an item from the bag; a medicine goes to the Pokémon in `slot`."""

    item: int
    slot: int = 0
    move_slot: int = 0


@dataclass(frozen=True)
class Run:
    pass


Choice = Fight | Switch | Use | Run


@dataclass(frozen=True)
class Situation:
    """Positions 0 and 2 of `battlers` are the player's side, 1 and 3 the foe's."""

    kind: Kind
    trainer: int  # 0 in the wild
    turn: int
    battlers: tuple[Battler | None, ...]
    party: tuple[Pokemon | None, ...]
    foes: tuple[Pokemon | None, ...]
    bag: Counter[int]
    badges: tuple[bool, ...]
    weather: int
    weather_turns: int
    side_timers: tuple[bytes, bytes]
    position: int = 0  # whose turn it is to choose
    must_switch: bool = False
    refused: frozenset[Choice] = frozenset()  # what the game has turned down this turn

    @property
    def active(self) -> Battler:
        battler = self.battlers[self.position]
        assert battler is not None
        return battler

    @property
    def opponents(self) -> dict[int, Battler]:
        """The foes still standing, by position."""
        return {i: b for i, b in enumerate(self.battlers) if i % 2 and b and b.pokemon.hp}

    @property
    def n_own_slots(self) -> int:
        """The rest of `party` is the partner's."""
        return PARTY_SIZE // 2 if Kind.PARTNER in self.kind else PARTY_SIZE

    @property
    def bench(self) -> dict[int, Pokemon]:
        """The player's Pokémon that could be sent out, by slot."""
        out = {battler.slot for battler in self.battlers[::2] if battler}
        own = self.party[: self.n_own_slots]
        return {i: p for i, p in enumerate(own) if p and p.can_fight and i not in out}

    def choices(self) -> list[Choice]:
        """The moves and switches that are worth offering to the game."""
        choices: list[Choice] = []
        if not self.must_switch:
            # With no PP left, choosing FIGHT is choosing Struggle.
            slots = [i for i, pp in enumerate(self.active.pokemon.pp) if pp] or [0]
            choices += [Fight(slot, target) for slot in slots for target in self.opponents]
        choices += map(Switch, self.bench)
        return [choice for choice in choices if choice not in self.refused]


def screen_order(emulator: Emulator) -> list[int]:
    """Which party slot each row of the party screen shows, during a battle."""
    return [n for byte in emulator.read(at.PARTY_BATTLE_ORDER, 3) for n in divmod(byte, 16)]


def read_situation(emulator: Emulator, tables: Tables, on_party_screen: bool = False) -> Situation:
    party = read_slots(emulator, tables, at.PLAYER_PARTY)
    if on_party_screen:  # which shuffles the party itself for as long as it is open
        order = screen_order(emulator)
        party = [party[order.index(slot)] for slot in range(PARTY_SIZE)]
    teams = (party, read_slots(emulator, tables, at.ENEMY_PARTY))
    battlers = tuple(
        _read_battler(emulator, position, teams[position % 2])
        for position in range(emulator.u8(at.BATTLER_COUNT))
    )
    for position, battler in enumerate(battlers):
        if battler and (member := teams[position % 2][battler.slot]):
            teams[position % 2][battler.slot] = replace(member, hp=battler.pokemon.hp)
    kind, field = Kind(emulator.u32(at.BATTLE_KIND)), Field(emulator)
    bag = read_bag(emulator)
    if Kind.SAFARI in kind:
        bag[SAFARI_BALL] = emulator.u8(at.SAFARI_BALLS)
    return Situation(
        kind=kind,
        trainer=emulator.u16(at.BATTLE_OPPONENT) if Kind.TRAINER in kind else 0,
        turn=emulator.u8(at.BATTLE_TURN),
        battlers=battlers,
        party=tuple(teams[0]),
        foes=tuple(teams[1]),
        bag=bag,
        badges=field.badge_flags,
        weather=emulator.u16(at.BATTLE_WEATHER),
        weather_turns=emulator.u8(at.BATTLE_WEATHER_TURNS),
        side_timers=(emulator.read(at.SIDE_TIMERS, 12), emulator.read(at.SIDE_TIMERS + 12, 12)),
    )


def _read_battler(emulator: Emulator, position: int, team: list[Pokemon | None]) -> Battler | None:
    slot = emulator.u16(at.BATTLER_SLOTS + 2 * position)
    member = team[slot] if slot < PARTY_SIZE else None
    if member is None or emulator.u8(at.BATTLERS_ABSENT) >> position & 1:
        return None
    record = emulator.read(at.BATTLERS + 88 * position, 88)
    species, *stats = struct.unpack_from("<6H", record)
    moves = tuple(filter(None, struct.unpack_from("<4H", record, 0xC)))
    hp, level, max_hp, item = struct.unpack_from("<HBxHH", record, 0x28)
    status, volatile = struct.unpack_from("<II", record, 0x4C)
    return Battler(
        slot=slot,
        pokemon=replace(
            member,
            species=species,
            level=level,
            hp=hp,
            stats=(max_hp, *stats),
            moves=moves,
            pp=tuple(record[0x24 : 0x24 + len(moves)]),
            ability=record[0x20],
            item=item,
            status=status,
        ),
        types=(record[0x21], record[0x22]),
        stages=tuple(stage - 6 for stage in record[0x19:0x20]),
        volatile=volatile,
        lingering=emulator.u32(at.BATTLER_STATUSES + 4 * position),
        counters=emulator.read(at.BATTLER_COUNTERS + 28 * position, 28),
        last_move=emulator.u16(at.BATTLER_LAST_MOVES + 2 * position),
        locked_move=emulator.u16(at.BATTLER_LOCKED_MOVES + 2 * position),
        is_helped=bool(emulator.u8(at.BATTLER_PROTECTIONS + 16 * position) & 8),
    )
