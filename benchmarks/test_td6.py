"""Each round goes through all the real designs."""

import runpy

import pytest

import rctai
from rctai.design import _rle
from rctai.files import read_file


@pytest.fixture(scope="module")
def paths(reference_data):
    return sorted(map(str, (reference_data / "coasters/designs").iterdir()))


@pytest.fixture(scope="module")
def pure_python(reference_data):
    return runpy.run_path(reference_data / "coasters/referee/td6ref.py")


def each(function, items):
    for item in items:
        function(item)


@pytest.mark.parametrize("who", ["ours", "imagecodecs", "pure Python"])
def test_rle_decode(benchmark, paths, pure_python, who):
    benchmark.group = "RLE decode"
    decode = _rle.decode
    if who != "ours":
        benchmark.extra_info["peer"] = who
        decode = pure_python["rle_decode"]
    if who == "imagecodecs":
        decode = pytest.importorskip("imagecodecs").packbits_decode
    packed = [read_file(path)[:-4] for path in paths]
    assert all(decode(data) == _rle.decode(data) for data in packed)
    benchmark(each, decode, packed)


@pytest.mark.parametrize("who", ["ours", "pure Python"])
def test_load(benchmark, paths, pure_python, who):
    benchmark.group = "load a design"
    if who != "ours":
        benchmark.extra_info["peer"] = who
    benchmark(each, rctai.load if who == "ours" else pure_python["load"], paths)


def test_to_bytes(benchmark, paths):
    benchmark.group = "pack a design"
    benchmark(each, rctai.Design.to_bytes, list(map(rctai.load, paths)))
