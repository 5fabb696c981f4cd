from collections import Counter
from dataclasses import replace

import pytest

from pokeai.emerald.state.bag import Item
from pokeai.emerald.strategy.odds import Odds
from tests.pokeai.battle.dex_tables import DexTables, entry, pokemon

SWAMPERT, HELPER = pokemon("Swampert", 40, "Surf"), pokemon("Zigzagoon", 4)
GOLEM = entry("Golem", 30, "Tackle")


class PairTables(DexTables):
    def _trainer(self, trainer):
        return replace(super()._trainer(trainer), is_double=True)


def chance(party, foes, bag=(), n_trainers=1, tables=DexTables):
    odds = Odds(tables(*foes), seed=1)
    return odds.against([0] * n_trainers, party, Counter(dict(bag)), [False] * 8)


def test_a_sure_win_and_a_sure_loss():
    assert chance([HELPER, SWAMPERT], [GOLEM]) == 1
    assert chance([HELPER], [GOLEM]) == 0
    assert chance([replace(SWAMPERT, hp=0)], [GOLEM]) == 0


def test_medicine_betters_the_odds():
    party, foes = [replace(SWAMPERT, hp=10)], [entry("Ninjask", 40, "Sonic Boom")]
    assert chance(party, foes) < 0.3
    assert chance(party, foes, {Item.HYPER_POTION: 1}) == 1


def test_in_doubles_a_helpers_medicine_counts():
    """The carrier needs a potion every turn, so it can attack only if another gives it."""
    party = [replace(SWAMPERT, hp=10), pokemon("Shedinja", 10, "Splash")]
    foes = [entry("Dugtrio", 85, "Swift")] * 2
    assert chance(party, foes, tables=PairTables) == 0
    assert chance(party, foes, {Item.HYPER_POTION: 9}, tables=PairTables) > 0.8


def test_one_pokemon_can_face_a_pair():
    assert chance([SWAMPERT], [GOLEM] * 2, tables=PairTables) == 1


def test_trainers_in_a_row_need_pp_for_them_all():
    party, foes = [replace(SWAMPERT, pp=(4,))], [GOLEM] * 2
    assert chance(party, foes) == 1
    assert chance(party, foes, n_trainers=5) == pytest.approx(0.12, abs=0.01)
    assert chance(party, foes, {Item.ETHER: 1}, n_trainers=5) == 1


def test_x_items_are_set_up_with_where_plain_attacks_would_lose():
    foes = [entry("Machoke", 30, "Karate Chop"), *[entry("Machamp", 42, "Karate Chop")] * 4]
    party, potions = [pokemon("Swampert", 40, "Strength")], {Item.HYPER_POTION: 3}
    armed = potions | {Item.X_ATTACK: 6, Item.X_DEFEND: 5, Item.X_SPEED: 2}
    assert chance(party, foes, armed) > chance(party, foes, potions) + 0.3
