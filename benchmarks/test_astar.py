"""A* beside pyastar2d and w9-pathfinding. A round answers all of a map's queries."""

import numpy as np
import pytest

from pokeai import Grid
from tests.pokeai.pathfinding.moving_ai import MAPS, load_map


def ours(passable):
    return Grid(passable).path


def pyastar2d(passable):
    astar_path = pytest.importorskip("pyastar2d").astar_path
    weights = np.where(passable, 1, np.inf).astype(np.float32)
    return lambda start, goal: astar_path(weights, start[::-1], goal[::-1])


def w9(algorithm):
    def set_up(passable):
        finders = pytest.importorskip("w9_pathfinding.pf")
        grid = pytest.importorskip("w9_pathfinding.envs").Grid(np.where(passable, 1, -1).tolist())
        return getattr(finders, algorithm)(grid).find_path

    return set_up


FINDERS = {"pokeai": ours, "pyastar2d": pyastar2d} | {
    f"w9 {name}": w9(name) for name in ("AStar", "BiAStar", "BFS", "BiBFS")
}


@pytest.fixture(params=FINDERS)
def set_up(request, benchmark):
    if request.param != "pokeai":
        benchmark.extra_info["peer"] = request.param
    return FINDERS[request.param]


@pytest.mark.parametrize("name", MAPS)
def test_path(benchmark, reference_data, name, set_up):
    passable, queries = load_map(reference_data, name)
    find = set_up(passable)
    benchmark.group = f"A* {name}"
    lengths = benchmark.pedantic(
        lambda: [len(find(start, goal)) - 1 for start, goal, _ in queries],
        rounds=30 if passable.size < 10_000 else 2,
    )
    assert lengths == [steps for *_, steps in queries]


@pytest.mark.parametrize("name", ["arena", "32room_000"])
def test_unreachable_goal(benchmark, reference_data, name, set_up):
    passable, queries = load_map(reference_data, name)
    start, (x, y), _ = queries[-1]
    passable[y - 1 : y + 2, x - 1 : x + 2] = False
    passable[y, x] = True
    benchmark.group = f"A* {name}, goal walled in"
    path = benchmark.pedantic(set_up(passable), (start, (x, y)), rounds=10)
    assert path is None or not len(path)


@pytest.mark.parametrize("name", ["arena", "32room_000"])
def test_set_up_and_one_path(benchmark, reference_data, name, set_up):
    passable, queries = load_map(reference_data, name)
    start, goal, steps = queries[len(queries) // 2]
    benchmark.group = f"A* {name}, set-up and one path"
    assert len(benchmark.pedantic(lambda: set_up(passable)(start, goal), rounds=10)) == steps + 1


@pytest.mark.parametrize("name", ["arena", "32room_000"])
def test_set_up(benchmark, reference_data, name):
    passable, _ = load_map(reference_data, name)
    benchmark.group = f"A* {name}, set-up"
    benchmark.pedantic(Grid, (passable,), rounds=20)
