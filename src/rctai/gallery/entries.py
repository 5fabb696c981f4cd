"""A design as the page's data: its figures, the line of its rails, and its train's run.

The browser draws them, so a ride takes a few kilobytes and can be seen from any side.
"""

import zlib
from base64 import b64encode
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rctai.design import Design
from rctai.files import read_file
from rctai.pictures.curves import Floats, track_curve
from rctai.pictures.figures import figures_of
from rctai.pictures.palette import paint
from rctai.pictures.rails import Rails, best_view
from rctai.rides import RIDE_TYPES
from rctai.simulation import Trace

_GRAIN = 64  # a table holds its values to this fraction of their unit
_MOST_MOMENTS = 500  # of a run
_RATINGS = ("excitement", "intensity", "nausea")


def entry(path: Path, design: Design, view: int | None) -> dict[str, Any]:
    curve = track_curve(design.elements)
    figures = figures_of(design, curve)
    rails = Rails(design, curve, best_view(curve) if view is None else view)
    stats = figures.stats
    return {
        **{name: round(value, 2) for name, value in stats._asdict().items()},
        **({} if figures.is_rated else dict.fromkeys(_RATINGS)),
        "name": design.name,
        "file": path.name,
        "type": RIDE_TYPES[design.ride_type].title,
        "source": figures.source,
        "area": stats.tiles_x * stats.tiles_y,
        "cost": figures.cost,
        "trains": design.trains,
        "cars": design.cars,
        "build": rails.build,
        "schemes": [list(map(paint, scheme)) for scheme in design.track_colours],
        "livery": paint(design.train_colours[0].body),
        "doors": [[*centre.round(2).tolist(), is_exit] for centre, is_exit in rails.doors()],
        "rails": _table(*rails.points.T, *rails.left.T, *rails.up.T, rails.scheme, _uses(rails)),
        "hangs": rails.hangs,
        "run": _run(figures.trace, curve.piece) if figures.trace else None,
        "data": b64encode(read_file(path)).decode(),
    }


def _uses(rails: Rails) -> NDArray[np.intp]:
    """For each point: 0 plain track, 1 a lift, 2 brakes, 3 a station."""
    return np.select([rails.where("station"), rails.where("brake"), rails.lifts()], [3, 2, 1])


def _run(trace: Trace, owners: NDArray[np.intp]) -> dict[str, Any]:
    every = slice(None, None, 1 + len(trace.seconds) // _MOST_MOMENTS)
    columns = _places(trace, owners), trace.height, trace.speed, trace.vertical_g, trace.lateral_g
    return {
        "seconds": float(trace.seconds[every][-1]),
        "moments": _table(*(column[every] for column in columns)),
    }


def _places(trace: Trace, owners: NDArray[np.intp]) -> Floats:
    """The point of the rails that the front car is at after each tick, counting on over laps."""
    crossings = np.flatnonzero(np.diff(trace.piece)) + 1
    if not len(crossings):
        return np.full(len(trace.piece), float(owners.searchsorted(trace.piece[0])))
    is_reversing = trace.speed[crossings] < 0  # and so comes in by the piece's far end
    joints = owners.searchsorted(trace.piece[crossings] + is_reversing)
    travelled = np.abs(trace.speed).cumsum()
    places: Floats = np.interp(
        travelled, travelled[crossings], np.unwrap(joints, period=len(owners) - 1)
    )
    return places


def _table(*columns: NDArray[Any]) -> str:
    """Column after column, each as 32-bit differences, which repeat as pieces do and pack well."""
    steps = np.diff(np.rint(np.array(columns) * _GRAIN), prepend=0).astype("<i4")
    planes = steps.view(np.uint8).reshape(-1, 4).T  # the high bytes are nearly all alike
    return b64encode(zlib.compress(planes.tobytes())).decode()
