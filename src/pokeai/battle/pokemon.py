"""One Pokémon: how it is built, and the state that it keeps on the bench."""

import copy
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from pokeai.battle import dex
from pokeai.battle.checks import Timer, one_of, pack_timer, unpack_timer, whole, wholes
from pokeai.battle.dex import Ability, Item, Move, Nature, Species, Stats, Type
from pokeai.battle.rules import STATUSES
from pokeai.errors import BattleError

MAX_EVS = 510
_SHEDINJAS_BASE_HP = 1
GENDERS = (None, "M", "F")
HIDDEN_POWER_TYPES = [each for each in dex.TYPES if each.name not in ("Normal", "???")]
_HIDDEN_POWERS = {dex.plain(f"Hidden Power {each}"): each for each in HIDDEN_POWER_TYPES}


def work_out_stats(
    base: Iterable[int],
    level: int,
    ivs: Iterable[int],
    evs: Iterable[int],
    up: int | None,
    down: int | None,
) -> tuple[int, ...]:
    """HP first, and the rest in any order. The nature raises stat `up` and lowers stat `down`."""
    stats = []
    for i, (own, iv, ev) in enumerate(zip(base, ivs, evs, strict=True)):
        grown = (2 * own + iv + ev // 4) * level // 100
        if i:
            stats.append((grown + 5) * (10 + (i == up) - (i == down)) // 10)
        else:
            stats.append(1 if own == _SHEDINJAS_BASE_HP else grown + level + 10)
    return tuple(stats)


def stats_of(species: Species, level: int, nature: Nature, ivs: Stats, evs: Stats) -> Stats:
    return Stats(*work_out_stats(species.base_stats, level, ivs, evs, nature.raises, nature.lowers))


def hidden_power_of(ivs: Stats) -> tuple[Type, int]:
    ordered = (ivs.hp, ivs.attack, ivs.defense, ivs.speed, ivs.sp_attack, ivs.sp_defense)
    low, high = (sum((iv >> bit & 1) << i for i, iv in enumerate(ordered)) for bit in (0, 1))
    return HIDDEN_POWER_TYPES[low * 15 // 63], high * 40 // 63 + 30


def read_move(move: Move | str | int) -> tuple[Move, Type | None]:
    """A move, and the type that a name such as "Hidden Power Ice" asks for."""
    asked = _HIDDEN_POWERS.get(dex.plain(move)) if isinstance(move, str) else None
    return dex.MOVES["Hidden Power" if asked else move], asked


@dataclass(frozen=True, init=False, repr=False)
class Pokemon:
    """Names and the cartridge's numbers are both accepted.

    `stats` are worked out from the level, nature, IVs and EVs unless given. `hp` and `pp` start
    full. `sleep` is the cartridge's counter, which wakes it on reaching 0. A species or a move may
    be a changed copy of the dex's; a battle holds one version of each move.
    """

    species: Species
    moves: tuple[Move, ...]
    level: int
    ability: Ability
    item: Item | None
    nature: Nature
    stats: Stats
    hp: int
    pp: tuple[int, ...]
    status: str | None
    sleep: Timer
    gender: str | None
    friendship: int
    hidden_power: tuple[Type, int]
    used_item: Item | None  # what Recycle would bring back

    def __init__(
        self,
        species: Species | str | int,
        moves: Iterable[Move | str | int],
        level: int = 100,
        *,
        ability: Ability | str | int | None = None,
        item: Item | str | int | None = None,
        nature: Nature | str | int = "Hardy",
        ivs: Iterable[int] = (31,) * 6,
        evs: Iterable[int] = (0,) * 6,
        stats: Iterable[int] | None = None,
        hp: int | None = None,
        pp: Iterable[int] | None = None,
        status: str | None = None,
        sleep: Timer = 0,
        gender: str | None = None,
        friendship: int = 255,
        hidden_power: tuple[Type | str | int, int] | None = None,
        used_item: Item | str | int | None = None,
    ) -> None:
        species, nature = dex.SPECIES[species], dex.NATURES[nature]
        its = f"{species}'s"
        level = whole(f"{its} level", level, 1, 100)
        ivs = Stats(*wholes(f"each of {its} IVs", ivs, 6, 0, 31))
        evs = Stats(*wholes(f"each of {its} EVs", evs, 6, 0, 255))
        if sum(evs) > MAX_EVS:
            raise BattleError(f"{its} EVs add up to {sum(evs)}; the most is {MAX_EVS}")
        if stats is None:
            stats = stats_of(species, level, nature, ivs, evs)
        stats = Stats(*wholes(f"each of {its} stats", stats, 6, 1, 999))

        named = [read_move(move) for move in ([moves] if isinstance(moves, str) else moves)]
        known = tuple(move for move, _ in named)
        if not 1 <= len(known) <= 4:
            raise BattleError(f"{species} must know from 1 to 4 moves, not {len(known)}")
        kind, power = hidden_power or hidden_power_of(ivs)
        for _, asked in named:
            if asked and asked != kind:
                kind, power = asked, 70
        pp = [move.pp for move in known] if pp is None else pp
        pack_timer(f"{its} sleep", sleep)
        vars(self).update(
            species=species,
            moves=known,
            level=level,
            ability=dex.ABILITIES[ability or species.abilities[0]],
            item=dex.ITEMS[item] if item else None,
            nature=nature,
            stats=stats,
            hp=stats.hp if hp is None else whole(f"{its} HP", hp, 0, stats.hp),
            pp=wholes(f"{its} PP", pp, len(known), 0, 64),
            status=one_of(f"{its} status", status, STATUSES),
            sleep=(sleep or (2, 5)) if status == "sleep" else 0,
            gender=one_of(f"{its} gender", gender or species.gender.strip("N") or None, GENDERS),
            friendship=whole(f"{its} friendship", friendship, 0, 255),
            hidden_power=(dex.TYPES[kind], whole(f"{its} Hidden Power", power, 30, 70)),
            used_item=dex.ITEMS[used_item] if used_item else None,
        )

    def __repr__(self) -> str:
        status = f" {self.status}" if self.status else ""
        return f"<{self.species} L{self.level} {self.hp}/{self.stats.hp}{status}>"

    @cached_property
    def _member(self) -> dict[str, Any]:
        """The core's Member."""
        attacks = [
            self.hidden_power[0] if move.effect == "hidden_power" else dex.TYPES[move.type]
            for move in self.moves
            if move.power or move.effect in ("hidden_power", "return", "frustration", "flail")
        ]
        n_physical = sum(kind.number < dex.TYPES["Fire"].number for kind in attacks)
        passes = any(move.effect == "baton_pass" for move in self.moves)
        shares = [100 * n // max(1, len(attacks)) for n in (n_physical, len(attacks) - n_physical)]
        return {
            "species": self.species.number,
            "weight": self.species.weight,
            "max_hp": self.stats.hp,
            "stats": self.stats[1:],
            "moves": four(move.number for move in self.moves),
            "types": [dex.TYPES[self.species.types[i]].number for i in (0, -1)],
            "level": self.level,
            "ability": self.ability.number,
            "gender": GENDERS.index(self.gender),
            "friendship": self.friendship,
            "hidden_type": self.hidden_power[0].number,
            "hidden_power": self.hidden_power[1],
            "base_attack": self.species.base_stats.attack,
            "base_defense": self.species.base_stats.defense,
            "physical_share": max(shares[0], 50 * passes),
            "special_share": max(shares[1], 50 * passes),
            "dislikes": self.nature.lowers - 1 if self.nature.lowers else len(dex.Stages._fields),
        }

    @cached_property
    def _variants(self) -> frozenset[Move]:
        """Its moves that are not as the dex has them."""
        return frozenset(move for move in self.moves if move is not dex.MOVES[move.number])

    @cached_property
    def _health(self) -> dict[str, Any]:
        """The core's Health."""
        return {
            "hp": self.hp,
            "pp": four(self.pp),
            "status": STATUSES.index(self.status) if self.hp else 0,
            "sleep": pack_timer("sleep", self.sleep) if self.hp else 0,
            "item": self.item.number if self.item else 0,
            "used_item": self.used_item.number if self.used_item else 0,
        }

    def _with(self, health: dict[str, Any]) -> "Pokemon":
        if health == self._health:
            return self
        changed = copy.copy(self)
        vars(changed).update(
            hp=health["hp"],
            pp=tuple(health["pp"][: len(self.moves)]),
            status=STATUSES[health["status"]],
            sleep=unpack_timer(health["sleep"]),
            item=dex.ITEMS.get(health["item"]),
            used_item=dex.ITEMS.get(health["used_item"]),
            _health=health,
        )
        return changed


def four(numbers: Iterable[int]) -> list[int]:
    return [*numbers, 0, 0, 0, 0][:4]
