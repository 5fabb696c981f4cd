from collections import defaultdict
from dataclasses import replace

import pytest

from pokeai.battle import dex
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.situation import Kind
from pokeai.emerald.state.pokemon import TornRecord
from pokeai.emerald.strategy import hits
from tests.pokeai.battle.dex_tables import TABLES, pokemon, situation

WORK_OUT_DAMAGE, ANIMATE, END_MOVE = 0x05, 0x09, 0x49
MEW = pokemon("Mew", 50, "Strength", stats=(200, *[100] * 5), hp=200)
PLAIN = situation([MEW], [MEW], badges=(False,) * 8)
DOUBLES = situation([MEW, MEW], [MEW, replace(MEW, hp=0)], Kind.TRAINER | Kind.DOUBLE, out=[0, 1])


class Memory(defaultdict):
    u8 = u16 = u32 = defaultdict.__getitem__


@pytest.fixture
def report(monkeypatch):
    """The hits that one move gives rise to, with `facts` by the names of their addresses."""

    def report(now=PLAIN, move="Strength", commands=(WORK_OUT_DAMAGE, ANIMATE, END_MOVE), **facts):
        def read_situation(*_):
            if isinstance(now, Exception):
                raise now
            return now

        monkeypatch.setattr(hits, "read_situation", read_situation)
        facts = {"DEFENDER": 1, "CURRENT_MOVE": dex.MOVES[move].number, **facts}
        memory, seen = Memory(int, {getattr(at, name): n for name, n in facts.items()}), []
        watch = hits.HitWatch(memory, TABLES, seen.append)
        for command in commands:
            watch.watch(command)
        return seen

    return report


def test_a_hit_is_set_beside_its_rolls(report):
    (hit,) = report(MOVE_DAMAGE=35)  # at most 22 * 80 // 50 + 2
    assert hit.was_predicted
    assert str(hit) == "Mew's Strength on Mew: 35, predicted 31 to 37"
    assert not report(MOVE_DAMAGE=38)[0].was_predicted


def test_a_critical_hit_doubles_the_rolls(report):
    (hit,) = report(MOVE_DAMAGE=70, CRITICAL_MULTIPLIER=2)
    assert str(hit) == "Mew's critical Strength on Mew: 70, predicted 62 to 74"


def test_a_foes_hit_is_reported_too(report):
    (hit,) = report(situation([MEW], [pokemon("Muk", 50)]), ATTACKER=1, DEFENDER=0)
    assert (hit.attacker, hit.defender) == ("Muk", "Mew")


def test_only_a_move_of_varying_power_takes_it_from_the_game(report):
    assert report(move="Magnitude", MOVE_POWER=150)[0].rolls[-1] == 22 * 150 // 50 + 2
    assert report(MOVE_POWER=150)[0].rolls[-1] == 37


def test_a_foe_felled_by_the_same_move_still_shares_it(report):
    alone, shared = (report(now, "Swift")[0].rolls[-1] for now in (PLAIN, DOUBLES))
    assert (alone, shared) == (22 * 60 // 50 + 2, 22 * 60 * 110 // 100 // 50 // 2 + 2)


@pytest.mark.parametrize(
    "case",
    [
        {"MOVE_RESULT": 1},  # missed
        {"MOVE_RESULT": 0x40},  # endured
        {"now": DOUBLES, "DEFENDER": 2},
        {"now": replace(PLAIN, kind=Kind.TUTORIAL)},
        {"now": TornRecord()},
        {"commands": [ANIMATE]},
        {"commands": [WORK_OUT_DAMAGE, END_MOVE, ANIMATE]},
    ],
)
def test_what_is_no_plain_hit_is_passed_over(report, caplog, case):
    assert report(**case) == []
    assert not caplog.records


@pytest.mark.parametrize("case", [{"CURRENT_MOVE": 999}, {"DEFENDER": 3}, {"now": KeyError(7)}])
def test_a_fault_in_predicting_costs_one_hit_and_not_the_run(report, caplog, case):
    assert report(**case) == []
    assert "a hit could not be predicted" in caplog.text
