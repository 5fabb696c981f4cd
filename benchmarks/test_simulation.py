"""Each round takes one design; rounds cycle through people's wooden coasters."""

import runpy
from itertools import cycle

import pytest

import rctai
from rctai.openrct2.server import answer
from rctai.simulation import simulator
from rctai.track.stations import setup_of
from tests.rctai.openrct2.test_server import request


@pytest.fixture(scope="module")
def files(reference_data):
    found = rctai.scan(reference_data / "coasters/designs")
    return [(path, design) for path, design in found if rctai.inspect(design).valid]


def each_in_turn(benchmark, function, items, passes=20):
    upcoming = cycle(items)
    benchmark.pedantic(function, setup=lambda: ((next(upcoming),), {}), rounds=passes * len(items))


@pytest.mark.parametrize("who", ["ours", "pure Python"])
def test_inspect_a_file(benchmark, files, reference_data, monkeypatch, who):
    benchmark.group = "load, check, ride and rate a design"
    paths = [path for path, _ in files]
    if who == "ours":
        each_in_turn(benchmark, lambda path: rctai.inspect(rctai.load(path)), paths)
    else:
        benchmark.extra_info["peer"] = who
        monkeypatch.syspath_prepend(reference_data / "coasters/referee")
        referee = runpy.run_path(reference_data / "coasters/referee/referee.py")
        each_in_turn(benchmark, referee["judge"], paths, passes=1)


@pytest.mark.parametrize("call", [rctai.simulate, rctai.prove])
def test_from_a_design(benchmark, files, call):
    benchmark.group = f"{call.__name__} a design"
    each_in_turn(benchmark, call, [design for _, design in files])


def test_the_core_alone(benchmark, files):
    benchmark.group = "ride and rate a laid-out track"
    tracks = [(design, rctai.Track.from_design(design)) for _, design in files]
    rides = [(simulator(t.rules, *setup_of(design, t)), t.layout) for design, t in tracks]
    each_in_turn(benchmark, lambda ride: ride[0].run(ride[1]), rides)


@pytest.mark.parametrize("n_pieces", [400, 4000])
def test_a_long_track(benchmark, n_pieces):
    benchmark.group = f"simulate {n_pieces} pieces"
    hill = ["flat_to_up25+chain", *["up25+chain"] * 2, "up25_to_flat+chain"]
    hill += ["flat_to_down25", "down25", "down25", "down25_to_flat"]
    run = benchmark(rctai.simulate, rctai.Track(hill * (n_pieces // len(hill))))
    assert run.furthest == n_pieces - 1


@pytest.mark.parametrize("wish", ["suggest", "finish"])
def test_answer_the_plugin(benchmark, wish):
    benchmark.group = f"answer the plugin: {wish}"
    assert benchmark(answer, request(wish), rctai.Model.default())["options"]
