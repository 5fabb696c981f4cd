"""Answers the in-game plugin, on loopback: one line of JSON each way for each connection."""

import json
import os
import socketserver
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from rctai.design import Design, Door, GameObject
from rctai.errors import RctaiError
from rctai.model.model import Model
from rctai.model.suggestions import suggest
from rctai.openrct2.plugin import DEFAULT_PORT, PROTOCOL, STEP, TILE, placement
from rctai.pieces import BRAKES, CHAIN_FLAG, Element, piece
from rctai.products.finishing import finish
from rctai.rides import RIDE_TYPES
from rctai.search.plots import seen_from
from rctai.track.track import Pose, Track

MAX_MESSAGE = 1 << 17  # bytes; the longest track takes half of this
PATIENCE = 10  # seconds, for a client that has gone quiet
# More than are shown, since the plugin drops those that the park has no room for.
N_SUGGESTIONS, N_ENDINGS = 15, 8
MAX_STATIONS = 4  # that a design can hold
MALFORMED = "the message is not a request from the rctai plugin"


class Ride(NamedTuple):
    """A ride under construction in the player's park."""

    design: Design
    track: Track
    origin: Pose  # of the track, in the park


class Server(socketserver.ThreadingTCPServer):
    """`serve_forever` runs it. Port 0 takes any that is free, which `port` then gives."""

    daemon_threads = True
    allow_reuse_address = os.name == "posix"  # on Windows it would let two servers share a port

    def __init__(self, port: int = DEFAULT_PORT, model: Model | None = None) -> None:
        self.model = model or Model.default()
        super().__init__(("127.0.0.1", port), _Connection)
        self.port = self.server_address[1]


class _Connection(socketserver.StreamRequestHandler):
    timeout = PATIENCE
    server: Server

    def handle(self) -> None:
        with suppress(OSError):  # the client has gone, or gone quiet
            reply = answer(self.rfile.readline(MAX_MESSAGE + 1), self.server.model)
            self.wfile.write(json.dumps(reply).encode() + b"\n")


def answer(message: bytes, model: Model) -> dict[str, Any]:
    """The reply to any bytes at all: `options`, or an `error` for the player to read."""
    try:
        wish, ride = _read(message)
        if ride.track.closed:
            raise RctaiError("the circuit is complete")
        return {"options": WISHES[wish](ride, model)}
    except RctaiError as error:
        return {"error": str(error)}


def _next_pieces(ride: Ride, model: Model) -> list[dict[str, Any]]:
    return [
        _option(str(suggestion), ride, [suggestion.element])
        for suggestion in suggest(ride.track, N_SUGGESTIONS, model)
    ]


def _endings(ride: Ride, model: Model) -> list[dict[str, Any]]:
    # The design is a continuous circuit, so no ending has block brakes. Placing the first would
    # make the game change the ride's mode and add trains.
    options = []
    for design in finish(ride.design, N_ENDINGS, model=model):
        ending = design.elements[len(ride.track) :]
        label = "{} pieces: excitement {:.2f}, intensity {:.2f}, nausea {:.2f}"
        options.append(_option(label.format(len(ending), *design.stats), ride, ending))
    return options


WISHES = {"suggest": _next_pieces, "finish": _endings}


def _option(label: str, ride: Ride, more: Sequence[Element]) -> dict[str, Any]:
    track = Track([*ride.track, *more], ride.track.ride_type)
    added = range(len(ride.track), len(track))
    pieces = [placement(ride.origin, track.pose(index), track[index]) for index in added]
    return {"label": label, "pieces": pieces}


def _read(message: bytes) -> tuple[str, Ride]:
    if len(message) > MAX_MESSAGE:
        raise RctaiError(f"a message may take {MAX_MESSAGE} bytes at most")
    try:
        request = json.loads(message)
    except (ValueError, RecursionError):
        raise RctaiError("the message is not JSON") from None
    match request:
        case {"protocol": protocol} if protocol != PROTOCOL:
            raise RctaiError("the plugin is of another version; install it again")
        case {"protocol": _, "wish": str(wish), "ride": ride} if wish in WISHES:
            return wish, _ride(ride)
    raise RctaiError(MALFORMED)


def _ride(item: object) -> Ride:
    match item:
        case {"rideType": int(kind)} if kind not in RIDE_TYPES or not RIDE_TYPES[kind].rules:
            raise RctaiError("suggestions are only for roller coasters")
        case {
            "rideType": int(kind),
            "train": str(object_id),
            "liftSpeed": int(lift_speed),
            "start": start,
            "pieces": [_, *_] as pieces,
            "entrances": [*entrances],
            "exits": [*exits],
        }:
            track = Track(map(_element, pieces), RIDE_TYPES[kind])
            base = _pose(start)
            origin = base._replace(z=base.z + track[0].piece.entry_height)
            # A custom train is unknown to us, and most are modelled on the default one.
            trains = track.rules.trains
            train = next((train for train in trains if train.object_id == object_id), trains[0])
            doors = [
                seen_from(origin, Door(*_pose(door), is_exit))
                for is_exit, some in ((False, entrances), (True, exits))
                for door in some[:MAX_STATIONS]
            ]
            design = Design(
                ride_type=kind,
                elements=track[:],
                doors=doors,
                vehicle=GameObject.of(train),
                cars=len(train.cars),
                lift_speed=lift_speed,
            )
            return Ride(design, track, origin)
    raise RctaiError(MALFORMED)


def _pose(item: object) -> Pose:
    match item:
        case {"x": int(x), "y": int(y), "z": int(z), "direction": int(direction)} if all(
            0 <= number < 1 << 15 for number in (x, y, z, direction)
        ):
            return Pose(x // TILE, y // TILE, z // STEP, direction % 4)
    raise RctaiError(MALFORMED)


def _element(item: object) -> Element:
    match item:
        case [int(number), bool(chain), int(speed)] if 0 <= speed < 32:
            setting = speed // 2 if number == BRAKES else 0
            return Element(piece(number).id, CHAIN_FLAG * chain | setting)
    raise RctaiError(MALFORMED)
