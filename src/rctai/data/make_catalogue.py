"""Tabulates pieces, ride types and trains from the facts measured in OpenRCT2.

python -m rctai.data.make_catalogue REFERENCE_DATA/coasters/tables
"""

import json
import sys
from pathlib import Path
from typing import Any

from rctai.data import write_table

TILE, STEP = 32, 8
DEFAULT = "wooden_rc"
# Ride types that can be simulated and generated, with what the game's tables do not say of them.
MODELLED: dict[str, dict[str, Any]] = {
    "wooden_rc": {
        "only_in_openrct2": {118, 119, 121, 122, 183, 184, 185, 186},  # pieces
        "modes": (
            "continuous_circuit",
            "continuous_circuit_block_sectioned",
            "reverse_incline_launched_shuttle",
        ),
        "usual_train": "MFT",
        # Between them, these run as every other train does, but for the stagecoach: a lone car, so
        # light that it stalls on over half of coasters, and to suit it would take five times the
        # search.
        "stand_ins": ["PTCT1", "PTCT2"],
        "upkeep": [40, 80, 20, 10, 3, 10],
    }
}
# Words in the names of the ride types that stand on a timber frame.
TIMBER = ("wooden", "side_friction", "virginia", "reverser", "mine_train", "hybrid")
BOOLEAN_TRAITS = ("is_station", "has_speed", "chain_allowed", "chain_needs_steep_lift")


def piece_row(fact: dict[str, Any], ids: dict[str, int]) -> list[Any]:
    entry = fact["z_begin"]
    blocks = [
        [
            block["x"] // TILE,
            block["y"] // TILE,
            (block["z"] - entry) // STEP,
            block["clearance"] // STEP,
            block["quarters"],
        ]
        for block in fact["blocks"]
    ]
    joints = [
        [fact[f"{end}_{side}"] for side in ("pitch", "roll", "diagonal")]
        for end in ("start", "end")
    ]
    return [
        fact["name"],
        *joints,
        [fact["dx"] // TILE, fact["dy"] // TILE, fact["dz"] // STEP, fact["turn"]],
        entry // STEP,
        blocks,
        fact["mirror"],
        ids[fact["name"].removesuffix("_covered")],
        fact["price_factor"],
        fact["flags"] + [trait for trait in BOOLEAN_TRAITS if fact[trait]],
    ]


def train_row(fact: dict[str, Any]) -> dict[str, Any]:
    longest = fact["train_layouts"][str(fact["max_cars"])]
    # Shorter trains are stored as the front of the longest.
    assert all(layout == longest[: len(layout)] for layout in fact["train_layouts"].values())
    cars = [fact["car_types"][kind] for kind in longest]
    return {
        "code": fact["td6_name"].strip(),
        "name": fact["name"],
        "object_id": fact["id"],
        "object_flags": fact["td6_flags"],
        "object_checksum": fact["td6_checksum"],
        "min_cars": fact["min_cars"],
        "cars": [[car["mass"], car["spacing"], car["seats"]] for car in cars],
        "rating_multipliers": fact["rating_multipliers"],
    }


def ride_row(fact: dict[str, Any], trains: dict[str, Any]) -> dict[str, Any]:
    row = {"id": fact["id"], "name": fact["name"], "title": fact["display_name"]}
    row["is_coaster"] = fact["category"] == "roller_coaster"
    row["is_timber"] = any(word in fact["name"] for word in TIMBER)
    row["is_default"] = fact["name"] == DEFAULT
    if ours := MODELLED.get(fact["name"]):
        row["rules"] = {
            "pieces": sorted(set(fact["buildable_pieces"]) - ours["only_in_openrct2"]),
            "clearance": fact["clearance_height"] // STEP,
            "max_height": 2 * fact["max_height"] + 1,
            "max_train_mass": fact["max_train_mass"],
            "modes": [fact["modes"][name] for name in ours["modes"]],
            "lift_speeds": fact["lift_speed"],
            "track_price": fact["track_price"],
            "support_price": fact["support_price"],
            "rating_base": fact["rating_base"],
            "rating_modifiers": {
                rule["kind"]: [rule[k] for k in ("threshold", "excitement", "intensity", "nausea")]
                for rule in fact["rating_modifiers"]
            },
            "trains": [train_row(trains[name]) for name in fact["vehicles"]],
            **{name: ours[name] for name in ("usual_train", "stand_ins", "upkeep")},
        }
    return row


def main(folder: Path) -> None:
    pieces, rides, vehicles = (
        json.loads((folder / f"{name}.json").read_bytes())
        for name in ("pieces", "ride_types", "vehicles")
    )
    trains = {train["id"]: train for train in vehicles}
    ids = {piece["name"]: piece["id"] for piece in pieces}
    write_table("pieces", [piece_row(piece, ids) for piece in pieces])
    write_table("rides", [ride_row(ride, trains) for ride in rides])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
