"""Attempts at a ride that pays for itself quickly. The designer keeps the quickest of many."""

from random import Random

from rctai.rides import TILE_SPACING
from rctai.search.attempts import DROP_MARGIN, Attempt, launch_for
from rctai.search.brief import Brief

SHORTEST = 40  # tiles of track, for a type of which the game asks less
ROOM_TO_CLOSE = 1.15  # times the least length
GRANDEST = 4  # and the most that an attempt adds to that
MODESTY = 4  # the power of the draw: half of all attempts are in the lowest 16th of the range


def thrifty(attempt: Attempt, brief: Brief, rng: Random, retreat: float) -> Attempt:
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
