"""A track design: all that a .td6 file holds, in the player's units.

Positions are in tiles and heights in steps, from the start of the first piece, which faces
direction 0. Colours are the game's numbers, 0 to 31.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rctai import notebook
from rctai.design._td6 import dump, parse
from rctai.design.parts import (
    MAZE,
    TD6,
    TD7,
    Door,
    GameObject,
    Leftovers,
    MazeTile,
    Scenery,
    Stats,
    TrackColours,
    TrainColours,
)
from rctai.files import StrPath, write_file
from rctai.pieces import LAST_TD6_PIECE, Element
from rctai.rides import DEFAULT_TYPE, LAUNCH_MODES, RideType, rules_of

__all__ = [
    "BLOCK_SECTIONED",
    "CONTINUOUS_CIRCUIT",
    "MAZE",
    "TD6",
    "TD7",
    "Design",
    "Door",
    "GameObject",
    "Leftovers",
    "MazeTile",
    "Scenery",
    "Stats",
    "TrackColours",
    "TrainColours",
]

CONTINUOUS_CIRCUIT, BLOCK_SECTIONED = 1, 34


@dataclass(slots=True)
class Design:
    """The defaults are those of the default ride type, with one train."""

    ride_type: int = DEFAULT_TYPE.id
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
    def blank(ride_type: RideType) -> "Design":
        """A design with no track, and the game's default train and settings for the type."""
        rules = rules_of(ride_type)
        return Design(
            ride_type.id,
            vehicle=GameObject(rules.trains[0].code),
            mode=rules.modes.circuit,
            lift_speed=rules.lift_speeds[0],
            mode_setting=rules.default_launch_speed if rules.modes.circuit in LAUNCH_MODES else 0,
        )

    @property
    def needs_td7(self) -> bool:
        """Whether it has a piece that no TD6 can hold."""
        return any(element.id > LAST_TD6_PIECE for element in self.elements)

    @property
    def suffix(self) -> str:
        return ".td7" if self.version == TD7 else ".td6"

    @staticmethod
    def from_bytes(data: bytes) -> "Design":
        return Design(*parse(data))

    def to_bytes(self) -> bytes:
        return dump(self)

    def save(self, path: StrPath, overwrite: bool = False) -> None:
        """Writes the whole file or nothing. Raises FileExistsError unless told to overwrite."""
        write_file(path, self.to_bytes(), overwrite)

    def _repr_png_(self) -> bytes | None:
        """Jupyter shows this, or falls back to text for a design with no track."""
        return notebook.png_of(self)
