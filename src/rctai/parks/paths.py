"""The queue and the exit path that join a ride's doors to a park's own paths."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rctai.design import Door
from rctai.parks._ground import route
from rctai.track._land import Land, turned
from rctai.track.footpaths import ENTRANCE_HEIGHT, EXIT_HEIGHT, PATH_HEIGHT
from rctai.track.land import WHOLE_TILE, Flag, Kind, Thing
from rctai.track.stations import AHEAD
from rctai.track.track import Pose

USUAL_QUEUE, SHORTEST_QUEUE = 6, 2  # tiles; six hold about a trainful
DETOUR = 12  # tiles beyond the nearest path that a route may wander
IN_PARK = Pose(0, 0, 0, 0)


class Paving(NamedTuple):
    """One tile of path, in the park's coordinates."""

    x: int
    y: int
    z: int  # of its low end
    heading: int  # the direction of the walk away from the ride
    slope: int  # on that walk: 1 up, 0 or -1 down

    @property
    def uphill(self) -> int:
        return self.heading ^ 2 * (self.slope < 0)

    def thing(self, kind: Kind) -> Thing:
        flags = Flag.SHELTERS | Flag.SLOPED * abs(self.slope) | Flag.REACHED * (kind is Kind.PATH)
        high = self.z + PATH_HEIGHT + 2 * abs(self.slope)
        return Thing(self.x, self.y, self.z, high, kind, WHOLE_TILE, self.uphill, int(flags))


class Route(NamedTuple):
    """From a door to one of the park's paths. It is empty in a park that has none."""

    tiles: tuple[Paving, ...] = ()
    joins: int = 0  # the direction of that path from the last tile


class Routes(NamedTuple):
    queue: Route = Route()
    exit: Route = Route()

    def things(self) -> Iterator[Thing]:
        yield from (tile.thing(Kind.QUEUE) for tile in self.queue.tiles)
        yield from (tile.thing(Kind.PATH) for tile in self.exit.tiles)


def moved(thing: Thing, origin: Pose) -> Thing:
    """Where a thing stands in the park, if the track whose frame it is in starts at `origin`."""
    x, y = turned(thing.x, thing.y, origin.direction)
    quarters = thing.quarters << origin.direction
    return thing._replace(
        x=origin.x + x,
        y=origin.y + y,
        low=origin.z + thing.low,
        high=origin.z + thing.high,
        quarters=(quarters | quarters >> 4) & WHOLE_TILE,
        direction=(thing.direction + origin.direction) % 4,
    )


def room_of(door: Door, kind: Kind = Kind.RESERVED) -> Thing:
    top = door.z + (EXIT_HEIGHT if door.is_exit else ENTRANCE_HEIGHT)
    return Thing(door.x, door.y, door.z, top, kind, direction=door.direction)


def doorstep(door: Thing) -> Thing:
    dx, dy = AHEAD[door.direction]
    return door._replace(x=door.x - dx, y=door.y - dy, high=door.low + PATH_HEIGHT)


def find_routes(
    land: Land, entrance: Thing, exit_: Thing, taken: Sequence[Thing], distance: int
) -> Routes | None:
    """Routes that keep off what is `taken`, for doors `distance` tiles from the nearest path."""
    reach = distance + DETOUR
    bounds = entrance.x - reach, entrance.y - reach, entrance.x + reach, entrance.y + reach
    near = land.seen_from(IN_PARK, bounds, taken)

    def way(door: Thing, others: Sequence[Thing], least: int) -> Route | None:
        start = door.x, door.y, door.low, door.direction ^ 2
        found = route(near.seen_from(IN_PARK, bounds, others), start, door is entrance, least)
        return found and Route(tuple(map(Paving._make, found[0])), found[1])

    # The exit's path goes first: it is the shorter, and the queue may join it as any other.
    step, (dx, dy) = doorstep(entrance), AHEAD[entrance.direction]
    forecourt = [
        step._replace(x=step.x - out * dx + side * dy, y=step.y - out * dy + side * dx)
        for out in range(3)
        for side in (-1, 0, 1)
    ]
    for kept_free, least in (forecourt, USUAL_QUEUE), ([step], SHORTEST_QUEUE):
        exit_path = way(exit_, kept_free, 1)
        if exit_path and (queue := way(entrance, list(Routes(exit=exit_path).things()), least)):
            return Routes(queue, exit_path)
    return None
