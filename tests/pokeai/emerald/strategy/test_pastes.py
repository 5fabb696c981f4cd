import os

import pytest
from click.testing import CliRunner

from pokeai.battle import parse_team
from pokeai.cli import main
from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.state.pokemon import Pokemon
from pokeai.emerald.strategy.pastes import write_paste

needs_rom = pytest.mark.skipif(not os.environ.get("POKEAI_ROM"), reason="set POKEAI_ROM")


@needs_rom
def test_a_paste_reads_back_with_the_games_own_stats():
    from pokeai import read_rom

    tables, modest, ivs, evs = Tables(read_rom()), 15, (1, 9, 17, 25, 31, 4), (8, 0, 40, 252, 99, 0)
    stats = tables.species(285).stats_at(50, ivs, evs, modest)
    swampert = Pokemon(285, 50, 1, stats, (57, 89), (15, 10), ivs, evs, modest, 67, 200)
    [read] = parse_team(write_paste([swampert], tables))
    assert (read.species.name, read.item.name) == ("Swampert", "Leftovers")
    assert tuple(read.stats) == tuple(stats[i] for i in (0, 1, 2, 4, 5, 3))


@needs_rom
def test_the_command_prints_a_trainers_team():
    result = CliRunner().invoke(main, ["team", "roxanne"])
    team = [(each.species.name, each.level) for each in parse_team(result.stdout)]
    assert team == [("Geodude", 12), ("Geodude", 12), ("Nosepass", 15)]


def test_the_command_wants_a_trainer_or_a_save():
    result = CliRunner().invoke(main, ["team"])
    assert (result.exit_code, result.output.count("\n")) == (1, 1)
