import os
import struct
from pathlib import Path

import pytest

from pokeai import BattleError
from pokeai.battle import dex

# Offsets of Emerald's tables.
NATIONAL_NUMBERS, BASE_STATS, POKEDEX = 0x31DC82, 0x3203CC, 0x56B5B0
MOVES, ITEMS, TYPE_CHART, ABILITY_NAMES = 0x31C898, 0x5839A0, 0x31ACE8, 0x31B6DB
LETTERS = {0xBB + i: chr(ord("a") + i) for i in range(26)} | {0x1B: "e", 0x06: "e"}


@pytest.fixture(scope="module")
def cartridge():
    if "POKEAI_ROM" not in os.environ:
        pytest.skip("set POKEAI_ROM to compare the dex with the cartridge")
    return Path(os.environ["POKEAI_ROM"]).read_bytes()


def spelling(text):
    return "".join(LETTERS.get(byte, "") for byte in text.partition(b"\xff")[0])


def test_the_tables_are_generation_three():
    assert {species.number for species in dex.SPECIES} == set(range(1, 387))
    assert [move.number for move in dex.MOVES] == list(range(1, 355))
    assert [nature.number for nature in dex.NATURES] == list(range(25))
    assert dex.SPECIES["Clefable"].types == ("Normal",)
    assert dex.SPECIES["Clefable"].abilities == ("Cute Charm",)
    assert dex.SPECIES["Pidgey"].abilities == ("Keen Eye",)
    assert dex.effectiveness("Ghost", ["Steel"]) == 0.5
    assert dex.effectiveness("Grass", dex.SPECIES["Swampert"].types) == 4
    assert dex.MOVES["Waterfall"].chance == dex.MOVES["Volt Tackle"].chance == 0
    assert dex.NATURES[3].name == "Adamant"


@pytest.mark.parametrize(
    ("typed", "name"),
    [("MR. MIME", "Mr. Mime"), ("nidoran♀", "Nidoran-F"), ("farfetchd", "Farfetch'd")],
)
def test_names_match_however_they_are_typed(typed, name):
    assert dex.SPECIES[typed].name == name


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(BattleError, match="did you mean Earthquake"):
        dex.MOVES["earthqake"]
    assert dex.MOVES.get(dex.SPECIES[1]) is None


def test_species_match_the_cartridge(cartridge):
    for index, number in enumerate(struct.unpack_from("<411H", cartridge, NATIONAL_NUMBERS), 1):
        if species := dex.SPECIES.get(number):
            row = cartridge[BASE_STATS + 28 * index :][:28]
            assert species.base_stats == (*row[:3], *row[4:6], row[3])
            assert {dex.TYPES[name].number for name in species.types} == set(row[6:8])
            abilities = [dex.ABILITIES[name].number for name in species.abilities]
            assert abilities == [ability for ability in dict.fromkeys(row[22:24]) if ability]
            assert species.gender == {0: "M", 254: "F", 255: "N"}.get(row[16], "")
            assert (species.weight,) == struct.unpack_from(
                "<H", cartridge, POKEDEX + 32 * number + 14
            )


def test_moves_match_the_cartridge(cartridge):
    for move in dex.MOVES:
        row = struct.unpack_from("<7BbB", cartridge, MOVES + 12 * move.number)
        _, power, kind, accuracy, pp, chance, target, priority, flags = row
        assert (move.type, move.pp, move.priority) == (dex.TYPES[kind].name, pp, priority)
        assert move.power == (power if power > 1 else 0)
        # The cartridge keeps figures that some moves' scripts never read.
        assert move.accuracy == accuracy or (move.accuracy == 0 and accuracy >= 95), move
        assert move.chance == chance or chance in (0, 100), move
        assert {"foes": 8, "others": 32, "random": 4}.get(move.target, 0) == target & 44, move
        for bit, trait in ((1, "contact"), (4, "reflectable"), (8, "snatchable")):
            assert (trait in move.traits) == bool(flags & bit), move


def test_moves_that_share_a_script_share_their_added_effects(cartridge):
    """Later generations gave some moves a rider, such as Waterfall's flinch."""
    first_with = {}
    for move in dex.MOVES:
        twin = first_with.setdefault(cartridge[MOVES + 12 * move.number], move)
        assert move.stages == twin.stages, move
        assert move.ailment == twin.ailment or move.name == "Bounce", move
        assert ("high_critical" in move.traits) == ("high_critical" in twin.traits), move


def test_the_type_chart_matches_the_cartridge(cartridge):
    rows = struct.iter_unpack("3B", cartridge[TYPE_CHART:][:336])
    listed = {(attack, target): tenths / 10 for attack, target, tenths in rows}
    for attack in dex.TYPES:
        assert attack.factors == tuple(listed.get((attack.number, n), 1) for n in range(18))


def test_items_and_abilities_match_the_cartridge(cartridge):
    for item in dex.ITEMS:
        row = cartridge[ITEMS + 44 * item.number :][:44]
        assert spelling(row[:14]) == dex.plain(item.name)
        if row[18] and item.amount:  # it has an effect when held
            assert item.amount == row[19], item
    for ability in dex.ABILITIES:
        name = cartridge[ABILITY_NAMES + 13 * ability.number :][:13]
        assert spelling(name) == dex.plain(ability.name)
