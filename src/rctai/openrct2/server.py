"""Answers the in-game plugin, on loopback: one line of JSON each way for each connection."""

import json
import os
import socketserver
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from rctai.design import Design, Door, GameObject
from rctai.errors import RctaiError
from rctai.model.model import Model
from rctai.model.suggestions import suggest
from rctai.openrct2.offers import batch_offers, offer, read_park
from rctai.openrct2.plugin import DEFAULT_PORT, MALFORMED, PROTOCOL, STEP, TILE, placement
from rctai.parks.places import place_of
from rctai.pieces import CHAIN_FLAG, INVERTED_FLAG, MAX_BRAKE_SPEED, Element, piece
from rctai.products.finishing import finish
from rctai.products.in_park import generate_in_park
from rctai.rides import RIDE_TYPES
from rctai.search.plots import seen_from
from rctai.track._land import Land
from rctai.track.track import Pose, Track

MAX_MESSAGE = 1 << 23  # bytes; the largest area of a crowded park takes half of this
PATIENCE = 10  # seconds, for a client that has gone quiet
# More than are shown, since the plugin drops those that the park has no room for.
N_SUGGESTIONS, N_ENDINGS = 15, 8
N_OFFERS = 4
MAX_STATIONS = 4  # that a design can hold


class Ride(NamedTuple):
    """A ride under construction in the player's park."""

    design: Design
    track: Track
    origin: Pose  # of the track, in the park
    land: Land | None = None  # seen from there


class Server(socketserver.ThreadingTCPServer):
    """`serve_forever` runs it. Port 0 takes any that is free, which `port` then gives.

    `batch` is the folder of a batch that was made for a park, whose rides the plugin may build.
    """

    daemon_threads = True
    allow_reuse_address = os.name == "posix"  # on Windows it would let two servers share a port

    def __init__(
        self, port: int = DEFAULT_PORT, model: Model | None = None, batch: Path | None = None
    ) -> None:
        self.offers = batch_offers(batch) if batch else []
        self.model = model or Model.default()
        super().__init__(("127.0.0.1", port), _Connection)
        self.port = self.server_address[1]


class _Connection(socketserver.StreamRequestHandler):
    timeout = PATIENCE
    server: Server

    def handle(self) -> None:
        with suppress(OSError):  # the client has gone, or gone quiet
            reply = answer(
                self.rfile.readline(MAX_MESSAGE + 1), self.server.model, self.server.offers
            )
            self.wfile.write(json.dumps(reply).encode() + b"\n")


def answer(message: bytes, model: Model, batch: Sequence[dict[str, Any]] = ()) -> dict[str, Any]:
    """The reply to any bytes at all: `options`, `offers`, or an `error` for the player to read."""
    try:
        match _read(message):
            case {
                "wish": "design",
                "park": park,
                "area": [*area],
                "rideType": int() | None as kind,
                "budget": budget,
            }:
                terms = {"area": area, "ride_type": kind, "budget": budget}
                rides = generate_in_park(read_park(park), N_OFFERS, model=model, **terms)
                rides.sort(key=lambda ride: -ride.design.stats.excitement)
                return {"offers": [offer(ride.design, place_of(ride)) for ride in rides]}
            case {"wish": "batch"} if batch:
                return {"offers": batch}
            case {"wish": "batch"}:
                raise RctaiError("there is no batch: start `rctai serve` with --batch FOLDER")
            case {"wish": str(wish), "ride": item, **rest} if wish in WISHES:
                ride = _ride(item)
                if ride.track.closed:
                    raise RctaiError("the circuit is complete")
                if "park" in rest:
                    ride = _on_land(ride, read_park(rest["park"]).land)
                return {"options": WISHES[wish](ride, model)}
        raise RctaiError(MALFORMED)
    except RctaiError as error:
        return {"error": str(error)}


def _on_land(ride: Ride, land: Land) -> Ride:
    """Our land has no tunnels, so in one it is left to the game to say what fits."""
    land, (x, y, z, _) = land.seen_from(ride.origin), ride.track.pose(len(ride.track) - 1)
    return ride if z + ride.track.rules.clearance <= land.ground(x, y) else ride._replace(land=land)


def _next_pieces(ride: Ride, model: Model) -> list[dict[str, Any]]:
    track = Track(ride.track, ride.track.ride_type, ride.land)
    return [
        _option(str(suggestion), ride, [suggestion.element])
        for suggestion in suggest(track, N_SUGGESTIONS, model)
    ]


def _endings(ride: Ride, model: Model) -> list[dict[str, Any]]:
    # The design is a continuous circuit, so no ending has block brakes. Placing the first would
    # make the game change the ride's mode and add trains.
    options = []
    for design in finish(ride.design, N_ENDINGS, model=model, land=ride.land):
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


def _read(message: bytes) -> object:
    if len(message) > MAX_MESSAGE:
        raise RctaiError(f"a message may take {MAX_MESSAGE} bytes at most")
    try:
        request = json.loads(message)
    except (ValueError, RecursionError):
        raise RctaiError("the message is not JSON") from None
    match request:
        case {"protocol": protocol} if protocol not in range(1, PROTOCOL + 1):
            raise RctaiError("the plugin is of another version; install it again")
        case {"protocol": _}:
            return request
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
        case [int(number), bool(chain), int(speed), *rest] if 0 <= speed < 256:
            element = Element(piece(number).id, CHAIN_FLAG * chain | INVERTED_FLAG * any(rest))
            setting = 0 if element.speed is None else min(speed, MAX_BRAKE_SPEED) // 2
            return element._replace(flags=element.flags | setting)
    raise RctaiError(MALFORMED)
