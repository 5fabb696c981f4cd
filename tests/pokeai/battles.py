"""Teams and positions that the battle tests and benchmarks share."""

import json
from pathlib import Path

from pokeai.battle import Battle, Pokemon

STATS = ("hp", "atk", "def", "spa", "spd", "spe")
STATUSES = {"slp": "sleep", "psn": "poison", "brn": "burn", "frz": "freeze", "par": "paralysis"}
STATUSES |= {"tox": "toxic"}


def member(row):
    return Pokemon(
        row["species"],
        [move["id"] for move in row["moves"]],
        row["level"],
        ability=row["ability"],
        item=row["item"],
        stats=[row["stats"][stat] for stat in STATS],
        pp=[move["pp"] for move in row["moves"]],
    )


def standard_positions(size=6, doubles=False):
    """Twenty pairs of gen3randombattle teams."""
    pairs = json.loads(Path(__file__).with_name("battle_positions.json").read_text())
    return [
        Battle.start(*([member(row) for row in team[:size]] for team in pair), doubles=doubles)
        for pair in pairs
    ]
