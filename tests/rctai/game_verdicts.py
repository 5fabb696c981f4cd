"""Designs with what OpenRCT2 0.5.6 made of them.

ridden/ holds generated coasters and edits of them. Its verdicts.jsonl is the game's side of
`rctai verify . --direction all --json`, run in that folder. The ride that stalls by the jerk of a
chain does so on its second lap, so its line is from `--laps 3`.
"""

import json
from functools import cache
from pathlib import Path

import rctai

RIDDEN = Path(__file__).parent / "ridden"
RATINGS = ("excitement", "intensity", "nausea")


def read_lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


VERDICTS = read_lines(RIDDEN / "verdicts.jsonl")


def ridden(name):
    return rctai.load(RIDDEN / f"{name}.td6")


def game_on(name, direction=0):
    key = f"{name}.td6", direction
    return next(row["game"] for row in VERDICTS if (row["file"], row["direction"]) == key)


def by_current_rules(row):
    """A verdict of 0.4.21, less the excitement that its air time past 200 ticks earned."""
    if row["outcome"] != "completed":
        return row
    excess = max(row["raw"]["air_ticks"] // 8 - 25, 0)
    return row | {"excitement": round(row["excitement"] - excess / 100, 2)}


@cache
def wooden_references(reference_data):
    """(path, design, verdict) for people's wooden designs and the variants."""
    folder = reference_data / "coasters"
    rows = [
        by_current_rules(row)
        for name in ("designs", "variants")
        for row in read_lines(folder / f"{name}.verdicts.jsonl")
        if row.get("ride_type") == 52
    ]
    return [(folder / row["file"], rctai.load(folder / row["file"]), row) for row in rows]
