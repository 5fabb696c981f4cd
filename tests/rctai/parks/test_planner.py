"""Rides made for a park, checked against the park as its writer describes it."""

import csv
import json
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise, product

import pytest
from click.testing import CliRunner

import rctai
from rctai import BriefError, RctaiError
from rctai.cli import main
from rctai.parks.places import load_place, path_of
from rctai.track.land import Kind
from rctai.track.stations import AHEAD
from tests.rctai import made_parks as made

BOTH_BANS = made.NO_TREE_REMOVAL | made.NO_HIGH_CONSTRUCTION
TREE_HEIGHT = 17


@cache
def rides(count=1, flags=0, **terms):
    return rctai.generate_in_park(made.park(flags=flags), count, seed=1, jobs=1, **terms)


def overlap(a, b):
    return a[:2] == b[:2] and a.low < b.high and b.low < a.high and a.quarters & b.quarters


def trees_under(ride):
    return {
        thing[:2]
        for thing in ride.things()
        if made.has_tree(*thing[:2]) and thing.low < made.surface_at(*thing[:2])[0] + TREE_HEIGHT
    }


def test_rides_keep_to_owned_land_above_ground_and_water_and_off_the_path():
    for ride in rides(3):
        assert rctai.inspect(ride.design).valid
        for thing in ride.things():
            ground, _, water, ownership = made.surface_at(thing.x, thing.y)
            assert ownership == 0x20 or (ownership == 0x10 and thing.low >= ground + 3)
            assert thing.low >= max(ground, water)
            assert not (thing.y == made.GATE[1] and thing.x <= made.PATH_END and thing.low < 18)


def test_researched_types_take_turns_within_the_parks_cash():
    assert {ride.design.ride_type for ride in rides(3)} == set(made.INVENTED.values())
    for ride in rides(3):
        assert ride.track.rules.train(ride.design.vehicle.name).object_id in made.park().researched
    (cheap,) = rctai.generate_in_park(made.park(cash=6000), seed=1, ride_type="wooden")
    assert 3000 < cheap.cost <= 6000


def test_both_doors_have_an_unbroken_way_to_the_path_from_the_gate():
    for ride in rides(3):
        doors = [thing for thing in ride.things() if thing.kind == Kind.DOOR]
        own = {tile[:2] for tile in ride.routes.exit.tiles}
        for door, (tiles, joins) in zip(doors, ride.routes, strict=True):
            x, y, z = door[:3]
            for tile in tiles:
                assert tile[:2] == (x + AHEAD[tile.heading][0], y + AHEAD[tile.heading][1])
                assert tile.z + 2 * (tile.slope < 0) == z
                x, y, z = tile.x, tile.y, z + 2 * tile.slope
            assert tiles[0].heading == door.direction ^ 2
            assert all(a.heading == b.heading for a, b in pairwise(tiles) if a.slope)
            x, y = x + AHEAD[joins][0], y + AHEAD[joins][1]
            is_on_main_path = (y, z) == (made.GATE[1], made.GROUND) and x <= made.PATH_END
            assert is_on_main_path or (door is doors[0] and (x, y) in own)
        assert len(ride.routes.queue.tiles) >= 2


def test_the_price_is_the_track_the_paths_and_each_tree_once():
    (ride,) = rides(area=(6, 22, 30, 20), ride_type="wooden")
    paths = [t for route in ride.routes for t in route.tiles]
    paving = sum(12 + 5 * ((t.z - made.surface_at(t.x, t.y)[0]) // 2) for t in paths)
    assert trees_under(ride)
    assert ride.cost == pytest.approx(ride.track.cost + paving + 15 * len(trees_under(ride)))


def test_track_and_doors_stay_in_the_area_and_the_surroundings_count():
    (ride,) = rides(area=(6, 22, 30, 20), ride_type="wooden")
    tiles = {thing[:2] for thing in ride.things() if thing.kind in (Kind.RIDE, Kind.DOOR)}
    assert tiles <= set(product(range(6, 36), range(22, 42)))
    assert ride.simulate().ratings == ride.design.stats[:3]
    assert ride.design.stats.excitement > (rctai.simulate(ride.design).ratings.excitement + 0.3)


def test_the_bans_hold():
    for ride in rides(2, flags=BOTH_BANS):
        assert not trees_under(ride)
        assert all(t.high - made.surface_at(t.x, t.y)[0] <= 18 for t in ride.things())


def test_rides_together_differ_in_type_share_the_money_and_do_not_touch():
    three = rides(3, together=True, min_excitement=5)
    assert len({ride.design.ride_type for ride in three}) == 3
    assert sum(ride.cost for ride in three) <= 30_000
    assert min(ride.design.stats.excitement for ride in three) >= 5
    for one, other in combinations(three, 2):
        assert not any(overlap(a, b) for a, b in product(one.things(), other.things()))


def test_a_park_without_paths_gets_a_ride_without_them():
    park = made.park()
    park = replace(park, elements=park.elements[park.elements[:, 4] != 1])
    (ride,) = rctai.generate_in_park(park, seed=1, ride_type="wooden")
    assert [route.tiles for route in ride.routes] == [(), ()]


@pytest.mark.parametrize(
    ("terms", "cause"),
    [
        ({"area": "0,0,4,60"}, "owns no land in the area"),
        ({"area": "10,19,3,3"}, "no room for a station .*9 tiles to build on; 3 hold paths"),
        ({"area": "70,70,9,9"}, "holds no tile of a 60x60 map"),
        ({"area": "1,2,3"}, "X,Y,W,H"),
        ({"budget": 100}, "for 100.00 pounds: give a larger budget"),
        ({"budget": float("nan")}, "budget is a number"),
        ({"ride_type": "twister"}, "not researched the Twister.*choose from .*wooden"),
        ({"ride_type": "wooden", "train": "PTCT2"}, "not researched the PTCT2 train"),
        ({"ride_type": "wooden", "min_excitement": 15}, r"rates \d+\.\d\d: relax min_excitement"),
        ({"together": True, "count": 4}, "need 4 types"),
    ],
)
def test_where_nothing_fits_the_cause_is_named(terms, cause):
    with pytest.raises(BriefError, match=cause):
        rctai.generate_in_park(made.park(), seed=1, jobs=1, **terms)


def test_the_command_writes_places_and_resumes_to_the_same_batch(tmp_path):
    file, out = tmp_path / "ours.sv6", tmp_path / "out"
    file.write_bytes(made.sv6())

    def run(*more):
        options = ["--park", str(file), "--out", str(out), "--seed", "1", "--jobs", "1"]
        return CliRunner().invoke(main, ["generate", *options, *more])

    assert run("--count", "1").exit_code == 0
    assert "1 new" in run("--count", "2").output
    rows = list(csv.DictReader((out / "coasters.csv").read_text().splitlines()))
    for row, ride in zip(rows, rides(3)[:2], strict=True):
        assert [int(row[name]) for name in ("x", "y", "z", "direction")] == list(ride.origin)
        assert (float(row["cost"]), float(row["excitement"])) == (ride.cost, ride.design.stats[0])
        assert load_place(out / row["file"]).routes == ride.routes
    assert "another area" in run("--area", "5,5,40,40").stderr
    file.write_bytes(made.sv6(cash=9))
    assert "another park" in run().stderr
    place = path_of(out / rows[0]["file"])
    place.write_text(json.dumps(json.loads(place.read_text()) | {"version": 2}))
    with pytest.raises(RctaiError, match="newer"):
        load_place(out / rows[0]["file"])


def test_a_parks_options_need_a_park(tmp_path):
    result = CliRunner().invoke(main, ["generate", "--together", "--out", str(tmp_path / "out")])
    assert (result.exit_code, "needs a park" in result.stderr) == (1, True)
