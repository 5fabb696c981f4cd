"""What to try for a brief: a ladder from the style's ambitions down to the humblest ride."""

import math
from random import Random
from typing import NamedTuple

from rctai.pieces import piece
from rctai.search.brief import METRES_PER_TILE, Brief
from rctai.search.plans import Limits, limits_of
from rctai.search.styles import STYLES, Style
from rctai.search.survey import TURNING_ROOM, Survey, survey

N_SITES = 12  # a batch shares this many layouts, since each takes milliseconds to map
DROP_THAT_COUNTS = 12  # steps; with less, the game halves all three ratings
LENGTH_THAT_COUNTS = 87  # tiles; likewise
ANY_HALVINGS = 5


class Attempt(NamedTuple):
    layout: Survey
    style: Style
    limits: Limits
    n_trains: int
    figure: tuple[int, ...] = ()


def plan_attempt(brief: Brief, batch_seed: int, rng: Random, retreat: float) -> Attempt | None:
    """A random attempt at a height on the ladder, 0 being the top and 1 the bottom."""
    thrift = 0 if brief.min_length else min(int(retreat * 4), 2)
    n_trains = brief.trains or (1 if retreat > 0.5 or "block_brakes" in brief.forbid else 2)
    site_rng = Random(f"site {batch_seed} {rng.randrange(N_SITES)}")
    layout = survey(brief, site_rng, has_block=n_trains > 1, thrift=thrift)
    if layout is None:
        return None
    lift, n_halvings = _lift_height(brief, layout, rng, retreat)
    is_short = (brief.max_length or math.inf) < LENGTH_THAT_COUNTS * METRES_PER_TILE
    limits = limits_of(brief, layout.ground + lift)._replace(
        n_halvings=n_halvings,
        max_halvings=n_halvings + is_short if retreat < 0.6 else ANY_HALVINGS,
    )
    if n_halvings > 1:
        limits = limits._replace(max_tiles=min(limits.max_tiles, LENGTH_THAT_COUNTS - 3))
    return Attempt(layout, rationed(STYLES[brief.style], rng), limits, n_trains)


def rationed(style: Style, rng: Random) -> Style:
    """Every search would take a loop and a splash if it could, and a batch would look alike."""
    has_loops, has_splash = (rng.random() < style.showpiece_odds for _ in range(2))
    return style._replace(
        max_loops=style.max_loops * has_loops, max_splashes=style.max_splashes * has_splash
    )


def figure_for(brief: Brief, rng: Random) -> tuple[int, ...]:
    """One of the style's figures, or its mirror image. Now and then none, in case none fits."""
    figures = STYLES[brief.style].figures
    if not figures or brief.require or brief.forbid or rng.random() < 0.2:
        return ()
    pieces, mirrored = map(piece, rng.choice(figures).split()), rng.random() < 0.5
    return tuple(p.mirror if mirrored else p.id for p in pieces)


def _lift_height(brief: Brief, layout: Survey, rng: Random, retreat: float) -> tuple[int, int]:
    """Steps above the ground, and how often the game will halve the ratings of such a ride."""
    style = STYLES[brief.style]
    # Measured: how high a lift can be for the search to stay under each cap with some ease.
    gentle = min(13 + 5.5 * (brief.intensity_cap - 5.8), 13 + 11 * (brief.nausea_cap - 3.5))
    straight = 2 * (layout.longest_side - 2 * TURNING_ROOM - 1) * style.max_lifts - layout.ground
    height = min(
        rng.uniform(*style.lift_tops),
        max(gentle, DROP_THAT_COUNTS + 2),
        layout.ceiling - layout.ground - 1,
        straight - 2 * rng.randrange(3),
        (brief.max_cost or 1e9) / 330,
        (brief.max_length or 1e9) / 22,
    )
    if not brief.min_length or style.max_lifts > 1:
        floor = min(height, DROP_THAT_COUNTS + 2) if retreat < 0.4 else 0
        height = max(floor, height * (1 - 0.8 * retreat * rng.random()))
    n_halvings = 0
    if gentle < 10.5 or (gentle < 16 and retreat > 0.3):
        n_halvings = 1 if brief.intensity_cap > 2.8 and brief.nausea_cap > 1.8 else 2
        height = min(height, DROP_THAT_COUNTS - 2)
    steps = max(int(height) // 2 * 2, 2 - layout.ground)
    return steps, max(n_halvings, int(steps < DROP_THAT_COUNTS))
