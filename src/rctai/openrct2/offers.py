"""Words a whole ride, with its paths, as the plugin builds it; and reads the park that it sends."""

from pathlib import Path
from typing import Any

import numpy as np

from rctai.design import Design
from rctai.design.td6 import load
from rctai.errors import RctaiError
from rctai.openrct2.plugin import MALFORMED, in_park, job
from rctai.parks.park import BANS, DETAILS, KIND, MAX_SIDE, N_COLUMNS, Park, Part
from rctai.parks.paths import IN_PARK, Paving, Route
from rctai.parks.places import FOLDER, Place, load_place, path_of
from rctai.track.stations import AHEAD
from rctai.track.track import Pose, Track

MAX_LISTED = 200  # of a batch's rides
OLD_SLOPE = 4  # before 0.5, one number held both a path's slope and its direction


def offer(design: Design, place: Place) -> dict[str, Any]:
    origin, routes, cost, (excitement, intensity, nausea) = place
    track = Track.from_design(design)
    own = {tile[:2] for tile in routes.exit.tiles}
    ends = [_end_of(route) for route in reversed(routes) if route.tiles]
    return {
        "label": f"{design.name}, {track.ride_type.title}: excitement {excitement:.2f},"
        f" intensity {intensity:.2f}, nausea {nausea:.2f}, {cost:,.0f} pounds",
        "name": design.name,
        "cost": cost,
        "ratings": [excitement, intensity, nausea],
        "colours": [*design.track_colours[0], *design.train_colours[0]],
        "job": job(design, track, origin),
        "paths": _actions(routes.exit, is_queue=False) + _actions(routes.queue, is_queue=True),
        "joins": [in_park(IN_PARK, end) for end in ends if end is ends[0] or end[:2] not in own],
    }


def batch_offers(folder: Path) -> list[dict[str, Any]]:
    """The rides of a batch that was made for a park, in its order."""
    files = [path for path in folder.glob("*.td[67]") if path_of(path).exists()]
    if not files:
        raise RctaiError(f"{folder} has no {FOLDER} folder; make the batch with `generate --park`")
    files.sort(key=lambda path: path.stem.rpartition(" ")[2].zfill(9))
    return [offer(load(path), load_place(path)) for path in files[:MAX_LISTED]]


def read_park(item: object) -> Park:
    match item:
        case {
            "corner": [int(x), int(y)],
            "size": [int(width), int(height)],
            "cash": int() | float() | None as cash,
            "bans": [*bans],
            "researched": [*researched],
            "elements": list(numbers),
        } if (
            all(0 <= number <= MAX_SIDE for number in (x, y, width, height))
            and abs(cash or 0) < 1e18
            and all(type(number) is int and abs(number) < 1 << 15 for number in numbers)
            and len(numbers) % N_COLUMNS == 0
        ):
            table = np.array(numbers, np.intc).reshape(-1, N_COLUMNS)
            least = [x, y, 0, 0, 0, 0, 0]
            most = [x + width - 1, y + height - 1, 255, 255, max(Part), 15, 3]
            water = table[table[:, KIND] == Part.SURFACE, DETAILS[1]]
            shared = table[:, : DETAILS[0]]
            if np.all((least <= shared) & (shared <= most)) and np.all(water >> 9 == 0):
                known = frozenset(ban for ban in BANS if ban in bans)
                trains = frozenset(map(str, researched))
                return Park("", (width, height), cash, known, trains, table, corner=(x, y))
    raise RctaiError(MALFORMED)


def _actions(route: Route, *, is_queue: bool) -> list[dict[str, int]]:
    """Laying a tile takes down any fence behind it, so the last is laid again, facing back."""

    def action(tile: Paving, heading: int) -> dict[str, int]:
        return in_park(IN_PARK, Pose(*tile[:3], heading)) | {
            "slopeType": abs(tile.slope),
            "slopeDirection": tile.uphill * abs(tile.slope),
            "slope": (OLD_SLOPE + tile.uphill) * abs(tile.slope),
            "constructFlags": int(is_queue),
        }

    again = [action(tile, route.joins ^ 2) for tile in route.tiles[-1:]]
    return [action(tile, tile.heading) for tile in route.tiles] + again


def _end_of(route: Route) -> Pose:
    last, (dx, dy) = route.tiles[-1], AHEAD[route.joins]
    return Pose(last.x + dx, last.y + dy, last.z + 2 * (last.slope > 0), route.joins)
