"""Motion profiles: what a car meets along each piece, as stretches over which nothing changes.

Everything is in the game's integer units. A speed of 65536 shows as 2.25 mph, and each tick (40 a
second) a train at speed `v` covers a distance of `(v >> 10) * 42`; a flat tile is 278912 long.
The game's pieces differ slightly with the way they face, so each has four profiles.
"""

from functools import cache
from typing import NamedTuple

from rctai.data import read_table
from rctai.errors import TrackError
from rctai.pieces import piece


class Stretch(NamedTuple):
    """Part of a piece. G forces in hundredths are `g * 10 >> 16`."""

    distance: int
    gravity: int  # adds gravity * 21 / 512 to the speed each tick, averaged over the cars
    resting_g: int  # the vertical g at a standstill
    vertical_factor: int  # adds speed * 98 / factor to the vertical g, unless it is 0
    lateral_factor: int  # the same for the lateral g
    height: int  # in whole steps above the start of the piece
    n_hops: int  # the game moves a car in hops, and averages gravity over those of a tick
    first_rise: int  # above `height` at its first hop, in 8ths of a step
    last_rise: int


class Seams(NamedTuple):
    """Where a piece's two ends lie within their joints, in 32nds of a tile.

    The hop from one piece to the next is longer for each axis on which the two ends differ. A
    profile's first stretch counts that hop as one along a straight.
    """

    start: tuple[int, int, int]
    end: tuple[int, int, int]


class Sweep(NamedTuple):
    """The box that the middle of a car stays in while it crosses one quarter of a tile.

    It is in 32nds of a tile from the corner of the piece's first tile, facing direction 0.
    """

    low: list[int]
    high: list[int]
    headings: int  # a bit for each of the 32 that the car takes there


@cache
def sweeps() -> dict[int, list[Sweep]]:
    return {number: list(map(Sweep._make, boxes)) for number, boxes in read_table("sweeps")}


@cache
def measurements() -> dict[tuple[int, int], tuple[Seams, list[list[int]]]]:
    """The seams and the stretches' fields, by piece and direction."""
    return {
        (number, direction): (Seams(tuple(start), tuple(end)), stretches)
        for number, direction, start, end, stretches in read_table("motion")
    }


def profile(piece_id: int, direction: int = 0) -> tuple[Stretch, ...]:
    """The stretches of a piece that starts out facing `direction`, in driving order."""
    if (piece_id, direction % 4) not in measurements():
        raise TrackError(f"no coaster has the piece {piece(piece_id).name}")
    _, stretches = measurements()[piece_id, direction % 4]
    return tuple(map(Stretch._make, stretches))
