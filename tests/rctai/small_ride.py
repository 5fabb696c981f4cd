"""A little wooden coaster that closes and runs, for tests that need some design."""

from rctai import Design, Door, Element
from rctai.design import Stats

PIECES = """
    begin_station middle_station middle_station end_station
    flat_to_up25+chain up25+chain up25+chain up25_to_flat+chain
    left_quarter_turn3_tiles left_quarter_turn3_tiles
    flat_to_down25 down25 down25 down25_to_flat flat flat flat flat
    left_quarter_turn3_tiles left_quarter_turn3_tiles
"""


def small_ride(**changes):
    fields = {
        "elements": [Element.parse(name) for name in PIECES.split()],
        "doors": [Door(0, 1, 0, 3, False), Door(-1, 1, 0, 3, True)],
        "cars": 4,
        "stats": Stats(excitement=1.5, intensity=1.2, nausea=0.7, tiles_x=12, tiles_y=5),
    }
    return Design(**fields | changes)
