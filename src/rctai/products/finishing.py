"""Closes a track that somebody has begun."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby
from random import Random
from typing import Any, NamedTuple

from rctai.design import Design, GameObject
from rctai.errors import BriefError, TrackError
from rctai.files import StrPath
from rctai.model.model import Model
from rctai.pieces import BEGIN_STATION, BLOCK_BRAKES, END_STATION, FLAT, PIECES, Element
from rctai.products.generation import brief_for, checked_count, fresh_seed, open_model
from rctai.rides import Rules
from rctai.search.attempts import ANY_HALVINGS, usual_launch, with_needed_tricks
from rctai.search.brief import Brief
from rctai.search.character import Drive, drive_of
from rctai.search.core import _beam
from rctai.search.core._plan import Plan
from rctai.search.livery import painted_like
from rctai.search.plans import UNCAPPED, Limits, estimator, limits_of, quotas_of, rules_for, warmed
from rctai.search.plots import plot_round, seen_from, site_round, track_of, with_train
from rctai.search.signoff import Hazard, hazards_of, review, version_for, with_trains
from rctai.search.survey import brake_run, level_with_station, platform_for, station
from rctai.simulation import Outcome, prove, simulate
from rctai.track._land import Land
from rctai.track.footpaths import door_clearances, with_doors
from rctai.track.stations import (
    USUAL_PLATFORM,
    bounds_of,
    doors_by_platform,
    has_block_sections,
    platforms,
    setup_of,
)
from rctai.track.track import ElementLike, Pose, Track, is_station

MAX_GAP = 12  # tiles: a long platform and its brake run
NO_ROOM = {"off_land", "in_ground", "obstructed"}
CRAWL = 16  # pieces
MAX_REPEATS = 3  # of an ending already found, before it is taken that there are no more
# Margins that the game's trains do without on many of people's rides. Where a user's design has
# no ending with them, it is better to lose them than the design's trains.
MARGINS = Hazard.OVERRUN | Hazard.NEAR_STALL_FROM_BLOCK


class Ambition(NamedTuple):
    """What one search for an ending holds out for."""

    n_brakes: int = 3  # before the station. Each, like a tile of platform, needs a straight way in
    platform_cut: int = 0  # tiles fewer than usual, for a station that is still to be built
    has_block: bool = True  # for a second train that nobody asked for
    lift_share: float = 1.0  # of the style's height: a lower lift is easier to fit and to calm
    extra_lifts: int = 0  # over the style's, for a train that has run out of height
    margin: int = 6  # tiles of land round the track
    dig: int = 0  # steps under the lowest piece, so that the ending can pass beneath
    widening: int = 1  # of the beam
    path_tiles: int = 255  # kept free in front of each door
    has_tricks: bool = False  # all of its type's, and not just those that the ratings need
    may_be_rough: bool = False  # to crawl over a hill, or take a turn hard
    may_be_poor: bool = False  # to have halved ratings, or an intensity over 10


# In order of what the player would miss: trimmings, then looks, then comfort, then ratings.
AMBITIONS = (
    Ambition(has_tricks=True),
    Ambition(lift_share=0.9, has_tricks=True),
    Ambition(n_brakes=2, lift_share=0.8, extra_lifts=1, margin=7),
    Ambition(2, 1, lift_share=0.9, extra_lifts=1, margin=7, dig=4, widening=2),
    Ambition(1, 1, False, 0.75, extra_lifts=2, margin=8, widening=2),
    Ambition(0, 1, False, 0.7, 2, margin=9, widening=3, path_tiles=2),
    Ambition(0, 2, False, 0.8, 1, 9, dig=4, widening=3, path_tiles=2, may_be_rough=True),
    Ambition(1, 1, False, 0.6, 0, 9, 0, 2, 255, may_be_poor=True),
    Ambition(0, 2, False, 0.5, 1, 10, 0, 3, 2, may_be_rough=True, may_be_poor=True),
    Ambition(0, 3, False, 0.4, 2, 11, 0, 4, 2, may_be_rough=True, may_be_poor=True),
    Ambition(0, 3, False, 0.3, 2, 11, 4, 4, 2, may_be_rough=True, may_be_poor=True),
)


def finish(
    track: Design | Track | Iterable[ElementLike],
    count: int = 3,
    brief: Brief | None = None,
    *,
    seed: int | None = None,
    model: Model | StrPath | None = None,
    land: Land | None = None,
    **limits: Any,
) -> list[Design]:
    """Up to `count` closed designs that start with the given pieces, most exciting first.

    A track without a station gets one. One that is closed already comes back as a single design.
    A design keeps its trains, mode, colours and scenery unless the brief says otherwise.
    `land` is a park's, seen from the first piece; a Track brings its own.
    """
    brief, count = brief_for(track, brief, limits), checked_count(count)
    land = land or (track.land if isinstance(track, Track) else None)
    seed = fresh_seed() if seed is None else seed
    finisher = _Finisher(track, brief, open_model(model), seed, land)
    if finisher.track.closed or not brief.character.makes_circuits:
        return [finisher.furnished()]
    if bridged := finisher.bridged():
        return [bridged]
    if not finisher.track.legal_next():
        x, y, _, _ = finisher.track.end
        raise TrackError(f"no piece fits at the open end, tile ({x}, {y}): take back a few pieces")
    found: dict[tuple[Element, ...], Design] = {}
    n_repeats = 0
    for ambition in AMBITIONS:
        if found and ambition.may_be_poor:  # fewer endings, rather than worse ones
            break
        while len(found) < count and n_repeats < MAX_REPEATS:
            if (design := finisher.attempt(ambition)) is None:
                break
            n_repeats += tuple(design.elements) in found
            found[tuple(design.elements)] = design
    if not found:
        raise BriefError(finisher.excuse())
    return sorted(found.values(), key=lambda design: -design.stats.excitement)


class _Finisher:
    def __init__(
        self,
        start: Design | Track | Iterable[ElementLike],
        brief: Brief,
        model: Model,
        seed: int,
        land: Land | None,
    ) -> None:
        self.track = track_of(start, brief)
        self.ride_type = self.track.ride_type
        self.brief, self.land = brief, land
        self.runs_underground = self._misfits([], self.track)
        self.model, self.rng = model, Random(f"finish {seed}")
        self.obstacle = ""  # why the last ending was refused
        self.has_train = isinstance(start, Design)
        self.design = start if isinstance(start, Design) else Design.blank(self.ride_type)
        self.design = replace(self.design, version=version_for(self.design, brief))
        if not self.has_train and (launch_speed := usual_launch(brief)):
            self.design.mode_setting = launch_speed
        if brief.trains:
            self.design = with_trains(self.design, brief.trains)
        self.keeps_trains = self.has_train and not brief.trains  # rather than proving them anew
        self.may_add_train = not (self.has_train or brief.trains) and brief.may_use("block_brakes")
        if not self.track:
            self.track = Track(station(USUAL_PLATFORM), self.ride_type)
        excused = {"open_circuit", "no_station"} if not self.track.closed else set()
        for problem in self.track.problems():
            if problem.kind not in excused:
                raise TrackError(problem.message)
        if forbidden := {element.name for element in self.track} & set(brief.forbid):
            raise BriefError(f"{min(forbidden)} is forbidden, and the track has it already")

    def furnished(self) -> Design:
        blank = self._blank(self.track, Pose(0, 0, 0, 0))
        self._check_ride(blank)
        if not self.track.closed and (problem := prove(blank).problem):
            raise TrackError(f"a shuttle has no circuit to close, and on this one {problem}")
        if design := self._signed(blank, self._own_hazards(blank), may_be_poor=True):
            return design
        raise BriefError(f"the circuit is closed, but {self.obstacle}")

    def bridged(self) -> Design | None:
        """The circuit closed by straight pieces alone, if the open end faces a station close by."""
        first, last, (gap, *offsets) = self.track[0], self.track[-1], self.track.end
        if any(offsets) or not is_station(first) or not 0 < gap <= MAX_GAP:
            return None
        bridges = self._bridges(gap, last, first)
        tracks = [
            Track([*self.track, *painted_like(first, bridge)], self.ride_type) for bridge in bridges
        ]
        tracks = [track for track in tracks if not track.problems()]
        if self.has_train:
            most = max(map(self._kept_on, tracks), default=None)
            tracks = [track for track in tracks if self._kept_on(track) == most]
        designs = [self._blank(track, Pose(0, 0, 0, 0)) for track in tracks]
        # The lap up to the gap is all the user's own, and a straight piece adds no hazard to it.
        for margins in (Hazard.NONE, MARGINS):
            for design in designs:
                own = self._own_hazards(design) & ~(MARGINS | Hazard.TOO_FEW_BLOCKS)
                tolerated = own | (margins if self.keeps_trains else Hazard.NONE)
                if signed := self._signed(design, tolerated, may_be_poor=True):
                    return signed
        return None

    def attempt(self, ambition: Ambition) -> Design | None:
        brief, rng = self.brief, self.rng
        lead_in = painted_like(self.track[0], self._lead_in(ambition))
        standing = Track(lead_in + self.track[:], self.ride_type)
        origin = standing.pose(len(lead_in))
        blank = self._blank(standing, origin)
        if ambition is AMBITIONS[0]:
            self._check_ride(blank)

        # A short start has yet to claim its land: one tile fewer is added for every four pieces.
        margin = max(ambition.margin, 16 - len(self.track) // 4)
        ground = standing.layout.ground() - (0 if brief.max_cost else ambition.dig)
        bounds = plot_round(bounds_of(standing, blank.doors), margin, brief.size, rng)
        reserved = door_clearances(blank.doors, bounds, ambition.path_tiles)
        rules, ids = rules_for(standing, brief), [element.id for element in standing]
        site = site_round(
            standing, rules, reserved, brief, bounds, ground, self._land_behind(lead_in)
        )
        style = brief.fitted if ambition.has_tricks else with_needed_tricks(brief.fitted)
        limits = self._limits(standing, ground, ambition)
        plan = Plan(
            site,
            estimator(rules, *setup_of(blank, standing)),
            self.model.for_type(brief.coaster_type, rules).network,
            limits,
            warmed(style.scoring, brief.temperature * 1.5),
            quotas_of(brief, style, self._n_block_brakes(standing), ids),
        )
        width = max(brief.beam_width * ambition.widening, round(brief.effort * 2000))
        _, endings = _beam.search(plan, min(width, _beam.WIDTH_LIMIT), rng.getrandbits(64))
        doors = [seen_from(origin, door) for door in blank.doors]
        tolerated = self._own_hazards(blank)
        if self.keeps_trains and ambition.may_be_rough:
            tolerated |= MARGINS
        stand_ins = [] if ambition.may_be_poor else self._stand_ins(blank)
        for pieces, _ in endings:
            ending = painted_like(self.track[-1], map(Element._make, pieces))
            circuit = Track([*self.track, *ending, *lead_in], self.ride_type)
            design = replace(blank, elements=circuit[:], doors=doors)
            signed = self._signed(design, tolerated, may_be_poor=ambition.may_be_poor)
            if signed and all(prove(replace(signed, vehicle=v), n_trains=1) for v in stand_ins):
                return signed
        return None

    def excuse(self) -> str:
        """Why there is no ending, and what the player can change."""
        asked = self.brief.stated_limits()
        if self.brief.caps_intensity and not self.brief.max_intensity:
            asked += [f"the {self.brief.style} style's caps (max_intensity, max_nausea)"]
        remedies = [f"relax {', '.join(asked)}"] if asked else []
        if self.keeps_trains and self.design.trains > 1:
            remedies += [f"ask for fewer trains than its {self.design.trains}"]
        remedy = ", or ".join([*remedies, "take back a few pieces"])
        return f"found no safe way home{f' ({self.obstacle})' * bool(self.obstacle)}: {remedy}"

    def _signed(self, design: Design, tolerated: Hazard, *, may_be_poor: bool) -> Design | None:
        if not may_be_poor and simulate(design).shortfalls:  # the search's estimate just missed
            return None
        for choice in [with_trains(design, 2)] * self.may_add_train + [design]:
            land = None if self.runs_underground else self.land
            verdict = review(choice, self.brief, may_be_wild=may_be_poor, land=land)
            if verdict.passes(tolerated):
                return verdict.design
        self.obstacle = "; ".join(verdict.broken) or prove(design).problem or "a train may stall"
        return None

    def _land_behind(self, lead_in: list[Element]) -> Land | None:
        """The land as seen from the start of straight pieces that lead into the track."""
        x, y, z, _ = Track(lead_in, self.ride_type).end
        return self.land and self.land.seen_from((-x, -y, -z, 0))

    def _misfits(self, lead_in: list[Element], pieces: Iterable[Element]) -> bool:
        problems = Track(pieces, self.ride_type, self._land_behind(lead_in)).problems()
        return any(problem.kind in NO_ROOM for problem in problems)

    def _stand_ins(self, blank: Design) -> list[GameObject]:
        """The trains that the game may put on for one of our choosing, if the start suits them."""
        if self.has_train or self.brief.train:
            return []
        rules, stalls = self.track.rules, Hazard.STALL | Hazard.NEAR_STALL
        vehicles = [GameObject.of(rules.train(name)) for name in rules.stand_ins]
        return [v for v in vehicles if not hazards_of(replace(blank, vehicle=v)) & stalls]

    def _kept_on(self, track: Track) -> tuple[int, int]:
        """How many of the design's doors, and of its cars, the platforms have room for."""
        n_doors = sum(map(len, doors_by_platform(track, self.design.doors)))
        return n_doors, setup_of(self.design, track).n_cars

    def _own_hazards(self, design: Design) -> Hazard:
        """Those that the user's pieces have already, and that no ending can take away."""
        return hazards_of(design) & (~Hazard.STALL if self.keeps_trains else Hazard.NEAR_STALL)

    def _may_add_block(self, is_wanted: bool) -> bool:
        if not self.brief.may_use("block_brakes"):
            return False
        n_built = sum(element.id == BLOCK_BRAKES for element in self.track)
        is_useful = self.may_add_train or has_block_sections(self.design)
        return (is_useful and is_wanted) or n_built < self._n_block_brakes(self.track)

    def _n_block_brakes(self, standing: Track) -> int:
        """Stations and lift tops end blocks too, and there is one block more than trains."""
        if not has_block_sections(self.design):
            return 0
        n_tops = max(_n_lifts(standing), 1) * self.brief.character.lift_holds
        return max(self.design.trains + 1 - len(platforms(standing)) - n_tops, 0)

    def _bridges(self, gap: int, last: Element, first: Element) -> Iterator[list[Element]]:
        """Ways to fill a straight gap, the one with the longest platform first."""
        if first.id == BEGIN_STATION:
            n_tiles = 0
        elif is_station(last) and last.id != END_STATION:
            yield station(gap + 2)[1:-1]
            return
        else:
            n_tiles = gap
        has_block = self._may_add_block(True) and last.id != BLOCK_BRAKES
        for n_platform in range(n_tiles, max(n_tiles - 2, -1), -1):
            platform = station(n_platform + 1)[:-1] if n_platform else []
            if n_platform == gap:
                yield platform
                continue
            if not self.brief.may_use("brakes"):
                yield [Element(FLAT)] * (gap - n_platform) + platform
                continue
            yield brake_run(gap - n_platform - has_block, has_block) + platform
            if has_block:
                yield brake_run(gap - n_platform, False) + platform

    def _lead_in(self, ambition: Ambition) -> list[Element]:
        """The straight pieces that end the lap: a brake run, and what the station lacks."""
        first = self.track[0]
        n_tiles = USUAL_PLATFORM - ambition.platform_cut
        if self.has_train and not self.brief.train:  # the game drops the cars that do not fit
            train = self.track.rules.train_for(self.design.vehicle.name)
            n_tiles = max(platform_for(train, self.design.cars), 2)
        if not any(map(is_station, self.track)):
            lead_in = station(n_tiles) + _from_level(first, self.track.rules)
        elif not is_station(first):
            return []
        else:
            lacking = max(1, n_tiles - len(platforms(self.track)[0]))
            lead_in = [] if first.id == BEGIN_STATION else station(lacking + 1)[:-1]
        n_brakes = ambition.n_brakes * self.brief.may_use("brakes")
        run = brake_run(n_brakes, self._may_add_block(ambition.has_block))
        lead_in = level_with_station(run + lead_in, self.track.rules)
        # The track may already run behind its station, or the land leave no room there.
        while lead_in and (
            self._misfits(lead_in, lead_in)
            or any(
                p.kind == "collision"
                for p in Track([*lead_in, *self.track], self.ride_type).problems()
            )
        ):
            lead_in.pop(0)
        return lead_in

    def _blank(self, standing: Track, origin: Pose) -> Design:
        """The design so far, in the coordinates of `standing`."""
        if not platforms(standing):
            raise TrackError("the track has no station, and no room for one before its start")
        back = Pose(-origin.x, -origin.y, -origin.z, 0)
        doors = with_doors(standing, [seen_from(back, door) for door in self.design.doors])
        design = replace(self.design, elements=standing[:], doors=doors)
        return with_train(design, standing, self.brief, keep=self.has_train)

    def _check_ride(self, design: Design) -> None:
        run = simulate(design)
        if run.outcome in (Outcome.STALLED, Outcome.ROLLED_BACK):
            index = run.furthest - (len(design.elements) - len(self.track))
            name = design.elements[run.furthest].name
            raise TrackError(f"the train gets no further than {name} (piece {index})")

    def _limits(self, standing: Track, ground: int, ambition: Ambition) -> Limits:
        brief, style, n_lifts = self.brief, self.brief.fitted, _n_lifts(standing)
        height = min(self.rng.uniform(*style.lift_tops) * ambition.lift_share, brief.max_steps - 1)
        top = max(ground + int(height) // 2 * 2, standing.end.z + 1 if standing[-1].chain else 2)
        drive = drive_of(self.ride_type, self.design.mode, {element.id for element in standing})
        n_lifts += drive is Drive.CABLE
        limits = limits_of(brief, top)._replace(drive=drive)
        if ambition.may_be_poor:
            limits = limits._replace(max_halvings=ANY_HALVINGS)
            if not brief.caps_intensity:
                limits = limits._replace(max_intensity=UNCAPPED)
        if ambition.may_be_rough:
            # A crawling train may have to get clear of the track so far before a lift fits.
            limits = limits._replace(min_speed=0.8, max_lateral_g=999, max_before_lift=CRAWL)
        # What is left of the style's pieces, but always enough to cross the margin and come back.
        n_pieces = max(limits.max_pieces - 30 - len(self.track), 12 * ambition.margin - 30)
        n_stages = max(n_lifts, style.max_lifts) + (ambition.extra_lifts if n_lifts else 0)
        return limits._replace(
            max_pieces=n_pieces, max_lifts=n_stages + style.later_lifts, n_stages=n_stages
        )


def _n_lifts(track: Track) -> int:
    return sum(chain for chain, _ in groupby(element.chain for element in track))


def _from_level(first: Element, rules: Rules) -> list[Element]:
    """What joins a station to the track's first piece."""
    start, level = first.piece.start, PIECES[FLAT].end
    if start == level:
        return []
    for piece in PIECES:
        if piece.id in rules.pieces and (piece.start, piece.end, piece.turn) == (level, start, 0):
            return [
                Element(piece.id, first.flags * first.chain * ("chain_allowed" in piece.traits))
            ]
    raise TrackError(f"the track has no station, and none can lead straight into {first.name}")
