"""The line that a ride of each shape takes over its plot.

Places are complex numbers, x + iy, in the track's own tiles: a lap starts and ends at 0, toward -x.
"""

import math
from collections.abc import Callable
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rctai.model.manners import FIGURE_EIGHT, L_SHAPE, OUT_AND_BACK, TWISTER, Manner

NARROWEST_ARM = 3  # tiles between the way out and the way back
SMALLEST_LAP = 16  # tiles; the track's own curls make up for anything less
PAST_THE_STATION = 15  # tiles from the start of a lap to where a wide turn off the station ends


class Plot(NamedTuple):
    """Seen with most of its room toward +y."""

    ahead: float
    behind: float
    near: float
    far: float


class Ring(NamedTuple):
    """The corners of one lap. Further laps are smaller copies, which set out from one of them."""

    corners: list[tuple[float, float]]
    hub: int


def _out_and_back(plot: Plot, _manner: Manner, rng: Random) -> Ring:
    ahead, behind, near, far = plot
    if near < -NARROWEST_ARM:  # the station is in the middle lane
        corners = [(ahead, 0), (ahead, far), (behind, far), (behind, near), (ahead / 2, near)]
        return Ring([*corners, (ahead / 2, far / 2), (behind, far / 2), (behind, 0)], 2)
    return Ring([(ahead, 0), (ahead, far), (behind, far), (behind, 0)], rng.choice((2, 2, 3)))


def _l_shape(plot: Plot, manner: Manner, rng: Random) -> Ring:
    ahead, behind, _, far = plot
    length, notch = behind - ahead, min(max(manner.notch, 0) + 0.1, 1)
    arm = (length + far - math.sqrt((length - far) ** 2 + 4 * notch * length * far)) / 2
    arm = min(max(arm, NARROWEST_ARM), far, length)
    if rng.random() < 0.6:
        corners = [(ahead, far), (ahead + arm, far), (ahead + arm, arm), (behind, arm)]
        return Ring([(ahead, 0), *corners, (behind, 0)], 3)
    corners = [(ahead, arm), (behind - arm, arm), (behind - arm, far), (behind, far)]
    return Ring([(ahead, 0), *corners, (behind, 0)], 5)


def _figure_eight(plot: Plot, _manner: Manner, _rng: Random) -> Ring:
    ahead, behind, _, far = plot
    waist = far / 2
    if ahead + behind < -PAST_THE_STATION:  # the station is in the rear lobe
        x = min((ahead + behind) / 2, 1 - PAST_THE_STATION)
        corners = [(x, 0), (x, far), (ahead, far), (ahead, waist), (x, waist), (behind, waist)]
        return Ring([*corners, (behind, 0)], 4)
    x = max((ahead + behind) / 2, 3)
    corners = [(ahead, 0), (ahead, waist), (behind, waist), (behind, far), (x, far), (x, waist)]
    return Ring([*corners, (x, 0)], 5)


def _twister(plot: Plot, _manner: Manner, rng: Random) -> Ring:
    """Round the edge for the lift and the drop, then in through the middle."""
    ahead, behind, near, far = plot
    x, y = ahead + (behind - ahead) * rng.uniform(0.25, 0.7), far * rng.uniform(0.3, 0.7)
    if rng.random() < 0.5:
        corners = [(ahead, far), (behind, far), (behind, y), (x, y), (x, near), (behind, near)]
        return Ring([(ahead, 0), *corners, (behind, 0)], 4)
    corners = [(ahead, y), (behind, y), (behind, far), (ahead, far), (ahead, y), (x, y)]
    return Ring([(ahead, 0), *corners, (x, near), (behind, near), (behind, 0)], 6)


RINGS: dict[str, Callable[[Plot, Manner, Random], Ring]] = {
    OUT_AND_BACK: _out_and_back,
    L_SHAPE: _l_shape,
    FIGURE_EIGHT: _figure_eight,
    TWISTER: _twister,
}


def route(
    manner: Manner, bounds: tuple[int, int, int, int], length: float, n_marks: int, rng: Random
) -> NDArray[np.complex128]:
    """Evenly spaced marks on a route of about this length, or of one lap if that is longer."""
    x0, y0, x1, y1 = bounds
    side = 1 if y1 > -y0 else -1
    near, far = sorted((side * y0, side * y1))
    plot = Plot(x0 + 1, max(x1 - 1, 1), min(near + 1, 0), max(far - 1, 1))
    corners, hub = RINGS[manner.shape](plot, manner, rng)
    ring = np.array([0, *(complex(x, side * y) for x, y in corners)])
    lap = np.roll(ring, -hub - 2) - ring[hub + 1]
    lap_length = abs(lap - np.roll(lap, 1)).sum()
    spare = length - lap_length
    n_laps = math.ceil(spare / lap_length) if spare > SMALLEST_LAP else 0
    inner = [ring[hub + 1] + lap * spare / (n_laps * lap_length) for _ in range(n_laps)]
    line = np.concatenate([ring[: hub + 2], *inner, ring[hub + 2 :], [0]])
    along = np.append(0, abs(np.diff(line)).cumsum())
    return np.asarray(np.interp(np.linspace(0, along[-1], n_marks), along, line))
