import copy
import heapq
import pickle
import zlib
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokeai import Grid, PokeaiError, Side
from tests.pokeai.pathfinding.moving_ai import MAPS, load_map

STEPS = {Side.DOWN: (0, 1), Side.UP: (0, -1), Side.LEFT: (-1, 0), Side.RIGHT: (1, 0)}
OPPOSITE = {Side.DOWN: Side.UP, Side.UP: Side.DOWN, Side.LEFT: Side.RIGHT, Side.RIGHT: Side.LEFT}


def random_layers(rng, shape, features):
    def sometimes(chance, values, otherwise):
        return np.where(rng.random(shape) < chance, rng.choice(values, shape), otherwise)

    layers = {
        "cost": rng.choice([2, 3, 7, 65535], shape, p=[0.6, 0.2, 0.15, 0.05]),
        "elevation": sometimes(0.5, [0, 4, 15, 15], 3),
        "walls": sometimes(0.15, range(16), 0),
        "ledges": sometimes(0.12, [1, 2, 4, 8, 9], 0),
        "exits": sometimes(0.15, range(16), 15),
    }
    return {"passable": rng.random(shape) < 0.8} | {name: layers[name] for name in features}


def moves(layers, tile, level, blocked):
    """The rules once more, slowly: yields (tile, level, cost)."""
    height, width = layers["passable"].shape

    def at(name, tile, default=0):
        if not (0 <= tile[0] < width and 0 <= tile[1] < height):
            return 0
        return int(layers[name][tile[1], tile[0]]) if name in layers else default

    for side, (dx, dy) in STEPS.items():
        to = (tile[0] + dx, tile[1] + dy)
        cost, ground = at("cost", to, 1), at("elevation", to)
        if at("ledges", to) & side:
            to = (to[0] + dx, to[1] + dy)
            cost, ground = cost + at("cost", to, 1), at("elevation", to)
        else:
            walled = at("walls", tile) & side or at("walls", to) & OPPOSITE[side]
            if walled or (level and ground not in (0, 15, level)):
                continue
        is_open = at("passable", to) and not at("ledges", to) and to not in blocked
        if is_open and at("exits", tile, 15) & side:
            yield to, level if ground == 15 else ground, cost


def dijkstra(layers, start, level, blocked):
    queue, seen, best = [(0, start, level)], set(), {}
    while queue:
        total, tile, level = heapq.heappop(queue)
        if (tile, level) not in seen:
            seen.add((tile, level))
            best.setdefault(tile, total)
            for to, new_level, cost in moves(layers, tile, level, blocked):
                heapq.heappush(queue, (total + cost, to, new_level))
    return best


def cost_of(layers, path, level, blocked):
    total = 0
    for tile, following in pairwise(path):
        legal = {to: rest for to, *rest in moves(layers, tile, level, blocked)}
        level, cost = legal[following]
        total += cost
    return total


@settings(max_examples=500)
@given(
    seed=st.integers(0, 2**32),
    shape=st.tuples(st.integers(1, 18), st.integers(1, 18)),
    features=st.sets(st.sampled_from(["cost", "elevation", "walls", "ledges", "exits"])),
    n_goals=st.integers(0, 4),
    n_people=st.integers(0, 4),
    margin=st.sampled_from([(0, 0), (0, 1100), (1100, 0)]),  # only large grids look for pockets
)
def test_every_query_agrees_with_dijkstra(seed, shape, features, n_goals, n_people, margin):
    rng = np.random.default_rng(seed)
    layers = random_layers(rng, shape, features)
    tiles = [tuple(t) for t in rng.integers(0, shape[::-1], (9, 2)).tolist()]
    start, goals, people = tiles[0], tiles[1 : 1 + n_goals], tiles[5 : 5 + n_people]
    level = int(layers["elevation"][start[::-1]]) if "elevation" in layers else 0
    level = int(rng.choice([0, 3, 4])) if level == 15 else level
    best = dijkstra(layers, start, level, people)
    padding = [(0, n) for n in margin]
    grid = Grid(**{name: np.pad(layer, padding) for name, layer in layers.items()})

    distances = grid.distances(start, people, level)
    assert {(x, y): distances[y, x] for y, x in np.argwhere(distances >= 0)} == best
    queries = [([goal], grid.path(start, goal, people, level)) for goal in goals]
    for wanted, path in [*queries, (goals, grid.nearest(start, goals, people, level))]:
        costs = [best[goal] for goal in wanted if goal in best]
        assert (path is None) == (not costs)
        if path:
            assert path[0] == start and path[-1] in wanted
            assert cost_of(layers, path, level, people) == min(costs)


@pytest.mark.parametrize("name", MAPS)
def test_lengths_are_the_true_ones(reference_data, name):
    passable, queries = load_map(reference_data, name)
    grid = Grid(passable)
    assert [len(grid.path(a, b)) - 1 for a, b, _ in queries] == [steps for *_, steps in queries]


def test_a_bridge_is_crossed_over_or_under_but_not_changed_on():
    grid = Grid([[0, 1, 0], [1, 1, 1], [0, 1, 0]], elevation=[[0, 3, 0], [4, 15, 4], [0, 3, 0]])
    assert grid.path((0, 1), (2, 1)) == [(0, 1), (1, 1), (2, 1)]
    assert grid.path((1, 0), (1, 2)) == [(1, 0), (1, 1), (1, 2)]
    assert grid.path((0, 1), (1, 2)) is None


def test_a_goal_in_a_pocket_is_given_up_without_a_search():
    passable = np.ones((40, 40))
    passable[29:32, 29:32] = [[0, 0, 0], [1, 1, 0], [0, 0, 0]]
    grid = Grid(passable)
    assert len(grid.path((0, 30), (30, 30))) == 31
    assert grid.path((0, 30), (30, 30), blocked=[(28, 30)]) is None
    assert grid._graph.n_expanded == 0


def test_a_ledge_is_one_way():
    grid = Grid([[1, 0, 1]], ledges=[[0, Side.RIGHT, 0]])
    assert grid.path((0, 0), (2, 0)) == [(0, 0), (2, 0)]
    assert grid.path((2, 0), (0, 0)) is None


def test_any_strides_or_type_give_the_same_path():
    passable = np.random.default_rng(1).random((20, 30)) < 0.85
    cost = np.where(passable, 2, np.inf)
    expected = Grid(passable).path((0, 0), (29, 19))
    assert expected
    for view in (np.asfortranarray, lambda a: a[::-1].copy()[::-1], lambda a: a.astype(">f4")):
        assert Grid(view(passable), view(cost)).path((0, 0), np.array([29, 19])) == expected


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Grid([1, 1]), "two axes"),
        (lambda: Grid(np.ones((0, 3))), "two axes"),
        (lambda: Grid(np.broadcast_to(True, (1 << 14, 1 << 14))), "67,108,864"),
        (lambda: Grid([[1], [1, 1]]), "differ in length"),
        (lambda: Grid([["#"]]), "numbers"),
        (lambda: Grid([[1]], cost=[[1, 1]]), "shape"),
        (lambda: Grid([[1]], cost=[[0]]), "whole numbers"),
        (lambda: Grid([[1]], cost=[[1.5]]), "whole numbers"),
        (lambda: Grid([[1]], cost=[[np.nan]]), "whole numbers"),
        (lambda: Grid([[1]], elevation=[[16]]), "whole numbers"),
        (lambda: Grid([[1]]).path((0, 0), (1, 0)), "off the grid"),
        (lambda: Grid([[1]]).path((-1, 0), (0, 0)), "off the grid"),
        (lambda: Grid([[1]]).path((0.5, 0), (0, 0)), "two whole numbers"),
        (lambda: Grid([[1]]).distances((0, 0), level=16), "level"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(PokeaiError, match=message):
        call()


def test_threads_can_share_a_grid():
    grid = Grid(np.random.default_rng(2).random((200, 200)) < 0.75)
    goals = [(199, y) for y in range(200)]
    with ThreadPoolExecutor(4) as pool:
        paths = list(pool.map(lambda goal: grid.path((100, 100), goal), goals))
    assert any(paths) and paths == [grid.path((100, 100), goal) for goal in goals]


@pytest.mark.parametrize(
    ("features", "signature"),
    [
        ((), (25412, 704948239)),
        (("cost", "elevation", "walls", "ledges", "exits"), (28014, 4171260911)),
    ],
)
def test_signature(features, signature):
    """Tiles expanded and a checksum of the paths. Tuning must not change them unnoticed."""
    rng = np.random.RandomState(0)  # its stream is frozen across NumPy releases
    grid = Grid(**random_layers(rng, (64, 64), features))
    n_expanded, paths = 0, []
    for start, goal in rng.randint(0, 64, (200, 2, 2)):
        paths.append(grid.path(start, goal))
        n_expanded += grid._graph.n_expanded
    assert (n_expanded, zlib.crc32(repr(paths).encode())) == signature


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda grid: pickle.loads(pickle.dumps(grid))])
@pytest.mark.parametrize("layer", ["cost", "elevation", "walls", "ledges", "exits"])
def test_a_copy_of_a_grid_keeps_each_layer(clone, layer):
    rng = np.random.default_rng(1)
    passable = rng.random((9, 9)) < 0.9
    usual = {"cost": 1, "elevation": 2, "exits": 15}.get(layer, 0)
    values = np.where(rng.random((9, 9)) < 0.3, 9, usual)
    grid = Grid(passable, **{layer: values})
    values[:] = 1
    assert (clone(grid).distances((4, 4)) == grid.distances((4, 4))).all()
    assert (Grid(passable).distances((4, 4)) != grid.distances((4, 4))).any()
