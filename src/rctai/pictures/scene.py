"""Lines and faces in space, seen as the game sees them and painted from back to front."""

from itertools import repeat

import numpy as np
from numpy.typing import ArrayLike

from rctai.pictures.canvas import Box, Canvas, Shape
from rctai.pictures.curves import Floats, unit

EYE = np.ones(3)  # the way to the viewer
_TO_SCREEN = np.array([[-1, 0.5], [1, 0.5], [0, -1]])
_SUN = unit(np.array([0.55, 0.1, 0.85]))
_LARGEST_SCALE = 70  # pixels a tile, so that a tiny ride is not blown up to fill the picture

# A box's three faces that the viewer sees, as choices of its low (0) or high (1) corner.
_BOX_FACES = np.array(
    [
        [(1, 0, 0), (1, 1, 0), (1, 1, 1), (1, 0, 1)],
        [(0, 1, 0), (1, 1, 0), (1, 1, 1), (0, 1, 1)],
        [(0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)],
    ]
)


def nearness(points: Floats) -> Floats:
    result: Floats = points @ EYE
    return result


def lit(corners: Floats, colour: ArrayLike) -> Floats:
    """The colour of each face, by its angle to the sun."""
    normal = unit(np.cross(corners[:, 1] - corners[:, 0], corners[:, -1] - corners[:, 0]))
    normal *= np.where(nearness(normal) < 0, -1, 1)[:, None]
    light = 0.64 + 0.36 * (normal @ _SUN) / _SUN[2]
    return np.asarray(np.asarray(colour) * light[:, None])


class Scene:
    """Shapes come in batches. Each is ordered by its middle, unless its `depth` is given."""

    def __init__(self) -> None:
        self._batches: list[tuple[Floats, Floats, float, Floats]] = []

    def _add(
        self, corners: Floats, colour: ArrayLike, width: float, depth: ArrayLike | None
    ) -> None:
        if n := len(corners):
            depth = nearness(corners.mean(axis=1)) if depth is None else depth
            colours = np.broadcast_to(np.asarray(colour, float), (n, 3))
            self._batches.append((corners, colours, width, np.broadcast_to(np.asarray(depth), n)))

    def lines(
        self, a: Floats, b: Floats, colour: ArrayLike, width: float, depth: ArrayLike | None = None
    ) -> None:
        self._add(np.stack([a, b], axis=1), colour, width, depth)

    def faces(self, corners: Floats, colour: ArrayLike, depth: ArrayLike | None = None) -> None:
        """Fills outlines of shape (n, corners, 3)."""
        self._add(corners, lit(corners, colour), 0, depth)

    def box(self, a: Floats, b: Floats, colour: ArrayLike, depth: float | None = None) -> None:
        """An upright box between two opposite corners."""
        corners = np.where(_BOX_FACES, np.maximum(a, b), np.minimum(a, b))
        self.faces(corners, colour, nearness(a + b) / 2 if depth is None else depth)

    def draw(self, canvas: Canvas, box: Box) -> None:
        flat = [corners @ _TO_SCREEN for corners, *_ in self._batches]
        everything = np.concatenate([xy.reshape(-1, 2) for xy in flat])
        low, high = everything.min(axis=0), everything.max(axis=0)
        scale = min(*(box[2:] / (high - low)), _LARGEST_SCALE)
        origin = np.add(box[:2], np.divide(box[2:], 2)) - scale * (low + high) / 2
        shapes: list[Shape] = []
        for xy, (_, colours, width, _) in zip(flat, self._batches, strict=True):
            outlines = (xy * scale + origin).reshape(len(xy), -1).tolist()
            paints = zip(*colours.clip(0, 255).astype(int).T.tolist(), strict=True)
            shapes += zip(outlines, paints, repeat(float(width * scale)))
        order = np.concatenate([depth for *_, depth in self._batches]).argsort(kind="stable")
        canvas.add([shapes[index] for index in order.tolist()])
