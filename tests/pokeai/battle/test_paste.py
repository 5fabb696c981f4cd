import contextlib
import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from pokeai import BattleError
from pokeai.battle import Battle, dex, parse_team, read_team, search
from pokeai.battle.judgement import OPPONENTS
from pokeai.battle.paste import MAX_SIZE
from pokeai.battle.pokemon import HIDDEN_POWER_TYPES, hidden_power_of
from pokeai.cli import main
from pokeai.commands.battle import command

TEAM_A, TEAM_B = (Path(__file__).with_name(f"team_{side}.txt") for side in "ab")
TEXT = TEAM_A.read_text()
TEAM = parse_team(TEXT)


def one(text):
    (member,) = parse_team(text)
    return member


@pytest.mark.parametrize(
    "evs",
    [
        "252 HP / - Atk / 252+ SpA / 4 Spe",
        "252 HP / - Atk / 252+ SpA / 4 Spe (Modest)",
        "252 HP / 0\N{MINUS SIGN} Atk / 252 +SpA / 4 Spe",
        "252 HP / 252 SpA+ / 4 Spe\nModest Nature",
    ],
)
def test_signs_among_the_evs_give_the_nature(evs):
    zapdos = one(f"Zapdos @ Leftovers\nEVs: {evs}\n- Thunderbolt")
    assert (str(zapdos.nature), zapdos.stats.attack, zapdos.stats.sp_attack) == ("Modest", 194, 383)


@pytest.mark.parametrize(
    ("evs", "message"),
    [
        ("252+ SpA", "one with -"),
        ("252+ HP / - Atk", "not HP"),
        ("252+ SpA / 252+ Spe / - Atk", "one stat with"),
        ("252+ SpA / - Atk (Timid)", "contradict Timid"),
    ],
)
def test_signs_that_fit_no_one_nature_are_refused(evs, message):
    with pytest.raises(BattleError, match=message):
        one(f"Zapdos\nEVs: {evs}\n- Thunderbolt")


def test_the_newer_export_gives_the_same_team_as_the_older():
    newer = "Zapdos\n[(select ability)] @ (no item)\n- Hidden Power [Ice]\n- \n- \n- \nShiny\n"
    assert parse_team(2 * newer) == 2 * [one("Zapdos\n- Hidden Power Ice")]


def test_every_field_is_read():
    tyranitar, skarmory = TEAM
    assert tyranitar.stats == (342, 402, 255, 203, 235, 221)
    assert (tyranitar.gender, skarmory.gender, skarmory.level) == ("M", "F", 88)
    assert (str(tyranitar.item), str(skarmory.ability)) == ("Leftovers", "Keen Eye")
    assert list(map(str, skarmory.moves)) == ["Spikes", "Whirlwind", "Toxic", "Protect"]
    assert skarmory.pp == (32, 32, 16, 16)
    assert tyranitar.hidden_power == (dex.TYPES["Bug"], 70)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("\n", "\r"),
        ("\n", "  \n\n\t"),
        ("\n\n", "\n"),
        ("\n\n", "\n---\n"),
        ("\n\n", "\n```\n# a note\n"),
        (" ", "\N{NO-BREAK SPACE}"),
        ("- ", "-"),
        ("- ", ""),
        ("- ", "\N{EN DASH} "),
        ("- ", "\N{ZERO WIDTH SPACE}• "),
        (" / ", "/"),
        (" @ ", "@"),
        ("Ability", "Trait"),
        ("Adamant Nature", "Adamant nature (+Atk, -SpA)"),
        ("Adamant Nature", "Nature: Adamant"),
        ("252 Atk / 252 Spe\nAdamant Nature", "252+ Atk / - SpA / 252 Spe (Adamant)"),
        (" @ Leftovers\nAbility: Keen Eye", "\n[Keen Eye] @ Leftovers"),
        ("252 Spe", "252 Spd"),
        ("252 SpD", "252 SDef"),
        ("Hidden Power [Bug]", "HP Bug"),
        ("Hidden Power [Bug]", "Hidden Power (Bug)"),
        ("Hidden Power [Bug]", "Hidden Power\nHidden Power: Bug"),
        ("Shiny: Yes", "Tera Type: Fairy\nDynamax Level: 3\nGigantamax: Yes\nPokeball: Beast Ball"),
    ],
)
def test_other_spellings_give_the_same_team(old, new):
    assert old in TEXT
    assert parse_team(TEXT.replace(old, new)) == TEAM


@pytest.mark.parametrize("change", [str.upper, str.lower])
def test_case_does_not_matter(change):
    assert parse_team(change(TEXT)) == TEAM


@pytest.mark.parametrize(
    "nickname",
    ["-Ace-", "Level: 5", "Mother Nature", "#1", "a@b", "Zapdos", "Bo (Jr)", "鋼", "(M)"],
)
def test_any_nickname_is_passed_over(nickname):
    assert parse_team(TEXT.replace("Skarmory", f"{nickname} (Skarmory)")) == TEAM


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_files_as_editors_save_them(encoding, tmp_path):
    path = tmp_path / "mon équipe.txt"
    path.write_text(TEXT.replace("Rocky", "Désirée"), encoding, newline="\r\n")
    assert read_team(path) == TEAM


@pytest.mark.parametrize("kind", HIDDEN_POWER_TYPES, ids=str)
def test_a_named_hidden_power_brings_its_ivs(kind):
    # At level 100 each stat of Mew's is its IV plus a constant.
    mew = one(f"Mew\n- Hidden Power {kind}")
    ivs = dex.Stats(mew.stats.hp - 310, *(stat - 205 for stat in mew.stats[1:]))
    assert hidden_power_of(ivs) == mew.hidden_power == (kind, 70)


def test_frustration_implies_no_friendship():
    assert one("Snorlax\n- Frustration").friendship == 0
    assert one("Snorlax\nHappiness: 9\n- Frustration").friendship == 9


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Skarmory", "Skarmorey", "line 12: .*did you mean Skarmory"),
        ("(Tyranitar)", "(Tyranitaur)", "line 3: .*did you mean Tyranitar"),
        ("Earthquake", "Earthqake", "line 9: .*did you mean Earthquake"),
        ("Leftovers", "Left overz", "did you mean Leftovers"),
        ("Adamant", "Adamnt", "did you mean Adamant"),
        ("Spikes", "Stealth Rock", "Generation 3 has no move 'Stealth Rock'"),
        ("Keen Eye", "Levitate", "has Keen Eye or Sturdy, not Levitate"),
        ("Level: 88", "Level: 101", "line 14: .*from 1 to 100"),
        ("Level: 88", "Level: high", "from 1 to 100"),
        ("Level: 88", "Levle: 88", "no line called 'levle'"),
        ("Level: 88", "Level: 88\nLevel: 50", "line 15: this contradicts"),
        ("4 HP", "40 HP", "add up to 544"),
        ("4 HP", "4 Luck", "a number and a stat"),
        ("4 HP", "4 Atk", "Atk is given twice"),
        ("0 Atk", "32 Atk", "from 0 to 31"),
        ("Toxic", "Spikes", "already knows Spikes"),
        ("Toxic", "Toxic / Rest", "choice of moves"),
        ("Toxic", "Toxic\n- Rest", "line 12: .*from 1 to 4 moves"),
        ("Skarmory (F)", "Tauros (F)", "gender cannot be"),
        ("Skarmory", "=== Rain ===\nSkarmory", "second team"),
        ("Skarmory", "Mew\n- Pound\n" * 5 + "Skarmory", "at most 6"),
        (TEXT, "\n", "no Pokémon"),
        (TEXT, "Mew||leftovers||pound|||||||", "Import/Export"),
        (TEXT, TEXT + " " * MAX_SIZE, "at most 64 KB"),
    ],
    ids=lambda text: text[:20],
)
def test_faults_are_named(old, new, message):
    with pytest.raises(BattleError, match=message):
        parse_team(TEXT.replace(old, new))


@given(st.integers(0, len(TEXT)), st.integers(0, 30), st.text(max_size=8) | st.sampled_from(TEXT))
def test_a_damaged_paste_is_refused_or_playable(start, length, patch):
    with contextlib.suppress(BattleError):
        team = parse_team(TEXT[:start] + patch + TEXT[start + length :])
        assert search(Battle.start(team, TEAM), depth=1).ranking


def run(*arguments):
    return CliRunner().invoke(main, ["battle", *map(str, arguments)])


@pytest.mark.parametrize("doubles", [False, True])
def test_the_command_reports_the_search(doubles):
    arguments = [TEAM_A, TEAM_B, "--depth", 2, *["--doubles"] * doubles]
    analysis = search(Battle.start(TEAM, read_team(TEAM_B), doubles=doubles), depth=2)
    report = json.loads(run(*arguments, "--json").stdout)
    assert [tuple(each.values()) for each in report["ranking"]] == [
        (str(action), score) for action, score in analysis.ranking
    ]
    assert [step["theirs"] for step in report["line"]] == [str(s.theirs) for s in analysis.line]
    assert run(*arguments).stdout.splitlines()[3].endswith(f"  {analysis.best}")


def test_the_command_offers_every_opponent():
    (option,) = (each for each in command.params if each.name == "opponent")
    assert list(option.type.choices) == list(OPPONENTS)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([TEAM_A, "missing.txt"], "missing.txt"),
        ([TEAM_A, __file__], "test_paste.py: line 1"),
        ([TEAM_A, "/dev/zero"], "at most 64 KB"),
        ([TEAM_A, TEAM_B, "--depth", 0], "depth must be"),
        ([TEAM_A, TEAM_B, "--seconds", "nan"], "seconds must be"),
    ],
)
def test_the_command_fails_in_one_line(arguments, message):
    result = run(*arguments)
    assert result.exit_code == 1
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1
