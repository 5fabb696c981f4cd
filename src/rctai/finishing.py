"""Closes a track that somebody has begun."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random
from typing import Any

from rctai import _beam
from rctai._plan import Plan
from rctai.attempts import ANY_HALVINGS
from rctai.brief import Brief
from rctai.design import Design
from rctai.errors import BriefError, TrackError
from rctai.files import StrPath
from rctai.generation import checked_count, fresh_seed, open_model
from rctai.model import Model
from rctai.paths import door_clearances, with_doors
from rctai.pieces import BEGIN_STATION, FLAT, PIECES, Element
from rctai.plans import RULES, UNCAPPED, Limits, estimator, limits_of, quotas_of, warmed
from rctai.premises import bounds_of, plot_round, seen_from, site_round, with_train
from rctai.signoff import sign_off
from rctai.simulation import Outcome, prove, simulate
from rctai.stations import platforms, setup_of
from rctai.styles import STYLES
from rctai.survey import brake_run, station
from rctai.track import ElementLike, Pose, Track, is_station

N_RUNGS = 12
USUAL_PLATFORM = 6  # tiles


def finish(
    track: Design | Track | Iterable[ElementLike],
    count: int = 3,
    brief: Brief | None = None,
    *,
    seed: int | None = None,
    model: Model | StrPath | None = None,
    **limits: Any,
) -> list[Design]:
    """Up to `count` closed designs that start with the given pieces, most exciting first.

    A track without a station gets one. One that is closed already comes back as a single design.
    """
    brief, count = replace(brief or Brief(), **limits), checked_count(count)
    finisher = _Finisher(track, brief, open_model(model), fresh_seed() if seed is None else seed)
    if finisher.track.closed:
        return [finisher.furnished()]
    if not finisher.track.legal_next():
        x, y, _, _ = finisher.track.end
        raise TrackError(f"no piece fits at the open end, tile ({x}, {y}): take back a few pieces")
    found: dict[tuple[Element, ...], Design] = {}
    rung = n_repeats = 0
    while len(found) < count and rung < N_RUNGS and n_repeats < 3:
        if design := finisher.attempt(rung):
            n_repeats += tuple(design.elements) in found
            found[tuple(design.elements)] = design
        else:
            rung += 1
    if not found:
        asked = ", ".join(brief.stated_limits())
        remedy = f"relax {asked}, or take back" if asked else "take back"
        raise BriefError(f"found no safe way home{finisher.obstacle}: {remedy} a few pieces")
    return sorted(found.values(), key=lambda design: -design.stats.excitement)


class _Finisher:
    def __init__(
        self, start: Design | Track | Iterable[ElementLike], brief: Brief, model: Model, seed: int
    ) -> None:
        self.brief, self.model, self.rng = brief, model, Random(f"finish {seed}")
        self.obstacle = ""  # why the last ending was refused
        self.has_train = isinstance(start, Design)
        self.design = start if isinstance(start, Design) else Design(trains=2)
        self.track = Track.from_design(start) if isinstance(start, Design) else Track(start)
        if not self.track:
            self.track = Track(station(USUAL_PLATFORM))
        excused = {"open_circuit", "no_station"} if not self.track.closed else set()
        for problem in self.track.problems():
            if problem.kind not in excused:
                raise TrackError(problem.message)
        if forbidden := {element.name for element in self.track} & set(brief.forbid):
            raise BriefError(f"{min(forbidden)} is forbidden, and the track has it already")

    def furnished(self) -> Design:
        blank = self._blank(self.track, Pose(0, 0, 0, 0))
        design = sign_off(blank, self.brief, fewest_trains=self.brief.trains or 1, is_capped=False)
        if design is None:
            self._check_ride(blank)
            raise BriefError("the circuit is closed, but too near a stall or outside the brief")
        return design

    def attempt(self, rung: int) -> Design | None:
        """Lower rungs give up, in turn, a full brake run, the style's caps and its single lift."""
        brief, rng = self.brief, self.rng
        lead_in = self._lead_in(rung)
        standing = Track(lead_in + self.track[:])
        origin = standing.pose(len(lead_in))
        blank = self._blank(standing, origin)
        if rung == 0:
            self._check_ride(blank)

        inner = bounds_of(standing, blank.doors)
        margin = max(6 + rung // 2, 16 - len(self.track) // 4)
        ground = standing.layout.ground() - (4 if rung % 4 == 3 and not brief.max_cost else 0)
        bounds = plot_round(inner, margin, brief.size, rng)
        reserved = door_clearances(blank.doors, bounds, 255 if rung < 6 else 2)
        site = site_round(standing, reserved, brief, bounds, ground)
        style = STYLES[brief.style]
        n_block_brakes = (brief.trains or 1) - 1
        plan = Plan(
            site,
            estimator(*setup_of(blank, standing)),
            self.model.network,
            self._limits(standing, ground, rung),
            warmed(style.tastes, brief.temperature * 1.5),
            quotas_of(brief, style, n_block_brakes, [element.id for element in standing]),
        )
        width = max(brief.beam_width * (1 + rung // 3), round(brief.effort * 2000))
        _, endings = _beam.search(plan, min(width, _beam.WIDTH_LIMIT), rng.getrandbits(64))
        doors = [seen_from(origin, door) for door in blank.doors]
        for pieces, _ in endings:
            elements = [*self.track, *map(Element._make, pieces), *lead_in]
            design = replace(blank, elements=elements, doors=doors)
            fewest = brief.trains or 1
            if signed := sign_off(design, brief, fewest_trains=fewest, is_capped=rung < 2):
                return signed
            if problem := prove(design, n_trains=fewest).problem:
                self.obstacle = f" ({problem})"
        return None

    def _lead_in(self, rung: int) -> list[Element]:
        """The straight pieces that end the lap: a brake run, and what the station lacks."""
        first = self.track[0]
        if not any(map(is_station, self.track)):
            lead_in = station(USUAL_PLATFORM - rung // 4) + _from_level(first)
        elif not is_station(first):
            return []
        else:
            lacking = max(1, USUAL_PLATFORM - rung // 3 - len(platforms(self.track)[0]))
            lead_in = [] if first.id == BEGIN_STATION else station(lacking + 1)[:-1]
        has_block = "block_brakes" not in self.brief.forbid and (
            rung < 5 or bool(self.brief.trains)
        )
        n_brakes = 0 if "brakes" in self.brief.forbid else max(3 - rung // 2, 0)
        lead_in = brake_run(n_brakes, has_block) + lead_in
        # The track may already run behind its station.
        while lead_in and any(
            p.kind == "collision" for p in Track([*lead_in, *self.track]).problems()
        ):
            lead_in.pop(0)
        return lead_in

    def _blank(self, standing: Track, origin: Pose) -> Design:
        """The design so far, in the coordinates of `standing`."""
        if not platforms(standing):
            raise TrackError("the track has no station, and no room for one before its start")
        back = Pose(-origin.x, -origin.y, -origin.z, 0)
        doors = with_doors(standing, [seen_from(back, door) for door in self.design.doors])
        trains = self.brief.trains or max(self.design.trains, 1)
        design = replace(self.design, elements=standing[:], doors=doors, trains=trains)
        return with_train(design, standing, self.brief, keep=self.has_train)

    def _check_ride(self, design: Design) -> None:
        run = simulate(design)
        if run.outcome in (Outcome.STALLED, Outcome.ROLLED_BACK):
            index = run.furthest - (len(design.elements) - len(self.track))
            name = design.elements[run.furthest].name
            raise TrackError(f"the train gets no further than {name} (piece {index})")

    def _limits(self, standing: Track, ground: int, rung: int) -> Limits:
        brief, style = self.brief, STYLES[self.brief.style]
        chains = [element.chain for element in standing]
        n_lifts = sum(now > before for before, now in zip([False, *chains], chains, strict=False))
        height = min(self.rng.uniform(*style.lift_tops) * (1 - rung / 16), brief.max_steps - 1)
        top = max(ground + int(height) // 2 * 2, standing.end.z + 1 if chains[-1] else 2)
        limits = limits_of(brief, top)
        extra_lifts = rung // 2 % 3 if n_lifts else 0
        if rung >= 2:
            limits = limits._replace(
                max_intensity=limits.max_intensity if brief.max_intensity else UNCAPPED,
                max_nausea=limits.max_nausea if brief.max_nausea else UNCAPPED,
            )
        return limits._replace(
            max_pieces=max(limits.max_pieces - 30 - len(self.track), 40 + 6 * rung),
            max_lifts=max(n_lifts, style.max_lifts) + extra_lifts,
            max_halvings=0 if rung == 0 else ANY_HALVINGS,
            min_speed=limits.min_speed if rung < 4 else 0.8,
            max_lateral_g=limits.max_lateral_g if rung < 4 else 999,
        )


def _from_level(first: Element) -> list[Element]:
    """What joins a station to the track's first piece."""
    start, level = first.piece.start, PIECES[FLAT].end
    if start == level:
        return []
    for piece in PIECES:
        if piece.id in RULES.pieces and (piece.start, piece.end, piece.turn) == (level, start, 0):
            return [
                Element(piece.id, first.flags * first.chain * ("chain_allowed" in piece.traits))
            ]
    raise TrackError(f"the track has no station, and none can lead straight into {first.name}")
