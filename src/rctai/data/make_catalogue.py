"""Tabulates pieces, ride types and trains from the facts measured in OpenRCT2.

python -m rctai.data.make_catalogue TABLES REFERENCE_DATA/coasters

The second folder holds people's designs, which show what the original game offers each type.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from rctai.data import write_table
from rctai.data.make_menus import always_chained, menu_of, usual_pieces

Fact = dict[str, Any]

TILE, STEP = 32, 8
HIGHEST_TRACK = 240  # steps above the usual ground, whatever the supports allow
DEFAULT = "wooden_rc"
FAMILIES = {
    "wooden": (52, 99, 102, 96, 17, 53, 65),
    "steel": (15, 19, 1, 100, 90, 101, 51, 97, 44, 91, 92, 68),
    "hanging": (3, 73, 2, 7, 86),
    "flying": (57, 62, 55),
    "mouse": (9, 54, 76, 94, 59),
    "gentle": (4, 95, 87, 10, 0, 13, 88, 74, 98),
    "straight": (66, 75, 42),
}
# What a TD6 calls the trains that the original game lacks.
NEW_TRAINS = {
    "rct1.ride.ladybird_trains": "RCT1ZLDB",
    "openrct2.ride.hybrid_coaster": "#HYBRIDC",
    "openrct2.ride.single_rail_coaster": "#SINGLER",
    "openrct2.ride.alpine_coaster": "#ALPINEC",
    "rct1.ride.wooden_rc_trains": "#RCT1PTC",
    "rct1.ride.stand_up_trains": "#RCT1TOG",
    "openrct2.ride.modern_twister": "#X7MEGA",
    "rct1aa.ride.wooden_articulated_trains": "#RCT1CWT",
}
# Words in the names of the ride types that stand on a timber frame.
TIMBER = ("wooden", "side_friction", "virginia", "reverser", "mine_train", "hybrid")
BOOLEAN_TRAITS = ("is_station", "has_speed", "chain_allowed", "chain_needs_steep_lift")
BLOCK_MODES = (34, 36)


def piece_row(fact: Fact, ids: dict[str, int]) -> list[Any]:
    entry = fact["z_begin"]
    blocks = [
        [
            block["x"] // TILE,
            block["y"] // TILE,
            (block["z"] - entry) // STEP,
            block["clearance"] // STEP,
            block["quarters"],
            block["raised_quarters"],
            int(block["vertical"]),
        ]
        for block in fact["blocks"]
    ]
    start, end = (
        [fact[f"{end}_{side}"] for side in ("pitch", "roll", "diagonal")]
        for end in ("start", "end")
    )
    traits = fact["flags"] + [trait for trait in BOOLEAN_TRAITS if fact[trait]]
    if "flyer" in fact["name"] or "multi_dim" in fact["name"]:
        # It leads to the track's other side, on which the same pieces are level again.
        start[1] = end[1] = "level"
        traits.append("flips")
    return [
        fact["name"],
        start,
        end,
        [fact["dx"] // TILE, fact["dy"] // TILE, fact["dz"] // STEP, fact["turn"]],
        entry // STEP,
        blocks,
        fact["mirror"],
        ids[fact["name"].removesuffix("_covered").removesuffix("_at_speed")],
        fact["price_factor"],
        traits,
    ]


def train_row(fact: Fact) -> Fact:
    longest = fact["train_layouts"][str(fact["max_cars"])]
    layouts = fact["train_layouts"].values()
    has_tail = any(layout != longest[: len(layout)] for layout in layouts)
    assert not has_tail or all(cars == longest[: len(cars) - 1] + longest[-1:] for cars in layouts)
    cars = [fact["car_types"][kind] for kind in longest]
    row = {
        "code": (fact["td6_name"] or NEW_TRAINS[fact["id"]]).strip(),
        "name": fact["name"],
        "object_id": fact["id"],
        "object_flags": fact["td6_flags"] or 0,
        "object_checksum": fact["td6_checksum"] or 0,
        "min_cars": fact["min_cars"],
        "cars": [[car["mass"], car["spacing"], car["seats"]] for car in cars],
        "rating_multipliers": fact["rating_multipliers"],
    }
    front = cars[0]
    rare = {
        "has_tail": has_tail,
        "motor": "powered" in front["flags"]
        and [front["powered_max_speed"], front["powered_acceleration"]],
        "derails": "no_upstop_bobsleigh" in front["flags"],
        "dislikes_air_time": "limit_airtime_bonus" in fact["flags"],
        "stays_upright": "no_inversions" in fact["flags"],
    }
    return row | {name: value for name, value in rare.items() if value}


def choose_trains(trains: list[Fact], has_inversions: bool) -> Fact:
    """The best rated of the base game's trains, and one for each other way in which they run."""
    fit = [t for t in trains if not (has_inversions and t.get("stays_upright"))]
    fit = [t for t in fit if t["object_id"].startswith("rct2.")] or fit
    usual = max(
        fit,
        key=lambda t: (not t.get("dislikes_air_time"), t["rating_multipliers"][0], len(t["cars"])),
    )
    by_build: dict[str, str] = {}
    for train in (usual, *fit):
        by_build.setdefault(str([car[:2] for car in train["cars"]]), train["code"])
    return {"usual_train": usual["code"], "stand_ins": list(by_build.values())[1:]}


def rules_row(fact: Fact, pieces: list[Fact], vehicles: list[Fact], usual: set[int]) -> Fact:
    named = [v for v in vehicles if v["td6_name"] or v["id"] in NEW_TRAINS]
    default = (fact["default_vehicle"] or {}).get("id")
    own = [vehicle for vehicle in named if fact["id"] in vehicle["ride_types"]]
    trains = [train_row(vehicle) for vehicle in sorted(own, key=lambda v: v["id"] != default)]
    modes, flags = list(fact["modes"].values()), fact["flags"]
    base, per_length, per_lift, *other_costs = fact["upkeep"]
    modifiers = {
        rule["kind"]: [rule[key] for key in ("threshold", "excitement", "intensity", "nausea")]
        for rule in fact["rating_modifiers"]
    }
    if "requirement_splashdown" in modifiers:
        modifiers["requirement_splashdown"][0] = 1
    return {
        "pieces": sorted(usual),
        "sides": menu_of(fact, pieces),
        "always_chained": always_chained(fact, pieces),
        "clearance": fact["clearance_height"] // STEP,
        "car_height": fact["vehicle_z_offset"],
        "max_height": min(2 * fact["max_height"] + 1, HIGHEST_TRACK),
        "max_train_mass": fact["max_train_mass"],
        "modes": [
            fact["default_mode"],
            next((mode for mode in BLOCK_MODES if mode in modes), None),
            2 if 2 in modes else None,
        ],
        "all_modes": modes,
        "lift_speeds": fact["lift_speed"],
        "launch_speeds": fact["operating_setting"],
        "launch_shift": fact["launch_shift"],
        "booster": [fact["booster_acceleration"], fact["booster_speed_factor"]],
        "powered_lift": fact["powered_lift_acceleration"],
        "flats_push": "has_lsm_behaviour_on_flat" in flags,
        "allows_laps": "allow_multiple_circuits" in flags,
        "has_g_forces": "has_gforces" in flags,
        "track_price": fact["track_price"],
        "support_price": fact["support_price"],
        "rating_base": fact["rating_base"],
        "rating_modifiers": modifiers,
        "inversions_waive": fact["inversions_waive_requirements"],
        "trains": trains,
        **choose_trains(trains, any("normal_to_inversion" in pieces[i]["flags"] for i in usual)),
        "upkeep": [base, per_lift, per_length, *other_costs],
    }


def ride_row(fact: Fact) -> Fact:
    return {
        "id": fact["id"],
        "file_id": fact["id"] if fact["td6_id"] is None else fact["td6_id"],
        "name": fact["name"],
        "title": fact["display_name"],
        "is_coaster": fact["category"] == "roller_coaster",
        "is_timber": any(word in fact["name"] for word in TIMBER),
        "is_hanging": "is_suspended" in fact["flags"],
        "is_default": fact["name"] == DEFAULT,
        "family": next((name for name, ids in FAMILIES.items() if fact["id"] in ids), ""),
    }


def peoples_rides(folder: Path) -> dict[int, list[set[int]]]:
    """For each ride type, the pieces of each design that people made for the original game."""
    from rctai.design.td6 import load

    rides = defaultdict(list)
    for line in (folder / "current.verdicts.jsonl").read_text().splitlines():
        verdict = json.loads(line)
        rides[verdict["ride_type"]].append({e.id for e in load(folder / verdict["file"]).elements})
    return rides


def main(tables: Path, designs: Path) -> None:
    pieces, rides, vehicles = (
        json.loads((tables / f"{name}.json").read_bytes())
        for name in ("pieces", "ride_types", "vehicles")
    )
    built, rows = peoples_rides(designs), []
    for fact in rides:
        rows.append(row := ride_row(fact))
        if row["is_coaster"]:
            kin = [ride for number in FAMILIES[row["family"]] for ride in built[number]]
            usual = usual_pieces(fact, pieces, built[fact["id"]], kin)
            row["rules"] = rules_row(fact, pieces, vehicles, usual)
    ids = {piece["name"]: piece["id"] for piece in pieces}
    write_table("pieces", [piece_row(piece, ids) for piece in pieces])
    write_table("rides", rows)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
