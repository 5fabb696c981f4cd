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
from rctai.pictures.canvas import data_url
from rctai.pictures.curves import Floats, track_curve
from rctai.pictures.figures import figures_of
from rctai.pictures.palette import paint
from rctai.pictures.rails import Rails, best_view
from rctai.pictures.scene import lit
from rctai.pictures.setting import Setting, Terrain
from rctai.rides import RIDE_TYPES
from rctai.simulation import Trace
from rctai.simulation.earnings import Earnings, earnings_of

_GRAIN = 64  # a table holds its values to this fraction of their unit
_MOST_MOMENTS = 500  # of a run
_RATINGS = ("excitement", "intensity", "nausea")


def entry(path: Path, design: Design, setting: Setting | None, view: int | None) -> dict[str, Any]:
    curve = track_curve(design.elements)
    figures, terrain = figures_of(design, curve, setting), setting and Terrain(setting, curve)
    rails = Rails(design, curve, best_view(curve) if view is None else view, terrain)
    stats, run = figures.stats, figures.run
    earnings, floor = run and earnings_of(design, run), rails.floor_under(rails.points)
    return {
        **{name: round(value, 2) for name, value in stats._asdict().items()},
        **({} if figures.is_rated else dict.fromkeys(_RATINGS)),
        **(earnings._asdict() if earnings else dict.fromkeys(Earnings._fields)),
        "name": design.name,
        "file": path.name,
        "type": RIDE_TYPES[design.ride_type].title,
        "source": figures.source,
        "area": stats.tiles_x * stats.tiles_y,
        "cost": run and run.cost,
        "trains": design.trains,
        "cars": design.cars,
        "build": rails.build,
        "schemes": [list(map(paint, scheme)) for scheme in design.track_colours],
        "livery": paint(design.train_colours[0].body),
        "doors": [
            [*centre.round(2).tolist(), is_exit, *rails.floor_under(centre[None]).tolist()]
            for centre, is_exit in rails.doors()
        ],
        "rails": _table(
            *rails.points.T, *rails.left.T, *rails.up.T, rails.scheme, _uses(rails), floor
        ),
        "park": setting
        and terrain
        and {"land": _land(rails), "map": data_url(terrain.map()), "address": setting.address},
        "hangs": rails.hangs,
        "run": _run(figures.trace, curve.piece) if figures.trace else None,
        "data": b64encode(read_file(path)).decode(),
    }


def _land(rails: Rails) -> str:
    """A row for each face: its four corners, its colour in the sun, and its bias."""
    rows = [
        np.column_stack(
            [corners.reshape(-1, 12), lit(corners, colours).round(), [bias] * len(corners)]
        )
        for corners, colours, bias in rails.land()
    ]
    return _table(*np.concatenate(rows).T)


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
