"""Puts the game-side scripts together, and words a track as the game's actions take it."""

import json
from pathlib import Path
from typing import Any

from rctai.pieces import BLOCK_BRAKES, BLOCK_BRAKES_AT_SPEED, INVERTED_FLAG, Element
from rctai.track._land import turned
from rctai.track.track import Pose

SCRIPTS = Path(__file__).parent / "scripts"
DEFAULT_PORT = 20252
PROTOCOL = 1  # the version of the messages between the plugin and the server
TILE, STEP = 32, 8  # in the game's coordinates
BLOCK_BRAKE_SPEED, NEUTRAL_SEATS = 2, 4


def assemble(*scripts: Path, **settings: Any) -> str:
    """One plugin, as the game allows no imports. The last script defines its `main`."""
    settings |= {"protocol": PROTOCOL}
    texts = [path.read_text("utf-8") for path in (SCRIPTS / "common.js", *scripts)]
    return "\n".join([f"var SETTINGS = {json.dumps(settings)};", *texts])


def plugin_source(port: int = DEFAULT_PORT) -> str:
    """The plugin that shows `rctai serve`'s suggestions in the game."""
    return assemble(SCRIPTS / "advisor.js", SCRIPTS / "window.js", port=port)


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
