"""A ride standing on its land or a plot of grass: its track, supports, station and train."""

import numpy as np
from numpy.typing import NDArray

from rctai.design import Design
from rctai.pictures import palette
from rctai.pictures.curves import STEP, UP, Curve, Floats, unit
from rctai.pictures.palette import paint
from rctai.pictures.rails import RAIL_HEIGHT, Mask, Rails
from rctai.pictures.scene import Scene, nearness
from rctai.pictures.setting import Terrain

_STOREY = 0.75  # of a support
_MOST_STOREYS = (
    20_000  # in one picture; past that they grow taller, and are too small to see anyway
)
_VERGE = 2  # tiles of grass around the track
_BEHIND_ALL = -1e9
_SUNWARD = np.array([0.02, -0.02, 0])


def _plot_rows(tiles: NDArray[np.intp]) -> NDArray[np.intp]:
    """x, first y and last y of each row of a plot that holds the tiles, with no bays in it."""
    x, y = tiles.T
    xs = np.arange(x.min() - _VERGE, x.max() + _VERGE + 1)
    edges = []
    for sign in (-1, 1):
        reach = np.full(len(xs), (sign * y).min())
        for shift in range(-_VERGE, _VERGE + 1):
            np.maximum.at(reach, x + shift - xs[0], sign * y)
        filled = np.minimum(np.maximum.accumulate(reach), np.maximum.accumulate(reach[::-1])[::-1])
        edges.append(sign * (filled + _VERGE))
    return np.column_stack([xs, *edges])


def _storeys(tops: Floats) -> tuple[NDArray[np.intp], Floats, float]:
    """Cuts supports into short lengths, which sort by depth as a tall one cannot.

    Returns the support and the floor of each length, and their common height.
    """
    rise = max(_STOREY, float(tops.sum()) / _MOST_STOREYS)
    counts = np.ceil(tops.clip(0) / rise).astype(int)
    support = np.repeat(np.arange(len(tops)), counts)
    return support, (np.arange(len(support)) - (counts.cumsum() - counts)[support]) * rise, rise


def ride_scene(design: Design, curve: Curve, view: int, terrain: Terrain | None) -> Scene:
    ride = _Ride(design, curve, view, terrain)
    if terrain:
        ride.add_land()
    else:
        ride.add_ground()
    if ride.build == "timber":
        ride.add_timber_frame()
        ride.add_timber_track()
    elif ride.build != "steel":
        ride.add_columns()
        ride.add_trough()
    else:
        ride.add_columns()
        ride.add_steel_track()
    ride.add_towers()
    ride.add_fittings()
    ride.add_stations()
    ride.add_doors()
    ride.add_train()
    return ride.scene


class _Ride(Rails):
    def __init__(self, design: Design, curve: Curve, view: int, terrain: Terrain | None) -> None:
        super().__init__(design, curve, view, terrain)
        self.scene = Scene()
        self.index = np.arange(len(self.points))
        self.is_track = ~self.where("tower")
        schemes = np.array([[paint(c) for c in scheme] for scheme in design.track_colours], float)
        self.main, self.rails, self.supports = schemes[self.scheme].swapaxes(0, 1)

    def _depth(self, left: float, up: float) -> Floats:
        """Keeps a layer of the track in front of the next stretch's layers beneath it."""
        middles = nearness(self.at(left / 4, 0) + np.roll(self.at(left / 4, 0), -1, axis=0)) / 2
        depth: Floats = middles + 0.4 + 4 * up * np.sign(nearness(self.up))
        return depth

    def _stretches(self, mask: Mask | None) -> NDArray[np.intp]:
        return np.flatnonzero((self.is_track if mask is None else mask)[:-1])

    def rail(
        self, left: float, up: float, colours: Floats, width: float, mask: Mask | None = None
    ) -> None:
        i, line = self._stretches(mask), self.at(left, up)
        overlap = 0.06 * (line[i + 1] - line[i])  # hides the notch at each bend
        colours = np.broadcast_to(colours, line.shape)[i]
        depth = self._depth(left, up)[i]
        self.scene.lines(line[i] - overlap, line[i + 1] + overlap, colours, width, depth)

    def ribbon(
        self,
        a: tuple[float, float],
        b: tuple[float, float],
        colours: Floats,
        mask: Mask | None = None,
    ) -> None:
        i, p, q = self._stretches(mask), self.at(*a), self.at(*b)
        corners = np.stack([p[i], p[i + 1], q[i + 1], q[i]], axis=1)
        depth = self._depth((a[0] + b[0]) / 2, (a[1] + b[1]) / 2)[i]
        self.scene.faces(corners, np.broadcast_to(colours, p.shape)[i], depth)

    def ties(
        self, a: tuple[float, float], b: tuple[float, float], colours: Floats, width: float
    ) -> None:
        i = self._stretches(None)
        p, q = ((line[i] + line[i + 1]) / 2 for line in (self.at(*a), self.at(*b)))
        depth = self._depth((a[0] + b[0]) / 2, (a[1] + b[1]) / 2)[i]
        self.scene.lines(p, q, colours[i], width, depth)

    def strut(
        self, a: Floats, b: Floats, colours: Floats, width: float, depth: Floats | None = None
    ) -> None:
        """Lines of a support, but for what is under the ground."""
        ends = np.stack([a, b])
        floors = np.stack([self.floor_under(a), self.floor_under(b)])
        shows = (ends[..., 2] >= floors).any(axis=0)
        ends[..., 2] = np.maximum(ends[..., 2], floors)
        colours = np.broadcast_to(colours, a.shape)[shows]
        a, b = ends[:, shows]
        self.scene.lines(a, b, colours, width, None if depth is None else depth[shows])

    def add_land(self) -> None:
        for corners, colours, bias in self.land():
            self.scene.faces(corners, colours, nearness(corners.mean(axis=1)) + bias)

    def add_ground(self) -> None:
        grass = np.array(palette.GRASS)
        tiles = np.rint(self.base[:, :2]).astype(int)
        for x, first, last in _plot_rows(tiles):
            for bottom, top, colour in (-0.6, -0.14, palette.SOIL), (-0.14, 0, palette.GRASS):
                low, high = (x - 0.5, first - 0.5, bottom), (x + 0.5, last + 0.5, top)
                self.scene.box(np.array(low), np.array(high), colour, _BEHIND_ALL)
        for axes in ([0, 1, 2], [1, 0, 2]):
            x, first, last = _plot_rows(tiles[:, axes[:2]]).T
            a, b = (
                np.column_stack([x + 0.5, y, 0 * y])[:-1, axes] for y in (first - 0.5, last + 0.5)
            )
            self.scene.lines(a, b, grass * 0.93, 0.04, _BEHIND_ALL)
        p, q = self.at(0.42, 0) * (1, 1, 0), self.at(-0.42, 0) * (1, 1, 0)
        shadow = np.stack([p[:-1], p[1:], q[1:], q[:-1]], axis=1)
        self.scene.faces(shadow, grass * (0.72, 0.77, 0.8), _BEHIND_ALL)

    def _headroom(self, feet: NDArray[np.intp]) -> Floats:
        """For each foot, the height of the highest track that passes under it, or -1."""
        tiles: dict[tuple[int, int], dict[int, int]] = {}  # one point for each step of height
        cells = [(x, y) for x, y in np.rint(self.points[:, :2]).astype(int).tolist()]
        z, below = self.points[:, 2].tolist(), []
        for index, cell in enumerate(cells):
            tiles.setdefault(cell, {})[round(z[index] / STEP)] = index
        for foot in feet.tolist():
            others = (z[i] for i in tiles[cells[foot]].values() if abs(i - foot) > 12)
            below.append(max((h for h in others if h < z[foot] - 0.5), default=-1))
        return np.array(below, float)

    def add_timber_frame(self) -> None:
        """A bent every half tile: two posts, tied across and to the next bent at each storey."""
        upright = (self.up[:, 2] > 0.2) & self.is_track
        feet = self.index[::2]
        sides = [self.at(side, -0.1)[feet] for side in (0.3, -0.3)]
        under = self._headroom(feet)
        tops = np.where(upright[feet], np.minimum(*(side[:, 2] for side in sides)), 0)
        bent, floor, rise = _storeys(tops)
        # Only the posts go past a track that runs beneath.
        clear = (floor + rise <= under[bent]) | (floor > under[bent] + 0.4) | (under[bent] < 0)
        is_top = floor + rise >= tops[bent]
        following = np.minimum(bent + 1, len(feet) - 1)
        linked = clear & (floor < tops[following])
        # Lower storeys lie in shade, and so does the far side.
        colour = self.supports[feet[bent]] * (0.72 + 0.28 * (floor / tops[bent]) ** 0.7)[:, None]
        is_near = nearness(sides[0] - sides[1])[bent] > 0

        def post(side: Floats, which: NDArray[np.intp], height: Floats) -> Floats:
            return np.column_stack([side[which, :2], np.minimum(height, side[which, 2])])

        for side, near in zip(sides, (is_near, ~is_near), strict=True):
            lit = colour * np.where(near, 1.0, 0.74)[:, None]
            foot = post(side, bent, floor)
            head = post(side, bent, np.where(is_top, np.inf, floor + rise))
            self.strut(foot, head, lit, 0.075)
            ledger = linked & (floor > 0)
            self.strut(foot[ledger], post(side, following, floor)[ledger], lit[ledger] * 0.9, 0.05)
            brace = linked & near & (bent % 2 == 0)
            across = post(side, following, floor + rise)
            self.strut(foot[brace], across[brace], lit[brace] * 0.84, 0.04)
        tied = clear & (floor > 0)
        a, b = (post(side, bent[tied], floor[tied]) for side in sides)
        self.strut(a, b, colour[tied] * 0.7, 0.045)

    def add_timber_track(self) -> None:
        seen_from_below = (nearness(self.up) < 0) & self.is_track
        self.ribbon((0.36, -0.05), (-0.36, -0.05), self.supports * 0.35 + (86, 62, 38))
        self.ties((0.36, 0), (-0.36, 0), self.supports * 0.3 + (162, 136, 98), 0.085)
        for side in (1, -1):
            self.rail(0.37 * side, 0.01, self.main, 0.13)
            self.rail(0.37 * side, -0.08, self.main * 0.8, 0.12, seen_from_below)
            self.rail(0.17 * side, 0.06, self.rails, 0.075)

    def add_columns(self) -> None:
        feet = self.index[2::6]
        stands = (abs(self.up[feet, 2]) > 0.3) & self.is_track[feet]
        feet = feet[stands & ((self._headroom(feet) < 0) | (feet % 12 == 2))]
        tops = self.at(0, -0.15)[feet]
        hung = self.up[feet, 2] < 0  # from an arm, clear of the train
        arms = tops[hung] + 0.5 * unit(self.left[feet[hung]] * (1, 1, 0))
        self.scene.lines(tops[hung], arms, self.supports[feet[hung]], 0.11)
        tops[hung] = arms
        column, level, rise = _storeys(tops[:, 2])
        a = np.column_stack([tops[column, :2], level])
        b = np.column_stack([tops[column, :2], np.minimum(level + rise * 1.02, tops[column, 2])])
        colours = self.supports[feet[column]]
        self.strut(a, b, colours * 0.72, 0.16)
        self.strut(a + _SUNWARD, b + _SUNWARD, colours, 0.08, nearness(a + b) / 2)
        footing = tops * (1, 1, 0)
        self.scene.lines(footing - UP * 0.06, footing + UP * 0.1, palette.STONE, 0.3, _BEHIND_ALL)

    def add_steel_track(self) -> None:
        self.rail(0, -0.13, self.main * 0.85, 0.19)
        for side in (1, -1):
            self.ties((0.2 * side, 0), (0, -0.1), self.main, 0.06)
            self.rail(0.2 * side, 0.02, self.rails, 0.085)

    def add_trough(self) -> None:
        bed = np.array(palette.WATER) if self.build == "water" else np.array(palette.IRON) * 1.8
        self.ribbon((0.3, 0), (-0.3, 0), bed.astype(float))
        for side in (1, -1):
            self.ribbon((0.3 * side, -0.06), (0.36 * side, 0.14), self.main)
            self.rail(0.36 * side, 0.14, self.main, 0.07)

    def add_towers(self) -> None:
        for i in self._stretches(~self.is_track):
            a, b = self.base[i] - (0.3, 0.3, 0), self.base[i + 1] + (0.3, 0.3, 0)
            self.scene.box(a, b, self.rails[i] if i % 4 == 3 else self.main[i])

    def add_fittings(self) -> None:
        """The lift's chain and the brakes, between the rails."""
        self.rail(0, 0.05, np.array(palette.LIFT), 0.11, self.lifts())
        self.rail(0, 0.05, np.array(palette.BRAKE), 0.13, self.where("brake"))

    def add_stations(self) -> None:
        for index in np.unique(self.owner[self.where("station")]):
            first = int(self.owner.searchsorted(index))
            left = np.rint(self.left[first])
            ahead = np.cross(left, UP) * np.sign(nearness(np.cross(left, UP)))
            left *= np.sign(nearness(left))
            centre = self.base[first + 2]
            depth = float(nearness(centre))
            for side in (-1, 1):
                edge = centre + side * 0.62 * left
                inner = centre + side * 0.32 * left + ahead / 2 + UP * (RAIL_HEIGHT + 0.08)
                self.scene.box(edge - ahead / 2, inner, palette.STONE, depth + 0.55 + side * 0.9)
                posts = np.array([edge + ahead * 0.4, edge - ahead * 0.4]) - side * 0.05 * left
                colour = self.supports[first]
                self.scene.lines(
                    posts + UP * 0.3, posts + UP * 1.05, colour, 0.07, depth + 0.8 + side
                )
                if not self.hangs:
                    eave, ridge = centre + side * 0.7 * left + UP * 1.05, centre + UP * 1.3
                    for half, stripe in (-0.5, self.main[first]), (0.5, palette.PAPER):
                        slope = np.array([[eave, eave + half * ahead, ridge + half * ahead, ridge]])
                        self.scene.faces(slope, stripe, depth + 2.4 + side * 0.1)

    def add_doors(self) -> None:
        """A hut for each: green-roofed to go in, red to come out."""
        around = np.array([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)])
        for centre, is_exit in self.doors():
            depth = float(nearness(centre)) + 1.2
            corners = centre + 0.3 * around
            self.strut(corners * (1, 1, 0), corners, self.supports[0] * 0.8, 0.07)
            self.scene.box(corners[0], corners[2] + UP * 0.65, palette.STONE, depth)
            eaves = centre + 0.42 * around + UP * 0.65
            roof = [(eaves[k - 1], eaves[k], centre + UP * 1.05) for k in range(4)]
            self.scene.faces(np.array(roof), paint(28 if is_exit else 11), depth)

    def add_train(self) -> None:
        """Going over the highest hill."""
        if not self.is_track.all():
            return
        body, trim, _ = map(paint, self.design.train_colours[0])
        n_cars = min(max(self.design.cars, 1), 8)
        rears = int(self.points[:, 2].argmax()) + 2 * (np.arange(n_cars) - 1)
        rears = rears[(rears >= 0) & (rears < len(self.points) - 2)]

        def corner(front: float, left: float, up: float) -> Floats:
            line = self.at(left * 0.21, 0.08 + up * 0.26)
            return line[rears] + (line[rears + 2] - line[rears]) * (0.06 + 0.84 * front)

        ring = [(0, -1), (1, -1), (1, 1), (0, 1)]
        sides = [
            [corner(*a, 0), corner(*b, 0), corner(*b, 1), corner(*a, 1)]
            for a, b in zip(ring, ring[1:] + ring[:1], strict=True)
        ]
        ahead_of_track = 1.1 * np.sign(nearness(self.up[rears]))
        for face in [*sides, [corner(*a, 1) for a in ring]]:
            corners = np.stack(face, axis=1)
            self.scene.faces(corners, body, nearness(corners.mean(axis=1)) + ahead_of_track)
        for row in (0.25, 0.7):
            a, b = corner(row, -0.7, 1.1), corner(row, 0.7, 1.1)
            self.scene.lines(a, b, trim, 0.1, nearness(a + b) / 2 + ahead_of_track * 1.3)
            for seat in (-0.45, 0.45):
                neck, crown = corner(row + 0.1, seat, 1.2), corner(row + 0.1, seat, 1.65)
                depth = nearness(crown) + ahead_of_track * 1.3
                self.scene.lines(neck, crown, palette.RIDER, 0.15, depth)
