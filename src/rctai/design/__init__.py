"""A track design: all that a .td6 file holds, in the player's units.

Positions are in tiles and heights in steps, from the start of the first piece, which faces
direction 0. Colours are the game's numbers, 0 to 31.
"""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from rctai.files import StrPath, write_file
from rctai.pieces import Element
from rctai.rides import WOODEN, Train

MAZE = 0x14
CONTINUOUS_CIRCUIT, BLOCK_SECTIONED = 1, 34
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


@dataclass(slots=True)
class Design:
    """The defaults are those of a wooden coaster with one train."""

    ride_type: int = WOODEN.id
    elements: list[Element] = field(default_factory=list, repr=False)
    doors: list[Door] = field(default_factory=list)
    vehicle: GameObject = GameObject("PTCT1")  # noqa: RUF009
    mode: int = CONTINUOUS_CIRCUIT
    mode_setting: int = 0  # launch speed, laps and the like
    trains: int = 1
    cars: int = 6
    lift_speed: int = 5
    circuits: int = 1
    departure: int = 0x43  # bits: leave three-quarters full, and keep the minimum wait
    min_wait: int = 10
    max_wait: int = 60
    station_style: int = 0
    # Up to 4 schemes and 32 trains. The last one given stands for the rest.
    track_colours: Sequence[TrackColours] = (TrackColours(28, 0, 2),)
    train_colours: Sequence[TrainColours] = (TrainColours(28, 17, 0),)
    train_colouring: int = 0  # 0 all alike, 1 by train, 2 by car
    stats: Stats = Stats()  # noqa: RUF009
    maze: list[MazeTile] = field(default_factory=list)
    scenery: Sequence[Scenery] = field(default_factory=list, repr=False)
    version: int = TD6
    leftovers: Leftovers | None = field(default=None, repr=False, compare=False)
    name: str = field(default="", compare=False)  # a file holds none: the game uses its name

    @staticmethod
    def from_bytes(data: bytes) -> "Design":
        from rctai.design._td6 import parse

        return parse(data)

    def to_bytes(self) -> bytes:
        from rctai.design._td6 import dump

        return dump(self)

    def save(self, path: StrPath, overwrite: bool = False) -> None:
        """Writes the whole file or nothing. Raises FileExistsError unless told to overwrite."""
        write_file(path, self.to_bytes(), overwrite)

    def _repr_png_(self) -> bytes | None:
        """Jupyter shows this, or falls back to text for a design with no track."""
        from rctai.pictures.pages import png, poster, why_undrawable

        return None if why_undrawable(self) else png(poster(self).image())
