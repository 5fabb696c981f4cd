"""What a player's keepsakes do to the team's decisions."""

from collections import Counter
from dataclasses import replace

from pokeai.emerald.cartridge.tables import FIRST_HM, FIRST_TM, FieldMove
from pokeai.emerald.situation import Kind, Run, Use
from pokeai.emerald.state.bag import Item
from pokeai.emerald.strategy import roster
from pokeai.emerald.strategy.keepsakes import FREE_HAND, Keepsakes
from pokeai.emerald.strategy.movesets import Movesets
from pokeai.emerald.strategy.tactics import Tactics
from tests.pokeai.battle.dex_tables import TABLES, moves, pokemon, situation

FULL = "Tackle, Growl, Water Gun, Take Down"
SWAMPERT = pokemon("Swampert", 40, FULL, personality=1)
MARILL = pokemon("Marill", 10, personality=2)
WINGULL = pokemon("Wingull", 12, personality=3)
CAUGHT = pokemon("Marill", 20, FULL, personality=9)
KEPT = Keepsakes(party=(1, 2, 3), items=((Item.ETHER, 2), (Item.MAX_REVIVE, 1)))


def test_treasures_are_never_spent_and_of_the_unsold_only_what_was_found():
    treasures = [Item.MASTER_BALL, Item.RARE_CANDY, FIRST_TM, FIRST_HM - 1]
    bag = Counter([*treasures, FIRST_HM, Item.POTION, *[Item.ETHER] * 3])
    assert KEPT.spendable(bag) == {FIRST_HM: 1, Item.POTION: 1, Item.ETHER: 1}
    assert FREE_HAND.spendable(bag) == bag


def test_only_the_agents_own_catch_forgets_or_evolves():
    growth, (surf,) = Movesets(TABLES, KEPT), moves("Surf")
    assert (growth.slot_to_forget(SWAMPERT, surf), growth.may_evolve(SWAMPERT)) == (None, False)
    assert growth.slot_to_forget(CAUGHT, surf) is not None
    assert growth.may_evolve(CAUGHT)


def test_a_field_move_goes_to_a_catch_before_an_empty_slot_and_never_over_a_move():
    assert roster.pupil_for(FieldMove.SURF, [SWAMPERT, MARILL, CAUGHT], TABLES, KEPT) == 2
    assert roster.pupil_for(FieldMove.SURF, [SWAMPERT, MARILL], TABLES, KEPT) == 1
    assert roster.pupil_for(FieldMove.SURF, [SWAMPERT], TABLES, KEPT) is None
    assert roster.pupil_for(FieldMove.FLY, [SWAMPERT, WINGULL], TABLES, KEPT) is None


def test_a_catch_goes_to_the_pc_before_the_players_own_and_mail_never_does():
    assert roster.most_spare([SWAMPERT, MARILL, CAUGHT], KEPT) == 2
    assert roster.most_spare([SWAMPERT, replace(MARILL, item=121), WINGULL], KEPT) == 2


def test_a_players_party_gets_a_helper_only_when_one_is_sought():
    choose = Tactics(TABLES, KEPT)
    wild = situation([SWAMPERT], [CAUGHT], Kind(0), {Item.POKE_BALL: 1})
    assert choose(wild) == Run()
    choose.quarry = FieldMove.SURF
    assert choose(wild) == Use(Item.POKE_BALL)


def test_a_kept_item_is_not_used_in_battle():
    bag = {Item.MAX_REVIVE: 1, Item.REVIVE: 1}
    fallen = situation([replace(SWAMPERT, hp=0), MARILL], [CAUGHT], bag=bag, out=[1])
    assert Tactics(TABLES, KEPT)(fallen) == Use(Item.REVIVE, 0)
