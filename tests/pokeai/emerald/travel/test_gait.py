import itertools
import math

from hypothesis import given, settings
from hypothesis import strategies as st

from pokeai.emerald.cartridge.tiles import Direction
from pokeai.emerald.travel.gait import coast, pedal, plan_braking

DOWN, UP, LEFT, RIGHT = Direction


def ride(ways, acts):
    """The frames taken from a standstill, if the bike can do that and is still at the end."""
    gear = speed = total = 0
    for heading, way, act in zip((None, *ways), ways, acts, strict=False):
        if act is coast and not (speed and way == heading):
            return math.inf
        frames, gear, speed = act(gear, speed)
        total += frames
    return math.inf if speed else total


@settings(derandomize=True, max_examples=50)
@given(st.lists(st.sampled_from([UP, UP, UP, LEFT]), min_size=1, max_size=9).map(tuple))
def test_braking_is_as_quick_as_the_best_of_all_ways_to_ride(ways):
    best = min(ride(ways, acts) for acts in itertools.product((pedal, coast), repeat=len(ways)))
    assert plan_braking(0, 0, UP, ways)[0] == best


def test_from_top_speed_the_bike_rolls_three_tiles():
    assert plan_braking(2, 3, UP, (UP,) * 3) == (4 + 8 + 16, True)
    assert plan_braking(2, 3, UP, (UP,) * 2)[0] == math.inf
    assert plan_braking(2, 3, UP, (UP,) * 4) == (4 + 4 + 8 + 16, False)
