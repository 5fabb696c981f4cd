import pytest

from pokeai.emerald.state.pokemon import Pokemon, Status, TornRecord, decode_pokemon, read_boxes
from pokeai.errors import SaveError
from tests.pokeai.emerald.stand_in import (
    GROWL,
    MUDKIP,
    ORAN_BERRY,
    STORAGE,
    TACKLE,
    Console,
    record,
)

TABLES = Console().tables


def test_a_record_is_decrypted_in_each_of_its_24_orders():
    genes = 0b1_0_00110_00101_00100_00011_00010_11111
    for personality in range(0xF0000000, 0xF0000000 + 24):
        assert decode_pokemon(record(personality, genes=genes), TABLES) == Pokemon(
            species=MUDKIP,
            level=5,
            hp=18,
            stats=(20, 12, 10, 9, 11, 13),
            moves=(TACKLE, GROWL),
            pp=(35, 34),
            ivs=(31, 2, 3, 4, 5, 6),
            evs=(1, 2, 3, 4, 5, 6),
            personality=personality,
            ability=6,
            item=ORAN_BERRY,
            status=Status.POISON,
            experience=135,
            friendship=90,
        )


def test_an_egg_cannot_fight():
    assert not decode_pokemon(record(genes=1 << 30), TABLES).can_fight


def test_a_boxed_pokemon_gets_its_level_and_stats_from_its_experience():
    console, adamant, level_50 = Console(), 3, 117_360
    console.write(STORAGE + 4 + 80 * 32, record(adamant, experience=level_50)[:80])
    console.write(STORAGE + 4 + 80 * 419, record(experience=level_50 - 1)[:80])
    boxes = read_boxes(console, TABLES)
    assert {place: pokemon.level for place, pokemon in boxes.items()} == {(1, 2): 50, (13, 29): 49}
    assert boxes[1, 2].stats == (110, 82, 55, 45, 49, 55)


@pytest.mark.parametrize(
    ("data", "error"),
    [
        (record()[:40] + bytes(4) + record()[44:], TornRecord),
        (record(moves=(0,)), TornRecord),
        (record(species=260), SaveError),
        (record(moves=(355,)), SaveError),
    ],
    ids=["half decrypted", "no moves", "glitch species", "glitch move"],
)
def test_a_bad_record_is_an_error_in_the_party_and_an_egg_in_a_box(data, error):
    with pytest.raises(error):
        decode_pokemon(data, TABLES)
    assert decode_pokemon(data[:80], TABLES).is_egg
