"""Edits a closed design toward a brief, keeping most of it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from random import Random
from typing import Any, NamedTuple

from rctai.design import Design
from rctai.errors import BriefError, TrackError
from rctai.files import StrPath
from rctai.model.model import Model
from rctai.pieces import BLOCK_BRAKES, BRAKES, PHOTO, Element
from rctai.products.finishing import finish
from rctai.products.generation import brief_for, fresh_seed, open_model
from rctai.search.attempts import ANY_HALVINGS
from rctai.search.brief import Brief
from rctai.search.character import drive_of
from rctai.search.core._plan import Plan
from rctai.search.livery import painted_like
from rctai.search.plans import UNCAPPED, estimator, limits_of, quotas_of, rules_for
from rctai.search.plots import plot_round, seen_from, site_round, track_of, with_train
from rctai.search.refining import refine, schedule_for
from rctai.search.signoff import Hazard, hazards_of, review, version_for, with_trains
from rctai.simulation import prove, with_true_stats
from rctai.simulation.inspection import inspect
from rctai.track.footpaths import door_clearances
from rctai.track.stations import bounds_of, has_block_sections, platforms, setup_of
from rctai.track.track import ElementLike, Track

BASE_SECONDS = 1.4
MAX_PIECES = 800


class Change(NamedTuple):
    at: int  # the index of the first old piece
    old: list[Element]
    new: list[Element]

    def __str__(self) -> str:
        old, new = (", ".join(map(str, pieces)) or "nothing" for pieces in (self.old, self.new))
        return f"at piece {self.at}: {old} -> {new}"


@dataclass(frozen=True)
class Improvement:
    """Both designs carry their true statistics. With no changes, nothing better was found."""

    before: Design
    design: Design

    @property
    def changes(self) -> list[Change]:
        old, new = self.before.elements, self.design.elements
        return [
            Change(i, old[i:j], new[k:m])
            for kind, i, j, k, m in _differences(old, new)
            if kind != "equal"
        ]

    @property
    def n_changed(self) -> int:
        return sum(max(len(change.old), len(change.new)) for change in self.changes)

    def __str__(self) -> str:
        old, new = self.before, self.design
        lines = [
            f"{name.capitalize()} {getattr(old.stats, name):.2f} -> {getattr(new.stats, name):.2f}"
            for name in ("excitement", "intensity", "nausea")
        ]
        if old.trains != new.trains:
            lines += [f"Trains {old.trains} -> {new.trains}"]
        lines += [f"{self.n_changed} of {len(old.elements)} pieces changed"]
        return "\n".join(lines + [f"  {change}" for change in self.changes])


def improve(
    design: Design | Track | Iterable[ElementLike],
    brief: Brief | None = None,
    *,
    share: float = 0.25,
    seed: int | None = None,
    model: Model | StrPath | None = None,
    **limits: Any,
) -> Improvement:
    """The most exciting design found within the brief, changing at most `share` of the pieces.

    Stations, doors, lifts, brakes, the photo section, trains, mode, colours, scenery and the plot
    stay unless the brief says otherwise. Bare pieces are first given doors and trains.
    """
    brief = brief_for(design, brief, limits)
    if not 0 < share <= 1:
        raise BriefError(f"share is above 0 and at most 1, not {share}")
    if not isinstance(design, Design):
        pieces = track_of(design, brief)
        if not pieces.closed:
            raise TrackError("only a closed circuit can be improved: finish it first")
        (design,) = finish(pieces, model=model)
    track = Track.from_design(design)
    if len(track) > MAX_PIECES:
        raise TrackError(f"a design to improve has at most {MAX_PIECES} pieces")
    for problem in inspect(design).problems:
        raise TrackError(f"only a valid design can be improved: {problem}")
    if not track.closed:
        raise TrackError("only a closed circuit can be improved, and this is a shuttle")
    before = with_true_stats(design)
    start = with_train(design, track, brief, keep=True)
    # A design is held to no stricter a proof than it met before, unless the brief asks for trains.
    tolerated = hazards_of(design)
    if brief.trains:
        start, tolerated = with_trains(start, brief.trains), tolerated & Hazard.NEAR_STALL
    rng = Random(f"improve {fresh_seed() if seed is None else seed}")
    max_changes = int(share * len(track))

    # The original stands unless it breaks the brief, or something beats it.
    original = review(start, brief, may_be_wild=True)
    must_change = not original.passes(tolerated)
    to_beat = 0 if must_change else original.design.stats.excitement
    is_wild = not brief.caps_intensity and review(start, brief).broken != original.broken
    for may_be_wild in (False, True)[: 1 + is_wild]:
        for edited in _edits(
            start, brief, open_model(model), max_changes, tolerated, may_be_wild, rng
        ):
            verdict = review(edited, brief, may_be_wild=may_be_wild)
            result = Improvement(before, verdict.design)
            is_better = verdict.passes(tolerated) and verdict.design.stats.excitement > to_beat
            if is_better and result.n_changed <= max_changes:
                return result
    if must_change:
        faults = "; ".join(original.broken) or prove(start).problem
        raise BriefError(
            f"changing {max_changes} pieces is not enough ({faults}): relax the brief, or share"
        )
    return Improvement(before, original.design)


def _differences(
    old: list[Element], new: list[Element]
) -> Sequence[tuple[str, int, int, int, int]]:
    """By what a player sees of each piece: a file also keeps flags that the game never reads."""
    old_names, new_names = ([str(element) for element in pieces] for pieces in (old, new))
    return SequenceMatcher(None, old_names, new_names, autojunk=False).get_opcodes()


def _blended(old: list[Element], new: list[Element]) -> list[Element]:
    """`new`, with unchanged pieces exactly as they were, and the rest in their place's colours."""
    pieces: list[Element] = []
    for kind, i, j, k, m in _differences(old, new):
        if kind == "equal":
            pieces += old[i:j]
        else:
            pieces += painted_like(old[i if j > i else i - 1], new[k:m])
    return pieces


def _edits(
    design: Design,
    brief: Brief,
    model: Model,
    max_changes: int,
    tolerated: Hazard,
    may_be_wild: bool,
    rng: Random,
) -> Iterator[Design]:
    track = Track.from_design(design)
    rules, (first, n_standing) = rules_for(track, brief), _standing_part(track)
    kind = track.ride_type
    turned = Track(track[first:] + track[:first], kind)
    standing, body = Track(turned[:n_standing], kind), turned[n_standing:]
    doors = [seen_from(track.pose(first), door) for door in design.doors]
    bounds = plot_round(bounds_of(turned, doors), 8 * bool(brief.size), brief.size, rng)
    # What is free of each door's way out stays free.
    free = [
        room for room in door_clearances(doors, bounds) if turned.layout.occupant(*room) is None
    ]
    site = site_round(standing, rules, free, brief, bounds, turned.layout.ground())

    style, setup = brief.fitted._replace(tricks=()), setup_of(design, track)
    scoring = style.annealing_scoring
    quotas = quotas_of(brief, style, 0, [e.id for e in track if e.name not in brief.forbid])
    schedule = schedule_for(brief, BASE_SECONDS + brief.effort, max(design.trains, 1))
    schedule = schedule._replace(
        max_changes=max_changes,
        lenient=True,
        tolerated=tolerated,
        has_blocks=has_block_sections(design),
    )
    limits = limits_of(brief, 0)._replace(
        max_pieces=len(body) + min(max_changes, 200),
        max_halvings=ANY_HALVINGS,
        drive=drive_of(track.ride_type, design.mode, {element.id for element in track}),
        tidy=False,
    )
    if may_be_wild:
        limits = limits._replace(max_intensity=UNCAPPED)
        schedule = schedule._replace(max_intensity=UNCAPPED)
    network = model.for_type(track.ride_type, rules).network
    # People's rides often cut closer to a stall or to the lateral limit than a search would.
    for min_speed, max_lateral_g in ((1.7, 275), (1.7, 999), (0.6, 999), (0, 999)):
        limits = limits._replace(min_speed=min_speed, max_lateral_g=max_lateral_g)
        plan = Plan(site, estimator(rules, *setup), network, limits, scoring, quotas)
        if (bodies := refine(plan, rules, setup, body, schedule, rng.getrandbits(64))) is not None:
            for new_body in bodies:
                elements = standing[:] + new_body
                back = len(track) - first if first else 0
                edited = Track(_blended(track[:], elements[back:] + elements[:back]), kind)
                yield replace(design, elements=edited[:], version=version_for(design, brief))
            return


def _standing_part(track: Track) -> tuple[int, int]:
    """The start and length of the run that is left alone.

    It holds a station with its brake run, and reaches the first piece, by which the design's doors
    and scenery are placed.
    """
    n, platform = len(track), platforms(track)[0]
    first, length = platform[0], len(platform)
    while length < n - 1 and track[first - 1].id in (BRAKES, BLOCK_BRAKES, PHOTO):
        first, length = (first - 1) % n, length + 1
    if first == 0 or first + length >= n:
        return first, length
    return (0, first + length) if first + length < n - first else (first, n - first)
