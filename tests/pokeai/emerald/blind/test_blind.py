"""The blind explorer's body and party: on a stand-in for the game, and then on the game."""

import struct
import subprocess
import sys
from dataclasses import replace

import pytest

from pokeai import Emulator, Side
from pokeai.emerald.blind.battles import BlindParty, in_sight
from pokeai.emerald.blind.body import BlindBody
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.game import Game
from pokeai.emerald.input.controls import Controls
from pokeai.emerald.situation import Kind, read_situation
from pokeai.emerald.state.field import Field
from pokeai.emerald.strategy.keepsakes import FREE_HAND, look_over
from pokeai.emerald.stuck import Stuck
from pokeai.explorer import Aim, Explorer
from pokeai.runs.blind import BlindRun
from tests.pokeai.emerald.stagehand import Stagehand
from tests.pokeai.emerald.stand_in import MUDKIP, Console

POOCHYENA = 286


def test_the_blind_explorer_loads_no_story_map_or_script():
    code = "import sys, pokeai.emerald.blind.body; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "pokeai.explorer" in loaded
    forbidden = {"story", "maps", "scripts", "travel", "deciding", "team"}
    assert not [name for name in loaded if "pokeai." in name and forbidden & {*name.split(".")}]


def test_a_policy_sees_neither_the_foes_bench_nor_the_badges():
    console = Console()
    console.start_battle(Kind.TRAINER)
    whole = replace(read_situation(console, console.tables), badges=(True,) * 8)
    seen = in_sight(whole)
    assert whole.foes[1] and seen.foes == (whole.foes[0], *[None] * 5)
    assert not any(seen.badges) and seen.party == whole.party


def blind(console, rom, is_wary=False):
    controls = Controls(console)
    party = BlindParty(controls, rom, None, lambda *_: None, FREE_HAND)
    return BlindBody(controls, party, "mudkip", 0, is_wary), party


@pytest.mark.parametrize(
    "question, is_wary, aim, answers",
    [
        ("Trade?", False, Aim.EXPLORE, [True, False]),
        ("Trade?", True, Aim.EXPLORE, [False, True]),
        ("Sail back?", False, Aim.STAY, [False, True]),
        ("Rest your team?", True, Aim.STAY, [True, False]),
    ],
)
def test_a_question_that_comes_round_again_gets_the_other_answer(question, is_wary, aim, answers):
    console, given = Console(), []

    def scene():
        for _ in range(2):
            given.append((yield from console.ask(question)))
        console.lock(False)

    body, party = blind(console, console.rom, is_wary)
    party.aim = aim
    console.play(scene())
    assert body.settle() == question and given == answers


@pytest.fixture(scope="module")
def oldale(rom):
    with Emulator(rom) as emulator:
        stage = Stagehand(emulator, Tables(rom))
        stage.new_game()
        stage.set_party(stage.pokemon(MUDKIP, 9, hp=9, about_to_grow=True))
        return emulator.get_state()


@pytest.fixture
def stage(rom, oldale):
    with Emulator(rom, state=oldale) as emulator:
        yield Stagehand(emulator, Tables(rom))


def test_a_bump_in_stride_takes_three_frames(stage, rom):
    body, _ = blind(stage.emulator, rom)
    body.walk(Side.LEFT)
    spot, frame = body.spot, stage.emulator.frame
    assert (body.walk(Side.UP), body.press_a(), body.spot) == ("", "", spot)
    assert stage.emulator.frame - frame == 3


@pytest.mark.parametrize("place", [Place.OLDALE_TOWN_MART, Place.OLDALE_TOWN_POKEMON_CENTER_1F])
def test_a_shop_and_a_center_are_explored_and_left_without_a_look_at_the_world(
    stage, rom, monkeypatch, place
):
    stage.warp(place, 3, 5)
    game = Game(stage.emulator, rom)
    for name in ("flag", "var", "cells", "people", "templates", "underfoot", "elevation"):
        monkeypatch.delattr(Field, name)
    monkeypatch.setattr(Field, "badge_flags", (False,) * 8)  # a battle reads them, and blanks them
    body, party = blind(stage.emulator, rom)
    body.settle()
    explorer, money = Explorer(body, party), game.money
    visits = explorer.chart.visits
    explorer.explore(lambda: len(visits[place]) > 35 and game.map == Place.OLDALE_TOWN)
    assert game.money == money and stage.emulator.frame < 60_000
    assert bool(explorer.memory.healers) == (party.health == 1) == ("CENTER" in place.name)


def test_a_shiny_stops_the_run_in_its_battle(stage, rom):
    stage.shiny_battle(POOCHYENA, 3)
    with pytest.raises(Stuck, match="shiny"):
        BlindRun(stage.emulator, rom).play("stone-badge")
    assert stage.field.in_battle


def test_a_players_pokemon_and_options_are_left_as_they_were(stage, rom):
    stage.set_party(stage.pokemon(MUDKIP, 15, moves=(33, 45, 189, 55), about_to_grow=True))
    stage.write(stage.emulator.u32(at.SAVE_BLOCK_2_POINTER) + 0x14, struct.pack("<H", 1))
    game = Game(stage.emulator, rom)
    keepsakes, (before,) = look_over(game), game.party
    stage.wild_battle(POOCHYENA, 8)
    BlindRun(stage.emulator, rom, keepsakes=keepsakes).play("0.02-hours")
    (after,) = game.party
    assert (after.level, after.species, after.moves) == (16, MUDKIP, before.moves)
    assert game.options == 1 and game.is_free
