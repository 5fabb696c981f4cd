import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rctai import Design, Element, RctaiError, Track, TrackError, prove, simulate
from rctai.pieces import BLOCK_BRAKES, BRAKES, FLAT
from rctai.rides import Car, ride_type_named
from rctai.simulation import Outcome, simulator, with_true_stats
from rctai.simulation._course import Profiles
from rctai.simulation._ride import Simulator
from rctai.simulation._sweeps import Sweeps
from tests.rctai.game_verdicts import RATINGS, VERDICTS, game_on, ridden, wooden_references
from tests.rctai.small_ride import small_ride

WOODEN = ride_type_named("wooden")
RULES = WOODEN.rules
STATION = ["begin_station", *["middle_station"] * 3, "end_station"]
TURN_ROUND = ["left_quarter_turn5_tiles"] * 2
# The simulation is not exact to the tick, so a train that barely makes a hill can go either way.
# Nor does it run the other trains. In both cases it is the proof that has to say no.
LEFT_TO_THE_PROOF = {
    "stalls_after_splash_facing_2.td6",
    "bumps_under_its_station.td6",
    "stalls_by_the_jerk_of_a_chain.td6",
}


def climb(n, chain=""):
    return [f"{name}{chain}" for name in ("flat_to_up25", *["up25"] * n, "up25_to_flat")]


def drop(n):
    return ["flat_to_down25", *["down25"] * n, "down25_to_flat"]


def oval(out, back):
    """Straight pieces along two sides, with flat track making up the shorter."""
    length = max(len(out) + len(STATION), len(back))
    sides = [side + ["flat"] * (length - len(side)) for side in (STATION + out, back)]
    track = Track(sides[0] + TURN_ROUND + sides[1] + TURN_ROUND)
    assert not track.problems(block_sections=True)
    return track


@pytest.mark.parametrize("row", VERDICTS, ids=lambda row: f"{row['file']}-{row['direction']}")
def test_runs_agree_with_the_game(row):
    game, design = row["game"], ridden(row["file"].removesuffix(".td6"))
    run = simulate(design, row["direction"])
    assert (run.cost, run.setup.n_cars) == (game["cost"], game["cars"])
    if row["file"] in LEFT_TO_THE_PROOF and game["outcome"] == "stalled":
        assert not prove(design)
        return
    assert run.outcome == game["outcome"]
    if run.completed:
        # After a station with no entrance the game counts neither nearby track nor brakes; we do.
        partial = "no_entrance" in row["file"]
        slack = 0.1 if partial else 0.05
        assert run.ratings == pytest.approx([game[name] for name in RATINGS], abs=slack)
        stats, measured = run.stats._asdict(), game["stats"]
        assert (stats["drops"], stats["highest_drop"]) == (
            measured["drops"],
            measured["highest_drop"],
        )
        assert partial or stats["upkeep"] == pytest.approx(measured["upkeep"], abs=1)
        assert int(stats["max_speed"]) == pytest.approx(measured["max_speed"], abs=1)
        assert stats["length"] == pytest.approx(measured["length"], rel=0.01)
        assert stats["max_lateral_g"] == pytest.approx(measured["max_lateral_g"], abs=0.05)


@pytest.mark.parametrize(
    "name", ["classic_three_trains", "family", "record", "compact_reversed_cars"]
)
def test_a_proofs_bounds_hold_whichever_way_the_game_faces_the_ride(name):
    proof = prove(ridden(name))
    for direction in range(4):
        for rating, low, high in zip(RATINGS, proof.lowest, proof.highest, strict=True):
            assert low <= game_on(name, direction)[rating] <= high
    assert proof.highest.intensity - proof.ratings.intensity < 0.3
    assert proof.highest_loaded.intensity >= simulate(ridden(name), loaded=True).ratings.intensity


def test_nothing_that_failed_in_the_game_is_proved_safe(reference_data):
    failed = [
        design
        for _, design, game in wooden_references(reference_data)
        if game["outcome"] in ("stalled", "rolled_back", "crashed")
        and all(element.id in RULES.pieces for element in design.elements)
    ]
    assert len(failed) > 400
    assert not any(map(prove, failed))


def test_a_station_start_matches_the_games_trace_tick_for_tick(reference_data):
    game = json.loads((reference_data / "coasters/traces/wooden_simple.json").read_text())
    design = Design.from_bytes((reference_data / "coasters" / game["file"]).read_bytes())
    velocities = [row[4] for row in game["trace"][game["depart_tick"] :]]
    ours = np.round(simulate(design, trace=True).trace.speed * 65536 / 2.25)
    assert ours[:400].tolist() == velocities[:400]


def test_a_hill_higher_than_the_lift_stalls_the_train_there():
    track = oval([*climb(4, "+chain"), *drop(4), *climb(6), *drop(6)], [])
    run = simulate(track)
    assert (run.outcome, run.ratings) == (Outcome.STALLED, None)
    assert track[run.furthest].name == "up25"
    assert not track[run.furthest].chain
    assert "may stall at up25" in prove(track).problem


def test_an_open_track_is_ridden_as_far_as_it_goes():
    low, high = (simulate(Track(STATION + climb(n, "+chain") + drop(n))) for n in (4, 12))
    assert low.outcome == high.outcome == Outcome.OPEN_END
    assert 10 < low.speed < high.speed
    assert high.furthest == len(STATION) + 27
    assert prove(Track(STATION)).problem == "the track is not a circuit through a station"


@pytest.mark.parametrize("pieces", [[], ["flat"], ["end_station"], ["flat", "down60"]])
def test_the_least_of_tracks_can_be_traced(pieces):
    run = simulate(Track(pieces), trace=True)
    assert run.outcome is Outcome.OPEN_END
    assert len(run.trace.speed) == round(run.seconds * 40)


def test_riders_carry_a_train_further():
    design = ridden("family")
    empty, loaded = (simulate(design, loaded=loaded) for loaded in (False, True))
    assert loaded.stats.average_speed > empty.stats.average_speed


def test_a_trace_shows_what_the_statistics_sum_up():
    run = simulate(ridden("record"), trace=True)
    trace, stats = run.trace, run.stats
    assert trace.speed.max() == pytest.approx(stats.max_speed)
    assert trace.vertical_g.max() == stats.max_positive_g
    assert int(trace.distance[-1]) == stats.length
    top = Track.from_design(ridden("record")).height * 0.75
    assert (trace.height.min(), trace.height.max()) == pytest.approx((0, top), abs=0.76)


def test_true_statistics_survive_saving():
    saved = Design.from_bytes(with_true_stats(ridden("family")).to_bytes()).stats
    game = game_on("family")
    assert game["excitement"] - 0.11 < saved.excitement <= game["excitement"]
    assert saved.drops == game["stats"]["drops"]


class TestSeveralTrains:
    LIFT = (*climb(14, "+chain"), *drop(14))

    def test_each_block_after_the_second_allows_a_train(self):
        brake_run = [*["brakes@4"] * 6, "block_brakes"]
        assert prove(oval([*self.LIFT], [])).max_trains == 1
        assert prove(oval([*self.LIFT], brake_run)).max_trains == 2
        track = oval([*self.LIFT], brake_run * 2)
        assert prove(track, n_trains=3)
        assert prove(track, n_trains=4).problem.startswith(
            "it is safe for 3 of 4 trains: it has too few"
        )

    def test_a_block_shorter_than_the_train_does_not_count(self):
        back = [*["brakes@4"] * 6, "block_brakes", "flat", "block_brakes"]
        assert prove(oval([*self.LIFT], back)).max_trains == 2

    def test_a_block_that_cannot_stop_the_train_is_unsafe(self):
        track = oval([*self.LIFT], ["block_brakes"])
        assert prove(track)
        assert "too fast to be held" in prove(track, n_trains=2).problem

    def test_a_train_must_be_able_to_restart_from_each_block(self):
        out = [*climb(4, "+chain"), *drop(4), "flat", "flat", "block_brakes"]
        assert prove(oval(out, []), n_trains=2)
        track = oval(out + climb(0) + drop(0), [])
        assert prove(track)
        assert "held at a block may stall" in prove(track, n_trains=2).problem

    def test_long_cars_on_a_helix_bump_a_train_in_the_station_above(self):
        design = ridden("bumps_under_its_station")
        assert game_on("bumps_under_its_station")["outcome"] == "stalled"
        assert prove(design, n_trains=1)
        assert "can bump" in prove(design).problem


def test_a_designs_settings_are_put_right_as_the_game_does():
    assert simulate(small_ride(cars=99, lift_speed=31)).setup[1:3] == (4, 5)
    assert simulate(small_ride(cars=0, lift_speed=7)).setup[1:3] == (2, 7)
    assert simulate(small_ride(), train="mft").setup.n_cars == 7


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"n_cars": 8}, "2 to 7 cars"), ({"lift_speed": 9}, "5 to 7"), ({"train": "X"}, "no train")],
)
def test_a_bad_setting_is_named(options, cause):
    with pytest.raises(RctaiError, match=cause):
        simulate(small_ride(), **options)


def test_another_rides_piece_is_named():
    with pytest.raises(TrackError, match=r"rapids \(piece 1\)"):
        simulate(Track(["flat", "rapids"]))


def test_the_core_refuses_what_it_could_not_run_safely():
    giant = replace(RULES.trains[0], cars=(Car(500, 1 << 23, 4),))
    for train, n_cars in [(giant, 1), (RULES.trains[0], 0), (RULES.trains[0], 8)]:
        with pytest.raises(ValueError, match="train"):
            Simulator(Profiles(), Sweeps(), RULES, train, n_cars, 5, 76)
    core, layout = simulator(RULES, RULES.trains[0], 4, 5), Track(STATION).layout
    for trace in (
        np.zeros((9, 5), np.int32),
        np.zeros((9, 6)),
        np.zeros((9, 12), np.int32)[:, ::2],
    ):
        with pytest.raises(ValueError, match=r"column|dtype|contiguous"):
            core.run(layout, trace=trace)


def test_threads_get_the_same_answer():
    design = ridden("record")
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(prove, [design] * 16)) == {prove(design)}


elements = st.builds(Element, st.integers(0, 256), st.sampled_from([0, 3, 0x80]))
setups = st.sampled_from([(train, len(train.cars), 7) for train in RULES.trains])


@given(st.lists(elements, max_size=30), setups, st.integers(0, 3), st.integers(0, 3))
def test_the_core_takes_any_pieces_at_all(pieces, setup, direction, extra_laps):
    core, layout = simulator(RULES, *setup), Track(pieces).layout
    run = core.run(layout, direction, extra_laps=extra_laps, trace=np.zeros((50, 6), np.int32))
    assert -1 <= run["index"] < max(len(pieces), 1)
    assert core.proof(layout)["outcome"] != 0 or layout.is_closed()


@settings(max_examples=40)
@given(st.data(), st.integers(0, 3), st.booleans())
def test_no_train_gains_energy_without_a_chain(data, direction, loaded):
    track = Track(STATION + climb(20, "+chain") + drop(8))
    for _ in range(25):
        choices = [piece for piece in track.legal_next() if "is_station" not in piece.traits]
        if choices and not track.closed:
            track.push(data.draw(st.sampled_from(choices)))
    trace = simulate(track, direction, loaded, n_cars=2, trace=True).trace
    free = np.flatnonzero(trace.piece > len(STATION) + 22)[0]
    head = trace.height[free:] + trace.speed[free:] ** 2 / 125  # a metre buys 120 square mph
    assert head.max() <= head[0] + 3  # the front car can be that far above the train's middle


@given(st.integers(1, 50))
def test_a_circuit_rides_the_same_wherever_its_list_starts(shift):
    pieces = ridden("family").elements
    while pieces[shift].piece.start != pieces[0].piece.start:
        shift += 1
    track, turned = Track(pieces), Track(pieces[shift:] + pieces[:shift])
    direction = track.pose(shift).direction
    assert simulate(turned, direction).ratings == simulate(track).ratings


@given(st.integers(1, 8))
def test_brakes_never_let_a_train_through_much_faster_than_they_are_set(half_speed):
    run_in = [*STATION, *climb(14, "+chain"), *drop(14)]
    track = Track([*run_in, *[Element(BRAKES, half_speed)] * 10, Element(FLAT)])
    assert simulate(track).speed <= 2 * half_speed * 2.25
    assert simulate(Track([*track, BLOCK_BRAKES])).speed <= max(2 * half_speed, 2.02) * 2.25
