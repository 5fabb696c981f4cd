"""The game's track pieces: their names, shapes and joints.

Distances are in tiles, heights in steps (0.75 m), and shapes are given for direction 0, which
faces -x. Adding 1 to a direction turns right.
"""

import operator
import re
from difflib import get_close_matches
from functools import cache
from typing import Any, NamedTuple, Self

from rctai.data import read_table
from rctai.errors import TrackError

FLAT, END_STATION, BEGIN_STATION, MIDDLE_STATION = 0, 1, 2, 3
BRAKES, PHOTO, BLOCK_BRAKES = 99, 114, 216
BLOCK_BRAKES_AT_SPEED = 350  # our own number, for block brakes that a TD7 has set above a walk
BOOSTER, CABLE_LIFT, POWERED_LIFT = 100, 123, 182
LAST_TD6_PIECE = 256

CHAIN_FLAG, INVERTED_FLAG = 0x80, 0x40
DEFAULT_BRAKE_SPEED, MAX_BRAKE_SPEED, BLOCK_SPEED = 8, 30, 2


class Joint(NamedTuple):
    """The end of a piece. Two pieces join where these are equal."""

    pitch: str
    roll: str
    diagonal: bool

    def __str__(self) -> str:
        roll = "" if self.roll == "level" else f", banked {self.roll}"
        return f"{self.pitch}{roll}{', diagonal' if self.diagonal else ''}"


class Block(NamedTuple):
    """The room that a piece takes on one tile, measured from where the piece starts."""

    x: int
    y: int
    z: int
    height: int  # without the train's clearance
    quarters: int
    raised: int  # the quarters that sloping land may rise into
    is_vertical: int  # a tall train needs no more room here than a low one


class Piece(NamedTuple):
    """A kind of track piece.

    One with the trait `flips` turns a flying train over, and ends level on the track's other side.
    """

    id: int
    name: str
    start: Joint
    end: Joint
    dx: int
    dy: int
    dz: int
    turn: int
    entry_height: int  # of the rails above the piece's base
    blocks: tuple[Block, ...]
    mirror: int
    plain: int  # the uncovered twin of a covered piece, else the piece itself
    price_factor: int  # 65536 is one flat piece
    traits: frozenset[str]

    def __repr__(self) -> str:
        return f"piece({self.name!r})"


def _from_row(number: int, row: list[Any]) -> Piece:
    name, start, end, (dx, dy, dz, turn), entry, blocks, mirror, plain, price, traits = row
    return Piece(
        number, name, Joint(*start), Joint(*end), dx, dy, dz, turn, entry,
        tuple(map(Block._make, blocks)), mirror, plain, price, frozenset(traits),
    )  # fmt: skip


PIECES = tuple(_from_row(number, row) for number, row in enumerate(read_table("pieces")))
LOOPS = frozenset(p.id for p in PIECES if "normal_to_inversion" in p.traits)
HELICES = frozenset(p.id for p in PIECES if "helix" in p.traits)


def _named(*endings: str) -> frozenset[int]:
    return frozenset(p.id for p in PIECES if p.name.endswith(endings))


ANY_BLOCK_BRAKES = _named("block_brakes", "block_brakes_at_speed")
ANY_BRAKES = _named("brakes") - ANY_BLOCK_BRAKES
BOOSTERS = _named("booster")
REVERSERS = _named("left_reverser", "right_reverser")


def _spelling(name: str) -> str:
    """Reduces `up25`, `Up 25` and `TRACK_ELEM_25_DEG_UP` to one key."""
    key = re.sub(r"^(track)?elem(type)?", "", re.sub(r"[\s_-]", "", name.lower()))
    return re.sub(r"(25|60|90)deg(up|down)", r"\2\1", key).replace("tiles", "tile")


@cache
def _by_spelling() -> dict[str, Piece]:
    return {_spelling(p.name): p for p in PIECES}


def piece(name: str | int | Piece) -> Piece:
    """Looks a piece up by id or name, in any letter case or in the `ELEM_25_DEG_UP` style."""
    if isinstance(name, Piece):
        return name
    if not isinstance(name, str) or (name.isdecimal() and len(name) < 10):
        number = int(name) if isinstance(name, str) else operator.index(name)
        if not 0 <= number < len(PIECES):
            raise TrackError(f"there is no piece number {number}")
        return PIECES[number]
    known, key = _by_spelling(), _spelling(name[:100])
    if key not in known:
        hints = [f"; did you mean {known[near].name}?" for near in get_close_matches(key, known, 1)]
        raise TrackError(f"there is no piece called {name[:100]!r}{''.join(hints)}")
    return known[key]


class Element(NamedTuple):
    """One piece of a track, with the flags byte that a design file keeps for it."""

    id: int
    flags: int = 0

    @classmethod
    def of(cls, name: str | int | Piece, chain: bool = False, speed: int | None = None) -> Self:
        """`speed` is a brake's setting, an even number of 2.25 mph units."""
        kind = piece(name)
        if kind.id == BLOCK_BRAKES and speed is not None:
            kind, speed = (
                (kind, None) if speed == BLOCK_SPEED else (piece(BLOCK_BRAKES_AT_SPEED), speed)
            )
        adjustable = "has_speed" in kind.traits and kind.id != BLOCK_BRAKES
        if speed is None:
            usual = BLOCK_SPEED if kind.id in ANY_BLOCK_BRAKES else DEFAULT_BRAKE_SPEED
            speed = usual if adjustable else 0
        elif not adjustable:
            raise TrackError(f"{kind.name} has no speed setting")
        elif speed not in range(2, MAX_BRAKE_SPEED + 1, 2):
            raise TrackError(f"a brake's speed is even, from 2 to {MAX_BRAKE_SPEED}, not {speed}")
        return cls(kind.id, (CHAIN_FLAG if chain else 0) | speed // 2)

    @classmethod
    def parse(cls, text: str) -> Self:
        """Reads what `str` writes: `flat`, `up25+chain` or `brakes@8`."""
        text, n_chains = re.subn(r"(\+\s*|\s)chain\b", "", text, flags=re.IGNORECASE)
        name, at, speed = (part.strip() for part in text.partition("@"))
        if at and not re.fullmatch(r"[0-9]{1,9}", speed):
            raise TrackError(f"the speed after @ must be a number, not {speed[:20]!r}")
        return cls.of(name, n_chains > 0, int(speed) if at else None)

    @property
    def piece(self) -> Piece:
        return PIECES[self.id] if 0 <= self.id < len(PIECES) else piece(self.id)

    @property
    def name(self) -> str:
        return self.piece.name

    @property
    def chain(self) -> bool:
        return bool(self.flags & CHAIN_FLAG)

    @property
    def speed(self) -> int | None:
        """The setting of brakes or a booster."""
        if "has_speed" not in self.piece.traits or self.id == BLOCK_BRAKES:
            return None
        return (self.flags & 0x0F) * 2

    def __str__(self) -> str:
        speed = f"@{self.speed}" if self.speed else ""
        return f"{self.name}{speed}{'+chain' if self.chain else ''}"
