"""The line that a track's rails follow, worked out from each piece's two ends.

Everything here is in tiles, heights too, with tile centres at whole numbers. A piece is a cubic
curve from joint to joint; loops and the like pass through a few points on the way.
"""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from math import atan, cos, pi, radians, sin
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rctai.pieces import INVERTED_FLAG, Element, Joint, Piece
from rctai.track._land import turned

Floats = NDArray[np.floating[Any]]

STEP = 0.25  # tiles
UP = np.array([0.0, 0.0, 1.0])
POINTS_PER_TILE = 4

_CLIMBS = {"level": 0.0, "up25": atan(0.5), "up60": atan(2), "up90": pi / 2}
_PITCHES = _CLIMBS | {name.replace("up", "down"): -a for name, a in _CLIMBS.items() if a}
_ROLLS = {"level": 0.0, "left": radians(38), "right": radians(-38), "upside_down": pi}

# By a word in a piece's name: tiles ahead, share of the sideways move, steps up, degrees of pitch.
_WAYPOINTS: dict[str, list[tuple[float, float, float, float]]] = {
    "vertical_loop": [(2, 0.3, 10, 90), (1, 0.5, 16, 180), (0, 0.7, 10, 270)],
    "large_half_loop_up": [(4, 0.6, 20, 90)],
    "large_half_loop_down": [(2, 0.4, -13, -90)],
    "large_half_loop_uninverted_up": [(4, 0.6, 20, 90)],
    "large_half_loop_inverted_down": [(2, 0.4, -13, -90)],
    "medium_half_loop_up": [(3, 0.6, 15, 90)],
    "medium_half_loop_down": [(1.5, 0.4, -10, -90)],
    "half_loop_up": [(2, 0, 10, 90)],
    "half_loop_uninverted_up": [(2, 0, 10, 90)],
    "half_loop_down": [(1, 0, -7, -90)],
    "half_loop_inverted_down": [(1, 0, -7, -90)],
    "transfer_up": [(2.5, 0, 2, 90)],
    "transfer_down": [(2.5, 0, -2, -90)],
    "watersplash": [(2.5, 0, -1.5, 0)],
}

# Row vectors times TURNS[d] are turned from direction 0 to direction d.
TURNS = np.array([[(*turned(1, 0, d), 0), (*turned(0, 1, d), 0), UP] for d in range(4)])


class Curve(NamedTuple):
    """Points along a track, each with the rider's left and up, and the piece that it begins."""

    points: Floats
    left: Floats
    up: Floats
    piece: NDArray[np.intp]
    ground: float


def unit(vectors: Floats) -> Floats:
    result: Floats = vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9)
    return result


def _facing(heading: float, pitch: float) -> Floats:
    """Heading 0 is -x, and grows to the right."""
    return np.array([-cos(heading) * cos(pitch), sin(heading) * cos(pitch), sin(pitch)])


def _knot(joint: Joint, x: int, y: int, z: int, heading: float) -> tuple[Floats, Floats]:
    """Where the rails are at a joint, and which way they point."""
    point = np.array([x, y, (z - 2 * (joint.roll == "upside_down")) * STEP])
    if not (joint.diagonal or joint.pitch.endswith("90")):  # those join in the middle of a tile
        point -= _facing(heading, 0) / 2
    return point, _facing(heading, _PITCHES[joint.pitch])


def _spline(knots: list[tuple[Floats, Floats]]) -> tuple[Floats, Floats]:
    """Evenly spaced points and tangents on the cubics through the knots."""
    t = np.linspace(0, 1, 33)[:, None]
    spans: list[Floats] = []
    for (a, from_a), (b, to_b) in pairwise(knots):
        bend = np.arccos(np.clip(from_a @ to_b, -1, 1))
        handle = np.linalg.norm(b - a) / (3 * cos(bend / 4) ** 2)  # nearest to a circular arc
        p, q = a + handle * from_a, b - handle * to_b
        span = (1 - t) ** 3 * a + 3 * t * (1 - t) * ((1 - t) * p + t * q) + t**3 * b
        spans.append(span[1:] if spans else span)
    fine = np.concatenate(spans)
    along = np.append(0, np.linalg.norm(np.diff(fine, axis=0), axis=1).cumsum())
    even = np.linspace(0, along[-1], max(2, 2 * round(along[-1] * POINTS_PER_TILE / 2)) + 1)
    rows = np.hstack([fine, unit(np.gradient(fine, axis=0))])
    sampled = np.column_stack([np.interp(even, along, column) for column in rows.T])
    return sampled[:, :3], unit(sampled[:, 3:])


def _rolls(piece: Piece) -> tuple[float, float]:
    """The bank at each end, positive to the left, so that the way between is the one it takes."""
    start, end = _ROLLS[piece.start.roll], _ROLLS[piece.end.roll]
    if "loop" in piece.name:  # turns over by pitching
        return start, start
    if pi not in (start, end):
        return start, end
    side = -1 if "right" in piece.name else 1
    rolls_on = start == pi and "corkscrew" not in piece.name
    return side * start, side * (2 * pi if rolls_on else end)


@cache
def piece_curve(piece: Piece) -> Floats:
    """Points, lefts and ups of a piece that starts at the origin in direction 0."""
    if "flips" in piece.traits:  # as the track that it started on sees it
        piece = piece._replace(end=piece.end._replace(roll="upside_down"))
    first = piece.start.diagonal * pi / 4
    last = (piece.turn * pi / 2 + piece.end.diagonal * pi / 4 - first + pi) % (2 * pi) - pi + first
    if piece.turn == 2:
        last = pi if piece.dy > 0 else -pi
    start = _knot(piece.start, 0, 0, 0, first)
    end = _knot(piece.end, piece.dx, piece.dy, piece.dz, last)
    waypoints = next((rows for word, rows in _WAYPOINTS.items() if word in piece.name), [])
    between = [
        (start[0] + (-ahead, share * piece.dy, steps * STEP), _facing(0, radians(pitch)))
        for ahead, share, steps, pitch in waypoints
    ]
    if "half_banked_helix" in piece.name:
        apex = (start[0] + end[0]) / 2 - (abs(piece.dy) / 2, 0, 0)
        between = [(apex, _facing(last / 2, atan(piece.dz * STEP / abs(piece.dy) * 2 / pi)))]
    elif piece.turn == 2:  # it comes round overhead, so left stays left
        last = first
    points, forward = _spline([start, *between, end])

    t = np.linspace(0, 1, len(points))
    heading = first + (last - first) * t
    left = np.column_stack([-np.sin(heading), -np.cos(heading), 0 * t])
    up = unit(np.cross(forward, left))
    left = np.cross(up, forward)
    roll = np.interp(t * t * (3 - 2 * t), (0, 1), _rolls(piece))[:, None]
    banked = left * np.cos(roll) - up * np.sin(roll), up * np.cos(roll) + left * np.sin(roll)
    return np.stack([points, *banked])


def track_curve(elements: Sequence[Element]) -> Curve:
    """Follows any pieces, whether or not they join or close. There must be at least one."""
    cursor, direction, ground = np.zeros(3), 0, 0.0
    parts = []
    for element in elements:
        piece = element.piece
        part = piece_curve(piece) @ TURNS[direction]
        part[0] += cursor
        if element.flags & INVERTED_FLAG:
            part[0, :, 2] += 2 * STEP
            part[1:] *= -1
        parts.append(part)
        ground = min(ground, cursor[2] + STEP * min(block.z for block in piece.blocks))
        cursor = cursor + np.array([piece.dx, piece.dy, piece.dz * STEP]) @ TURNS[direction]
        direction = (direction + piece.turn) % 4
    # A few rare pieces end a little off their neighbour's start: ease them onto it.
    for part, following in pairwise(parts):
        gap = following[0, 0] - part[0, -1]
        if gap @ gap > 1e-6:
            part[0] += np.linspace(0, gap, part.shape[1])
    points, left, up = np.concatenate([p[:, :-1] for p in parts] + [parts[-1][:, -1:]], axis=1)
    counts = [part.shape[1] - 1 for part in parts]
    counts[-1] += 1
    owners = np.repeat(np.arange(len(parts)), counts)
    return Curve(points, left, up, owners, min(ground, points[:, 2].min()))
