"""Which changed copies of the real game are accepted. Each is randomised here, by hand."""

import struct

import pytest

import pokeai
from pokeai.console.emulator import ROM
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.strategy import starters
from pokeai.errors import RomError, RunError
from pokeai.runs.record import Run

MAGIKARP, MEWTWO, CATERPIE = 129, 150, 10


def patched(rom, address, data):
    return rom[: address - ROM] + data + rom[address - ROM + len(data) :]


@pytest.fixture
def randomised(rom):
    rom = patched(rom, at.STARTERS, struct.pack("<3H", MAGIKARP, MEWTWO, CATERPIE))
    return patched(rom, at.RANDOMISERS_PATCHES[0][0], b"\x10\x20")


def test_a_randomised_game_is_read_with_its_own_starters(randomised, tmp_path):
    (tmp_path / "game.gba").write_bytes(randomised)
    assert pokeai.read_rom(tmp_path / "game.gba") == randomised
    assert starters.choices(randomised) == ("magikarp", "mewtwo", "caterpie", "best")
    assert starters.ball_of("best", randomised) == starters.ball_of("mewtwo", randomised)
    assert starters.ball_of("caterpie", randomised) == "mudkip"


@pytest.mark.parametrize(
    ("address", "reason"),
    [
        (at.OVERWORLD_SCREEN, "the game's code"),
        (at.MAP_GROUPS, "the game's maps"),
        (at.TYPE_CHART, "the game's type chart"),
        (at.STARTERS, "table of starters"),
        (at.LEARNSETS + 4, "table of species"),
        (at.MOVES + 12 + 2, "table of moves"),
        (at.MACHINE_MOVES + 2 * 52, "table of TMs"),
        (at.TRAINERS + 40 + 38, "table of trainers"),
    ],
)
def test_a_hack_is_refused_with_the_reason(rom, tmp_path, address, reason):
    (tmp_path / "game.gba").write_bytes(patched(rom, address, b"\xee\x7f"))
    with pytest.raises(RomError, match=reason):
        pokeai.read_rom(tmp_path / "game.gba")


def test_a_run_from_before_roms_were_recorded_takes_only_the_game_as_sold(
    rom, randomised, tmp_path
):
    run = Run(tmp_path, "starter", 0, "mudkip", "maps")
    run.check_rom(rom)
    with pytest.raises(RunError, match="another ROM"):
        run.check_rom(randomised)


def test_evolutions_come_at_their_levels(rom):
    tables = Tables(rom)
    names = [tables.species(tables.species_at(283, level)).name for level in (15, 16, 35, 36)]
    assert names == ["MUDKIP", "MARSHTOMP", "MARSHTOMP", "SWAMPERT"]
