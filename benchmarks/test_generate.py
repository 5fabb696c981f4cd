"""The beam search, and generation from Python. coaster_quality.py judges the results."""

import itertools

import pytest

import rctai
from rctai.search.core import _beam
from tests.rctai.search.test_search_cores import plan_of


@pytest.mark.benchmark(group="beam search")
@pytest.mark.parametrize("width", [8, 56, 560])
def test_beam(benchmark, width):
    """Four searches, since a narrow beam can die young."""
    plan = plan_of()
    n_drafts = benchmark(lambda: sum(_beam.search(plan, width, seed)[0] for seed in range(4)))
    benchmark.extra_info["drafts"] = n_drafts
    assert n_drafts > 100 * width


@pytest.mark.benchmark(group="100 coasters, on two cores against one")
@pytest.mark.parametrize("jobs", [1, 2])
def test_batch(benchmark, tmp_path, jobs):
    if jobs == 1:
        benchmark.extra_info["peer"] = "one core"
    folders = (tmp_path / str(number) for number in itertools.count())
    batch = benchmark.pedantic(
        lambda: rctai.generate_into(next(folders), 100, seed=2027, jobs=jobs), rounds=3
    )
    assert batch.n_new == 100


@pytest.mark.benchmark(group="one coaster to a brief")
@pytest.mark.parametrize(
    "limits",
    [{}, {"style": "family"}, {"style": "compact"}, {"style": "record"}, {"size": (12, 12)}],
    ids=str,
)
def test_brief(benchmark, limits):
    seeds = itertools.count(2027)  # a new seed maps a new site, which a batch does only 12 times
    assert benchmark(lambda: rctai.generate(seed=next(seeds), jobs=1, **limits))


@pytest.mark.benchmark(group="a player's own track")
@pytest.mark.parametrize("n_pieces", [6, 40, 140])
def test_finish(benchmark, n_pieces):
    start = rctai.generate(seed=2027)[0].elements[:n_pieces]
    assert len(benchmark(rctai.finish, start, seed=1)) == 3


@pytest.mark.benchmark(group="a player's own track")
def test_improve(benchmark):
    (design,) = rctai.generate(seed=2027, beam_width=8)
    assert benchmark.pedantic(rctai.improve, [design], {"seed": 1}, rounds=2).changes


@pytest.mark.benchmark(group="one coaster of a type; coaster_types.py times them all")
@pytest.mark.parametrize("ride_type", ["giga", "twister", "wild mouse", "lim launched", "flying"])
def test_type(benchmark, ride_type):
    seeds = itertools.count(2027)
    assert benchmark(lambda: rctai.generate(seed=next(seeds), jobs=1, ride_type=ride_type))
