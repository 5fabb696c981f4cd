"""Games that the agent would never have left so: edited, glitched, or on a strange screen."""

import struct

import pytest

from pokeai import Emulator, PokeaiError, SaveError
from pokeai.emerald import story
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.flags import FIRST_BADGE_FLAG
from pokeai.emerald.cartridge.maps import Atlas
from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.input.scenes import Scenes
from pokeai.emerald.state.pokemon import BOXED_RECORD_SIZE, TornRecord, decode_pokemon
from pokeai.emerald.strategy.translation import translate_pokemon
from tests.pokeai.emerald.stagehand import Stagehand, encode_pokemon
from tests.pokeai.emerald.test_agent import Progress

MUDKIP, TACKLE = 283, 33
# Scripts: setvar, special and waitstate, with the game's numbers for them
QUESTIONNAIRE = struct.pack("<BHHBHB", 0x16, 0x8004, 20, 0x25, 0x62, 0x27)
SLOT_MACHINE = struct.pack("<BHBH", 0xB4, 50, 0x89, 0)


def record(species=MUDKIP, move=TACKLE, level=5, stat=20, hp=20):
    return encode_pokemon(species, level, [move], [35], [stat] * 6, hp, personality=7)


@pytest.mark.parametrize(
    ("glitch", "named"),
    [
        (record(species=0x40E9), "species 0x40e9"),
        (record(species=260), "species 0x104"),
        (record(move=0x1000), "move 0x1000"),
    ],
    ids=range(3),
)
def test_a_glitch_pokemon_is_named_in_the_party_and_left_alone_in_a_box(glitch, named):
    with pytest.raises(SaveError, match=named):
        decode_pokemon(glitch, Tables(b""))
    boxed = decode_pokemon(glitch[:BOXED_RECORD_SIZE], Tables(b""))
    assert boxed.is_egg and boxed.personality == 7


def test_a_bad_egg_keeps_its_slot():
    damaged = bytearray(record())
    damaged[40] ^= 1
    with pytest.raises(TornRecord):
        decode_pokemon(damaged, Tables(b""))
    assert decode_pokemon(damaged[:BOXED_RECORD_SIZE], Tables(b"")).is_egg
    damaged[19] |= 1  # as the game marks it on noticing
    assert decode_pokemon(damaged, Tables(b"")).is_egg


def test_a_pokemon_with_no_moves_is_an_error_of_ours():
    with pytest.raises(PokeaiError, match="knows no moves"):
        decode_pokemon(record(move=0), Tables(b""))


def test_a_map_that_the_game_lacks_is_named(rom):
    with pytest.raises(SaveError, match=r"no map 112\.112"):
        Atlas(rom)[0x7070]


def test_edited_numbers_are_brought_within_the_engines_limits(rom):
    tables = Tables(rom)
    edited = decode_pokemon(record(level=255, stat=9999, hp=0xFFFF), tables)
    member = translate_pokemon(edited, tables)
    assert (member.level, member.hp, set(member.stats)) == (100, 999, {999})


@pytest.mark.parametrize(
    ("badges", "goal"),
    [
        (range(8), "beat Wally on Victory Road"),
        (range(2), "deliver the letter"),
        (range(3), "get Rock Smash"),
        (range(6), "get Strength"),
        ([0, 1, 2, 3, 4, 6, 7], "get the Devon Scope"),
        ([0, 2, 3], "knuckle-badge"),
    ],
)
def test_a_badge_settles_the_goals_before_it_but_not_those_still_needed(badges, goal):
    progress = Progress()
    progress.flags.update(FIRST_BADGE_FLAG + badge for badge in badges)
    assert story.next_goal(progress).name == goal


def test_screens_that_ask_before_they_quit_are_left(rom):
    with Emulator(rom) as emulator:
        stage = Stagehand(emulator, Tables(rom))
        stage.new_game()
        for script in (QUESTIONNAIRE, SLOT_MACHINE):
            stage.run(script)
            stage.controls.wait(120)
            assert stage.controls.callback != at.OVERWORLD_SCREEN
            Scenes(stage.controls, lambda: False).settle()
            assert stage.field.is_free
