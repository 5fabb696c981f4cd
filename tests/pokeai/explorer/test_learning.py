"""The explorer among what the real game has: wilds, healers, gates, cliffs and ferries."""

import json

import numpy as np
import pytest

from pokeai import PokeaiError, Side
from pokeai.explorer import Aim, Explorer, Memory, Spot
from pokeai.explorer.practice import JOURNEY, PracticeWorld
from pokeai.pictures import join_up


def set_out(seed=0, maps=JOURNEY):
    world = PracticeWorld(bool, seed, maps)
    return world, Explorer(world, world)


def finish(world, explorer, limit=8000):
    explorer.explore(lambda: len(explorer.chart) == len(world.ground) or explorer.n_moves > limit)
    return len(explorer.chart) == len(world.ground)


@pytest.mark.parametrize("seed", range(10))
def test_the_journey_is_made_to_its_end(seed):
    assert finish(*set_out(seed))


@pytest.mark.parametrize("seed", range(10))
def test_it_heals_before_it_faints_and_comes_back_stronger(seed, monkeypatch):
    world, explorer = set_out(seed, {"Lane": "n@" + "," * 30 + ".r."})
    world.health = 0.9
    explorer.explore(lambda: world.spot.x == 32)
    monkeypatch.setattr("pokeai.explorer.practice._RIVALS_LEVEL", world.level + 3)
    assert finish(world, explorer)
    memory = explorer.memory
    assert memory.healers == {Spot(0, 1, 0): Side.LEFT}
    assert {loss.spot for loss in memory.losses} == {Spot(0, 33, 0)}  # never in the grass
    assert all(np.diff([loss.level for loss in memory.losses]) >= 2)


def test_a_way_that_is_solid_from_its_sides_is_found_from_the_front():
    world, explorer = set_out(maps={"Hall": "@.. =s. ..."})
    assert finish(world, explorer, 200)


def test_a_new_shore_is_explored_before_the_ferry_back_is_taken():
    world, explorer = set_out(maps={"Island": JOURNEY["Island"], "Quay": "@.f"})
    explorer.explore(lambda: world.spot.place == 0)
    explorer.explore(lambda: world.spot.place != 0)
    assert len(explorer.chart) == len(world.ground)


def test_a_long_wall_is_not_bumped_all_along_and_yet_hides_no_gap():
    for gap in (8, 9):
        lane = "@" + "." * 39, "#" * gap + "." + "#" * (39 - gap)
        world, explorer = set_out(maps={"Lane": " ".join(lane)})
        explorer.explore(lambda explorer=explorer: explorer.party.aim is Aim.RETRACE)
        bumped = sum(explorer.chart.is_obstacle((Spot(0, x, 0), Side.DOWN)) for x in range(40))
        assert bumped < 25 and finish(world, explorer)


def test_open_ground_takes_few_moves_a_tile_and_no_more_search_as_the_chart_grows():
    def effort(size):
        tiles = np.full((size, size), ".")
        tiles[1::5, 1::4], tiles[0, 0] = "#", "@"
        world, explorer = set_out(maps={"Field": " ".join(map("".join, tiles))})
        assert finish(world, explorer, 10**5) and explorer.n_moves < 2 * len(world.ground)
        return explorer.chart.n_searched / explorer.n_moves

    assert effort(100) < 2 * effort(32)


@pytest.mark.parametrize("n_moves", [50, 400, 1500])
def test_a_stored_memory_is_whole_and_can_be_gone_on_from(n_moves):
    world, explorer = set_out()
    explorer.explore(lambda: explorer.n_moves >= n_moves)
    kept, memory = explorer.memory, Memory.from_json(explorer.memory.to_json())
    assert vars(memory) | {"chart": None} == vars(kept) | {"chart": None}
    assert memory.to_json() == kept.to_json()
    assert finish(world, Explorer(world, world, memory))


def test_a_newer_memory_is_refused():
    with pytest.raises(PokeaiError, match="upgrade"):
        Memory.from_json(json.dumps({"format": 2}))


def test_places_join_up_at_their_edges_and_not_at_doors():
    chart = Memory().chart
    chart.learn((Spot(0, 5, 0), Side.UP), Spot(1, 7, 19))
    chart.learn((Spot(1, 29, 3), Side.RIGHT), Spot(2, 0, 4))
    chart.learn((Spot(0, 3, 3), Side.UP), Spot(3, 4, 8))
    assert join_up(chart, 0) == {0: (0, 0), 1: (-2, -20), 2: (28, -21)}


@pytest.mark.parametrize("seed", range(5))
def test_stairs_that_act_underfoot_do_not_send_it_up_and_down_for_ever(seed):
    floors = {"Below": "....@ e.... p....", "Above": "...... e..... ....p."}
    assert finish(*set_out(seed, floors), limit=1000)


def test_with_no_healer_it_does_not_train_until_it_faints():
    world, explorer = set_out(maps={"Lane": "@" + "," * 8 + "." * 30 + "r"})
    aims = set()
    explorer.explore(lambda: aims.add((world.aim, world.health < 0.3)) or explorer.n_moves > 600)
    assert (Aim.TRAIN, False) in aims and (Aim.TRAIN, True) not in aims


def test_a_trip_by_an_escalator_is_not_given_up_on_the_escalator():
    world, explorer = set_out(maps={"Below": "@..e", "Above": "e..."})
    explorer.explore(lambda: explorer.n_moves > 200 and world.spot == Spot(0, 0, 0))
    memory, far = explorer.memory, Spot(1, 3, 0)
    memory.frontier, memory.untried, n_sweeps = {far}, {}, memory.n_sweeps
    explorer.explore(lambda: world.spot == far)
    assert memory.n_sweeps == n_sweeps


def test_a_place_out_of_reach_does_not_count_as_gone_over():
    world, explorer = set_out(maps={"Hill": "@1", "Pit": "1>.."})
    world.spot = Spot(1, 2, 0)
    explorer.memory.swept_at[0] = 0
    explorer.explore(lambda: explorer.memory.n_sweeps > 5)
    assert explorer.memory.swept_at[0] == 0
