"""Lays out a new coaster's plot: where the station, its brake run and its doors stand.

The station runs toward -x from tile (0, 0), the brake run leads into it from +x, and the doors
stand beside it. Coordinates in a Survey are the track's own, from the first piece of the brake run.
"""

from functools import lru_cache
from random import Random
from typing import NamedTuple

from rctai.design import Door
from rctai.pieces import (
    BEGIN_STATION,
    BLOCK_BRAKES,
    BRAKES,
    END_STATION,
    INVERTED_FLAG,
    MIDDLE_STATION,
    Element,
)
from rctai.rides import PLATFORM_MARGIN, TILE_SPACING, Rules, Train
from rctai.search.brief import Brief
from rctai.search.core._site import Site
from rctai.search.plans import homeward_lengths, laid
from rctai.search.sketching.sketches import Sketch
from rctai.track._geometry import Layout
from rctai.track._land import Land
from rctai.track.footpaths import door_clearances

TURNING_ROOM = 2  # tiles that the tightest level turn takes, along and across
ARRIVAL_SPEED = 6
SHORTEST_PLOT, NARROWEST = 20, 8  # that a sketch may draw
WAY_IN = 3  # spare tiles behind the brakes, so that a fast train can take a wide turn to them
BRAKE_RUNS = 2, 3, 3, 4


class Survey(NamedTuple):
    bounds: tuple[int, int, int, int]  # x0, y0, x1, y1, ends included
    ground: int  # the station is at height 0
    ceiling: int  # for the rails
    n_brakes: int
    has_block: bool
    platform: int  # tiles
    door_side: int  # +1 or -1, in y
    land: Land | None = None  # if it is not a flat field

    def brake_run(self) -> list[Element]:
        return brake_run(self.n_brakes, self.has_block)

    def standing(self, rules: Rules) -> Layout:
        """The brake run and the station, for a search to build on from."""
        return laid(level_with_station(self.brake_run() + self.station(), rules), rules)

    def station(self) -> list[Element]:
        return station(self.platform)

    def doors(self, first_x: int = 0) -> list[Door]:
        """The entrance and exit, if the station begins at `first_x`."""
        inset = self.platform > 4
        direction = 3 if self.door_side > 0 else 1
        return [
            Door(first_x - inset, self.door_side, 0, direction, is_exit=False),
            Door(first_x - self.platform + 1 + inset, self.door_side, 0, direction, is_exit=True),
        ]

    @property
    def longest_side(self) -> int:
        x0, y0, x1, y1 = self.bounds
        return max(x1 - x0, y1 - y0) + 1


def brake_run(n_brakes: int, has_block: bool) -> list[Element]:
    brakes = [Element.of(BRAKES, speed=ARRIVAL_SPEED)] * n_brakes
    return brakes + [Element(BLOCK_BRAKES)] * has_block


def level_with_station(elements: list[Element], rules: Rules) -> list[Element]:
    """On a flying coaster, a piece's flags say which side of the track it is on."""
    flag = INVERTED_FLAG * rules.sides[0].is_inverted
    return [element._replace(flags=element.flags | flag) for element in elements]


def station(n_tiles: int) -> list[Element]:
    return list(map(Element, [BEGIN_STATION, *[MIDDLE_STATION] * (n_tiles - 2), END_STATION]))


def platform_for(train: Train, n_cars: int) -> int:
    spacing = sum(car.spacing for car in train.cars_of(n_cars))
    return -(-(spacing + PLATFORM_MARGIN) // TILE_SPACING)


def survey(
    brief: Brief, rng: Random, sketch: Sketch | None, *, has_block: bool, thrift: int
) -> Survey | None:
    """A random layout that fits the brief, or None. `thrift`, from 0 to 2, shortens the station."""
    length, width = _plot(brief, rng, sketch)
    train = brief.train_model
    room = length - 2 * TURNING_ROOM - has_block
    longest = platform_for(train, brief.rules.cars_that_fit(train, 32))
    shortest = max(3 if thrift < 2 else 2, platform_for(train, train.min_cars))
    platform = max(shortest, min(longest - 2 * thrift, room - 4))
    n_brakes = min(rng.choice(BRAKE_RUNS) if sketch else 4, 4 - thrift, platform - 1)
    n_brakes = max(min(n_brakes, room - platform - 1), 0) * brief.may_use("brakes")
    slack = room - platform - n_brakes
    if slack < 0 or width < 2 * TURNING_ROOM:
        return None

    # With the doors toward the nearer long edge, as people build: paths need not cross the ride.
    slack = max(slack - brief.fitted.run_out, 0)
    furthest = max(slack - 2, slack // 2)
    if sketch:
        behind = round((1 - sketch.manner.ahead) * length) - n_brakes - has_block - TURNING_ROOM
        x1 = TURNING_ROOM + min(max(behind, min(slack // 2, WAY_IN)), furthest)
        outside = max(min(round(sketch.manner.aside * width), width // 2 - 1), 1)
    else:
        x1 = TURNING_ROOM + rng.randint(min(slack, 3) // 2, furthest)
        outside = rng.choice((1, 1, 3, 4, 6)) if width > 11 else 1
    door_side = rng.choice((-1, 1))
    y0, y1 = sorted((door_side * outside, door_side * (outside + 1 - width)))
    ceiling = brief.max_steps
    # A raised station lets a short lift reach higher, but its supports cost money.
    heights = (0, 0, 4, 6) if length > 19 else (4, 6, 8, 10)
    height = 0 if thrift and brief.max_cost else min(rng.choice(heights), ceiling // 6 * 2)
    height *= brief.character.station_may_rise
    bounds = (x1 - length + 1, y0, x1, y1)
    return Survey(bounds, -height, ceiling - height, n_brakes, has_block, platform, door_side)


def _plot(brief: Brief, rng: Random, sketch: Sketch | None) -> tuple[int, int]:
    """Tiles along the station and across it."""
    style = brief.fitted
    length, width = rng.choice(style.plots)
    if sketch and not style.keeps_plots:
        length, width = sketch.plot
        straight = 0 if brief.character.climbs_tightly else sketch.lift / 2
        growth = max(1, (straight + 4 * TURNING_ROOM) / max(length, width))
        shortest = round(SHORTEST_PLOT * min(brief.character.spread, 1)) + style.run_out
        length, width = max(round(length * growth), shortest), max(round(width * growth), NARROWEST)
    elif brief.min_length:  # room for a long ride
        growth = min(max(1.0, (brief.min_length / 1200) ** 0.5), 2.0)
        length, width = round(length * growth), round(width * growth)
    if brief.size and (brief.shape or brief.like):  # keep its proportions
        (width, length), (max_width, max_length) = sorted((width, length)), sorted(brief.size)
        width = max(round(width * min(max_length / length, 1)), NARROWEST)
        width, length = min(width, max_width), min(length, max_length)
    elif brief.size:
        width, length = _clip(*sorted((width, length)), *sorted(brief.size))
    return length, width


def _clip(width: int, length: int, max_width: int, max_length: int) -> tuple[int, int]:
    """A plot that loses ground one way makes up for it the other, where it can."""
    area = width * length
    width, length = min(width, max_width), min(length, max_length)
    return min(max(width, area // length), max_width), min(max(length, area // width), max_length)


@lru_cache(maxsize=24)  # each takes a few megabytes and milliseconds
def site_of(
    layout: Survey, rules: Rules, forbid: tuple[str, ...], *, has_doors: bool = True
) -> Site:
    standing = layout.standing(rules)
    doors = layout.doors(layout.platform - len(standing)) if has_doors else []
    land = Land(layout.bounds, layout.ground, door_clearances(doors, layout.bounds))
    headroom = layout.ceiling - layout.ground + rules.clearance
    lengths = homeward_lengths(rules, forbid)
    return Site(standing, land, headroom, lengths)
