"""The manner of a ride: its layout, its hills and its mix of pieces, free of its size.

`Manners` is a Gaussian copula over people's rides. Each measure keeps its own spread for each ride
type, as quantiles, and one matrix says how the measures go together. No layout can be read from it.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from rctai.model.corpus import Example
from rctai.model.kin import COASTER_TYPES, kinship
from rctai.model.outline import RUNS, Floats, Outline
from rctai.pieces import BLOCK_BRAKES, BRAKES, LOOPS, PHOTO, PIECES, Element, Piece

OUT_AND_BACK, TWISTER, FIGURE_EIGHT, L_SHAPE = SHAPES = (
    "out-and-back", "twister", "figure-eight", "l-shape"
)  # fmt: skip
# Where one shape gives way to another, on the scales of Manner's fields.
LONG, TOO_LONG_FOR_AN_L, NOTCHED, LOBED = np.log(2), np.log(3), 0.27, 0.16

# Stored models depend on these and on Manner's fields: a change needs a new file version.
FAMILIES = (
    "other", "flat", "slope", "bend in a slope", "steep", "diagonal", "banking", "eighth turn",
    "tight turn", "wide turn", "tight banked turn", "wide banked turn", "tight sloped turn",
    "wide sloped turn", "s-bend", "helix", "inversion", "brakes", "photo",
)  # fmt: skip
N_QUANTILES = 33
INDEPENDENT_RIDES = 20  # imagined ones, which keep a few real rides from proving a correlation


def _family(piece: Piece) -> str:
    traits, joints = piece.traits, (piece.start, piece.end)
    turns = bool(traits & {"turn_left", "turn_right"})
    width = "wide" if len(piece.blocks) > 4 else "tight"
    claims = {
        "other": "is_station" in traits or piece.id == BLOCK_BRAKES or "lift" in piece.name,
        "inversion": piece.id in LOOPS,
        "helix": "helix" in traits,
        "brakes": piece.id == BRAKES,
        "photo": piece.id == PHOTO,
        "s-bend": "sbend" in piece.name,
        "eighth turn": piece.start.diagonal != piece.end.diagonal,
        "diagonal": piece.start.diagonal,
        "steep": any(joint.pitch.endswith(("60", "90")) for joint in joints),
        f"{width} sloped turn": "turn_sloped" in traits,
        f"{width} banked turn": turns and "banked" in traits,
        f"{width} turn": turns,
        "banking": any(joint.roll in ("left", "right") for joint in joints),
        "bend in a slope": piece.start.pitch != piece.end.pitch,
        "slope": piece.name in ("up25", "down25"),
        "flat": piece.name == "flat",
    }
    return next((family for family, holds in claims.items() if holds), "other")


FAMILY_OF = np.array([FAMILIES.index(_family(PIECES[p.plain])) for p in PIECES], np.uint8)


class Manner(NamedTuple):
    """Heights are shares of the lift's, from the lowest track. The course follows the lift."""

    stretch: float  # the log of the plot's side along the station over its side across
    laps: float  # the track's length over the plot's perimeter
    reach: float  # its tiles for each step of height
    notch: float  # the share of the plot in its largest empty corner
    lobes: float  # the share that the track goes round the less usual way
    ahead: float  # the share of the plot that lies ahead of the station's start
    aside: float  # and that lies on the station's narrower side
    station_height: float
    n_brakes: float  # before the station
    first_drop_turns: float  # in right angles
    side_by_side: float
    second_hill: float
    last_hills: float
    valleys: float
    rise_and_fall: float  # steps for each tile of the course
    mix: tuple[float, ...]  # pieces of each of FAMILIES, for each tile of the course

    @classmethod
    def of(cls, elements: Sequence[Element]) -> Self | None:
        """For a circuit from its station. None if it has too few hills to have a manner."""
        outline = Outline.of(elements)
        heights = outline.heights - outline.heights.min()
        extremes, top = outline.extremes(), heights.max()
        while extremes and heights[extremes[0]] < 0.75 * top:  # dips on the way to the lift
            del extremes[:2]
        if len(extremes) < 3:
            return None
        crests, valleys = heights[extremes[2::2]] / top, heights[extremes[1::2]] / top
        start, foot = extremes[0] // 2, extremes[1] // 2
        edge = next((i for i in range(start, foot) if elements[i].piece.dz < 0), start)
        ids = np.array([element.id for element in elements])
        end = len(ids)
        while ids[end - 1] in (BRAKES, BLOCK_BRAKES):
            end -= 1
        tiles = max(RUNS[ids[start:end]].sum(), 1)
        x0, y0, x1, y1 = outline.bounds
        length, width = x1 - x0 + 1, y1 - y0 + 1
        return cls(
            np.log(length / width),
            outline.length / (2 * (length + width)),
            outline.length / top,
            outline.notch(),
            outline.lobes(),
            (0.5 - x0) / length,
            min(-y0, y1) / width,
            heights[0] / top,
            int((ids[end:] == BRAKES).sum()),
            sum(e.piece.turn != 0 for e in elements[edge:foot]),
            outline.side_by_side(),
            crests[0],
            crests[-max(len(crests) // 3, 1) :].mean(),
            valleys.mean(),
            abs(np.diff(heights[extremes[0] :])).sum() / tiles,
            tuple(np.bincount(FAMILY_OF[ids[start:end]], minlength=len(FAMILIES)) / tiles),
        )

    @classmethod
    def from_row(cls, row: Floats) -> Self:
        values = row.tolist()
        return cls._make([*values[: -len(FAMILIES)], tuple(values[-len(FAMILIES) :])])

    def row(self) -> Floats:
        return np.array([*self[:-1], *self.mix])

    @property
    def shape(self) -> str:
        if self.notch >= NOTCHED and abs(self.stretch) < TOO_LONG_FOR_AN_L:
            return L_SHAPE
        if abs(self.stretch) >= LONG:
            return OUT_AND_BACK
        return FIGURE_EIGHT if self.lobes >= LOBED else TWISTER


N_PLOT_MEASURES = Manner._fields.index("first_drop_turns")  # these come first
N_MEASURES = len(Manner._fields) - 1 + len(FAMILIES)


@lru_cache(maxsize=1024)
def manner_of(ride: Example) -> Manner | None:
    return Manner.of(ride.elements[:-1]) if ride.is_circuit else None


class Manners(NamedTuple):
    """`quantiles` has a row for each of a model's ride types."""

    quantiles: NDArray[np.float32]  # [type][measure][quantile]
    mixing: NDArray[np.float32]  # times independent normal draws, gives correlated ones

    @classmethod
    def fit(cls, examples: Sequence[Example]) -> Self | None:
        """With a row for each of COASTER_TYPES. None if no ride has a manner."""
        found = [(ride.ride_type, manner) for ride in examples if (manner := manner_of(ride))]
        if not found:
            return None
        types = [ride_type for ride_type, _ in found]
        rows, counts = np.array([manner.row() for _, manner in found]), Counter(types)
        column = {kind.id: index for index, kind in enumerate(COASTER_TYPES)}
        shares = kinship(counts)[:, [column[t] for t in types]] / [counts[t] for t in types]
        levels = (np.arange(N_QUANTILES) + 0.5) / N_QUANTILES
        quantiles = [np.quantile(rows, levels, 0, method="inverted_cdf", weights=w) for w in shares]

        # Each ride's rank among those of its own type, as a normal score.
        scores = np.zeros_like(rows)
        for ride_type, count in counts.items():
            own = rows[np.equal(types, ride_type)]
            ranks = 0.5 + np.sign(own[:, None] - own).sum(axis=1) / (2 * count)
            scores[np.equal(types, ride_type)] = np.vectorize(NormalDist().inv_cdf)(ranks)
        products = scores.T @ scores + INDEPENDENT_RIDES * np.eye(N_MEASURES)
        spreads = np.sqrt(products.diagonal())
        mixing = np.linalg.cholesky(products / np.outer(spreads, spreads))
        return cls(np.transpose(quantiles, (0, 2, 1)).astype(np.float32), mixing.astype(np.float32))

    def draw(self, row: int, normals: Floats) -> Manner:
        """The manner that N_MEASURES independent normal draws stand for."""
        levels = np.array([*map(NormalDist().cdf, (self.mixing * normals).sum(axis=1))])
        at = np.minimum(levels * N_QUANTILES, N_QUANTILES - 1).astype(int)
        return Manner.from_row(self.quantiles[row, np.arange(N_MEASURES), at].astype(float))
