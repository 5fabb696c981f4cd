"""The plugin builds whole rides in a park, in the real game. Skipped where there is no game."""

import json

import pytest

import rctai
from rctai.openrct2 import game
from rctai.parks.places import path_of
from tests.rctai import made_parks as made
from tests.rctai.openrct2.in_game import building_in


@pytest.fixture(scope="module")
def park_file(tmp_path_factory):
    try:
        game.find_game()
    except rctai.RctaiError as error:
        pytest.skip(str(error))
    path = tmp_path_factory.mktemp("park") / "ours.park"
    path.write_bytes(made.dot_park())
    return path


def check(verdict):
    assert verdict.get("outcome") == "completed", verdict
    assert verdict["cost"] == pytest.approx(verdict["price"])
    assert verdict["ratings"][0] / 100 == pytest.approx(verdict["promised"][0], abs=0.15)


def test_a_ride_for_an_area_is_built_as_promised_with_its_queue(park_file):
    wishes = {"area": [6, 22, 34, 24], "rideType": 52, "budget": 9000, "openFor": 1}
    with building_in(park_file, **wishes) as reports:
        check(verdict := next(reports))
        (opened,) = next(reports)["open"]
    assert verdict["cost"] <= 9000
    assert opened["status"] == "open"
    assert opened["queueTiles"] >= 2


def test_a_batchs_rides_are_built_at_their_spots_and_run_together(park_file, tmp_path):
    batch = rctai.generate_into(tmp_path, 3, park=park_file, together=True, seed=2)
    with building_in(park_file, tmp_path, picks=range(3), openFor=1) as reports:
        verdicts, opened = [next(reports) for _ in range(3)], next(reports)["open"]
    for verdict in verdicts:
        check(verdict)
    assert sorted(v["cost"] for v in verdicts) == pytest.approx(sorted(r.cost for r in batch.rows))
    queues = [len(ride.routes.queue.tiles) for ride in batch.rides]
    assert sorted(ride["queueTiles"] for ride in opened) == sorted(queues)


def moved_into_the_ground(place):
    place["origin"]["z"] -= 12


def with_a_queue_on_the_parks_path(place):
    place["queue"]["tiles"][0][:3] = [10, made.GATE[1], made.GROUND]


def with_a_queue_through_the_station(place):
    """Each is legal alone, so the game refuses only once the track stands."""
    place["queue"]["tiles"][1] = [*map(place["origin"].get, "xyz"), 0, 0]


def costly(place):
    place["cost"] = 1e6


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (moved_into_the_ground, "."),
        (with_a_queue_on_the_parks_path, "Footpath in the way"),
        (with_a_queue_through_the_station, "in the way"),
        (costly, "too little cash"),
    ],
)
def test_a_ride_that_cannot_be_built_leaves_nothing(park_file, tmp_path, spoil, cause):
    terms = {"area": (31, 2, 22, 30), "ride_type": "wooden", "seed": 1}  # where there are no trees
    (design_file,) = rctai.generate_into(tmp_path, 1, park=park_file, **terms).paths
    place = json.loads(path_of(design_file).read_text())
    spoil(place)
    path_of(design_file).write_text(json.dumps(place))
    with building_in(park_file, tmp_path, census=True) as reports:
        report = next(reports)
    assert cause.strip(".") in report["error"]
    assert (report["after"]["parts"], report["after"]["rides"]) == (report["before"]["parts"], 0)
    assert report["before"]["cash"] - report["after"]["cash"] < 2000  # tenths, for lifted paths
