from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rctai import Track
from rctai.rides import ride_type_named
from rctai.simulation._ratings import rate_measures
from rctai.simulation.requirements import shortfalls
from tests.rctai.game_verdicts import RATINGS, wooden_references

WOODEN = ride_type_named("wooden")
RULES = WOODEN.rules
ALONE = Track().layout.proximity()
GOOD_RIDE = {
    "top_speed": 20 << 16, "average_speed": 8 << 16, "seconds": 70, "length": 800 << 16,
    "first_length": 800 << 16, "air_ticks": 0, "max_vertical_g": 250, "min_vertical_g": -80,
    "max_lateral_g": 150, "splash_speed": 0, "highest_drop": 24, "drop_top": 0, "dropping": 0,
    "n_drops": 6, "n_inversions": 0, "n_helices": 0, "turn_side": 0, "turn_kind": 0,
    "turn_length": 0, "turns": [[1, 1, 0, 0], [2, 1, 1, 0], [1, 0, 0, 0]], "n_reversers": 0,
    "is_synchronised": 0,
}  # fmt: skip
EXPLANATIONS = {
    "highest_drop": "its highest drop is 8.25 m, and the game asks for 9 m",
    "top_speed": "its top speed is 22.49 mph, and the game asks for 22.5 mph",
    "min_vertical_g": "its lowest vertical G is 0.10, and the game asks for under 0.10",
    "first_length": "it runs 369.99 m to its first stop, and the game asks for 370 m",
    "n_drops": "its drops number 1, and the game asks for 2",
}


def rate(**changes):
    return rate_measures(RULES, RULES.trains[0], 6, GOOD_RIDE | changes, ALONE)


@pytest.mark.parametrize(
    ("name", "enough", "too_little"),
    [
        ("highest_drop", 12, 11),
        ("top_speed", 10 << 16, (10 << 16) - 1),
        ("min_vertical_g", 9, 10),
        ("first_length", 370 << 16, (370 << 16) - 1),
        ("n_drops", 2, 1),
    ],
)
def test_each_missed_requirement_halves_every_rating(name, enough, too_little):
    halves = [rating / 2 for rating in rate(**{name: enough})]
    assert rate(**{name: too_little}) == pytest.approx(halves, abs=7)
    assert shortfalls(RULES, RULES.trains[0], GOOD_RIDE | {name: enough}) == ()
    (shortfall,) = shortfalls(RULES, RULES.trains[0], GOOD_RIDE | {name: too_little})
    assert str(shortfall) == EXPLANATIONS[name]


def test_a_type_is_rated_by_its_own_modifiers_alone():
    def rated(**modifiers):
        rules = replace(RULES, rating_base=(300, 200, 100), rating_modifiers=modifiers)
        return rate_measures(rules, RULES.trains[0], 6, GOOD_RIDE | {"n_drops": 0}, ALONE)

    assert rated() == (300, 200, 100)
    assert rated(bonus_length=[500, 65536, 0, 0]) == (800, 200, 100)
    assert rated(requirement_num_drops=[1, 4, 1, 2]) == (75, 200, 50)
    with pytest.raises(ValueError, match="bonus_holes is not modelled"):
        rated(bonus_holes=[1, 8, 1, 1])


def test_air_time_past_six_seconds_adds_only_nausea():
    none, enough, more = (rate(air_ticks=ticks) for ticks in (0, 200, 392))
    assert (enough[0] - none[0], more[0] - enough[0], more[2] - enough[2]) == (25, 0, 12)


def test_lateral_g_is_punished_in_two_steps():
    intensity = {g: rate(max_lateral_g=g)[1] for g in (280, 281, 310, 311)}
    assert intensity[281] - intensity[280] in (197, 198)
    assert intensity[311] - intensity[310] in (448, 449)


@given(st.integers(0, 500), st.integers(0, 500))
def test_more_lateral_g_is_never_gentler(a, b):
    gentle, rough = (rate(max_lateral_g=g) for g in sorted((a, b)))
    assert gentle[1] <= rough[1]
    assert gentle[2] <= rough[2]


def test_the_games_own_measures_give_its_ratings_exactly(reference_data):
    n_checked = 0
    for path, design, game in wooden_references(reference_data):
        if game["outcome"] != "completed" or game["stations"] > 1 or not game["vehicle_found"]:
            continue
        raw = game["raw"]
        measures = GOOD_RIDE | {
            "top_speed": raw["max_speed"],
            "average_speed": raw["avg_speed"],
            "seconds": game["ride_time_s"],
            "length": raw["length"],
            "first_length": raw["length"],
            "air_ticks": raw["air_ticks"],
            "max_vertical_g": round(100 * game["max_pos_g"]),
            "min_vertical_g": round(100 * game["max_neg_g"]),
            "max_lateral_g": round(100 * game["max_lat_g"]),
            "splash_speed": raw["water_splash"] * 11 << 16,
            "highest_drop": game["highest_drop"],
            "n_drops": game["drops"],
            "n_inversions": game["inversions"],
            "n_helices": raw["helices"],
            "turns": [raw[f"turns_{kind}"] for kind in ("flat", "banked", "sloped")],
        }
        train, near = RULES.train(design.vehicle.name), Track.from_design(design).layout.proximity()
        ours = rate_measures(RULES, train, game["cars"], measures, near)
        assert ours == tuple(round(100 * game[name]) for name in RATINGS), path
        n_checked += 1
    assert n_checked > 500
