"""Makes one coaster for a park: the usual search, with each attempt moved onto real land."""

from collections import Counter
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from rctai.design import Design
from rctai.model.model import Model
from rctai.parks.park import CEILING, NO_HIGH_CONSTRUCTION, TREE_HEIGHT
from rctai.parks.paths import IN_PARK, doorstep, moved, room_of
from rctai.parks.ride import ParkRide, paving_price, standing_on
from rctai.parks.scouting import Needs, Scout, Stand
from rctai.search.attempts import Attempt, plan_attempt
from rctai.search.brief import Brief
from rctai.search.character import Drive
from rctai.search.core._site import Site
from rctai.search.designer import N_RUNGS, Designer, Found
from rctai.search.plans import homeward_lengths
from rctai.search.signoff import sign_off
from rctai.simulation.earnings import Earnings
from rctai.track._geometry import Layout
from rctai.track._land import Land, turned
from rctai.track.land import Thing
from rctai.track.track import Pose

USUAL_EFFORT = 0.5  # seconds, on top of the brief's: sites differ, so several are always tried
DRAFTS_PER_SITE, DRAFTS_PER_TILE = 25_000, 50  # as long as it takes to choose one, and to map it
LARGEST_PLOT = 24, 36  # tiles: larger ones take long to map, and seldom fit
MARGINS = 2, 9  # tiles round the plot, at the top of the ladder and at its foot
LEAST_LIFT = 0.7  # the share of its height that a lift keeps above a station on a hill
WAY_IN = 2  # tiles


class Setback(Enum):
    NO_STAND = auto()  # for the station and its doors
    NO_ROUTE = auto()
    NO_CIRCUIT = auto()


class ParkDesigner(Designer):
    """`brief.max_cost` is for the whole: track, paths and clearing."""

    def __init__(
        self, scout: Scout, brief: Brief, model: Model, seed: int, number: int, take: int = 0
    ) -> None:
        own = replace(brief, effort=brief.effort + USUAL_EFFORT)
        super().__init__(own, model, seed, number, take)
        self._plotted = replace(own, size=brief.size or _plot_size(brief, scout))
        self._margins = (0, 0) if brief.size else MARGINS
        self.scout, self.dice = scout, np.random.default_rng(self.rng.getrandbits(64))
        is_banned = NO_HIGH_CONSTRUCTION in scout.park.bans
        self._headroom = min(
            brief.max_steps + brief.rules.clearance, TREE_HEIGHT if is_banned else CEILING
        )
        self.setbacks: Counter[Setback] = Counter()
        self._places: dict[Land | None, Stand] = {}

    def ride(self) -> ParkRide | None:
        if not (found := self.first_success(N_RUNGS)):
            return None
        best = self.bettered(found)
        return self._placed(best._replace(design=self.painted(best.design)))

    def earnings(self, found: Found) -> Earnings | None:
        return self._placed(found).earnings

    def _placed(self, found: Found) -> ParkRide:
        place = self._places[found.attempt.layout.land]
        return ParkRide.on(self.scout.park.land, found.design, *place[:2])

    def finds_any(self) -> bool:
        return self.first_success(N_RUNGS // 4) is not None

    def attempt(self, retreat: float) -> Attempt | None:
        if not (flat := plan_attempt(self._plotted, self.model, self.seed, self.rng, retreat)):
            return None
        layout, brief = flat.layout, self.brief
        standing = layout.standing(brief.rules)
        lead = len(standing) - layout.platform
        needs = self._needs(flat, standing, lead)
        self.n_drafts += DRAFTS_PER_SITE
        poses = self.scout.stands(needs, self.dice)
        place = self.scout.place(needs, poses, self.dice) if len(poses) else None
        if place is None:
            self.setbacks[Setback.NO_ROUTE if len(poses) else Setback.NO_STAND] += 1
            return None
        self.setbacks[Setback.NO_CIRCUIT] += 1

        land = self._land(place, needs, lead, retreat)
        x0, y0, x1, y1 = land.bounds
        self.n_drafts += DRAFTS_PER_TILE * (x1 - x0) * (y1 - y0)
        self._places[land] = place
        lift = flat.limits.lift_top - layout.ground
        top = max(min(place.ground, 0) + lift, int(LEAST_LIFT * flat.limits.lift_top))
        if flat.limits.drive is Drive.CHAIN and not brief.character.climbs_tightly:
            top = min(top, place.reach)
        else:
            top = min(top, place.ground + self._headroom - needs.clearance)
        limits = flat.limits._replace(
            lift_top=max(top // 2 * 2, 2),
            max_cost=flat.limits.max_cost - paving_price(self.scout.land, place.routes),
        )
        return flat._replace(layout=layout._replace(land=land), limits=limits)

    def site(self, attempt: Attempt) -> Site:
        layout, brief = attempt.layout, self.brief
        assert layout.land
        standing = layout.standing(brief.rules)
        lengths = homeward_lengths(brief.rules, tuple(brief.forbid))
        return Site(standing, layout.land, self._headroom, lengths)

    def signed_off(self, attempt: Attempt, design: Design) -> Design | None:
        place = self._places[attempt.layout.land]
        track, extras = standing_on(self.scout.land, design, place.origin, place.routes)
        if self.brief.max_cost and track.layout.cost() + extras > 10 * self.brief.max_cost:
            return None
        return sign_off(design, self.brief, fewest_trains=attempt.n_trains, land=track.land)

    def _needs(self, flat: Attempt, standing: Layout, lead: int) -> Needs:
        layout, clearance = flat.layout, self.brief.rules.clearance
        taken = [Thing(x + lead, y, low, high) for x, y, low, high, *_ in standing.blocks()]
        way_out = range(-layout.platform - self.brief.fitted.run_out // 2, 1 - layout.platform)
        ends = [*way_out, *range(lead + 1, lead + 1 + WAY_IN)]
        x0, y0, x1, y1 = layout.bounds
        rise = 0 if self._headroom <= TREE_HEIGHT else -layout.ground
        return Needs(
            taken + [Thing(x, 0, 0, clearance) for x in ends],
            list(map(room_of, layout.doors())),
            (x0 + lead, y0, x1 + lead, y1),
            self._headroom,
            clearance,
            rise,
            flat.limits.lift_top - layout.ground - rise,
        )

    def _land(self, place: Stand, needs: Needs, lead: int, retreat: float) -> Land:
        """In the frame of the standing track, which begins with the brakes before the station."""
        margin = round(np.interp(retreat, (0, 1), self._margins))
        x0, y0, x1, y1 = needs.bounds
        bounds = x0 - lead - margin, y0 - margin, x1 - lead + margin, y1 + margin
        x, y, z, direction = place.origin
        dx, dy = turned(lead, 0, direction)
        reach = max(map(abs, bounds)) + lead
        doors = [moved(door, place.origin) for door in needs.doors]
        added = [*doors, *(place.routes.things() if self.scout.has_paths else map(doorstep, doors))]
        near = self.scout.land.seen_from(
            IN_PARK, (x - reach, y - reach, x + reach, y + reach), added
        )
        return near.seen_from(Pose(x + dx, y + dy, z, direction), bounds)


def _plot_size(brief: Brief, scout: Scout) -> tuple[int, int]:
    """A small area needs a short station, and a long ride or a tall type a larger plot."""
    growth = max(brief.character.spread, 1) * (2 if brief.min_length else 1)
    width, length = sorted(scout.area[2:] if scout.area else scout.park.size)
    return min(width, round(LARGEST_PLOT[0] * growth)), min(length, round(LARGEST_PLOT[1] * growth))
