"""The Moving AI Lab's benchmark maps, with the true length of each query."""

import json

import numpy as np

MAPS = [
    *("lak101d", "arena", "den312d", "lak303d", "den520d", "brc202d", "8room_000", "32room_000"),
    *("random512-10-0", "random512-35-0", "maze512-1-0", "maze512-32-0"),
]


def load_map(reference_data, name):
    """Returns the passable array and a list of (start, goal, steps)."""
    folder = reference_data / "grids"
    facts = json.loads((folder / f"{name}.json").read_text())
    rows = (folder / facts["map"]).read_text().splitlines()[4:]
    passable = np.isin([list(row) for row in rows], list(facts["passable_chars"]))
    return passable, [
        ((q["start_x"], q["start_y"]), (q["goal_x"], q["goal_y"]), q["optimal_steps_4conn"])
        for q in facts["queries"]
    ]
