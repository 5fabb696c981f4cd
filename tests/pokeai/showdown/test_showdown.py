"""The player's picture of a battle, against the truth inside Showdown's simulator."""

import json
import random
import subprocess
import sys
from itertools import groupby
from pathlib import Path

import pytest

from benchmarks import showdown_server
from pokeai import BattleError
from pokeai.battle import Action, Volatile, dex, search
from pokeai.battle.pokemon import read_move
from pokeai.showdown.positions import VOLATILES, WEATHERS, Positions
from pokeai.showdown.sets import likely_sets
from pokeai.showdown.view import STATUSES, Seen, View

needs_showdown = pytest.mark.skipif(
    not showdown_server.CONFIG_FILE.exists(), reason="run benchmarks/showdown_server.py to install"
)


def simulate(kind, games):
    command = ["node", Path(__file__).with_name("showdown_games.js"), kind, str(games)]
    output = subprocess.check_output(command, cwd=showdown_server.PACKAGE)
    return map(json.loads, output.splitlines())


def decisions(kind, games):
    for _, game in groupby(simulate(kind, games), lambda decision: decision["game"]):
        positions = Positions(view := View())
        for decision in game:
            for line in decision["lines"]:
                if "|" in line:
                    view.see(line.split("|"))
            yield view, positions.guess(decision["request"], 1, random.Random(0))[0], decision


def mismatches(battle, decision):
    between_turns = "active" in decision["request"]  # a replacement comes before timers tick
    for side, truth in zip(battle.sides, decision["sides"], strict=True):
        (out,), (active,) = side.out, side.active
        pairs = {
            "species": (out.species, dex.SPECIES[truth["species"]]),
            "left": (sum(member.hp > 0 for member in side.team), truth["left"]),
            "health": (out.hp / out.stats.hp, pytest.approx(truth["health"], abs=0.015)),
            "spikes": (side.spikes, truth["spikes"]),
        }
        if out.hp:
            pairs |= {
                "status": (out.status, STATUSES.get(truth["status"])),
                "stages": (list(active.stages), list(truth["stages"].values())),
            }
        if out.hp and between_turns:
            flags = sum(VOLATILES.get(name, 0) for name in truth["volatiles"])
            pairs |= {
                "volatiles": (active.volatiles & sum(VOLATILES.values()), flags),
                "perish": (active.perish, truth["perish"]),
                "wish": (side.wish[0], truth["wish"]),
                "reflect": (side.reflect, truth["reflect"]),
                "weather": (battle.weather, WEATHERS.get(decision["weather"])),
            }
            for name in ("substitute", "confusion", "encore", "yawn"):
                pairs[name] = bool(getattr(active, name)), name in truth["volatiles"]
            if battle.weather:
                pairs["weather_turns"] = battle.weather_turns, decision["weather_turns"]
            if out.status == "sleep":
                pairs["sleep"] = out.sleep[0] <= truth["sleep"] <= out.sleep[1], True
            if out.status == "toxic":
                pairs["toxic"] = active.toxic, truth["toxic"]
            if out.ability.name == "Truant":
                pairs["loafing"] = Volatile.LOAFING in active.volatiles, truth["loafing"]
            if side is battle.ours:
                pairs["pp"] = list(out.pp), truth["pp"]
        yield from ((name, *pair) for name, pair in pairs.items() if pair[0] != pair[1])


def fits(view, decision):
    """Whether all that was deduced about the foe is true."""
    seen, truth = view.halves["p2"].out, decision["sides"][1]
    item = dex.ITEMS.get(truth["item"])
    return (
        seen.pp_used.keys() <= {read_move(move)[0] for move in truth["moves"]}
        and seen.ability in (None, dex.ABILITIES[truth["ability"]])
        and (
            seen.item == item
            if seen.item_changed
            else seen.first_item in (None, item) and item not in seen.lacks
        )
    )


@needs_showdown
def test_positions_agree_with_the_simulator():
    n_decisions = 0
    for view, battle, decision in decisions("random", 40):
        assert list(mismatches(battle, decision)) == [], decision["lines"]
        assert fits(view, decision), decision["lines"]
        n_decisions += 1
    assert n_decisions > 1000


@needs_showdown
def test_any_species_move_item_or_nickname_can_be_searched():
    rankings = [search(battle, depth=1).ranking for _, battle, _ in decisions("any", 40)]
    assert len(rankings) > 500
    assert all(rankings)


def watch(*lines):
    view = View()
    start = [
        "|switch|p1a: Mew|Mew|341/341",
        "|switch|p2a: Tauros|Tauros, L76, M|100/100",
        "|turn|1",
    ]
    for line in [*start, *lines]:
        view.see(line.split("|"))
    return view.halves["p2"].out


def test_guesses_keep_to_what_has_been_seen():
    def items(*lines):
        return {str(each.item) for each in likely_sets(watch(*lines), 16)}

    assert items() == {"Choice Band"}
    two_moves = [f"|move|p2a: Tauros|{move}|p1a: Mew" for move in ("Earthquake", "Surf")]
    assert "Choice Band" not in items(*two_moves)
    for guess in likely_sets(watch(*two_moves), 4):
        assert {"Earthquake", "Surf"} < set(map(str, guess.moves))
    assert items("|-heal|p2a: Tauros|100/100|[from] item: Leftovers") == {"Leftovers"}
    assert items("|-enditem|p2a: Tauros|Lum Berry|[eat]") == {"None"}


def test_every_species_has_a_guess():
    for species in dex.SPECIES:
        (guess,) = likely_sets(Seen(species, 100, None), 1)
        assert guess.moves
        assert guess.ability.name in species.abilities


@pytest.fixture
def player():
    pytest.importorskip("poke_env")
    from pokeai.showdown import player

    return player


@pytest.mark.parametrize(
    ("active", "choice"),
    [
        ({"moves": [{"id": "surf"}]}, "switch 3"),
        ({"moves": [{"id": "rest"}, {"id": "surf"}], "maybeTrapped": True}, "move 2"),
        ({"moves": [{"id": "surf", "disabled": True}, {"id": "rest"}], "trapped": True}, "move 2"),
        ({"moves": [{"id": "recharge"}], "trapped": True}, "move 1"),
    ],
)
def test_only_what_the_server_allows_is_chosen(player, active, choice):
    team = [{"active": not i, "condition": hp} for i, hp in enumerate(["9/9", "0 fnt", "5/9 par"])]
    ranking = [Action("switch", 1), Action("switch", 2), Action("move", name="Surf")]
    assert player.best_allowed(ranking, {"active": [active], "side": {"pokemon": team}}) == choice


@pytest.mark.parametrize(
    "options", [{"battle_format": "gen9ou"}, {"battle_format": "gen3doublesou"}, {"nodes": 0}]
)
def test_bad_options_are_refused_before_connecting(player, options):
    with pytest.raises(BattleError):
        player.SearchPlayer(start_listening=False, **options)


def test_a_missing_extra_is_named():
    code = "import sys; sys.modules['poke_env'] = None; from pokeai.showdown import SearchPlayer"
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pip install 'classic-game-ai[showdown]'" in result.stderr


@needs_showdown
@pytest.mark.usefixtures("player")
def test_a_match_is_played_and_won():
    script = Path(showdown_server.__file__).with_name("showdown_match.py")
    command = [sys.executable, script, "--games", "12", "--nodes", "10000"]
    result = json.loads(subprocess.check_output(command).splitlines()[-1])
    assert (result["games"], result["illegal_choices"]) == (12, 0)
    assert result["wins"] >= 5  # at 85% a game, fewer comes once in 10,000 runs or less
