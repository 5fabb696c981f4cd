"""The one coaster type that cannot turn: a straight launch into a tower, and back."""

from collections.abc import Iterator
from random import Random

from rctai.pieces import FLAT, Element
from rctai.search.brief import Brief
from rctai.search.survey import Survey
from rctai.simulation import simulate
from rctai.track.track import Track

FOOT, TOWER = Element.of("reverse_freefall_slope"), Element.of("reverse_freefall_vertical")
FOOT_TILES = 8
TALLEST = 24  # pieces of tower, which no train can climb


def shuttles(brief: Brief, layout: Survey, rng: Random) -> Iterator[list[Element]]:
    """Tracks on from the station, with ever shorter launches."""
    room = 1 - layout.bounds[0] - layout.platform - FOOT_TILES
    for n_tiles in range(room - rng.randrange(max(room // 3, 1)), 0, -1):
        launch = [*[Element(FLAT)] * n_tiles, FOOT]
        tall = Track([*layout.station(), *launch, *[TOWER] * TALLEST], brief.coaster_type)
        n_climbed = simulate(tall).furthest + 1 - layout.platform - len(launch)
        yield launch + [TOWER] * (max(n_climbed, 0) + 1)
