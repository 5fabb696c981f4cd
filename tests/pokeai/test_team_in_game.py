"""The team's battles, menus and errands in the real game, in scenes staged in Oldale Town."""

from dataclasses import replace

import pytest

from pokeai.emerald import story
from pokeai.emerald.agent import Agent
from pokeai.emerald.bag import Item, read_bag
from pokeai.emerald.pokemon import Status, read_boxes
from pokeai.emerald.scenes import BlackedOut
from pokeai.emerald.tables import FIRST_HM, FieldMove, Tables
from pokeai.emulator import Emulator
from tests.pokeai.dex_tables import moves
from tests.pokeai.stagehand import Stagehand

MAGIKARP, MARILL, MUDKIP, MARSHTOMP, SWAMPERT, WINGULL = 129, 183, 283, 284, 285, 309
ROXANNE, CALVIN, GINA_AND_MIA = 265, 318, 483
ICE_BEAM_TM, ROCK_SMASH_HM = 301, FIRST_HM + 5
ANY_GOAL = story.goals()[0]


@pytest.fixture(scope="module")
def oldale(rom):
    with Emulator(rom) as emulator:
        Stagehand(emulator, Tables(rom)).new_game()
        return emulator.get_state()


class Stage(Stagehand):
    def __init__(self, emulator, rom):
        super().__init__(emulator, Tables(rom))
        self.events = []
        self.agent = Agent(emulator, rom, on_event=lambda *event: self.events.append(event))
        self.party = self.agent.team.menus.party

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


def test_a_loss_is_followed_by_training(stage):
    stage.agent.walker.settle()
    stage.set_party(stage.pokemon(MUDKIP, 5, hp=1))
    stage.agent.walker.heal()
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
    stage.agent.team._errands.make_room(stage.agent.walker)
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
