"""The plan of a whole ride, drawn in people's manner before any piece is laid."""

import math
from collections.abc import Sequence
from functools import cache
from random import Random
from typing import NamedTuple

import numpy as np

from rctai.model.manners import (
    FAMILIES,
    FIGURE_EIGHT,
    L_SHAPE,
    N_MEASURES,
    N_PLOT_MEASURES,
    OUT_AND_BACK,
    TWISTER,
    Manner,
    manner_of,
)
from rctai.model.model import DEFAULT_MODEL, Model
from rctai.model.outline import Outline
from rctai.pieces import Element
from rctai.rides import TILE_SPACING
from rctai.search.brief import METRES_PER_TILE, Brief
from rctai.search.core._guide import HILLS, ROUTE_MARKS, Guide
from rctai.search.plans import Limits
from rctai.search.sketching.routes import route
from rctai.search.styles import Style

PACE = 0.92  # tiles of route for each tile of track, which also swerves and curls
AMBITION = 1.45  # a ride's length for its height, against people's
TILES_PER_PIECE = 1.35
REACHES = 5, 12  # the least and the most tiles for each step of the lift
LAPS, STRETCHES = (1.1, 4), (-1, 2)  # the ranges that a plot is drawn within
LEVEL_SHARE = 0.85  # of a track's length, that shows on the map
ELBOW_ROOM = 1.1  # a ride seldom reaches every edge of its plot
LENGTHS, LONGEST_SIDES = (60, 1200), 110  # tiles
OVERRUN = 1.35  # the most track, slopes included, for each tile of a sketch's length
BEFORE_LIFT = 14  # pieces, in which to reach a side that is long enough
UNSKETCHED = 0.2  # the retreat at which a sketch has faded to nothing
CREST_QUIRK = 0.07  # the spread of crests about their line, as a share of the lift
LIKENESS = 0.05  # the spread of a ride's measures about those of the one that it is like

# A route may run straight home from far away, and its later hills need intensity kept for them.
STEERING = {"directness": 0.6, "intensity": 0.1, "reserve": 0.34}
NARROW_BEAM = {"likelihood": 1.3, "worst_surprise": 4.6, "noise": 0.7}

# A layout that is asked for is drawn plainly: its route is firmer, and there is little track to
# spare for curls. A named shape's measures are held within these ranges.
PLAINLY = {
    "corridor": 1.2,
    "leeway": 1.2,
    "pace": 0.6,
    "slack": 4.0,
    "allowance": 1.0,
    "company": 1.0,
}
PLAIN_REACH = 4.2  # tiles of perimeter, at most, for each step of the lift
PLAIN_SHAPES: dict[str, dict[str, tuple[float, float]]] = {
    OUT_AND_BACK: {"stretch": (1.65, 2), "laps": (1.1, 2.2), "aside": (0, 0.1)},
    L_SHAPE: {"stretch": (-0.1, 0.4), "laps": (1.1, 1.3), "notch": (0.55, 1), "aside": (0, 0)},
    FIGURE_EIGHT: {
        "stretch": (0, 0.3), "laps": (1.2, 1.2), "notch": (0, 0), "lobes": (1, 1), "aside": (0, 0),
        "ahead": (0.33, 0.33),
    },
    TWISTER: {"stretch": (0, 0.45), "laps": (2.1, 3), "notch": (0, 0), "lobes": (0, 0)},
}  # fmt: skip


class Firmness(NamedTuple):
    """What a track pays for straying from its sketch, in hundredths of excitement."""

    corridor: float = 0.35  # for each tile of track, and each tile that it lies off the route
    leeway: float = 2.0  # tiles to either side that are free
    pace: float = 0.12  # likewise, for lying away from the point of the route that is due
    slack: float = 7.0
    company: float = 1.5  # earned by a tile beside other track, times the share that should be
    allowance: float = 0.4  # given back for each tile, so that length is not punished
    unfinished: float = 0.5  # for each tile by which a lap is short
    crests: float = 3.0  # for each step too high or too low
    valleys: float = 0.5
    rise_and_fall: float = 1.2  # for each step, times the log of the excess so far
    first_drop: float = 50.0  # for each turn too many
    mix: float = 3.0  # for each piece, times the log of its family's excess so far
    surplus: float = 1.0  # for each piece well beyond its family's share
    unwanted: float = 6.0  # and for each of a family that has no share
    showpiece: float = 8.0  # earned by the first piece of a rare family that is wanted

    def times(self, factor: float) -> "Firmness":
        scaled = Firmness(*(factor * weight for weight in self))
        return scaled._replace(leeway=self.leeway, slack=self.slack)


class Sketch(NamedTuple):
    manner: Manner
    lift: float  # steps, about
    length: float  # tiles on the map
    firmness: Firmness

    @property
    def plot(self) -> tuple[int, int]:
        """Tiles along the station and across it."""
        sides = min(ELBOW_ROOM * self.length / 2 / _within(self.manner.laps, *LAPS), LONGEST_SIDES)
        ratio = math.exp(_within(self.manner.stretch, *STRETCHES))
        return round(sides * ratio / (1 + ratio)) + 1, round(sides / (1 + ratio)) + 2

    def wants(self, family: str) -> bool:
        return self.manner.mix[FAMILIES.index(family)] > 0

    def style(self, rationed: Style, full: Style) -> Style:
        """The mix of pieces takes over from the style's rations, and in part from the model."""
        return rationed._replace(
            scoring=rationed.scoring._replace(**STEERING, **NARROW_BEAM),
            wide_beam_scoring=rationed.wide_beam_scoring._replace(**STEERING),
            max_loops=full.max_loops * self.wants("inversion"),
            max_helices=2 * full.max_helices * self.wants("helix"),
            max_steep_climbs=3 * full.max_steep_climbs,
            max_photos=self.wants("photo"),
        )

    def limits(self, limits: Limits) -> Limits:
        longest = OVERRUN * max(self.length, limits.min_tiles)
        return limits._replace(
            max_tiles=min(limits.max_tiles, longest),
            max_before_lift=BEFORE_LIFT,
            max_helices_running=limits.max_helices_running + 1,
        )

    def guide(self, bounds: tuple[int, int, int, int], ground: int, rng: Random) -> Guide:
        """The sketch laid on a plot, in the track's own tiles and steps."""
        valleys = self.manner.valleys
        quirks = [
            rng.gauss(0, CREST_QUIRK) if leg % 2 else valleys * rng.uniform(0, 2) * (leg > 0)
            for leg in range(HILLS)
        ]
        line = route(self.manner, bounds, PACE * self.length, ROUTE_MARKS, rng)
        return Guide(self, ground, line.tolist(), quirks)


def sketch_for(
    brief: Brief, model: Model, tallest: float, plot_rng: Random, rng: Random, retreat: float
) -> Sketch | None:
    """A sketch gives way to a hard brief, on the ladder of attempts, unless the brief asks for it.

    `tallest` is the highest lift that the brief allows. Rides that share a `plot_rng` share the
    measures of their plot, and differ in the rest.
    """
    style = brief.fitted
    lift = min(sum(style.lift_tops) / 2, tallest)
    shortest = max(  # the game halves the ratings of a ride that is too short
        brief.rules.needed("length") / TILE_SPACING, (brief.min_length or 0) / METRES_PER_TILE
    )
    firmness = style.sketching * (1 - retreat / UNSKETCHED) * (shortest < REACHES[1] * lift)
    if brief.shape or brief.like:
        firmness = 1
    if firmness <= 0 or not brief.character.makes_circuits:
        return None
    manner = _manner_for(brief, model, plot_rng, rng)
    length = _within(AMBITION * manner.reach, *REACHES) * lift * style.stamina
    length = min(length, TILES_PER_PIECE * style.max_pieces)
    length = min(length, LEVEL_SHARE * (brief.max_length or math.inf) / METRES_PER_TILE)
    weights = Firmness().times(firmness)
    if brief.shape or brief.like:
        weights = weights._replace(**PLAINLY)
        length = min(length, PLAIN_REACH * lift * manner.laps)
    return Sketch(manner, lift, _within(max(length, shortest), *LENGTHS), weights)


def _manner_for(brief: Brief, model: Model, plot_rng: Random, rng: Random) -> Manner:
    normals = np.array([
        (plot_rng if i < N_PLOT_MEASURES else rng).gauss(0, 1) for i in range(N_MEASURES)
    ])  # fmt: skip
    if brief.like:
        source = manner_of(plot_rng.choice(brief.sources))
        assert source
        manner = Manner.from_row(source.row() * (1 + LIKENESS * normals))
    else:
        model = model if model.manners else _shipped()
        assert model.manners
        manner = model.manners.draw(model.row_of(brief.coaster_type.id), normals)
    if OUT_AND_BACK in (brief.shape, manner.shape):  # with the station along it
        manner = manner._replace(stretch=abs(manner.stretch))
    ranges = PLAIN_SHAPES[brief.shape] if brief.shape else {}
    return Manner._make(
        _within(value, *ranges[name]) if name in ranges else value
        for name, value in manner._asdict().items()
    )


@cache
def _shipped() -> Model:
    """It lends its manners to a model that has none."""
    return Model.load(DEFAULT_MODEL)


def shows(shape: str, elements: Sequence[Element]) -> bool:
    """Whether anyone would know the shape from this circuit's plan."""
    outline = Outline.of(elements)
    x0, y0, x1, y1 = outline.bounds
    width, length = sorted((x1 - x0 + 1, y1 - y0 + 1))
    if shape == OUT_AND_BACK:
        return length >= 2.5 * width
    if shape == L_SHAPE:
        return outline.notch() >= 0.36 and length < 2 * width
    if shape == FIGURE_EIGHT:
        return outline.lobes() >= 0.13
    return outline.length >= 1.7 * 2 * (length + width) and length < 2 * width


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)
