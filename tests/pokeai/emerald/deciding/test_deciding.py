from collections import Counter
from dataclasses import replace

import pytest

from pokeai.emerald import story
from pokeai.emerald.cartridge.tables import FieldMove
from pokeai.emerald.deciding import care, coach, errands, recruiting, routines, shortcuts, training
from pokeai.emerald.deciding import steps as do
from pokeai.emerald.state.bag import Item
from pokeai.emerald.state.pokemon import Status
from pokeai.emerald.strategy.keepsakes import Keepsakes
from tests.pokeai.battle.dex_tables import pokemon
from tests.pokeai.emerald.deciding.worlds import (
    FIGHT,
    HMS,
    ICE_BEAM_TM,
    MEADOW,
    MYSTIC_WATER,
    NUGGET,
    PAIR,
    PEAK,
    POND,
    RIVAL,
    play,
    swampert,
    world,
)

MAGIKARP = pokemon("Magikarp", 5, personality=5)
PLAYERS = Keepsakes(party=(1,), options=7)
DIVE = FieldMove.DIVE


def actions(*args, **kwargs):
    return play(*args, **kwargs)[0]


@pytest.mark.parametrize(
    ("health", "center", "goes"),
    [
        (0.9, 100, False),
        (0.55, 500, True),
        (0.55, 1000, False),
        (0.4, 1000, True),
        (0.4, 3000, False),
        (0.2, 3000, True),
        (0.2, 30_000, False),
        (0.1, 30_000, True),
    ],
)
def test_the_worse_the_harm_the_further_the_walk_to_a_center(health, center, goes):
    hurt = world(swampert(health=health), center=center)
    assert actions(hurt, errands.recover) == [do.Heal()] * goes


def test_the_bag_saves_a_long_walk_but_cannot_make_up_for_pp():
    hurt = world(swampert(health=0.3), bag=[Item.HYPER_POTION], center=1000)
    assert actions(hurt, errands.recover) == [do.UseItem(Item.HYPER_POTION)]
    tired = replace(hurt, party=(swampert(health=0.3, pp=(3, 2)),))
    assert actions(tired, errands.recover) == [do.Heal()]


def test_in_a_sealed_room_the_bag_does_for_a_center_and_two_revives_are_kept():
    fallen = replace(MAGIKARP, hp=0)
    bag = {Item.REVIVE: 4, Item.HYPER_POTION: 3, Item.ETHER: 1}
    now = world(fallen, fallen, swampert(health=0, pp=(15, 1)), bag=bag, center=0)
    assert actions(now, routines.prepare, replace(FIGHT, is_sealed=True)) == [
        do.UseItem(Item.REVIVE, 2),
        do.UseItem(Item.HYPER_POTION, 2),
        do.UseItem(Item.REVIVE, 0),
        do.UseItem(Item.ETHER, 2, move_slot=1),
        do.Swap(2, 0),
    ]


def test_an_item_that_has_no_effect_is_not_tried_for_ever():
    sick = world(swampert(status=Status.POISON), bag={Item.ANTIDOTE: 99})
    assert actions(sick, care.mend, 1) == [do.UseItem(Item.ANTIDOTE)] * 8


def test_on_the_way_a_repel_is_used_only_where_wild_pokemon_are_a_nuisance():
    now = world(swampert(), bag=[Item.REPEL], is_grass=True)
    assert actions(now, routines.tend) == [do.UseItem(Item.REPEL)]
    for change in ({"repel_steps": 9}, {"wants_wilds": True}, {"near": world().near}):
        assert actions(replace(now, **change), routines.tend) == []


def test_first_aid_makes_no_trip():
    now = world(swampert(health=0.1, pp=(0, 0)), bag={Item.ETHER: 2}, center=0)
    assert actions(now, routines.first_aid) == [do.UseItem(Item.ETHER)]


def test_a_free_hand_teaches_equips_and_gathers_and_a_players_team_is_left_alone():
    bag, candy = [ICE_BEAM_TM, MYSTIC_WATER], {Item.RARE_CANDY: 100}
    now = world(swampert(known="Surf", personality=1), bag=bag, badges=1, items=candy)
    (teach, give, _), then = play(now, routines.prepare, FIGHT)
    assert (teach, give) == (do.UseItem(ICE_BEAM_TM), do.GiveItem(MYSTIC_WATER, 0))
    assert then.bag[Item.RARE_CANDY] == 1
    players = replace(now, keepsakes=PLAYERS)
    assert actions(players, routines.prepare, FIGHT) == []
    assert (care.wishes(now), care.wishes(players)[0]) == ([], "teach Swampert Ice Beam")


def test_one_list_serves_every_shop_in_reach():
    marts = {(Item.X_SPEED,): 100, (Item.HYPER_POTION,): 200, (Item.SUPER_REPEL,): 9000}
    now = world(swampert(), badges=1, money=3600, marts=marts)
    bought = do.Buy([Item.HYPER_POTION], {Item.HYPER_POTION: 3})
    assert actions(now, errands.restock, errands.NEAR) == [bought]
    assert actions(replace(now, money=0), errands.restock, errands.NEAR) == []


def trained(level, goal=FIGHT, **rest):
    return play(world(swampert(level), **rest), coach.train, goal)[1].carrier.level


def test_training_goes_on_only_while_it_saves_more_than_it_takes():
    near, far = ({"wilds": {MEADOW: frames}} for frames in (100, 8000))
    assert trained(50, **near) == 50
    assert 10 <= trained(10, **far) < trained(10, **near) < 50


def test_a_longer_fight_has_more_to_lose_and_is_worth_more_training():
    five = replace(FIGHT, trainers=(RIVAL,) * 5)
    assert trained(10, five, wilds={MEADOW: 100}) > trained(10, wilds={MEADOW: 100})


def test_candy_makes_a_level_free_once_levels_are_dear():
    now = world(swampert(30), bag=[Item.RARE_CANDY], badges=4)
    assert training.frames_to_reach(now, 31, rate=1) == 0
    assert training.frames_to_reach(replace(now, whole_bag=Counter()), 31, rate=1) == 31**3 - 30**3


@pytest.mark.parametrize(("level", "is_behind"), [(10, True), (40, False)])
def test_the_pace_is_set_by_the_odds_at_the_next_gym(level, is_behind):
    (pace,) = coach.set_pace(world(swampert(level), badges=1, goal="see the theft"))
    assert bool(pace.wanted) == is_behind


def test_a_trainer_beside_the_way_is_fought_only_if_wanted():
    now = world(swampert(50), unbeaten={7: 50})
    assert actions(now, coach.spar_in_passing) == []
    assert coach.spar_in_passing(replace(now, wanted_trainers=frozenset({7})))[0] == do.Spar(7)


def test_a_risky_fight_is_worth_a_bed_nearby():
    now = world(swampert(35), center=500)
    assert actions(now, coach.rest, FIGHT) == []
    assert actions(world(*now.party, center=500, last_center=9000), coach.rest, FIGHT) == [
        do.Heal()
    ]


def test_the_bike_is_fetched_and_registered_but_not_in_a_players_game():
    now = world(swampert(), bag=[Item.MACH_BIKE], side_goals={story.MACH_BIKE.name: 500})
    assert actions(now, shortcuts.get_bike) == [
        do.Pursue(story.MACH_BIKE),
        do.Register(Item.MACH_BIKE),
    ]
    assert actions(replace(now, keepsakes=Keepsakes(party=(0,))), shortcuts.get_bike) == []


@pytest.mark.parametrize(
    ("level", "bag", "goes"),
    [(45, [Item.MASTER_BALL], True), (45, [], False), (90, [Item.MASTER_BALL], False)],
)
def test_a_legend_takes_over_if_that_beats_training(level, bag, goes, monkeypatch):
    monkeypatch.setattr(shortcuts, "average_pokemon", lambda *wild: swampert(70))
    now = world(swampert(level), bag=bag, side_goals={story.LEGEND.name: 9000}, legend=(384, 70))
    assert actions(now, shortcuts.catch_legend) == [do.Pursue(story.LEGEND)] * goes


def test_shopping_and_a_tm_come_before_training():
    marts, items = {(Item.SUPER_POTION,): 100}, {ICE_BEAM_TM: 100}
    now = world(swampert(20, known="Surf"), money=10**5, marts=marts, items=items)
    buy, pick_up, teach = actions(now, coach.train, FIGHT)
    assert set(buy.items) == {Item.SUPER_POTION}
    assert (ICE_BEAM_TM in pick_up.items, teach) == (True, do.UseItem(ICE_BEAM_TM))


def test_only_a_gauntlet_demands_a_center_however_many_trainers_a_goal_has():
    now, five = world(swampert(50), center=9000), replace(FIGHT, trainers=(RIVAL,) * 5)
    assert actions(now, routines.brace, five) == []
    assert actions(now, routines.brace, replace(FIGHT, is_gauntlet=True)) == [do.Heal()]


def test_before_a_fight_medicine_is_tried_before_a_walk():
    now = world(swampert(health=0.6), center=9000)
    assert actions(now, coach.rest, FIGHT) == [do.Heal()]
    stocked = world(*now.party, bag=[Item.HYPER_POTION], center=9000)
    assert actions(stocked, coach.rest, FIGHT) == [do.UseItem(Item.HYPER_POTION)]


def test_losses_are_answered_with_levels_if_there_is_anywhere_to_train():
    now = world(swampert(40), least_level=42, wilds={MEADOW: 100})
    assert actions(now, routines.prepare, FIGHT) == [do.Spar(MEADOW)] * 2
    assert actions(replace(now, near=world().near), routines.prepare, FIGHT) == []


def test_a_sparring_partner_is_safe_untried_and_not_the_rival():
    wilds, trainers = {PEAK: 0, POND: 900, MEADOW: 100}, {RIVAL: 0, PAIR: 0, 7: 50}
    now = world(swampert(50), wilds=wilds, unbeaten=trainers)
    assert training.best_ground(now, [RIVAL]) == 7
    assert training.best_ground(replace(now, spent={7}), [RIVAL]) == MEADOW
    assert training.best_ground(replace(now, party=(swampert(20),))) == MEADOW


def test_a_field_move_takes_room_balls_and_a_hunt_where_a_pupil_lives():
    shop, wilds = {(Item.POKE_BALL,): 100}, {MEADOW: 0, POND: 900}
    party = swampert(), *[MAGIKARP] * 5
    now = world(*party, bag=[HMS[DIVE]], badges=8, money=3000, marts=shop, wilds=wilds)
    assert actions(now, recruiting.learn_field_move, DIVE) == [
        do.Seek(DIVE),
        do.StartPC(),
        do.Deposit(1),
        do.Buy([Item.POKE_BALL], {Item.POKE_BALL: 6}),
        do.Hunt(POND),
        do.UseItem(HMS[DIVE], 5),
    ]
    broke = actions(replace(now, money=0), recruiting.learn_field_move, DIVE)
    assert broke[-2:] == [do.Spar(MEADOW), do.Stall("found no Pokémon with room to learn Dive")]
    assert actions(replace(now, badge_flags=(False,) * 8), recruiting.learn_field_move, DIVE) == []


def test_a_pupil_comes_from_the_pc_unless_the_player_left_it_there():
    stored = {(2, 3): pokemon("Marill", 9, personality=9)}
    now = world(swampert(), bag=[HMS[DIVE]], badges=8, stored=stored)
    assert do.Withdraw(2, 3) in actions(now, recruiting.learn_field_move, DIVE)
    kept = replace(now, keepsakes=Keepsakes(others=(9,)))
    assert do.Withdraw(2, 3) not in actions(kept, recruiting.learn_field_move, DIVE)


@pytest.mark.parametrize("obstacles", [(), (DIVE,)])
def test_a_players_team_learns_a_field_move_only_if_the_way_demands_it(obstacles):
    party = swampert(personality=1), pokemon("Marill", 9)
    now = world(*party, bag=[HMS[DIVE]], badges=8, keepsakes=PLAYERS, obstacles=obstacles)
    _, then = play(now, routines.prepare, replace(FIGHT, moves=(DIVE,)))
    assert then.knows(DIVE) == bool(obstacles)


def test_a_partner_is_caught_for_a_pair_of_trainers_only():
    now = world(swampert(), bag=[Item.POKE_BALL], wilds={MEADOW: 0})
    assert do.Hunt(MEADOW) in actions(now, recruiting.find_partner, [PAIR])
    assert actions(now, recruiting.find_partner, [RIVAL]) == []


def test_the_players_party_is_put_back_in_its_order():
    members = [replace(MAGIKARP, personality=n) for n in range(1, 8)]
    keepsakes = Keepsakes(party=(1, 2, 3, 4, 5, 6), options=7)
    now = world(*members[:0:-1], keepsakes=keepsakes, stored={(0, 0): members[0]})
    done, then = play(play(now, recruiting.reunite)[1], routines.tidy_up)
    assert (then.party, done[-1]) == (tuple(members[:6]), do.SetOptions(7))


def test_there_is_nothing_to_do_before_the_starter():
    assert routines.prepare(world(), FIGHT) == routines.brace(world(), FIGHT) == []
    assert routines.tend(world()) == []


def test_a_nugget_is_sold_only_when_the_purse_is_short_and_never_a_players():
    now = world(swampert(), bag=[NUGGET], marts={(Item.HYPER_POTION,): 100})
    bought = do.Buy([Item.HYPER_POTION], {Item.HYPER_POTION: 4}, sold=(NUGGET,))
    assert actions(now, errands.restock, errands.NEAR) == [bought]
    assert actions(replace(now, money=10**5), errands.restock, errands.NEAR)[0].sold == ()
    theirs = replace(now, keepsakes=Keepsakes(party=(0,)))
    assert actions(theirs, errands.restock, errands.NEAR) == []


def test_between_a_gyms_trainers_the_carrier_is_kept_fit_for_the_leader():
    party, bag = [swampert(health=0.7)], [Item.HYPER_POTION]
    assert actions(world(*party, bag=bag, goal="mind-badge"), routines.tend) == []
    inside = world(*party, bag=bag, goal="mind-badge", is_gym=True)
    assert actions(inside, routines.tend) == [do.UseItem(Item.HYPER_POTION)]


@pytest.mark.parametrize(("last_center", "heals"), [(9000, True), (900, False)])
def test_a_center_beside_the_way_is_visited_if_the_last_one_is_far(last_center, heals):
    now = world(swampert(), badges=1, center=300, last_center=last_center)
    assert actions(now, routines.prepare, FIGHT) == [do.Heal()] * heals
