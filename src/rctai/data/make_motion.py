"""Measures the motion profiles that rctai.motion describes, from a car's path in OpenRCT2.

python -m rctai.data.make_motion REFERENCE_DATA/coasters/tables
"""

import json
import sys
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from rctai.data import write_table
from rctai.rides import RIDE_TYPES

STEP = 8
ONE_G = 0x280000  # before the two cosines, each of which also halves it


def measure(
    shape: dict[str, Any], path: dict[str, Any], direction: int, physics: dict[str, Any]
) -> list[Any]:
    """One piece facing one way: its two seams, then its stretches."""
    step_cost = physics["step_cost_by_changed_axes"]
    floor = shape["blocks"][0]["z"] - shape["z_begin"]
    points = [(x, y, z + floor, *rest) for x, y, z, *rest in path["points"][direction]]
    costs = [step_cost[1]] + [
        step_cost[sum(1 << axis for axis in range(3) if a[axis] != b[axis])]
        for a, b in pairwise(points)
    ]

    def conditions(step: int) -> tuple[int, ...]:
        _, _, z, _, pitch, bank = points[step]
        resting_g = (ONE_G * physics["cos_pitch"][pitch] >> 32) * physics["cos_bank"][bank] >> 32
        factors = path["vertical_factor"][step], path["lateral_factor"][step]
        return physics["gravity_by_pitch"][pitch], resting_g, *factors, z // STEP

    stretches = []
    for held, run in groupby(range(len(points)), conditions):
        steps = list(run)
        stretches.append([sum(costs[step] for step in steps), *held, len(steps)])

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
    modelled = {piece for ride in RIDE_TYPES.values() if ride.rules for piece in ride.rules.pieces}
    rows = [
        [piece, direction, *measure(shapes[piece], paths[piece], direction, physics)]
        for piece in sorted(modelled)
        for direction in range(4)
    ]
    write_table("motion", rows)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
