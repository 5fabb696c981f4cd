"""`pokeai battle` on battles under way."""

import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from pokeai.battle import Stages, read_team, solve
from pokeai.cli import main
from pokeai.commands._position import Facts, read_position

PATHS = [Path(__file__).with_name(f"team_{side}.txt") for side in "ab"]


def run(*arguments, paths=PATHS):
    return CliRunner().invoke(main, ["battle", *map(str, [*paths, *arguments])])


def position(weather=None, teams=None, **facts):
    facts = Facts(**dict.fromkeys(Facts._fields, ()) | facts)
    return read_position(teams or list(map(read_team, PATHS)), facts, weather, False)


def test_it_reports_the_strategy():
    strategy = solve(position(hp=["b=40%"]), nodes=5000)
    arguments = "--hp", "b=40%", "--nodes", 5000
    report = json.loads(run(*arguments, "--json").stdout)
    assert report["win_chance"] == strategy.win_chance
    assert [tuple(each.values()) for each in report["mix"]] == [
        (str(action), share) for action, share in strategy.mix.items()
    ]
    assert f"Chance of winning: {strategy.win_chance:.0%}" in run(*arguments).stdout


def test_every_fact_reaches_the_position():
    battle = position(
        "Rain:3",
        out=["swampert"],
        hp=["a = 50 %", "Zapdos=0", "B=100/404"],
        status=["a=BRN", "b:Swampert=sleep:2"],
        stages=["a=+2 Atk, spe-1", "b=1def"],
        spikes=["b=2"],
        screen=["a=Light Screen:2"],
    )
    (ours,), (theirs,) = (side.out for side in battle.sides)
    assert (ours.hp, ours.status, theirs.hp, theirs.sleep) == (171, "burn", 100, (1, 3))
    assert [side.active[0].stages for side in battle.sides] == [Stages(2, speed=-1), Stages(0, 1)]
    assert (battle.theirs.team[0].hp, battle.theirs.spikes, battle.ours.light_screen) == (0, 2, 2)
    assert (battle.weather, battle.weather_turns) == ("rain", 3)


def test_a_fainted_pokemon_is_replaced():
    assert position(hp=["a=0"]).replacing
    assert not position(hp=["Tyranitar=0"]).replacing


def test_sand_stream_acts_unless_the_weather_is_given():
    assert [position(sky, hp=["a=9"]).weather for sky in (None, "none")] == ["sand", None]


def test_intimidate_acts_only_on_the_first_turn(tmp_path):
    (path := tmp_path / "team").write_text("Salamence\n- Fly\n")
    teams = [read_team(path)] * 2
    assert position(teams=teams).ours.active[0].stages.attack == -1
    assert position(teams=teams, hp=["a=9"]).ours.active[0].stages.attack == 0
    assert "say a:Salamence or b:Salamence" in run("--hp", "Salamence=1", paths=[path] * 2).stderr


@pytest.mark.parametrize("budget", [("--depth", 3), ("--nodes", 20_000)])
def test_spore_is_last_under_sleep_clause(tmp_path, budget):
    paths = tmp_path / "a", tmp_path / "b"
    paths[0].write_text("Breloom\nEVs: 252 Atk / 252 Spe\nJolly Nature\n- Spore\n- Mach Punch\n")
    paths[1].write_text("Snorlax\n- Return\n\nMetagross\n- Psychic\n")

    def best(*arguments):
        arguments = *budget, "--hp", "Metagross=5%", "--json", *arguments
        report = json.loads(run("--status", "Metagross=sleep", *arguments, paths=paths).stdout)
        return report["ranking"][0]["action"]

    assert (best(), best("--format", "gen3ou")) == ("Spore", "Mach Punch")


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("--hp", "45%", "say whose"),
        ("--hp", "a=101%", "at most 100%"),
        ("--hp", "a=999", "from 0 to 342"),
        ("--hp", "a=5/300", "full HP is 342"),
        ("--hp", "Mew=1", "not on either team"),
        ("--hp", "c:Zapdos=1", "not a side"),
        ("--status", "a=sad", "not a status"),
        ("--status", "a=burn:2", "only sleep"),
        ("--stages", "a=+7atk", "from -6 to 6"),
        ("--stages", "Skarmory=+1atk", "not out"),
        ("--spikes", "a=x", "not a whole number"),
        ("--weather", "fog", "not weather"),
        ("--threads", "0", "threads must be"),
    ],
)
def test_a_bad_fact_is_named_in_one_line(option, value, message):
    result = run(option, value)
    assert (result.exit_code, len(result.stderr.splitlines())) == (1, 1)
    assert message in result.stderr
