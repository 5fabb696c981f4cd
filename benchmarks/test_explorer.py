"""The blind explorer, in the practice world and in one with ten times the tiles."""

import numpy as np

from pokeai.demo import tour
from pokeai.explorer import Explorer
from pokeai.explorer.practice import PracticeWorld


def test_demo(benchmark):
    assert benchmark.pedantic(tour, rounds=3).battles


def test_wide_field(benchmark):
    tiles = np.full((50, 50), ".")
    tiles[1::3, 1::2], tiles[0, 0] = "#", "@"

    def explore():
        world = PracticeWorld(bool, maps={"Field": " ".join(map("".join, tiles))})
        explorer = Explorer(world)
        explorer.explore(lambda: len(explorer.chart.visits[0]) == len(world.ground))

    benchmark.pedantic(explore)
