import pytest

import rctai
from rctai import Element
from rctai.pieces import PIECES


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("ELEM_25_DEG_UP", "up25"),
        ("TRACK_ELEM_FLAT_TO_25_DEG_DOWN", "flat_to_down25"),
        ("ELEM_25_DEG_UP_TO_60_DEG_UP", "up25_to_up60"),
        ("ELEM_S_BEND_LEFT", "sbend_left"),
        ("ELEM_LEFT_QUARTER_TURN_5_TILES_25_DEG_UP", "left_quarter_turn5_tiles_up25"),
        ("ELEM_DIAG_25_DEG_DOWN_TO_LEFT_BANK", "diag_down25_to_left_bank"),
        ("Block Brakes", "block_brakes"),
        ("4", "up25"),
    ],
)
def test_names_as_people_spell_them(typed, name):
    assert rctai.piece(typed).name == name


def test_every_piece_is_found_by_its_own_name_and_mirrors_back():
    for piece in PIECES:
        assert rctai.piece(piece.name) is piece
        assert PIECES[piece.plain].name == piece.name.removesuffix("_covered").removesuffix(
            "_at_speed"
        )
    for number in rctai.rides.ride_type_named("wooden").rules.pieces:
        assert PIECES[PIECES[number].mirror].mirror == number


def test_an_unknown_name_gets_the_nearest():
    with pytest.raises(rctai.TrackError, match="did you mean block_brakes"):
        rctai.piece("blok_brakes")


@pytest.mark.parametrize("text", ["up25+chain", "UP25 + Chain", "up25 chain", " up25+CHAIN "])
def test_a_chain_however_it_is_typed(text):
    assert Element.parse(text) == Element(4, 0x80)


def test_elements_read_back_what_they_print():
    for element in (Element.of("brakes", speed=14), Element.of("flat", chain=True), Element(216)):
        assert Element.parse(str(element)) == element


@pytest.mark.parametrize("text", ["brakes@7", "brakes@32", "brakes@fast", "flat@4", "351", ""])
def test_nonsense_is_refused(text):
    with pytest.raises(rctai.TrackError):
        Element.parse(text)
