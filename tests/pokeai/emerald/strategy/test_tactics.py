from dataclasses import replace

import pytest

from pokeai.emerald.situation import Fight, Kind, Run, Switch, Use
from pokeai.emerald.state.bag import X_ITEMS, Item
from pokeai.emerald.state.pokemon import Status
from pokeai.emerald.strategy.tactics import Tactics
from pokeai.emerald.strategy.translation import Translation
from tests.pokeai.battle.dex_tables import TABLES, pokemon, situation

WILD = Kind(0)
SWAMPERT = pokemon("Swampert", 40, "Growl, Strength, Surf, Mud Shot")
HELPER, GOLEM = pokemon("Zigzagoon", 4), pokemon("Golem", 40)


@pytest.fixture
def choose():
    return Tactics(TABLES)


def test_it_knocks_out_what_it_can(choose):
    assert choose(situation([SWAMPERT], [GOLEM])) == Fight(2)


def test_a_choice_that_the_game_refused_is_not_made_again(choose):
    assert choose(situation([SWAMPERT], [GOLEM], refused={Fight(2)})) == Fight(3)


def test_of_two_sure_blows_it_spends_the_one_with_more_pp(choose):
    for pp, slot in (((40, 15, 3, 0), 1), ((40, 3, 15, 0), 2)):
        assert choose(situation([replace(SWAMPERT, pp=pp)], [HELPER])) == Fight(slot)


def test_with_no_pp_it_struggles(choose):
    assert choose(situation([replace(SWAMPERT, pp=(0,) * 4)], [GOLEM])) == Fight(0)


def test_it_runs_from_the_wild_unless_training_or_trapped(choose):
    wild = situation([SWAMPERT], [GOLEM], WILD)
    assert choose(wild) == Run()
    assert choose(replace(wild, refused={Run()})) == Fight(2)
    choose.is_training = True
    assert choose(wild) == Fight(2)


def test_a_ball_is_thrown_only_at_what_can_learn_a_missing_field_move(choose):
    flier, bag = pokemon("Wingull", 5), {Item.POKE_BALL: 1}
    assert choose(situation([SWAMPERT], [flier], WILD, bag)) == Use(Item.POKE_BALL)
    assert choose(situation([SWAMPERT, flier], [flier], WILD, bag)) == Run()


def test_x_items_are_kept_for_hard_fights(choose):
    bag = dict.fromkeys(X_ITEMS, 4)
    easy = [pokemon("Wailmer", 30, "Splash")] * 4
    hard = easy[:1] + [pokemon("Tropius", 34, "Razor Leaf")] * 3
    assert isinstance(choose(situation([SWAMPERT], easy, bag=bag)), Fight)
    assert choose(situation([SWAMPERT], hard, bag=bag)) == Use(Item.X_ATTACK)


def test_raised_stats_are_no_reason_to_put_off_winning(choose):
    last = situation([replace(SWAMPERT, hp=20)], [pokemon("Golem", 40, "Take Down")])
    raised = replace(last.active, stages=(4, 0, 2, 4, 0, 0, 0))
    assert choose(replace(last, battlers=(raised, last.battlers[1]))) in (Fight(2), Fight(3))


def test_a_helper_revives_the_carrier_and_then_gives_way(choose):
    bag, down = {Item.REVIVE: 1}, replace(SWAMPERT, hp=0)
    assert choose(situation([down, HELPER], [GOLEM], bag=bag, must_switch=True)) == Switch(1)
    assert choose(situation([down, HELPER], [GOLEM], bag=bag, out=[1])) == Use(Item.REVIVE, 0)
    assert choose(situation([SWAMPERT, HELPER], [GOLEM], bag=bag, out=[1])) == Switch(0)


def test_in_doubles_it_aims_at_the_foe_that_it_can_hurt(choose):
    party, ghost = [pokemon("Swampert", 40, "Strength"), HELPER], pokemon("Duskull", 20)
    for foes, target in (([ghost, HELPER], 3), ([HELPER, ghost], 1)):
        doubles = situation(party, foes, Kind.TRAINER | Kind.DOUBLE, out=[0, 1])
        assert choose(doubles) == Fight(0, target)


def test_the_engine_gets_stats_and_stages_in_its_own_order():
    own = replace(SWAMPERT, stats=(99, 1, 2, 3, 4, 5), hp=9, status=Status.TOXIC | 3 << 8)
    before = situation([HELPER, HELPER, own], [GOLEM], out=[2])
    staged = replace(before.active, stages=(1, 2, 3, 4, 5, -1, -2))
    translation = Translation(replace(before, battlers=(staged, before.battlers[1])), TABLES, [1])
    (ours,), (active,) = translation.battle.ours.out, translation.battle.ours.active
    assert (ours.stats.speed, ours.stats.sp_attack, ours.status) == (3, 4, "toxic")
    assert (active.stages.speed, active.stages.sp_attack, active.toxic) == (3, 4, 3)
    (switch,) = (action for action in translation.battle.actions() if action.kind == "switch")
    assert translation.choice(switch) == Switch(1)


def test_in_doubles_the_helper_heals_while_the_carrier_attacks(choose):
    party, foes = [replace(SWAMPERT, hp=10), HELPER], [pokemon("Xatu", 40, "Psychic")] * 2
    first = situation(party, foes, Kind.TRAINER | Kind.DOUBLE, {Item.HYPER_POTION: 5}, [0, 1])
    assert isinstance(choose(first), Fight)
    assert choose(replace(first, position=2)) == Use(Item.HYPER_POTION, 0)


def test_steven_is_not_counted_on_for_medicine(choose):
    party = [replace(SWAMPERT, hp=10), None, None, pokemon("Metang", 42)]
    foes, kind = [pokemon("Xatu", 35, "Psychic")] * 2, Kind.TRAINER | Kind.DOUBLE | Kind.PARTNER
    beside = situation(party, foes, kind, {Item.HYPER_POTION: 5}, [0, 3])
    assert choose(beside) == Use(Item.HYPER_POTION, 0)


def test_a_helping_hand_adds_half():
    plain = situation([SWAMPERT], [HELPER])
    helped = replace(plain, battlers=(replace(plain.active, is_helped=True), plain.battlers[1]))
    without, with_help = (Translation(s, TABLES).battle.damage("Surf")[-1] for s in (plain, helped))
    assert with_help == pytest.approx(1.5 * without, abs=1.5)


def test_a_helper_that_chooses_first_heals_the_carrier_too(choose):
    party, foes = [HELPER, replace(SWAMPERT, hp=10)], [pokemon("Xatu", 40, "Psychic")] * 2
    first = situation(party, foes, Kind.TRAINER | Kind.DOUBLE, {Item.HYPER_POTION: 5}, [0, 1])
    assert choose(first) == Use(Item.HYPER_POTION, 1)
    assert isinstance(choose(replace(first, position=2)), Fight)


def test_a_revived_carrier_is_mended_while_helpers_are_left(choose):
    party, bag = [replace(SWAMPERT, hp=10), HELPER, HELPER], {Item.HYPER_POTION: 1}
    assert choose(situation(party, [GOLEM], bag=bag, out=[1])) == Use(Item.HYPER_POTION, 0)
    assert choose(situation(party[:2], [GOLEM], bag=bag, out=[1])) == Switch(0)


def test_of_two_fighters_the_one_that_suits_the_foe_comes_next(choose):
    party = [replace(HELPER, hp=0), pokemon("Manectric", 45, "Spark"), SWAMPERT]
    assert choose(situation(party, [pokemon("Golem", 40, "Dig")], must_switch=True)) == Switch(2)
