import pytest

from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge import text
from pokeai.emerald.cartridge.tables import Encounter, ItemFacts, Move, Tables
from tests.pokeai.emerald.stand_in import (
    BIDE,
    GROWL,
    MUD_SLAP,
    MUDKIP,
    POKE_BALL,
    TACKLE,
    WATER_GUN,
    Rom,
    letters,
    pack,
)


def test_a_species_is_gathered_from_its_tables():
    rom = Rom()
    rom.put(at.MACHINE_MOVES, "58H", *range(100, 158))
    rom.put(at.MACHINE_LEARNSETS + 8 * MUDKIP, "II", 1 << 2, 1 << 20)  # TM03 and HM03
    tables = Tables(rom)
    mudkip = tables.species(MUDKIP)
    assert (mudkip.name, mudkip.number, mudkip.base) == ("MUDKIP", 258, (50, 70, 50, 40, 50, 50))
    assert (mudkip.types, mudkip.abilities) == ((11, 11), (67, 6))
    assert (mudkip.catch_rate, mudkip.experience_yield) == (45, 65)
    assert mudkip.machine_moves == {102, 152}
    assert tables.machines[341] == 152
    assert mudkip.moves_at(15) == (GROWL, MUD_SLAP, WATER_GUN, BIDE)
    assert tables.experience_at(MUDKIP, 100) == 1_059_860


def test_moves_items_and_types():
    rom = Rom()
    rom.put(at.MOVES + 12 * TACKLE, "5B", 7, 35, 1, 95, 30)
    rom.put(at.MOVE_NAMES + 13 * TACKLE, "13s", letters("TACKLE"))
    rom.put(at.TYPE_CHART, "9B", 11, 10, 20, 11, 5, 20, 11, 12, 5)
    tables = Tables(rom)
    assert tables.move(TACKLE) == Move("TACKLE", effect=7, power=35, type=1, accuracy=95, pp=30)
    assert tables.item(POKE_BALL) == ItemFacts("ITEM", price=200, pocket=1)
    foes = (10, 10), (10, 5), (10, 12), (12, 2)
    assert [tables.effectiveness(11, types) for types in foes] == [2, 4, 1, 0.5]


@pytest.mark.parametrize(
    ("flags", "rest", "item", "moves"),
    [
        (0, pack("xx"), 0, (TACKLE, GROWL, MUD_SLAP)),
        (1, pack("4Hxx", BIDE, TACKLE, 0, 0), 0, (BIDE, TACKLE)),
        (2, pack("H", 139), 139, (TACKLE, GROWL, MUD_SLAP)),
        (3, pack("5H", 139, BIDE, TACKLE, 0, 0), 139, (BIDE, TACKLE)),
    ],
)
def test_a_trainers_team_in_each_of_its_four_layouts(flags, rest, item, moves):
    rom = Rom()
    party = rom.store(pack("HBxH", 100, 7, MUDKIP) + rest + pack("HBxH", 255, 9, MUDKIP) + rest)
    entry = flags, 0, 0x80, 0, letters("AB"), 13, 22, 0, 0, False, 0, 2, party
    rom.put(at.TRAINERS + 40 * 5, "4B12s4H?3xIB3xI", *entry)
    trainer = Tables(rom).trainer(5)
    assert (trainer.name, trainer.items, trainer.is_double) == ("AB", (13, 22), False)
    assert [(p.level, p.iv) for p in trainer.team] == [(7, 12), (9, 31)]
    assert {(p.species, p.item, p.moves) for p in trainer.team} == {(MUDKIP, item, moves)}
    # The letters of AB and MUDKIP add up to 0x61D, and a woman's Pokémon start from 0x78.
    assert [p.personality for p in trainer.team] == [0x61D78, 0xC3A78]


def test_wild_pokemon_come_with_their_odds():
    rom = Rom()
    slots = rom.store(b"".join(pack("BBH", 2, 3 + i, MUDKIP) for i in range(5)))
    rom.put(at.ENCOUNTER_HEADERS, "BBxx4IB", 1, 2, 0, rom.store(pack("II", 4, slots)), 0, 0, 0xFF)
    encounters = Tables(rom).encounters
    assert encounters[1] == Encounter(0x102, True, MUDKIP, level=4, chance=0.3, steps=45)
    assert sum(slot.chance for slot in encounters) == pytest.approx(1)


def test_text_loses_its_control_codes_and_what_follows_its_end():
    colour, new_line = b"\xfc\x01\xbb", b"\xfe"
    assert text.decode(b"\xc2\xdd" + colour + new_line + b"\xa2\xab\xff\xbb") == "Hi 1!"
    assert text.encode("Hi 1!") == b"\xc2\xdd\x00\xa2\xab"
