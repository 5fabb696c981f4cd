"""Reading real parks, and making a ride for one. park_campaign.py judges the results."""

import itertools

import pytest

import rctai

PARKS = {
    "gzip, 312x312": "openscenarios-x15-dracheron-primordial-valley.park",
    "zstd, 150x150": "openscenarios-06-doritotime-sakura-falls.park",
    "SV6, crowded": "bpb.sv6",
}


@pytest.fixture(params=PARKS)
def park_file(request, reference_data):
    return reference_data / "coasters" / "parks" / PARKS[request.param]


@pytest.mark.benchmark(group="reading a park")
def test_load(benchmark, park_file):
    assert benchmark(lambda: rctai.load_park(park_file).land)


@pytest.mark.benchmark(group="one ride for a park, with its site and paths")
def test_ride(benchmark, park_file):
    park, seeds = rctai.load_park(park_file), itertools.count(2027)
    assert benchmark(lambda: rctai.generate_in_park(park, seed=next(seeds), jobs=1))
