"""Measures the profiles and sweeps that rctai.motion describes, from a car's path in OpenRCT2.

python -m rctai.data.make_motion TABLES
"""

import json
import sys
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from rctai.data import write_table
from rctai.rides import RIDE_TYPES

QUARTER, STEP = 16, 8  # the side of a quarter tile, and a step of height
GENTLEST = 32767  # G factor that the cores hold; the two beyond it add under 0.01 g
ONE_G = 0x280000  # before the two cosines, each of which also halves it


def points_of(shape: dict[str, Any], path: dict[str, Any], direction: int) -> list[tuple[int, ...]]:
    """(x, y, z, heading, pitch, bank) after each hop, with z from the start of the piece."""
    floor = shape["blocks"][0]["z"] - shape["z_begin"]
    return [(x, y, z + floor, *rest) for x, y, z, *rest in path["points"][direction]]


def sweeps_of(points: list[tuple[int, ...]]) -> list[Any]:
    boxes = []
    for _, run in groupby(points, lambda point: (point[0] // QUARTER, point[1] // QUARTER)):
        *axes, headings, _, _ = zip(*run, strict=True)
        boxes.append([[*map(min, axes)], [*map(max, axes)], sum(1 << way for way in {*headings})])
    return boxes


def measure(
    shape: dict[str, Any], path: dict[str, Any], direction: int, physics: dict[str, Any]
) -> list[Any]:
    """One piece facing one way: its two seams, then its stretches."""
    step_cost = physics["step_cost_by_changed_axes"]
    points = points_of(shape, path, direction)
    costs = [step_cost[1]] + [
        step_cost[sum(1 << axis for axis in range(3) if a[axis] != b[axis])]
        for a, b in pairwise(points)
    ]

    def conditions(step: int) -> tuple[int, ...]:
        _, _, z, _, pitch, bank = points[step]
        resting_g = (ONE_G * physics["cos_pitch"][pitch] >> 32) * physics["cos_bank"][bank] >> 32
        factors = min(path["vertical_factor"][step], GENTLEST), path["lateral_factor"][step]
        return physics["gravity_by_pitch"][pitch], resting_g, *factors, z // STEP

    stretches = []
    for held, run in groupby(range(len(points)), conditions):
        steps = list(run)
        rises = points[steps[0]][2] % STEP, points[steps[-1]][2] % STEP
        if distance := sum(costs[step] for step in steps):  # a few hops turn a car on the spot
            stretches.append([distance, *held, len(steps), *rises])

    dx, dy = shape["dx"], shape["dy"]
    for _ in range(direction):
        dx, dy = dy, -dx
    x, y, z = points[-1][:3]
    return [points[0][:3], [x - dx, y - dy, z - shape["dz"]], stretches]


def main(folder: Path) -> None:
    shapes, paths, physics = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("pieces", "subpositions", "physics")
    )
    modelled = {piece for ride in RIDE_TYPES.values() if ride.rules for piece in ride.rules.menu}
    modelled &= set(range(len(paths)))
    rows = [
        [piece, direction, *measure(shapes[piece], paths[piece], direction, physics)]
        for piece in sorted(modelled)
        for direction in range(4)
    ]
    write_table("motion", rows)
    rows = [[p, sweeps_of(points_of(shapes[p], paths[p], 0))] for p in sorted(modelled)]
    write_table("sweeps", rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
