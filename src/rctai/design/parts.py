"""The records that a design is made of, beside its pieces."""

import struct
from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from rctai.rides import Train

MAZE = 0x14
TD6, TD7 = 2, 3


class GameObject(NamedTuple):
    """How a design names a vehicle or a piece of scenery."""

    name: str
    flags: int = 0x80  # a vehicle of the base game, which is found by its name alone
    checksum: int = 0

    @classmethod
    def of(cls, train: Train) -> Self:
        return cls(train.code, train.object_flags, train.object_checksum)


class Door(NamedTuple):
    """An entrance or exit. `direction` points from its hut to the platform."""

    x: int
    y: int
    z: int
    direction: int
    is_exit: bool
    unused_bits: int = 0


class MazeTile(NamedTuple):
    """`hedges` has a bit for each hedge, or a direction plus 0x0800 (entrance) or 0x8000 (exit)."""

    x: int
    y: int
    hedges: int


class Scenery(NamedTuple):
    object: GameObject
    x: int
    y: int
    z: int
    flags: int = 0
    colour: int = 0
    second_colour: int = 0


class PackedScenery(Sequence[Scenery]):
    """A file's scenery, unpacked only when read: there is much of it, and few callers look."""

    RECORD = struct.Struct("<I8sIbbbBBB")

    def __init__(self, records: bytes) -> None:
        self.records = records

    def __len__(self) -> int:
        return len(self.records) // self.RECORD.size

    def __getitem__(self, index: int | slice) -> Any:
        at = range(0, len(self.records), self.RECORD.size)[index]
        return list(map(self._item, at)) if isinstance(at, range) else self._item(at)

    def _item(self, offset: int) -> Scenery:
        flags, name, checksum, *place = self.RECORD.unpack_from(self.records, offset)
        return Scenery(GameObject(name.decode("latin-1").rstrip(" "), flags, checksum), *place)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def __repr__(self) -> str:
        return repr(list(self))


class TrackColours(NamedTuple):
    main: int
    rails: int
    supports: int


class TrainColours(NamedTuple):
    body: int
    trim: int
    third: int = 0


class Stats(NamedTuple):
    """What the game's list shows of a design. A file keeps these coarsely, rounded toward zero."""

    excitement: float = 0.0
    intensity: float = 0.0
    nausea: float = 0.0
    max_speed: float = 0.0  # mph
    average_speed: float = 0.0
    max_positive_g: float = 0.0
    max_negative_g: float = 0.0
    max_lateral_g: float = 0.0
    air_time: float = 0.0  # seconds
    highest_drop: float = 0.0  # metres
    length: int = 0  # metres
    inversions: int = 0  # holes, in mini golf
    drops: int = 0
    lift_hills: int = 0
    upkeep: int = 0  # tenths of a pound
    tiles_x: int = 0
    tiles_y: int = 0


class Leftovers(NamedTuple):
    """The parts of a loaded file that OpenRCT2 ignores, kept so that saving loses nothing."""

    header: bytes
    padding: bytes
