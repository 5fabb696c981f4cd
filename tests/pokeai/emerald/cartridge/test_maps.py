import pytest

from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.maps import Atlas, Cell, Template
from pokeai.errors import SaveError
from tests.pokeai.emerald.stand_in import Rom, pack

HERE, THERE = 0x0102, 0x0304


def test_a_cell_is_a_metatile_a_collision_and_an_elevation():
    rom = Rom()
    rom.add_map(HERE, [[0x3002, 0x0401, 0x1215], [0x3000] * 3], kind=5)
    game_map = Atlas(rom)[HERE]
    assert game_map.layout.rows[0] == [Cell(False, 2, 3), Cell(True, 1, 0), Cell(False, 0x15, 1)]
    assert game_map.blocked.tolist() == [[False, True, False], [False] * 3]
    assert game_map.is_underwater and not game_map.is_outdoors
    assert (game_map.grass_rate, game_map.water_rate) == (0, 0)


def test_a_maps_events_neighbours_and_scripts():
    people = [pack("3BxhhBBHHHIHxx", 2, 17, 0, 5, 6, 4, 8, 0x11, 1, 3, 0x8000100, 0x321)]
    warps = [pack("hh4B", 1, 2, 3, 7, 4, 3)]
    weather = pack("hhBxHHxxI", 0, 0, 3, 2, 0, 0)
    triggers = [weather, pack("hhBxHHxxI", 3, 4, 3, 0x4050, 2, 0x8000200)]
    signs = [pack("HHBBxxI", 7, 8, 0, 1, 0x8000300), pack("HHBBxxHH", 9, 1, 3, 7, 13, 6)]
    rom = Rom()
    events = people, warps, triggers, signs
    rom.add_map(HERE, [[0]], events, [(2, -3, THERE)], pack("BIBI", 3, 0x8000400, 1, 0x8000500))
    rom.put(at.ENCOUNTER_HEADERS, "BBxx4IB", 1, 2, rom.store(b"\x14"), 0, 0, 0, 0xFF)
    rom.put(at.HEAL_LOCATIONS + 8, "BBhh", 1, 2, 6, 17)
    atlas = Atlas(rom)
    game_map = atlas[HERE]
    assert game_map.people == [Template(2, 17, (5, 6), 4, 8, 3, 0x8000100, 0x321, True)]
    assert game_map.warps == [((1, 2), THERE, 7)]
    assert game_map.triggers == [((3, 4), 0x4050, 2, 0x8000200)]
    assert game_map.signs == [((7, 8), 0x8000300)]
    assert game_map.hidden_items == [((9, 1), 3, 13, 0x1FA)]
    assert game_map.connections == [(2, -3, THERE)]
    assert game_map.scripts == {3: 0x8000400, 1: 0x8000500}
    assert (game_map.grass_rate, game_map.water_rate) == (20, 0)
    assert atlas.landings[HERE] == [(6, 17)]


def test_a_map_that_does_not_exist_is_blamed_on_the_save():
    with pytest.raises(SaveError, match=r"no map 3\.4"):
        Atlas(Rom())[THERE]
