from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokeai.emerald.cartridge.tables import FieldMove
from pokeai.emerald.state.bag import Item
from pokeai.emerald.state.pokemon import Status
from pokeai.emerald.strategy import roster, supplies
from pokeai.emerald.strategy.movesets import Movesets
from pokeai.emerald.strategy.odds import Odds
from pokeai.emerald.strategy.supplies import Need
from tests.pokeai.battle.dex_tables import TABLES, DexTables, entry, moves, pokemon

SWAMPERT = pokemon("Swampert", 40, "Surf, Mud Shot, Growl, Take Down")
MARILL, WINGULL = pokemon("Marill", 10), pokemon("Wingull", 12)
NO_BADGES = (False,) * 8


def test_the_carrier_is_the_strongest_wherever_it_stands_and_never_an_egg():
    egg = pokemon("Swampert", 90, is_egg=True)
    assert roster.carrier_slot([egg, MARILL, SWAMPERT]) == 2


def test_a_helper_learns_the_hms_that_the_carrier_could_never_forget():
    assert roster.pupil_for(FieldMove.DIVE, [SWAMPERT, WINGULL, MARILL], TABLES) == 2
    assert roster.pupil_for(FieldMove.DIVE, [SWAMPERT, WINGULL], TABLES) is None
    assert roster.pupil_for(FieldMove.STRENGTH, [SWAMPERT, WINGULL], TABLES) == 0


def test_a_helper_with_four_hms_covers_no_more():
    full = pokemon("Marill", 10, "Surf, Strength, Rock Smash, Dive")
    assert roster.uncovered([SWAMPERT, full, WINGULL], TABLES) == {FieldMove.WATERFALL}


def test_the_only_one_who_knows_a_field_move_stays_out_of_the_pc():
    party = [SWAMPERT, pokemon("Wingull", 2, "Fly"), pokemon("Marill", 30, "Surf"), MARILL]
    assert roster.most_spare(party) == 3
    assert roster.most_spare(party[:3]) == 2


@pytest.mark.parametrize(
    ("known", "offered", "forgotten"),
    [
        ("Surf, Mud Shot, Growl, Take Down", "Earthquake", 2),
        ("Surf, Water Gun, Earthquake, Take Down", "Ice Beam", 1),
        ("Surf, Ice Beam, Earthquake, Take Down", "Growl", None),
        ("Surf, Strength, Earthquake, Dive", "Rock Smash", 2),  # an HM's move cannot go
    ],
)
def test_the_move_to_forget(known, offered, forgotten):
    pupil = pokemon("Swampert", 40, known)
    assert Movesets(TABLES).slot_to_forget(pupil, *moves(offered)) == forgotten


@pytest.mark.parametrize(
    ("harm", "potion"), [(15, Item.POTION), (55, Item.SUPER_POTION), (120, Item.SUPER_POTION)]
)
def test_the_weakest_potion_that_will_do_or_else_the_strongest(harm, potion):
    hurt = pokemon("Swampert", 40, hp=SWAMPERT.max_hp - harm)
    assert supplies.potion_for(hurt, Counter([Item.POTION, Item.SUPER_POTION])) == potion


def test_the_cheapest_cure_that_works():
    bag = Counter([Item.ANTIDOTE, Item.FULL_HEAL, Item.FULL_RESTORE])
    assert supplies.cure_for(pokemon("Marill", 5, status=Status.TOXIC), bag) == Item.ANTIDOTE
    assert supplies.cure_for(pokemon("Marill", 5, status=Status.BURN), bag) == Item.FULL_HEAL
    assert supplies.cure_for(MARILL, bag) is None


@settings(derandomize=True, deadline=None)
@given(st.integers(0, 50_000), st.sets(st.sampled_from(Item)), st.integers(0, 8))
def test_a_basket_is_affordable_in_stock_and_needs_no_second_trip(money, stock, badges):
    wanted = list(supplies.needs([SWAMPERT, MARILL], badges, True, [Item.X_ATTACK]))
    bought, _ = supplies.basket(wanted, stock, Counter(), money, TABLES)
    change = money - sum(TABLES.item(item).price * count for item, count in bought.items())
    assert change >= 0
    assert bought.keys() <= stock
    assert supplies.basket(wanted, stock, bought, change, TABLES) == ({}, set())


def test_one_missing_potion_is_not_worth_a_trip():
    wanted = [Need((Item.POTION,), 4, is_worth_a_trip=True)]
    for owned, expected in ((3, ({Item.POTION: 1}, set())), (1, ({Item.POTION: 3}, {Item.POTION}))):
        bag = Counter({Item.POTION: owned})
        assert supplies.basket(wanted, [Item.POTION], bag, 9999, TABLES) == expected


def test_the_odds_rise_with_levels_and_with_potions():
    rocks = [entry("Geodude", 12, "Rock Tomb")] * 2 + [entry("Nosepass", 15, "Rock Tomb, Harden")]
    odds = Odds(DexTables(*rocks), seed=0)

    def chance(level, potions=0):
        party = [pokemon("Mudkip", level, "Tackle, Water Gun"), pokemon("Marill", 2)]
        return odds.against([0], party, Counter({Item.SUPER_POTION: potions}), NO_BADGES)

    assert chance(5) < 0.05 < chance(13) + 0.2 < chance(13, potions=5)
    assert chance(25) > 0.95


def test_a_row_of_easy_fights_is_lost_for_want_of_pp():
    odds = Odds(DexTables(*[entry("Geodude", 12, "Tackle")] * 6), seed=0)

    def chance(pp):
        party = [pokemon("Swampert", 60, "Water Gun", pp=(pp,))]
        return odds.against([0] * 4, party, Counter(), NO_BADGES)

    assert chance(25) == 1
    assert chance(8) < 0.2
