"""The team's battles, menus and errands in the real game, in scenes staged in Oldale Town."""

from dataclasses import replace

import pytest

from pokeai.console.emulator import Emulator
from pokeai.emerald import story
from pokeai.emerald.agent import Agent, Stuck
from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.cartridge.tables import FIRST_HM, FieldMove, Tables
from pokeai.emerald.deciding import recruiting, training
from pokeai.emerald.game import Game
from pokeai.emerald.input.scenes import BlackedOut
from pokeai.emerald.input.shop import Shop, sell
from pokeai.emerald.state.bag import Item, read_bag, read_money
from pokeai.emerald.state.pokemon import Status, read_boxes
from pokeai.emerald.strategy.keepsakes import look_over
from tests.pokeai.battle.dex_tables import moves
from tests.pokeai.emerald.stagehand import Stagehand

ABRA, MAGIKARP, MARILL, MUDKIP, MARSHTOMP, SWAMPERT, WINGULL = 63, 129, 183, 283, 284, 285, 309
SUDOWOODO, GROUDON = 185, 405
ROXANNE, CALVIN, GINA_AND_MIA = 265, 318, 483
ICE_BEAM_TM, ROCK_SMASH_HM = 301, FIRST_HM + 5
SILK_SCARF, SLOW_OPTIONS = 217, 1
ANY_GOAL = story.goals()[0]


@pytest.fixture(scope="module")
def oldale(rom):
    with Emulator(rom) as emulator:
        Stagehand(emulator, Tables(rom)).new_game()
        return emulator.get_state()


class Stage(Stagehand):
    def __init__(self, emulator, rom):
        super().__init__(emulator, Tables(rom))
        self.rom, self.events = rom, []
        self._hire()
        self.party = self.agent.team.menus.party

    def _hire(self, **terms):
        self.agent = Agent(
            self.emulator, self.rom, on_event=lambda *e: self.events.append(e), **terms
        )

    def hand_over(self):
        """From here on, the game is a player's."""
        self._hire(keepsakes=look_over(Game(self.emulator, self.rom)))

    def fight(self, trainer):
        self.trainer_battle(trainer)
        self.agent.scenes.settle()

    def prepare(self, *field_moves):
        self.agent.team.prepare(self.agent.walker, replace(ANY_GOAL, moves=field_moves))

    def told(self, kind):
        return [text for each, text in self.events if each == kind]


@pytest.fixture
def stage(rom, oldale):
    with Emulator(rom, state=oldale) as emulator:
        yield Stage(emulator, rom)


def test_a_win_logs_its_hits_and_ends_in_evolution_and_a_better_move(stage):
    known = moves("Tackle, Growl, Mud-Slap, Water Gun")
    stage.set_party(stage.pokemon(MUDKIP, 15, known, about_to_grow=True))
    stage.fight(CALVIN)
    (carrier,) = stage.party()
    assert (carrier.species, carrier.moves[1]) == (MARSHTOMP, *moves("Mud Shot"))
    assert stage.told("hit") and not stage.told("surprise")


def test_a_spread_move_is_halved_even_on_the_second_foe_that_it_fells(stage):
    stage.set_party(stage.pokemon(SWAMPERT, 60, moves("Surf")), stage.pokemon(MAGIKARP, 5))
    stage.fight(GINA_AND_MIA)
    assert (len(stage.told("hit")), stage.told("surprise")) == (2, [])


def test_with_no_pp_left_it_struggles_on(stage):
    stage.set_party(stage.pokemon(SWAMPERT, 40, moves("Surf"), pp=[0]))
    stage.fight(CALVIN)
    assert "Struggle" in stage.told("hit")[0]
    assert stage.field.has_beaten(CALVIN)


def test_the_strongest_replaces_the_fallen(stage):
    doomed = stage.pokemon(SWAMPERT, 50, moves("Splash"), hp=1, status=Status.POISON)
    stage.set_party(doomed, stage.pokemon(MAGIKARP, 5), stage.pokemon(MARSHTOMP, 25))
    stage.fight(CALVIN)
    assert stage.told("hit")[-1].startswith("Marshtomp")


def test_a_second_loss_is_followed_by_training(stage):
    stage.agent.walker.settle()
    stage.set_party(stage.pokemon(MUDKIP, 5, hp=1))
    stage.agent.walker.heal()
    for _ in range(2):
        with pytest.raises(BlackedOut):
            stage.fight(ROXANNE)
    stage.prepare()
    assert stage.party()[0].level == 6


def test_preparing_teaches_a_good_tm_cures_and_puts_the_carrier_first(stage):
    sick = stage.pokemon(SWAMPERT, 40, moves("Tackle, Growl"), status=Status.PARALYSIS)
    stage.set_party(stage.pokemon(MAGIKARP, 5), sick)
    stage.give({ICE_BEAM_TM: 1})
    stage.prepare()
    carrier = stage.party()[0]
    assert (carrier.moves, carrier.status) == (moves("Tackle, Growl, Ice Beam"), 0)


def test_a_full_party_makes_room_and_catches_for_a_field_move(stage):
    stage.set_party(stage.pokemon(SWAMPERT, 40), *[stage.pokemon(MAGIKARP, 5)] * 5)
    stage.give({ROCK_SMASH_HM: 1, Item.GREAT_BALL: 20})
    stage.prepare(FieldMove.ROCK_SMASH)
    assert FieldMove.ROCK_SMASH in stage.party()[5].moves
    assert [p.species for p in read_boxes(stage.emulator, stage.tables).values()] == [MAGIKARP]


def test_a_pupil_in_the_pc_is_fetched_rather_than_caught(stage):
    spare = [stage.pokemon(MARILL, 5), *[stage.pokemon(WINGULL, 20)] * 4]
    stage.set_party(stage.pokemon(SWAMPERT, 40), *spare)
    stage.agent.team.crew.carry_out(recruiting.make_room, stage.agent.walker)
    assert MARILL not in [pokemon.species for pokemon in stage.party()]
    stage.give({ROCK_SMASH_HM: 1})
    stage.prepare(FieldMove.ROCK_SMASH)
    assert stage.party()[5].species == MARILL
    assert stage.agent.team.knows(FieldMove.ROCK_SMASH)


def test_between_the_leagues_rooms_the_bag_does_for_a_center(stage):
    stage.set_party(stage.pokemon(SWAMPERT, 60, moves("Surf, Earthquake"), pp=[1, 10], hp=9))
    stage.give({Item.HYPER_POTION: 2, Item.MAX_ETHER: 1})
    stage.agent.team.prepare(stage.agent.walker, story.goals()[-1])
    (carrier,) = stage.party()
    assert (carrier.hp, carrier.pp) == (carrier.max_hp, (15, 10))
    assert read_bag(stage.emulator) == {Item.HYPER_POTION: 1}
    assert stage.field.is_free


def test_a_players_pokemon_neither_evolves_nor_forgets(stage):
    known = moves("Tackle, Growl, Mud-Slap, Water Gun")
    stage.set_party(
        stage.pokemon(
            MUDKIP, 18, known, about_to_grow=True
        )  # Foresight is due, and so is Marshtomp
    )
    stage.hand_over()
    stage.fight(CALVIN)
    (carrier,) = stage.party()
    assert (carrier.species, carrier.level, carrier.moves) == (MUDKIP, 19, known)


def test_a_players_tms_candy_and_ethers_are_kept_and_named_as_what_would_help(stage):
    treasures = {ICE_BEAM_TM: 1, Item.RARE_CANDY: 3, Item.MAX_ETHER: 1, SILK_SCARF: 1}
    stage.set_party(stage.pokemon(SWAMPERT, 5, moves("Tackle"), pp=[20], about_to_grow=True))
    stage.give(treasures)
    stage.hand_over()
    team = stage.agent.team
    team.prepare(stage.agent.walker, story.goals()[-1])
    stage.prepare()
    team.crew.carry_out(lambda world: training.gain_level(world, ""), stage.agent.walker)
    assert stage.party()[0].level == 6
    assert {item: read_bag(stage.emulator)[item] for item in treasures} == treasures
    assert team.wishes()[:2] == ["teach SWAMPERT ICE BEAM", "use RARE CANDY (3 in the bag)"]


def test_a_helper_is_caught_for_the_way_and_then_the_party_and_options_are_put_back(stage):
    stage.set_party(
        *[stage.pokemon(MAGIKARP, 5 + i) for i in range(5)], stage.pokemon(SWAMPERT, 40)
    )
    stage.give({ROCK_SMASH_HM: 1, Item.GREAT_BALL: 20})
    stage.agent.team.menus.set_options(SLOW_OPTIONS)
    stage.agent.team.menus.close()
    before = [(p.personality, p.moves) for p in stage.party()]
    stage.hand_over()
    agent = stage.agent
    agent.scenes.speed_up()
    goal = replace(ANY_GOAL, place=Place.ROUTE101, scene=None, moves=(FieldMove.ROCK_SMASH,))
    agent.team.prepare(agent.walker, goal)
    assert not agent.team.knows(FieldMove.ROCK_SMASH)
    agent.team.prepare(agent.walker, replace(goal, place=Place.RUSTURF_TUNNEL))
    assert agent.team.knows(FieldMove.ROCK_SMASH)
    agent.team.put_back(agent.walker)
    assert [(p.personality, p.moves) for p in stage.party()] == before
    assert (stage.field.options, stage.field.is_free) == (SLOW_OPTIONS, True)


def test_a_shiny_is_caught_even_by_a_full_party(stage):
    stage.set_party(*[stage.pokemon(SWAMPERT, 40)] * 6)
    stage.give({Item.GREAT_BALL: 20})
    stage.shiny_battle(MAGIKARP, 5)
    stage.agent.scenes.settle()
    assert [p.species for p in read_boxes(stage.emulator, stage.tables).values()] == [MAGIKARP]


@pytest.mark.parametrize(
    ("species", "balls", "why"), [(MAGIKARP, 1, "too few balls"), (ABRA, 20, "could flee")]
)
def test_a_shiny_that_might_be_lost_stops_the_run_in_the_battle(stage, species, balls, why):
    stage.set_party(stage.pokemon(SWAMPERT, 40))
    stage.give({Item.POKE_BALL: balls, Item.MASTER_BALL: 1})
    stage.hand_over()
    stage.shiny_battle(species, 5)
    with pytest.raises(Stuck, match=why):
        stage.agent.play()
    assert stage.field.in_battle
    assert read_bag(stage.emulator) == {Item.POKE_BALL: balls, Item.MASTER_BALL: 1}


def test_a_legendary_is_not_fled_from(stage):
    stage.set_party(stage.pokemon(SWAMPERT, 80))
    stage.legendary_battle(GROUDON, 70)
    with pytest.raises(Stuck, match="legendary GROUDON"):
        stage.agent.play()
    assert stage.field.in_battle


@pytest.mark.parametrize("is_the_players", [True, False])
def test_a_one_time_pokemon_is_caught_if_the_player_was_facing_it(stage, is_the_players):
    stage.set_party(stage.pokemon(SWAMPERT, 80))
    stage.give({Item.ULTRA_BALL: 60})
    stage.wild_battle(SUDOWOODO, 5)
    if is_the_players:
        stage.hand_over()
    stage.agent.scenes.settle()
    assert [p.species for p in stage.party()[1:]] == [SUDOWOODO] * is_the_players


def test_giving_up_says_what_a_free_hand_would_do_and_puts_the_options_back(stage, monkeypatch):
    monkeypatch.setattr("pokeai.emerald.agent._MAX_STALLS", 1)
    unreachable = replace(ANY_GOAL, place=Place.SOOTOPOLIS_CITY, is_done=lambda facts: False)
    monkeypatch.setattr(story, "next_goal", lambda facts, until: unreachable)
    stage.set_party(stage.pokemon(SWAMPERT, 40, moves("Tackle")))
    stage.give({ICE_BEAM_TM: 1})
    stage.agent.team.menus.set_options(SLOW_OPTIONS)
    stage.agent.team.menus.close()
    stage.hand_over()
    with pytest.raises(Stuck, match=r"--free-hand\) it could teach SWAMPERT ICE BEAM"):
        stage.agent.play()
    assert stage.field.options == SLOW_OPTIONS


def test_a_clerk_buys_one_of_each_thing_and_then_sells(stage):
    nugget, roar_tm, menus = 110, 293, stage.agent.team.menus
    stage.give({nugget: 2, roar_tm: 1})
    before = read_money(stage.emulator)
    stage.agent.walker.talk_to(Place.OLDALE_TOWN_MART, 1, settle=False)
    sell(menus, [nugget, roar_tm])
    Shop(menus).buy(Item.POTION, 1)
    menus.close()
    bag = read_bag(stage.emulator)
    assert (bag[nugget], bag[roar_tm], bag[Item.POTION]) == (1, 0, 1)
    assert read_money(stage.emulator) == before + 5000 + 500 - 300
