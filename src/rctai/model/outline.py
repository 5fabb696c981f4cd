"""A ride as a line in space, whatever its pieces."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rctai.pieces import PIECES, Element, Piece

Floats = NDArray[np.float64]

FACINGS = np.array([-1, 1j, 1, -1j])  # tiles are complex numbers, x + iy
MOST_POINTS = 1000  # that are compared in pairs
HILL = 3  # steps; a smaller rise or fall is no hill


def _middle(piece: Piece) -> complex:
    """Halfway along a piece, near enough, from the middle of its first tile."""
    return complex(np.mean([complex(block.x, block.y) for block in piece.blocks]))


def _end(piece: Piece) -> complex:
    """Track that runs along the grid joins at a tile's edge, and diagonal track at its middle."""
    return complex(piece.dx, piece.dy) - (0 if piece.end.diagonal else FACINGS[piece.turn] / 2)


MOVES = np.array([complex(p.dx, p.dy) for p in PIECES])
TURNS, RISES = np.array([(p.turn, p.dz) for p in PIECES]).T
STARTS = np.array([0 if p.start.diagonal else 0.5 for p in PIECES])
MIDDLES, ENDS = np.array([(_middle(p), _end(p)) for p in PIECES]).T
RUNS = abs(MIDDLES - STARTS) + abs(ENDS - MIDDLES)  # each piece's length on the map, in tiles


class Outline(NamedTuple):
    """The start of a track, then the middle and the end of each piece. It sets off toward -x."""

    tiles: NDArray[np.complex128]
    heights: Floats  # steps above the start
    along: Floats  # tiles from the start, on the map

    @classmethod
    def of(cls, elements: Sequence[Element]) -> "Outline":
        ids = np.array([element.id for element in elements])
        spins = -FACINGS[(TURNS[ids].cumsum() - TURNS[ids]) % 4]
        moves, tops = MOVES[ids] * spins, RISES[ids].cumsum()
        tiles = moves.cumsum() - moves + spins * np.array([MIDDLES[ids], ENDS[ids]])
        line = np.append(0.5, tiles.T.ravel())
        heights = np.append(0, np.transpose([tops - RISES[ids] / 2, tops]).ravel())
        return cls(line, heights, np.append(0, abs(np.diff(line)).cumsum()))

    @property
    def length(self) -> float:
        return float(self.along[-1])

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        x, y = self.tiles.real, self.tiles.imag
        return x.min(), y.min(), x.max(), y.max()

    def evenly(self, n_points: int) -> "Outline":
        """So many points at equal spaces round the lap."""
        along = np.arange(n_points) * self.length / n_points
        return Outline(
            np.interp(along, self.along, self.tiles),
            np.interp(along, self.along, self.heights),
            along,
        )

    def extremes(self) -> list[int]:
        """The points at which the hills crest and the valleys bottom out, a crest first."""
        found: list[int] = []
        heights, best, sign = self.heights.tolist(), 0, -1
        for index, height in enumerate(heights):
            gain = sign * (height - heights[best])
            if gain > 0:
                best = index
            elif gain <= -HILL:
                found.append(best)
                best, sign = index, -sign
        return [*found, best][1:]

    def neighbours(self) -> tuple[Floats, Floats]:
        """For points a tile apart: how far each is from each that is not next along the track, and
        the cosine of the angle between the track at the two."""
        tiles = self.evenly(min(round(self.length), MOST_POINTS)).tiles
        headings = np.exp(1j * np.angle(np.roll(tiles, -1) - tiles))
        apart = abs(np.arange(len(tiles)) - np.arange(len(tiles))[:, None])
        is_other = np.minimum(apart, len(tiles) - apart) > 5
        distances = np.where(is_other, abs(tiles - tiles[:, None]), np.inf)
        return distances, (headings * headings[:, None].conj()).real

    def side_by_side(self) -> float:
        """The share of the track that runs parallel to other track, within two tiles."""
        distances, cosines = self.neighbours()
        return float(((distances < 2.5) & (abs(cosines) > 0.98)).any(axis=1).mean())

    def notch(self) -> float:
        """The share of the plot that its largest empty corner takes."""
        x0, y0, x1, y1 = self.bounds
        tiles = self.evenly(256).tiles
        x, y = (tiles.real - x0) / max(x1 - x0, 1), (tiles.imag - y0) / max(y1 - y0, 1)
        largest = 0.0
        for across in x, 1 - x:
            order = across.argsort()
            for up in y, 1 - y:
                areas = across[order][1:] * np.minimum.accumulate(up[order])[:-1]
                largest = max(largest, areas.max())
        return largest

    def lobes(self) -> float:
        """The shares of the plot that the track goes round, one way and the other: the smaller."""
        x0, y0, x1, y1 = self.bounds
        steps = (np.arange(16) + 0.37) / 16  # off the lines that track runs on
        spots = (x0 + (x1 - x0) * steps)[:, None] + 1j * (y0 + (y1 - y0) * steps)
        seen = self.evenly(128).tiles - spots.reshape(-1, 1)
        windings = np.angle(np.roll(seen, -1, axis=1) * seen.conj()).sum(axis=1) / (2 * np.pi)
        return float(min((windings > 0.5).mean(), (windings < -0.5).mean()))
