"""What to try for a brief: a ladder from the style's ambitions down to the humblest ride."""

import math
from random import Random
from typing import NamedTuple

from rctai.model.model import Model
from rctai.pieces import piece
from rctai.rides import TILE_SPACING
from rctai.search.brief import METRES_PER_TILE, Brief
from rctai.search.character import Drive, as_default_type, speed_after
from rctai.search.plans import Limits, lifts_for_length, limits_of
from rctai.search.sketching.sketches import Sketch, sketch_for
from rctai.search.styles import Style
from rctai.search.survey import TURNING_ROOM, Survey, survey

N_SITES = 16  # a batch shares this many layouts, since each takes milliseconds to map
# Every further drop adds intensity, so a ride of several lifts must keep more of its cap in hand.
LONG_RIDE_RESERVE = 0.7
ANY_HALVINGS = 5  # one for each of the game's requirements
PLAIN_ODDS = 0.2  # that a beam aims for no figure, in case none fits the plot

# What each stage of the ladder gives up, by the retreat at which it starts: cheapest loss first.
FEWER_LIFTS = 0.04  # each adds a block section, whose train could bump another
SHORTER_STATION = 0.25  # and again at twice this
HALVED_TO_MEET_A_CAP = 0.3
FEWER_TRICKS = 0.35
SMALL_DROP = 0.4
ONE_TRAIN = 0.5
HALVED_AT_WILL = 0.6
LOWERING = 0.8  # the most of its height that a lift loses at the bottom of the ladder

# Measured: the search stays under a cap with some ease if the lift has GENTLE_LIFT steps, plus so
# many for each point that the cap is above the rating of such a ride.
GENTLE_LIFT, WILD_LIFT = 13, 37
GENTLE_INTENSITY, STEPS_PER_INTENSITY = 5.8, 5.5
GENTLE_NAUSEA, STEPS_PER_NAUSEA = 3.5, 11
# A cap that allows a lift of fewer steps is hard to meet with whole ratings, or out of reach.
TIGHT_LIFT, HOPELESS_LIFT = 16, 10.5
# About half a gentle ride's ratings. A lower cap needs a second halving, for being short.
HALVED_INTENSITY, HALVED_NAUSEA = 2.8, 1.8
# A higher lift needs more track to use up its speed: this much of a budget for each step.
POUNDS_PER_STEP, METRES_PER_STEP_OF_LIFT = 330, 22
LAUNCH_MARGIN = 1.3  # a launch must also carry the train as far as a lift's own length would
# To be sure of which side of a requirement a ride falls, given only estimates.
DROP_MARGIN, LENGTH_MARGIN = 2, 3  # steps, tiles

# The size of a ride that aims for profit.
SHORTEST = 40  # tiles of track, for a type of which the game asks less
ROOM_TO_CLOSE = 1.15  # times the least length
GRANDEST = 4  # and the most that an attempt adds to that
MODESTY = 4  # the power of the draw: half of all attempts are in the lowest 16th of the range


class Attempt(NamedTuple):
    layout: Survey
    style: Style
    limits: Limits
    n_trains: int
    figure: tuple[int, ...] = ()
    launch_speed: int | None = None
    sketch: Sketch | None = None


def plan_attempt(
    brief: Brief, model: Model, batch_seed: int, rng: Random, retreat: float
) -> Attempt | None:
    """A random attempt at a height on the ladder, 0 being the top and 1 the bottom."""
    thrift = 0 if brief.min_length else min(int(retreat / SHORTER_STATION), 2)
    n_trains = brief.trains or (
        brief.fitted.trains if retreat <= ONE_TRAIN and brief.may_use("block_brakes") else 1
    )
    if brief.seeks_profit:  # a shorter train, or only one, may carry all who come
        thrift, n_trains = rng.randrange(3), brief.trains or rng.choice((1, n_trains, n_trains))
    site_rng = Random(f"site {batch_seed} {rng.randrange(N_SITES)}")
    sketch = sketch_for(brief, model, _tallest_lift(brief), site_rng, rng, retreat)
    layout = survey(brief, site_rng, sketch, has_block=n_trains > 1, thrift=thrift)
    if layout is None:
        return None
    drive = _drive(brief, layout)
    lift, n_halvings = _lift_height(brief, layout, drive, rng, retreat)
    needed_tiles = math.ceil(brief.rules.needed("length") / TILE_SPACING)
    is_short = (brief.max_length or math.inf) < needed_tiles * METRES_PER_TILE
    limits = limits_of(brief, layout.ground + lift)._replace(
        drive=drive,
        n_halvings=n_halvings,
        max_halvings=n_halvings + is_short if retreat < HALVED_AT_WILL else ANY_HALVINGS,
    )
    if retreat > FEWER_LIFTS and n_trains > 1:
        limits = limits._replace(max_lifts=min(limits.max_lifts, limits.n_stages + 1))
    if n_halvings > 1:
        limits = limits._replace(max_tiles=min(limits.max_tiles, needed_tiles - LENGTH_MARGIN))
    style = rationed(brief.fitted, rng)
    if sketch:
        style, limits = sketch.style(style, brief.fitted), sketch.limits(limits)
    if lifts_for_length(brief):
        style = style._replace(scoring=style.scoring._replace(reserve=LONG_RIDE_RESERVE))
    if retreat > FEWER_TRICKS:
        style = with_needed_tricks(style)
    launch = launch_for(brief, limits.lift_top)
    attempt = Attempt(layout, style, limits, n_trains, (), launch, sketch)
    return _thrifty(attempt, brief, rng, retreat) if brief.seeks_profit else attempt


def _thrifty(attempt: Attempt, brief: Brief, rng: Random, retreat: float) -> Attempt:
    """The attempt with its station on the ground, and a lower lift and less track.

    A ticket follows the ratings, which a ride mostly has once it meets the game's requirements,
    while its cost goes on growing. A brief that wants more gets it further down the ladder.
    """
    layout, limits = attempt.layout, attempt.limits
    ambition = rng.random() ** (1 if brief.min_excitement or retreat > 0.2 else MODESTY)
    tallest = limits.lift_top - layout.ground
    lowest = min(tallest, max(brief.rules.needed("drop_height"), 6) + DROP_MARGIN)
    lift = round((lowest + ambition * (tallest - lowest)) / 2) * 2
    shortest = max(brief.rules.needed("length") / TILE_SPACING, limits.min_tiles, SHORTEST)
    longest = min(limits.max_tiles, shortest * (ROOM_TO_CLOSE + GRANDEST * ambition))
    return attempt._replace(
        layout=layout._replace(ground=0, ceiling=layout.ceiling - layout.ground),
        limits=limits._replace(lift_top=lift, max_tiles=longest),
        launch_speed=launch_for(brief, lift),
    )


def launch_for(brief: Brief, height: float) -> int | None:
    """The launch speed that does what a lift of this height above the station would."""
    if brief.character.drive is not Drive.LAUNCH:
        return None
    speeds = brief.rules.launch_speeds
    return min(max(speed_after(LAUNCH_MARGIN * height), speeds[0]), speeds[-1])


def usual_launch(brief: Brief) -> int | None:
    """For a track whose launch nobody has set. The game's default is too weak for most."""
    return launch_for(brief, min(brief.fitted.lift_tops[1], _tallest_lift(brief)))


def with_needed_tricks(style: Style) -> Style:
    return style._replace(
        tricks=tuple(t._replace(at_least=t.needed) for t in style.tricks if t.needed)
    )


def _drive(brief: Brief, layout: Survey) -> Drive:
    """A cable runs straight on from the station, so a chain stands in where there is no room."""
    drive = brief.character.drive
    if drive is not Drive.CABLE:
        return drive
    fits = 1 - layout.bounds[0] - len(layout.brake_run()) - layout.platform >= brief.fitted.run_out
    return drive if fits and brief.may_use("cable_lift_hill") else Drive.CHAIN


def rationed(style: Style, rng: Random) -> Style:
    """Every search would take a loop and a splash if it could, and a batch would look alike."""
    has_loops, has_splash = (rng.random() < style.showpiece_odds for _ in range(2))
    return style._replace(
        max_loops=style.max_loops * has_loops, max_splashes=style.max_splashes * has_splash
    )


def figure_for(brief: Brief, rng: Random) -> tuple[int, ...]:
    """One of the style's figures, or its mirror image. Now and then none."""
    figures = brief.fitted.figures
    if not figures or brief.require or brief.forbid or rng.random() < PLAIN_ODDS:
        return ()
    pieces, mirrored = map(piece, rng.choice(figures).split()), rng.random() < 0.5
    return tuple(p.mirror if mirrored else p.id for p in pieces)


def _gentle_lift(brief: Brief) -> float:
    intensity_cap = as_default_type(brief.rules, "intensity", brief.intensity_cap)
    nausea_cap = as_default_type(brief.rules, "nausea", brief.nausea_cap)
    steps = GENTLE_LIFT + min(
        STEPS_PER_INTENSITY * (intensity_cap - GENTLE_INTENSITY),
        STEPS_PER_NAUSEA * (nausea_cap - GENTLE_NAUSEA),
    )
    return steps * max(steps / WILD_LIFT, 1) ** 2  # above which height adds ever less speed


def _tallest_lift(brief: Brief) -> float:
    """In steps, as far as the brief goes, whatever the plot."""
    return min(
        max(_gentle_lift(brief), brief.rules.needed("drop_height") + DROP_MARGIN),
        brief.max_steps - 1,
        (brief.max_cost or math.inf) / POUNDS_PER_STEP,
        (brief.max_length or math.inf) / METRES_PER_STEP_OF_LIFT,
    )


def _lift_height(
    brief: Brief, layout: Survey, drive: Drive, rng: Random, retreat: float
) -> tuple[int, int]:
    """Steps above the ground, and how often the game will halve the ratings of such a ride."""
    style, gentle, needed_drop = (
        brief.fitted,
        _gentle_lift(brief),
        brief.rules.needed("drop_height"),
    )
    # A chain climbs two steps a tile, along the plot's side between a turn at each end.
    straight = 2 * (layout.longest_side - 2 * TURNING_ROOM - 1) * style.max_lifts - layout.ground
    if drive is not Drive.CHAIN or brief.character.climbs_tightly:
        straight = layout.ceiling - layout.ground
    height = min(
        rng.uniform(*style.lift_tops),
        _tallest_lift(brief),
        layout.ceiling - layout.ground - 1,
        straight - 2 * rng.randrange(3),  # with up to two tiles to spare
    )
    if not brief.min_length or style.max_lifts > 1:  # a long ride needs all of its only lift
        floor = min(height, needed_drop + DROP_MARGIN) if retreat < SMALL_DROP else 0
        height = max(floor, height * (1 - LOWERING * retreat * rng.random()))
    n_halvings = 0
    if gentle < HOPELESS_LIFT or (gentle < TIGHT_LIFT and retreat > HALVED_TO_MEET_A_CAP):
        once_will_do = brief.intensity_cap > HALVED_INTENSITY and brief.nausea_cap > HALVED_NAUSEA
        n_halvings = 1 if once_will_do else 2
        height = min(height, needed_drop - DROP_MARGIN)
    steps = max(int(height) // 2 * 2, 2 - layout.ground)  # even, and at least one tile's climb
    return steps, max(n_halvings, int(steps < needed_drop))
