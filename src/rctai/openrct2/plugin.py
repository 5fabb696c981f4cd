"""Puts the game-side scripts together, and words a track as the game's actions take it."""

import json
from pathlib import Path
from typing import Any

from rctai.design import Design
from rctai.pieces import BLOCK_BRAKES, BLOCK_BRAKES_AT_SPEED, INVERTED_FLAG, Element
from rctai.rides import coaster_types
from rctai.track._land import turned
from rctai.track.stations import is_shuttle
from rctai.track.track import Pose, Track

SCRIPTS = Path(__file__).parent / "scripts"
DEFAULT_PORT = 20252
PROTOCOL = 2  # the version of the messages between the plugin and the server
MALFORMED = "the message is not a request from the rctai plugin"
MAX_AREA = 128  # tiles a side, that the plugin describes to the server
TILE, STEP = 32, 8  # in the game's coordinates
BLOCK_BRAKE_SPEED, NEUTRAL_SEATS = 2, 4
# The numbers of the game's ride settings
MODE, DEPARTURE, MIN_WAIT, MAX_WAIT, MODE_SETTING, LIFT_SPEED, CIRCUITS = 0, 1, 2, 3, 4, 8, 9


def assemble(*scripts: Path, **settings: Any) -> str:
    """One plugin, as the game allows no imports. The last script defines its `main`."""
    settings |= {"protocol": PROTOCOL}
    shared = SCRIPTS / "common.js", SCRIPTS / "building.js"
    texts = [path.read_text("utf-8") for path in (*shared, *scripts)]
    return "\n".join([f"var SETTINGS = {json.dumps(settings)};", *texts])


def plugin_source(port: int = DEFAULT_PORT) -> str:
    """The plugin that shows `rctai serve`'s suggestions and rides in the game."""
    names = "surveyor", "advisor", "contractor", "widgets", "designer", "window"
    titles = {kind.id: kind.title for kind in coaster_types()}
    scripts = (SCRIPTS / f"{name}.js" for name in names)
    return assemble(*scripts, port=port, maxSide=MAX_AREA, titles=titles)


def in_park(origin: Pose, pose: Pose) -> dict[str, int]:
    """The game's coordinates of a place on a track that starts at `origin`."""
    x, y = turned(pose.x, pose.y, origin.direction)
    return {
        "x": (origin.x + x) * TILE,
        "y": (origin.y + y) * TILE,
        "z": (origin.z + pose.z) * STEP,
        "direction": (origin.direction + pose.direction) % 4,
    }


def placement(origin: Pose, pose: Pose, element: Element) -> dict[str, int]:
    """The arguments of a `trackplace` action that do not depend on the ride."""
    return in_park(origin, pose._replace(z=pose.z - element.piece.entry_height)) | {
        "trackType": BLOCK_BRAKES if element.id == BLOCK_BRAKES_AT_SPEED else element.id,
        "brakeSpeed": BLOCK_BRAKE_SPEED if element.id == BLOCK_BRAKES else element.speed or 0,
        "trackPlaceFlags": int(element.chain) | 2 * bool(element.flags & INVERTED_FLAG),
        "colour": 0,
        "seatRotation": NEUTRAL_SEATS,
    }


def job(design: Design, track: Track, origin: Pose) -> dict[str, Any]:
    """All that building.js needs to build a design whose first piece starts at `origin`."""
    return {
        "rideType": design.ride_type,
        "train": track.rules.train_for(design.vehicle.name).object_id,
        "pieces": [placement(origin, track.pose(i), element) for i, element in enumerate(track)],
        "doors": [
            in_park(origin, Pose(door.x, door.y, door.z, door.direction)) | {"isExit": door.is_exit}
            for door in design.doors
        ],
        "settings": [
            [MODE, design.mode],
            [DEPARTURE, design.departure],
            [MIN_WAIT, design.min_wait],
            [MAX_WAIT, design.max_wait],
            [MODE_SETTING, design.mode_setting],
            [LIFT_SPEED, design.lift_speed],
            [CIRCUITS, max(design.circuits, 1)],
        ],
        "trains": design.trains,
        "cars": design.cars,
        "isShuttle": is_shuttle(design),
    }
