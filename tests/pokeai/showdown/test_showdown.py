"""The player's picture of a battle, against the truth inside Showdown's simulator."""

import json
import random
import subprocess
import sys
from collections import Counter
from itertools import groupby
from pathlib import Path

import pytest

from benchmarks import showdown_server
from pokeai import BattleError
from pokeai.battle import Action, Volatile, dex, solve
from pokeai.battle.pokemon import read_move
from pokeai.showdown.clues import Witness
from pokeai.showdown.mind import best_allowed
from pokeai.showdown.positions import VOLATILES, WEATHERS, Positions
from pokeai.showdown.sets import RANDOM_BATTLES, Pool, likely_sets
from pokeai.showdown.view import STATUSES, Seen, View

needs_showdown = pytest.mark.skipif(
    not showdown_server.CONFIG_FILE.exists(), reason="run benchmarks/showdown_server.py to install"
)


def simulate(kind, games):
    command = ["node", Path(__file__).with_name("showdown_games.js"), kind, str(games)]
    output = subprocess.check_output(command, cwd=showdown_server.PACKAGE)
    return map(json.loads, output.splitlines())


def decisions(kind, games, pick=lambda positions, battle: battle):
    for _, game in groupby(simulate(kind, games), lambda decision: decision["game"]):
        positions, witness = Positions(view := View()), Witness(view)
        for decision in game:
            for line in decision["lines"]:
                if "|" in line:
                    witness.see(line.split("|"))
                    view.see(line.split("|"))
            (battle,) = positions.guess(decision["request"], 1, random.Random(0), witness.take())
            yield view, pick(positions, battle), decision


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
        and dex.ABILITIES[truth["ability"]] not in seen.lacks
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
    rankings = [solve(battle, nodes=1).ranking for _, battle, _ in decisions("any", 40)]
    assert len(rankings) > 500
    assert all(rankings)


@needs_showdown
def test_rare_states_are_carried_into_the_search():
    met = Counter()
    for _, battle, decision in decisions("rare", 10):
        for side, truth in zip(battle.sides, decision["sides"], strict=True):
            if "active" in decision["request"]:
                (active,) = side.active
                ours = {
                    "disable": bool(active.disable),
                    "stockpile": active.stockpile,
                    "locked": bool(active.lock),
                    "mimicked": bool(active.moves),
                    "foreseen": side.future_sight[0],
                }
                assert ours == truth["rare"], decision["lines"]
                met.update(name for name, value in ours.items() if value)
    assert len(met) == 5


@needs_showdown
def test_clues_rule_out_sets_but_never_the_true_one():
    n_narrowed = 0
    for view, positions, decision in decisions("random", 20, lambda positions, *_: positions):
        foe, truth = view.halves["p2"], decision["sides"][1]
        fit, moves = positions._fits[foe.stay.name], {read_move(m)[0] for m in truth["moves"]}
        true = [
            fit.get(i, 1)
            for i, (_, each) in enumerate(RANDOM_BATTLES.sets_for(foe.out))
            if set(each.moves) == moves
            and each.ability == dex.ABILITIES[truth["ability"]]
            and (foe.out.item_changed or each.item == dex.ITEMS.get(truth["item"]))
        ]
        assert max(true, default=1) > 0.1, decision["lines"]
        n_narrowed += min(fit.values(), default=1) < 0.1
    assert n_narrowed > 200


MEW = {
    "ident": "p1: Mew",
    "details": "Mew",
    "condition": "341/341",
    "active": True,
    "stats": dict.fromkeys(("atk", "def", "spa", "spd", "spe"), 236),
    "moves": ["splash", "psychic"],
    "baseAbility": "synchronize",
    "item": "",
}


def guessed(*lines, foe="Tauros, L76, M", pool=RANDOM_BATTLES):
    """Sixteen guesses, after lines of the protocol in which X stands for the foe."""
    witness = Witness(view := View())
    start = ["|switch|p1a: Mew|Mew|341/341", f"|switch|X|{foe}|100/100", "|turn|1"]
    for line in [*start, *lines]:
        for each in (witness, view):
            each.see(line.replace("X", "p2a: Foe").split("|"))
    request = {"side": {"id": "p1", "pokemon": [MEW]}, "active": [{"moves": []}]}
    return Positions(view, pool).guess(request, 16, random.Random(0), witness.take())


def items(*lines, **options):
    return {str(battle.theirs.out[0].item) for battle in guessed(*lines, **options)}


def test_guesses_keep_to_what_has_been_seen():
    assert items() == {"Choice Band"}
    two_moves = [f"|move|X|{move}|p1a: Mew" for move in ("Earthquake", "Surf")]
    assert "Choice Band" not in items(*two_moves)
    for battle in guessed(*two_moves):
        assert {"Earthquake", "Surf"} < set(map(str, battle.theirs.out[0].moves))
    assert items("|-heal|X|100/100|[from] item: Leftovers") == {"Leftovers"}
    assert items("|-enditem|X|Lum Berry|[eat]") == {"None"}


@pytest.fixture
def pool(tmp_path):
    sets = {"Choice Band": "", "Lum Berry": "EVs: 252 Spe\n", "Salac Berry": ""}
    for item, evs in sets.items():
        text = f"Heracross @ {item}\n{evs}- Rock Slide\n\nBlissey\n- Toxic\n"
        (tmp_path / f"{item}.txt").write_text(text)
    (tmp_path / ".DS_Store").write_bytes(b"\0")
    return Pool.read(tmp_path)


SLIDE, SPLASH = "|move|X|Rock Slide|p1a: Mew", "|move|p1a: Mew|Splash|p1a: Mew"


@pytest.mark.parametrize(
    ("lines", "left"),
    [
        ([], "Choice Lum Salac"),
        ([SLIDE, "|-damage|p1a: Mew|234/341"], "Choice"),
        ([SLIDE, "|-damage|p1a: Mew|267/341"], "Lum Salac"),
        ([SLIDE, "|-crit|p1a: Mew", "|-damage|p1a: Mew|201/341"], "Lum Salac"),
        ([SLIDE, SPLASH], "Lum"),
        ([SPLASH, SLIDE], "Choice Salac"),
        (["|-status|X|par", "|upkeep"], "Choice Salac"),
        (["|-damage|X|10/100", "|upkeep"], "Choice Lum"),
    ],
)
def test_damage_order_and_idle_items_narrow_a_folders_sets(pool, lines, left):
    battles = guessed(*lines, foe="Heracross", pool=pool)
    found = Counter(str(battle.theirs.out[0].item).split()[0] for battle in battles)
    assert {item for item, n in found.items() if n > 1} == set(left.split())


def test_the_unseen_bench_comes_from_the_folder_first(pool):
    for battle in guessed(foe="Heracross", pool=pool):
        assert (len(battle.theirs.team), str(battle.theirs.team[1].species)) == (6, "Blissey")


def test_a_folder_without_teams_is_refused(tmp_path):
    for folder in (tmp_path, tmp_path / "missing"):
        with pytest.raises(BattleError, match="teams"):
            Pool.read(folder)


def test_an_ability_that_stayed_silent_is_ruled_out(tmp_path):
    for ability in ("Intimidate", "Flash Fire"):
        (tmp_path / ability).write_text(f"Arcanine\nAbility: {ability}\n- Ember\n")
    battles = guessed(foe="Arcanine", pool=Pool.read(tmp_path))
    assert {str(battle.theirs.out[0].ability) for battle in battles} == {"Flash Fire"}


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
def test_only_what_the_server_allows_is_chosen(active, choice):
    team = [{"active": not i, "condition": hp} for i, hp in enumerate(["9/9", "0 fnt", "5/9 par"])]
    ranking = [Action("switch", 1), Action("switch", 2), Action("move", name="Surf")]
    assert best_allowed(ranking, {"active": [active], "side": {"pokemon": team}}) == choice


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


@needs_showdown
def test_the_ladder_tells_a_better_player_from_a_worse():
    script = Path(showdown_server.__file__).with_name("ladder.py")
    players = '{"guesses": 2}', '{"opponent": "random", "guesses": 1, "nodes": 1}'
    command = [sys.executable, script, *players, "--pairs", "6", "--nodes", "1000"]
    result = json.loads(subprocess.check_output(command))
    share, least, most = result["share"]
    assert result["games"] == 12
    assert share > 0.5
    assert least <= share <= most
