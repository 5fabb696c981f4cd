"""From the game's Pokémon and battles to the battle engine's."""

import struct
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache

from pokeai import battle as engine
from pokeai.battle import Volatile, dex
from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.situation import Battler, Choice, Fight, Kind, Run, Situation, Switch, Use
from pokeai.emerald.state.pokemon import PARTY_SIZE, Pokemon, Status

_STATUSES = {
    Status.SLEEP: "sleep",
    Status.POISON: "poison",
    Status.BURN: "burn",
    Status.FREEZE: "freeze",
    Status.PARALYSIS: "paralysis",
    Status.TOXIC: "toxic",
}
_WEATHERS = {0x07: "rain", 0x18: "sand", 0x60: "sun", 0x80: "hail"}
_LASTING_WEATHER = 0x54
_VOLATILE_BITS = {
    0xF << 16: Volatile.INFATUATED,
    1 << 20: Volatile.FOCUSED,
    1 << 22: Volatile.RECHARGING,
    1 << 23: Volatile.RAGING,
    1 << 25: Volatile.BONDED,
    1 << 26: Volatile.TRAPPED,
    1 << 27: Volatile.HAUNTED,
    1 << 28: Volatile.CURSED,
    1 << 29: Volatile.IDENTIFIED,
    1 << 30: Volatile.CURLED,
    1 << 31: Volatile.TORMENTED,
}
_LINGERING_BITS = {
    1 << 2: Volatile.SEEDED,
    1 << 6: Volatile.AIRBORNE,
    1 << 7: Volatile.BURIED,
    1 << 8: Volatile.MINIMIZED,
    1 << 10: Volatile.ROOTED,
    1 << 13: Volatile.IMPRISONING,
    1 << 14: Volatile.GRUDGING,
    1 << 16: Volatile.MUDDY,
    1 << 17: Volatile.SOAKED,
    1 << 18: Volatile.SUBMERGED,
}
_MID_MOVE, _SUBSTITUTE, _PERISHING, _CHARGED = 1 << 12, 1 << 24, 1 << 5, 1 << 9
_HELPED = 1 << 4  # among the engine's notes on a turn
NOBODY = engine.Pokemon("Ditto", ["Transform"], hp=0)
_ENGINE_ORDER = (0, 1, 2, 4, 5, 3)  # it puts Speed last


@lru_cache(512)
def _species(tables: Tables, species: int) -> dex.Species:
    """As this cartridge has it, which a randomiser may have changed."""
    facts = tables.species(species)
    return replace(
        dex.SPECIES[facts.number],
        types=tuple(dex.TYPES[kind].name for kind in dict.fromkeys(facts.types)),
        base_stats=dex.Stats(*(facts.base[i] for i in _ENGINE_ORDER)),
    )


@lru_cache(512)
def _move(tables: Tables, move: int) -> dex.Move:
    """Where the dex has no power or accuracy, the game does not read the cartridge's either."""
    usual, facts = dex.MOVES[move], tables.move(move)
    own = replace(
        usual,
        type=dex.TYPES[facts.type].name,
        power=usual.power and facts.power,
        accuracy=usual.accuracy and facts.accuracy,
        pp=facts.pp,
    )
    return usual if own == usual else own


def translate_pokemon(pokemon: Pokemon, tables: Tables) -> engine.Pokemon:
    """An edited save may hold numbers past the engine's limits, which stand in for them."""
    stats = [min(max(pokemon.stats[i], 1), 999) for i in _ENGINE_ORDER]
    return engine.Pokemon(
        _species(tables, pokemon.species),
        [_move(tables, move) for move in pokemon.moves],
        level=min(max(pokemon.level, 1), 100),
        ability=pokemon.ability,
        item=dex.ITEMS.get(pokemon.item),
        nature=pokemon.nature,
        ivs=[pokemon.ivs[i] for i in _ENGINE_ORDER],
        stats=stats,
        hp=min(pokemon.hp, stats[0]),
        pp=[min(pp, 64) for pp in pokemon.pp],
        status=next((name for bits, name in _STATUSES.items() if pokemon.status & bits), None),
        sleep=pokemon.status & Status.SLEEP,
        friendship=pokemon.friendship,
    )


def badge_numbers(badges: Sequence[bool]) -> set[int]:
    return {number for number, owned in enumerate(badges, 1) if owned}


class Translation:
    """A situation as an engine battle. Ours are those who are out, the `bench` and the `bag`."""

    def __init__(
        self,
        situation: Situation,
        tables: Tables,
        bench: Collection[int] = (),
        bag: Mapping[int, int] | None = None,
    ) -> None:
        self._situation, self._tables = situation, tables
        ours, self.slots = self._side(0, bench, situation.party, is_split=False)
        #: Our side in the engine's order. A partner's Pokémon and stand-ins are None.
        self.team = [
            situation.party[slot] if 0 <= slot < situation.n_own_slots else None
            for slot in self.slots
        ]
        waiting = [slot for slot, foe in enumerate(situation.foes) if foe and foe.hp]
        theirs, _ = self._side(1, waiting, situation.foes, Kind.TWO_TRAINERS in situation.kind)
        self.battle = engine.Battle(
            replace(ours, bag=bag or {}, badges=badge_numbers(situation.badges)),
            theirs,
            weather=next((w for bits, w in _WEATHERS.items() if situation.weather & bits), None),
            weather_turns=0 if situation.weather & _LASTING_WEATHER else situation.weather_turns,
            wild=Kind.TRAINER not in situation.kind,
        )

    def choice(self, action: engine.Action) -> Choice:
        match action.kind:
            case "switch":
                return Switch(self.slots[action.index])
            case "item":
                return Use(action.index, self.slots[action.target])
            case "run":
                return Run()
        return Fight(action.index % 4, 1 + 2 * action.target)  # any slot will do for Struggle

    def _side(
        self, side: int, bench: Collection[int], party: Sequence[Pokemon | None], is_split: bool
    ) -> tuple[engine.Side, list[int]]:
        """Also gives the slot in the game's party of each member of the engine's team."""
        battlers = self._situation.battlers[side::2]
        members = {slot: pokemon for slot in bench if (pokemon := party[slot])}
        members |= {battler.slot: battler.pokemon for battler in battlers if battler}
        team = {slot: translate_pokemon(p, self._tables) for slot, p in members.items()}
        # The engine wants somebody at each position: an empty one gets a fainted stand-in.
        out = [b.slot if b else (-1, PARTY_SIZE)[i] for i, b in enumerate(battlers)]
        team |= {slot: NOBODY for slot in out if slot not in team}
        slots = sorted(team)
        timers = self._situation.side_timers[side]
        return engine.Side(
            [team[slot] for slot in slots],
            active=[
                _active(slots.index(slot), battler) if battler else engine.Active(slots.index(slot))
                for slot, battler in zip(out, battlers, strict=True)
            ],
            reflect=timers[0],
            light_screen=timers[2],
            mist=timers[4],
            safeguard=timers[6],
            spikes=timers[10],
            split=sum(slot < PARTY_SIZE // 2 for slot in slots) if is_split else 0,
        ), slots


def _active(index: int, battler: Battler) -> engine.Active:
    volatile, counters, moves = battler.volatile, battler.counters, battler.pokemon.moves
    (disabled,) = struct.unpack_from("<H", counters, 4)
    flags = Volatile.NEW if counters[0x16] else Volatile.NONE
    if counters[0x18] & 1:
        flags |= Volatile.LOAFING
    for bits, table in ((volatile, _VOLATILE_BITS), (battler.lingering, _LINGERING_BITS)):
        for mask, flag in table.items():
            if bits & mask:
                flags |= flag
    attack, defense, speed, *others = battler.stages
    last_move = battler.last_move if battler.last_move in moves else None
    is_locked = volatile & _MID_MOVE and battler.locked_move in moves
    turns_locked = (
        volatile >> 10 & 3 or volatile >> 8 & 3 or volatile >> 4 & 7 or counters[0x11] & 15
    )
    return engine.Active(
        index,
        stages=dex.Stages(attack, defense, others[0], others[1], speed, others[2], others[3]),
        volatiles=flags,
        types=battler.types,
        substitute=counters[0xA] if volatile & _SUBSTITUTE else 0,
        toxic=battler.pokemon.status >> 8 & 15,
        confusion=volatile & 7,
        wrap=volatile >> 13 & 7,
        encore=counters[0xE] & 15 if last_move else 0,
        disable=counters[0xB] & 15 if disabled in moves else 0,
        disabled_slot=moves.index(disabled) if disabled in moves else 0,
        taunt=counters[0x13] & 15,
        yawn=min(battler.lingering >> 11 & 3, 2),
        perish=(counters[0xF] & 3) + 1 if battler.lingering & _PERISHING else 0,
        stockpile=counters[9],
        protects=min(counters[8], 3),
        streak=counters[0x10],
        charge=2 * bool(battler.lingering & _CHARGED),
        last_move=last_move,
        locked_move=battler.locked_move if is_locked else None,
        lock=turns_locked if is_locked else 0,
        moment=_HELPED * battler.is_helped,
    )
