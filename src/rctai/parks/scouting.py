"""Chooses where in a park a station should stand, among hundreds of places tried at once.

Boxes are in the frame of a design: the station runs toward -x from tile (0, 0), at height 0.
"""

from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rctai.parks._ground import fitting, settle
from rctai.parks.park import ACCESS, FLAGS, GROUND, KIND, WATER, Ints, Park, X, Y
from rctai.parks.paths import Routes, doorstep, find_routes, moved
from rctai.track.footpaths import Bounds
from rctai.track.land import Access, Flag, Kind, Thing
from rctai.track.stations import AHEAD
from rctai.track.track import Pose

Area = tuple[int, int, int, int]  # x, y, width, height
Tile = tuple[int, int]
Floats = NDArray[np.floating]

N_TRIED, N_LOOKED_AT, N_ROUTED = 700, 160, 4  # places, at each stage
MOST_RISE = 36  # steps that a station may stand above its tile, to clear what is there
MAX_WALK = 90  # tiles from the nearest path
USUAL_WALK = 14
KEPT_FOR_LIFT = 7  # of its first boxes, that no path may cross
# What a place is worth, in hundredths of excitement, roughly.
FOR_SCENERY, FOR_VARIETY, FOR_ROOM, FOR_LIFT, FOR_DEPTH = 40, 60, 220, 250, 1.0
FOR_WALK, FOR_RISE, NOISE = -1.0, -2.0, 8


class Needs(NamedTuple):
    """What a coaster asks of its site."""

    standing: Sequence[Thing]  # the station and its brakes, with a way in and out
    doors: Sequence[Thing]  # the entrance, then the exit
    bounds: Bounds
    headroom: int
    clearance: int
    rise: int  # of the station above the ground, at least
    lift: int  # the height of a straight lift above the station; 0 if it needs none


class Stand(NamedTuple):
    origin: Pose
    routes: Routes
    ground: int  # the usual height of the land there, from the station
    reach: int  # the highest that a straight lift could climb


class Scout:
    """The part of a park that rides may take. It never changes, so threads may share it."""

    def __init__(self, park: Park, area: Area | None = None) -> None:
        self.park, self.area = park, area
        self.land = park.land_within(area) if area else park.land
        surface, things = park.surface, park.things
        self.is_allowed = (surface[..., ACCESS] != Access.FORBIDDEN) & park.mask_of(area)
        self.floor = np.maximum(surface[..., GROUND], surface[..., WATER])
        is_reached = self.count(things[:, FLAGS] & Flag.REACHED.value > 0) > 0
        self.has_paths = bool(is_reached.any())
        self.walk = _distances(is_reached) if self.has_paths else np.zeros(park.size)
        scenery = self.count(things[:, KIND] == Kind.SCENERY)
        self.scenery = np.minimum(sums_within(scenery, 5) / 60, 1)
        sights = [self.count(things[:, KIND] == kind) > 0 for kind in (Kind.PATH, Kind.RIDE)]
        sights += [scenery > 0, surface[..., WATER] > 0]
        self.variety = np.sum([np.minimum(sums_within(s, 10) / 90, 1) for s in sights], 0) / 2
        odds = (np.exp(-self.walk / USUAL_WALK) * self.is_allowed * (self.walk < MAX_WALK)).ravel()
        self._odds = np.cumsum(odds)

    def count(self, which: NDArray[np.bool]) -> Ints:
        """How many of some of the park's things stand on each tile."""
        counts = np.zeros(self.park.size, np.intc)
        x, y = (self.park.things[which][:, (X, Y)] - self.park.corner).T
        np.add.at(counts, (x, y), 1)
        return counts

    def stands(self, needs: Needs, rng: np.random.Generator) -> Ints:
        """Poses at which the station and its doors fit, from a random sample."""
        if not self._odds[-1]:
            return np.zeros((0, 4), np.intc)
        tiles = np.searchsorted(self._odds, rng.random(N_TRIED) * self._odds[-1], side="right")
        x, y = np.unravel_index(tiles, self.park.size)
        z = self.floor[x, y] + needs.rise
        x0, y0 = self.park.corner
        poses = np.stack([x + x0, y + y0, z + z % 2, rng.integers(4, size=N_TRIED)], 1)
        poses = poses.astype(np.intc)
        boxes = _boxes([*needs.doors, *map(doorstep, needs.doors), *needs.standing])
        settle(self.land, needs.headroom, boxes, poses, MOST_RISE)
        return poses[poses[:, 2] >= 0]

    def place(self, needs: Needs, poses: Ints, rng: np.random.Generator) -> Stand | None:
        """The most promising of the poses whose doors can be reached."""
        x0, y0, x1, y1 = needs.bounds
        middle = self._under(self.variety, poses, [((x0 + x1) // 2, (y0 + y1) // 2)])[:, 0]
        step = doorstep(needs.doors[0])
        walk, scenery = (self._under(m, poses, [step[:2]])[:, 0] for m in (self.walk, self.scenery))
        rise = poses[:, 2] - self._under(self.floor, poses, [(0, 0)])[:, 0] - needs.rise
        worth = FOR_SCENERY * scenery + FOR_VARIETY * middle + FOR_WALK * walk + FOR_RISE * rise
        best = np.argsort(-worth - 3 * NOISE * rng.gumbel(size=len(poses)))[:N_LOOKED_AT]
        poses, worth, walk = poses[best], worth[best], walk[best]

        tiles = [(x, y) for x in range(x0 + 1, x1, 3) for y in range(y0, y1 + 1, 3)]
        levels = (2, 8, 14) if needs.headroom > 24 else (0, 4, 8)
        probes = [Thing(x, y, z, z + needs.clearance) for x, y in tiles for z in levels]
        room = fitting(self.land, needs.headroom, _boxes(probes), poses).mean(axis=1)
        ground = np.quantile(self._under(self.floor, poses, tiles), 0.3, axis=1) - poses[:, 2]
        lifts = list(_lifts(needs))
        reaches = np.array([self._reach(needs, poses, *lift) for lift in lifts])
        worth += FOR_ROOM * room**0.5 - FOR_DEPTH * abs(ground + 6)
        worth += FOR_LIFT * np.minimum(reaches.max(axis=0) / max(needs.lift, 1), 1)
        ranked = np.argsort(-worth - NOISE * rng.gumbel(size=len(poses)))
        for i in islice(ranked, N_ROUTED):
            origin = Pose(*poses[i].tolist())
            way_up, _ = lifts[reaches[:, i].argmax()]
            if routes := self._routes(needs, origin, way_up[:KEPT_FOR_LIFT], int(walk[i])):
                return Stand(origin, routes, int(ground[i]), int(reaches[:, i].max()))
        return None

    def _routes(self, needs: Needs, origin: Pose, lift: list[Thing], walk: int) -> Routes | None:
        if not self.has_paths:
            return Routes()
        taken = [moved(thing, origin) for thing in (*needs.doors, *needs.standing, *lift)]
        return find_routes(self.park.land, taken[0], taken[1], taken, walk)

    def _reach(self, needs: Needs, poses: Ints, way_up: list[Thing], tops: list[Thing]) -> Ints:
        """The highest of the `tops` that is free, with all of the way up to it."""
        fits = fitting(self.land, needs.headroom, _boxes(way_up + tops), poses)
        climbed = np.logical_and.accumulate(fits[:, : len(way_up)], axis=1)[:, -len(tops) :]
        heights = [top.low for top in tops]
        return np.asarray(np.max((climbed & fits[:, len(way_up) :]) * heights, axis=1))

    def _under(self, layer: Floats, poses: Ints, tiles: Sequence[Tile]) -> Floats:
        """A map's values at some tiles of the design, for each pose."""
        u, v = np.transpose(tiles)
        ahead_x, ahead_y = np.array(AHEAD)[poses[:, 3]].T[..., None]
        x = poses[:, :1] - self.park.corner[0] - u * ahead_x + v * ahead_y
        y = poses[:, 1:2] - self.park.corner[1] - u * ahead_y - v * ahead_x
        return np.asarray(layer.flat[np.ravel_multi_index((x, y), layer.shape, mode="clip")])


def _lifts(needs: Needs) -> Iterator[tuple[list[Thing], list[Thing]]]:
    """Straight on, to each side and back along each side: the way up, and room off each top."""
    end = min(thing.x for thing in needs.standing)
    starts: list[tuple[list[Tile], Tile, int]] = [([], (end, 0), 0)]
    for side in (1, -1):
        corner = [(end, 0), (end - 1, 0), (end - 1, side)]
        starts += [(corner, (end - 1, 2 * side), 2 - side)]
        starts += [([*corner, (end - 1, 2 * side), (end - 1, 3 * side)], (end, 3 * side), 2)]
    for turn, (x, y), heading in starts:
        dx, dy = AHEAD[heading]
        steps = range(max(needs.lift // 2, 1))
        level = [Thing(u, v, 0, needs.clearance) for u, v in turn]
        climb = [Thing(x + i * dx, y + i * dy, 2 * i, 2 * i + 1 + needs.clearance) for i in steps]
        tops = [
            Thing(t.x + 3 * dx, t.y + 3 * dy, t.low + 2, t.low + 2 + needs.clearance) for t in climb
        ]
        yield level + climb, tops


def _boxes(things: Sequence[Thing]) -> Ints:
    return np.array([(*thing[:4], thing.quarters) for thing in things], np.intc)


def sums_within(layer: NDArray[np.integer | np.bool], reach: int) -> Floats:
    """For each tile, the sum over the square that goes `reach` tiles each way."""
    sums = np.pad(layer.astype(float), (reach + 1, reach)).cumsum(0).cumsum(1)
    side = 2 * reach + 1
    sums = sums[side:] - sums[:-side]
    return np.asarray(sums[:, side:] - sums[:, :-side])


def _distances(is_goal: NDArray[np.bool]) -> Floats:
    """Tiles to the nearest goal, along x and y."""
    distances = np.where(is_goal, 0.0, np.inf)
    for _ in range(4):
        steps = np.arange(len(distances))[:, None]
        distances = np.rot90(np.minimum.accumulate(distances - steps) + steps)
    return distances
