"""The flat parts of a picture: the plan, the ratings and the graphs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from rctai.design import Design, Stats
from rctai.pictures import palette
from rctai.pictures.canvas import Box, Canvas, Colour
from rctai.pictures.curves import Curve, Floats
from rctai.simulation import Trace

_LOW_TO_HIGH = np.array([(150, 205, 190), (58, 140, 190), (70, 44, 130)])
_RATING_COLOURS = {
    "Excitement": (46, 160, 90),
    "Intensity": (232, 140, 36),
    "Nausea": (150, 96, 190),
}


class _Series(NamedTuple):
    label: str
    colour: Colour
    values: Floats


def draw_plan(canvas: Canvas, box: Box, design: Design, curve: Curve) -> None:
    """From above, darker where higher, with the long way of the ride down the page."""
    x, y, z = curve.points.T
    xy = np.column_stack([-x, y] if np.ptp(x) < np.ptp(y) else [y, x])
    low, high = np.rint(xy.min(axis=0)) - 0.5, np.rint(xy.max(axis=0)) + 0.5
    scale = min(*(box[2:] / (high - low)), 28)
    origin = np.add(box[:2], np.divide(box[2:], 2)) - scale * (low + high) / 2
    (left, top), (right, bottom) = low * scale + origin, high * scale + origin
    for across in np.arange(left, right + scale / 2, scale):
        canvas.line([across, top, across, bottom], palette.RULE, 0.5)
    for down in np.arange(top, bottom + scale / 2, scale):
        canvas.line([left, down, right, down], palette.RULE, 0.5)

    shade = (z - z.min()) / max(np.ptp(z), 1)
    colours = np.column_stack([np.interp(shade, (0, 0.5, 1), c) for c in _LOW_TO_HIGH.T])
    colours[np.array([e.chain for e in design.elements])[curve.piece]] = palette.LIFT
    colours[np.array(["station" in e.name for e in design.elements])[curve.piece]] = palette.STATION
    paints, points = colours.astype(int).tolist(), xy * scale + origin
    step = np.diff(points, axis=0)
    casings = np.hstack([points[:-1] - 0.15 * step, points[1:] + 0.15 * step]).tolist()
    strokes = np.hstack([points[:-1] - 0.3 * step, points[1:] + 0.3 * step]).tolist()
    # The white casing shows which of two crossing tracks is on top.
    layers = np.concatenate([z[:-1] - 0.7, z[:-1]]).argsort(kind="stable")
    for is_stroke, i in zip(*np.divmod(layers, len(step)), strict=True):
        if is_stroke:
            canvas.line(strokes[i], tuple(paints[i]), 0.52 * scale)
        else:
            canvas.line(casings[i], palette.CARD, 0.8 * scale)


def draw_stats(canvas: Canvas, box: Box, stats: Stats, source: str) -> None:
    y = box.y
    for (label, colour), value in zip(_RATING_COLOURS.items(), stats[:3], strict=True):
        canvas.text(label, box.x, y + 18, 17, palette.INK)
        canvas.text(f"{value:.2f}", box.x + box.width, y + 18, 22, palette.INK, "end")
        canvas.rectangle(Box(box.x, y + 27, box.width, 7), palette.RULE)
        canvas.rectangle(Box(box.x, y + 27, box.width * min(1, max(0, value / 10)), 7), colour)
        y += 50
    facts = {
        "Top speed": f"{stats.max_speed:.0f} mph",
        "Length": f"{stats.length:,} m",
        "Highest drop": f"{stats.highest_drop:.0f} m",
        "Drops": f"{stats.drops}",
        "Air time": f"{stats.air_time:.1f} s",
        "Footprint": f"{stats.tiles_x} x {stats.tiles_y}",
    }
    for index, (label, text) in enumerate(facts.items()):
        row, column = divmod(index, 3)
        x, baseline = box.x + column * box.width / 2.8, y + 30 + row * 58
        canvas.text(text, x, baseline, 22, palette.INK)
        canvas.text(label, x, baseline + 19, 13, palette.FAINT_INK)
    canvas.text(source, box.x, y + 138, 13, palette.FAINT_INK)


def _ticks(low: float, high: float) -> Floats:
    """Three to six round numbers that span the range."""
    rough = max(high - low, 1) / 4
    steps = 10 ** np.floor(np.log10(rough)) * np.array([1, 2, 5, 10])
    step = steps[steps >= rough][0]
    ticks: Floats = np.arange(np.floor(low / step), np.ceil(max(high, low + 1) / step) + 1) * step
    return ticks + 0.0  # no minus sign on zero


def _draw_graph(canvas: Canvas, box: Box, along: Floats, lines: Sequence[_Series]) -> None:
    plot = Box(box.x + 28, box.y + 28, box.width - 32, box.height - 46)
    ticks = _ticks(min(0, *(s.values.min() for s in lines)), max(s.values.max() for s in lines))
    span, page_span = (ticks[0], ticks[-1]), (plot.y + plot.height, plot.y)
    for tick, y in zip(ticks, np.interp(ticks, span, page_span), strict=True):
        canvas.line([plot.x, y, plot.x + plot.width, y], palette.RULE, 1)
        canvas.text(f"{tick:g}", plot.x - 7, y + 4, 12, palette.FAINT_INK, "end")
    per_unit = plot.width / max(along[-1], 1)
    for tick in _ticks(0, along[-1]):
        if tick <= along[-1]:
            x, y = plot.x + tick * per_unit, box.y + box.height
            canvas.text(f"{tick:g} m", x, y, 12, palette.FAINT_INK, "middle")
    for index, (label, colour, values) in enumerate(lines):
        canvas.text(label, box.x + 100 * index, box.y + 12, 16, colour)
        xy = np.column_stack([plot.x + along * per_unit, np.interp(values, span, page_span)])
        canvas.line(xy.ravel().tolist(), colour, 2)


def _smooth(values: Floats, n_ticks: int) -> Floats:
    padded = np.pad(values, n_ticks // 2, "edge")
    return np.convolve(padded, np.full(n_ticks, 1 / n_ticks), "valid")


def draw_graphs(canvas: Canvas, box: Box, trace: Trace) -> None:
    """Height, speed and G forces along the ride, side by side."""
    graphs = [
        [_Series("Height, m", (46, 140, 84), _smooth(trace.height, 9))],
        [_Series("Speed, mph", (36, 110, 200), trace.speed)],
        [
            _Series("Vertical G", (208, 64, 56), _smooth(trace.vertical_g, 5)),
            _Series("Lateral G", (130, 90, 180), _smooth(trace.lateral_g, 5)),
        ],
    ]
    every = slice(None, None, 1 + len(trace.speed) // 4000)
    width = box.width / len(graphs)
    for index, lines in enumerate(graphs):
        thinned = [line._replace(values=line.values[every]) for line in lines]
        frame = Box(box.x + index * width, box.y, width, box.height).inset(24)
        _draw_graph(canvas, frame, trace.distance[every], thinned)
