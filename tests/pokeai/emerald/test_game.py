"""The overworld, the bag and battles, as `Game` reads them from memory."""

import pytest

from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.places import Place, name_of
from pokeai.emerald.game import Game
from pokeai.emerald.situation import Fight, Kind, Switch
from pokeai.emerald.state.field import Person
from tests.pokeai.emerald.stand_in import BIDE, GROWL, KEY, SAVE_1, TACKLE, Console, record

HERE = Place.RUSTBORO_CITY_GYM


@pytest.fixture
def console():
    return Console()


@pytest.fixture
def game(console):
    return Game(console, console.rom)


def test_the_player_and_the_people_of_this_map(console, game):
    console.stand(0, HERE, (4, 9), facing=3, elevation=4, behaviour=2)
    console.stand(1, HERE, (5, 2), local_id=7, facing=2)
    console.stand(2, HERE + 1, (1, 1), local_id=8)
    console.put(at.OBJECT_EVENTS + 0x24 + 0x14, "hh", 12, 10)
    assert (game.place, game.position) == (name_of(HERE), (4, 9))
    assert (game.facing, game.elevation, game.underfoot) == (3, 4, 2)
    assert game.people() == [Person(7, (5, 2), (5, 3), 3, facing=2, graphics=17, movement=2)]


def test_flags_and_variables_follow_the_save_block_when_it_moves(console, game):
    for flag in (0x867, 0x869, 0x500 + 265):
        console.set_flag(flag)
    console.put(SAVE_1 + 0x139C + 2 * 0x21, "H", 250)
    console.write(SAVE_1 + 64, console.read(SAVE_1, 0x1600))
    console.put(at.SAVE_BLOCK_1_POINTER, "I", SAVE_1 + 64)
    assert (game.badges, game.badge_flags[:3]) == (2, (True, False, True))
    assert game.has_beaten(265) and not game.has_beaten(264)
    assert game.var(0x4021) == 250


def test_the_bag_and_money_are_decrypted(console, game):
    console.fill_pocket(0, (13, 99), (14, 1), (13, 5))
    for pocket, item in enumerate((4, 289, 139, 259), 1):
        console.fill_pocket(pocket, (item, pocket))
    console.put(SAVE_1 + 0x490, "I", 123_456 ^ KEY)
    assert game.bag == {13: 104, 14: 1, 4: 1, 289: 2, 139: 3, 259: 4}
    assert game.money == 123_456
    assert game.has_key_item(259) and not game.has_key_item(13)


def test_a_menu_counts_only_while_its_task_is_active(console, game):
    console.run(at.BAG_TASK)
    assert game.menu == "bag"
    console.put(at.TASKS + 80 + 4, "?", False)
    assert game.menu is None


def test_a_battler_is_as_the_battle_has_left_it(console, game):
    assert game.battle is None
    console.start_battle(kind=8)
    console.put(at.BATTLE_OPPONENT, "H", 265)
    console.send_out(0, slot=1, hp=3, stages=(6, 8, 5, 6, 6, 6, 0, 12))
    battle = game.battle
    ours = battle.active.pokemon
    assert (battle.kind, battle.trainer) == (Kind.TRAINER, 265)
    assert (ours.personality, ours.level, ours.stats) == (2, 12, (40, 21, 22, 23, 24, 25))
    assert (ours.moves, ours.pp) == ((TACKLE, GROWL, BIDE), (7, 0, 9))
    assert (ours.ability, ours.item, ours.status, battle.active.volatile) == (67, 13, 0x40, 7)
    assert (battle.active.types, battle.active.stages) == ((11, 4), (2, -1, 0, 0, 0, -6, 6))
    assert [pokemon.hp for pokemon in battle.party[:3]] == [18, 3, 18]
    assert battle.choices() == [Fight(0), Fight(2), Switch(0), Switch(2)]


def test_an_empty_position_is_no_target_and_a_partners_team_no_bench(console, game):
    console.start_battle(kind=0x400009, n_battlers=4)
    console.write(at.PLAYER_PARTY + 300, record(6) + record(7))
    console.send_out(2, slot=3)
    console.put(at.BATTLERS_ABSENT, "B", 1 << 1)
    assert game.battle.choices() == [Fight(0, 3), Fight(2, 3), Switch(1), Switch(2)]


def test_the_party_screens_shuffle_is_undone(console, game):
    console.start_battle()
    console.show(at.PARTY_SCREEN)
    console.write(at.PLAYER_PARTY, record(3) + record(1) + record(2))
    console.write(at.PARTY_BATTLE_ORDER, b"\x20\x13\x45")
    assert [pokemon.personality for pokemon in game.party] == [3, 1, 2]
    assert [pokemon.personality for pokemon in game.battle.party[:3]] == [1, 2, 3]


def test_the_player_is_whichever_object_the_avatar_names(console, game):
    console.stand(0, HERE, (1, 1))
    console.stand(3, HERE, (6, 2))
    console.put(at.PLAYER_AVATAR, "6B", 0x08, 0, 0, 0, 0, 3)
    assert (game.position, game.is_surfing, game.is_cycling) == ((6, 2), True, False)


@pytest.mark.parametrize(("mode", "awaits"), [(2, True), (1, False)], ids=["native", "bytecode"])
def test_a_script_may_wait_for_a_key_with_no_text_printing(console, game, mode, awaits):
    console.put(at.SCRIPT_CONTEXT, "BBBxI", 0, mode, 0, at.WAIT_FOR_BUTTON | 1)
    assert game.awaits_key == awaits
