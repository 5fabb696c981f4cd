"""A coaster at its place in a park."""

from dataclasses import dataclass, field, replace
from typing import Self

from rctai.design import Design
from rctai.parks._ground import path_price
from rctai.parks.paths import IN_PARK, Routes, moved, room_of
from rctai.rides import RIDE_TYPES
from rctai.simulation import Ratings, Run, simulate, with_true_stats
from rctai.simulation.earnings import Earnings, earnings_of
from rctai.track._land import Land
from rctai.track.land import Kind, Thing
from rctai.track.stations import setup_of
from rctai.track.track import Pose, Track

MARGIN = 6  # tiles of land kept round a ride: as far as its rating looks, and one more


@dataclass(frozen=True)
class ParkRide:
    """`design.stats` and `cost` take in the surroundings, and so does `simulate`."""

    design: Design
    origin: Pose  # where its first piece starts, in the park
    routes: Routes = field(repr=False)
    cost: float  # pounds, for the track, the paths and the clearing of scenery
    track: Track = field(repr=False, compare=False)  # on its land as it will be, seen from `origin`

    @classmethod
    def on(cls, land: Land, design: Design, origin: Pose, routes: Routes) -> Self:
        track, extras = standing_on(land, design, origin, routes)
        cost = (track.layout.cost() + extras) / 10
        ride = cls(with_true_stats(design, track), origin, routes, cost, track)
        ratings = ride.simulate().ratings  # which vary a little with the way that it faces
        stats = ride.design.stats._replace(**ratings._asdict()) if ratings else ride.design.stats
        return replace(ride, design=replace(design, stats=stats))

    def simulate(self, loaded: bool = False, *, trace: bool = False) -> Run:
        """A run of its own train, on its land and facing as it does there."""
        setup = setup_of(self.design, self.track)._asdict()
        return simulate(self.track, self.origin.direction, loaded, trace=trace, **setup)

    @property
    def earnings(self) -> Earnings | None:
        ratings = Ratings(*self.design.stats[:3])
        return earnings_of(self.design, in_park(simulate(self.design), ratings, self.cost))

    def things(self) -> list[Thing]:
        """All that it adds to the park."""
        return _own_things(self.track, self.design, self.origin) + list(self.routes.things())


def in_park(run: Run, ratings: Ratings, cost: float) -> Run:
    """A run on bare land, with the ratings and the cost that the ride has at its place."""
    return replace(run, ratings=ratings, stats=run.stats._replace(**ratings._asdict()), cost=cost)


def standing_on(land: Land, design: Design, origin: Pose, routes: Routes) -> tuple[Track, int]:
    """The track once its way is cleared and its paths are laid, and what those cost in tenths."""
    paths = list(routes.things())
    things = _own_things(Track.from_design(design), design, origin) + paths
    xs, ys = [thing.x for thing in things], [thing.y for thing in things]
    bounds = min(xs) - MARGIN, min(ys) - MARGIN, max(xs) + MARGIN, max(ys) + MARGIN
    boxes = [(*thing[:4], thing.quarters) for thing in things]
    cleared, clearing = land.seen_from(IN_PARK, bounds, paths).cleared(boxes)
    track = Track(design.elements, RIDE_TYPES[design.ride_type], cleared.seen_from(origin))
    return track, clearing + paving_price(land, routes)


def paving_price(land: Land, routes: Routes) -> int:
    return sum(path_price(land, *tile[:3]) for route in routes for tile in route.tiles)


def _own_things(track: Track, design: Design, origin: Pose) -> list[Thing]:
    blocks = [Thing(*block[:4], Kind.RIDE, block[4]) for block in track.layout.blocks()]
    doors = [room_of(door, Kind.DOOR) for door in design.doors]
    return [moved(thing, origin) for thing in blocks + doors]
