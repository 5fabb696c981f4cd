import random

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from pokeai import Grid, Side
from pokeai.cli import main
from pokeai.explorer import Explorer, Spot
from pokeai.explorer.practice import PracticeWorld
from pokeai.pictures import Terrain, charted_terrain


def charted(explorer):
    return {Spot(place, *tile) for place, tiles in explorer.chart.visits.items() for tile in tiles}


def explore(world, wanted, limit=30_000):
    explorer = Explorer(world)
    visits = explorer.chart.visits.values()
    explorer.explore(lambda: sum(map(len, visits)) >= len(wanted) or explorer.n_moves > limit)
    return explorer


@pytest.mark.parametrize("seed", range(20))
def test_every_tile_of_the_practice_world_is_visited(seed):
    dice = random.Random(seed)
    world = PracticeWorld(lambda trainer: dice.random() < 0.6, seed)
    assert charted(explore(world, world.ground)) == world.ground


@settings(max_examples=40)
@given(st.integers(0, 2**32))
def test_every_tile_of_a_random_maze_is_visited_despite_passers_by(seed):
    tiles = np.random.default_rng(seed).choice([*".#A"], (8, 8), p=[0.65, 0.3, 0.05])
    tiles[:3, :3] = [[*"@.."], [*".p."], [*"..."]]  # room to pass each other
    reachable = Grid(tiles != "#").distances((0, 0)) >= 0
    wanted = {Spot(0, x, y) for y, x in np.argwhere(reachable)}
    world = PracticeWorld(lambda trainer: True, seed, {"Maze": " ".join(map("".join, tiles))})
    assert charted(explore(world, wanted)) == wanted


def test_a_guard_is_asked_again_as_soon_as_the_world_has_changed():
    world = PracticeWorld(lambda trainer: True, maps={"Lane": ".g@.......A"})
    explorer = explore(world, world.ground)
    assert charted(explorer) == world.ground
    assert explorer.n_moves < 60  # going round the stalest tiles would take far longer


def test_a_wall_that_goes_without_a_word_is_found_in_the_end():
    world = PracticeWorld(lambda trainer: True, maps={"Lane": "..@.#.."})
    explorer = Explorer(world)
    explorer.explore(lambda: explorer.n_moves > 100)
    assert len(charted(explorer)) == 4
    world.ground.add(Spot(0, 4, 0))
    explorer.explore(lambda: explorer.n_moves > 200)
    assert charted(explorer) == world.ground


def test_doors_and_ledges_are_learnt_as_warps():
    world = PracticeWorld(lambda trainer: True, maps={"Hill": "@>.1", "Hut": "1."})
    explorer = Explorer(world)
    explorer.explore(lambda: explorer.n_moves > 50)
    assert explorer.chart.route(Spot(0, 0, 0), {Spot(1, 1, 0)}) == [Side.RIGHT, Side.RIGHT]
    assert explorer.chart.route(Spot(1, 1, 0), {Spot(0, 0, 0)}) is None
    assert (
        charted_terrain(explorer.chart, 0)[1, 1:].tolist() == [Terrain.WALKABLE, Terrain.WARP] * 2
    )


def test_the_demo_wins_its_way_to_every_tile_and_repeats(tmp_path):
    def demo(*arguments):
        return CliRunner().invoke(main, ["demo", "--seed", "1", *arguments])

    first = demo("--out", tmp_path / "learnt.png")
    assert "Trainer A, won" in first.output and "Trainer B, won" in first.output
    assert f"all {len(PracticeWorld(bool).ground)} tiles" in first.output
    assert demo().output == first.output
    with Image.open(tmp_path / "learnt.png") as picture:
        assert len(picture.getcolors()) > 4
    assert "already exists" in demo("--out", tmp_path / "learnt.png").output
