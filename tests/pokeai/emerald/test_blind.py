from types import SimpleNamespace

import pytest

from pokeai.emerald import blind
from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.stuck import Stuck
from pokeai.pathfinding.grid import Side
from tests.pokeai.emerald.overworld import Overworld
from tests.pokeai.emerald.stand_in import SAVE_2

HOUSE, TOWN = 0x0101, Place.LITTLEROOT_TOWN


@pytest.fixture
def world(monkeypatch):
    no_battles = SimpleNamespace(handle=lambda: False, tidy_up=lambda: None)
    monkeypatch.setattr(blind, "Team", lambda *_: no_battles)
    world = Overworld().draw(HOUSE, ".#L .#. ...", warps=[((2, 0), TOWN)])
    world.put(SAVE_2 + 0x14, "H", 0x602)  # the options are already the fastest
    return world.draw(TOWN, "L.", warps=[((0, 0), HOUSE)]).start(HOUSE, (0, 0))


def test_the_way_out_is_found_with_no_map(world):
    events = []
    agent = blind.BlindAgent(world, b"", on_event=lambda *event: events.append(event))
    agent.play("littleroot-town")
    assert world.place == TOWN and events[-1] == ("milestone", "littleroot-town")


def test_the_explorer_hears_what_is_said_and_only_once(world):
    world.on_a[1, 0] = lambda: world.say("A wall")
    agent = blind.BlindAgent(world, b"")
    assert (agent.walk(Side.RIGHT), agent.press_a(), agent.walk(Side.DOWN)) == ("", "A wall", "")
    assert agent.spot.tile == (0, 1)


def test_exploring_has_an_end(world, monkeypatch):
    monkeypatch.setattr(blind, "_FRAMES_TO_GIVE_UP", 50)
    with pytest.raises(Stuck, match="did not lead to oldale-town"):
        blind.BlindAgent(world, b"").play()
