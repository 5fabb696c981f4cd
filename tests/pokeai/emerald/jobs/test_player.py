"""The loop that sees a job through, with stand-ins; then each job in the real game."""

from collections import Counter
from unittest.mock import MagicMock

import pytest

import pokeai
from pokeai import Emulator, Player, Refused, Stuck
from pokeai.emerald.cartridge.tables import FIRST_HM, FIRST_TM, Tables
from pokeai.emerald.input.controls import Stalled
from pokeai.emerald.input.scenes import BlackedOut
from pokeai.emerald.jobs import player as module
from pokeai.emerald.jobs.job import Job
from pokeai.emerald.state.bag import Item
from pokeai.emerald.strategy.keepsakes import Keepsakes
from tests.pokeai.battle.dex_tables import moves
from tests.pokeai.emerald.stagehand import Stagehand
from tests.pokeai.emerald.stand_in import Console

MUDKIP, SWAMPERT, WINGULL = 283, 285, 309


class Scripted(Job):
    """Each stretch raises the next mishap, if any, and the job is done once they have run out."""

    def __init__(self, *mishaps, refusal=None):
        self.mishaps, self.refusal = list(mishaps), refusal

    def is_done(self, site):
        return not self.mishaps

    def check(self, site):
        if self.refusal:
            raise self.refusal

    def advance(self, site):
        if mishap := self.mishaps.pop(0):
            raise mishap

    def result(self, site):
        return "all is well"


@pytest.fixture
def stand_in(monkeypatch):
    agent, console = MagicMock(), Console()
    monkeypatch.setattr(module, "Agent", lambda *_, **__: agent)
    monkeypatch.setattr(module, "look_over", lambda game: Keepsakes(party=(1,)))
    monkeypatch.setattr(module, "EWRAM_SIZE", 1)
    player = Player(console, console.rom)
    player.jobs, player.agent = {}, agent
    monkeypatch.setattr(module, "read_order", lambda job, names: player.jobs[job])
    return player


def test_a_job_outlasts_a_few_mishaps_and_is_then_already_done(stand_in):
    stand_in.jobs["a job"] = Scripted(Stalled("a cat"), BlackedOut(), None)
    outcome = stand_in.do("a job")
    assert str(outcome) == "a job: done; all is well"
    assert [kind for kind, _ in outcome.events] == ["stall", "blackout"]
    assert stand_in.do("a job").status == "already done"
    stand_in.agent.team.tidy_up.assert_called_once()


@pytest.mark.parametrize(
    ("mishap", "reason"), [(Stalled("a cat"), "a cat"), (BlackedOut(), "blacked out 5 times")]
)
def test_it_gives_up_saying_why_and_puts_things_back(stand_in, mishap, reason):
    stand_in.jobs["a job"] = Scripted(*[mishap] * 100)
    with pytest.raises(Stuck, match=f"stuck on “a job” in .*: {reason}$"):
        stand_in.do("a job")
    stand_in.agent.team.tidy_up.assert_called_once()


def test_a_refused_job_plays_nothing(stand_in):
    job = stand_in.jobs["a job"] = Scripted(None, refusal=Refused("no"))
    with pytest.raises(Refused, match="no"):
        stand_in.do("a job")
    assert job.mishaps == [None]
    stand_in.agent.scenes.speed_up.assert_not_called()


def test_a_list_is_refused_at_once_unless_an_earlier_job_could_help(stand_in):
    stand_in.jobs |= {
        "first": Scripted(None),
        "hopeless": Scripted(None, refusal=Refused("never", ["beat"])),
        "hopeful": Scripted(None, refusal=Refused("not yet", ["scripted"])),
    }
    stand_in.check("first", "hopeful")
    with pytest.raises(Refused, match="not yet"):
        stand_in.check("hopeful", "first")
    with pytest.raises(Refused, match="never"):
        stand_in.check("first", "hopeless")


@pytest.fixture(scope="module")
def oldale(rom):
    with Emulator(rom) as emulator:
        stage = Stagehand(emulator, Tables(rom))
        stage.new_game()
        known = moves("Tackle, Growl, Mud-Slap, Water Gun")
        stage.set_party(stage.pokemon(MUDKIP, 15, known, hp=30), stage.pokemon(WINGULL, 2))
        stage.give({Item.POKE_BALL: 20, FIRST_TM + 12: 1})
        stage.controls.wait(10)
        return emulator.get_state()


@pytest.fixture
def player(rom, oldale):
    with Emulator(rom, state=oldale) as emulator:
        yield Player(emulator, rom)


def team(player):
    return [player.game.tables.species(pokemon.species).name for pokemon in player.game.party]


def test_errands_in_town(player):
    game = player.game
    assert player.heal().status == "done" and game.party[0].hp == game.party[0].max_hp
    assert player.deposit("Wingull").text == "Wingull (level 2) is in box 1"
    with pytest.raises(Refused, match="Mudkip is the only Pokémon in the party"):
        player.deposit("Mudkip")
    player.withdraw("Wingull")
    assert team(player) == ["MUDKIP", "WINGULL"]
    player.buy("potions", 3)
    assert (game.bag[Item.POTION], game.money) == (3, 2100)
    player.teach("Mudkip", "Ice Beam", over="Growl")
    assert game.party[0].moves == moves("Tackle, Ice Beam, Mud-Slap, Water Gun")
    player.go("Oldale Town House 2")
    assert game.place == "Oldale Town House 2"


def test_catching_and_training_leave_the_party_in_its_order(player):
    player.catch("Poochyena")
    player.train("Wingull", 4)
    assert team(player) == ["MUDKIP", "WINGULL", "POOCHYENA"]
    assert player.game.party[1].level >= 4
    assert player.catch("poochyena").status == "already done"


@pytest.mark.parametrize(
    ("job", "reason"),
    [
        ("catch Tentacool", r"Tentacool lives in the water .*needs Surf \(that takes HM03\)"),
        ("catch Charmander", "does not live in the wild"),
        ("catch Lugia", "takes a ticket from an event"),
        ("go Sootopolis City", "cannot be reached on foot at this point in the story"),
        ("go Union Room", "takes a link"),
        ("train Ralts 20", "there is no Ralts in the party or the PC"),
        ("buy 99 Potion", "would cost ¥29,700, and there is only ¥3,000"),
        ("buy Rare Candy", "no shop has Rare Candy"),
        ("teach Mudkip Ice Beam", "to forget one, add `over Tackle`"),
        ("teach Mudkip Flamethrower", "cannot learn Flamethrower from TM35"),
        ("teach Mudkip Surf", "HM03, which is not in the bag"),
    ],
)
def test_a_refusal_takes_no_play(player, job, reason):
    player.check()
    frame = player.emulator.frame
    with pytest.raises(Refused, match=reason):
        player.do(job)
    assert player.emulator.frame == frame


def test_a_field_move_goes_into_an_empty_slot_when_the_way_needs_it(player):
    stage = Stagehand(player.emulator, player.game.tables)
    stage.set_party(stage.pokemon(SWAMPERT, 40, moves("Tackle")))
    stage.give({FIRST_HM + 2: 1})
    player.catch("Tentacool")
    assert team(player) == ["SWAMPERT", "TENTACOOL"]
    assert player.game.party[0].moves == moves("Tackle, Surf")


def test_fishing(player):
    stage = Stagehand(player.emulator, player.game.tables)
    stage.give({262: 1})
    player.catch("Magikarp")
    assert team(player)[-1] == "MAGIKARP"


def test_a_run_of_jobs_replays_and_resumes_in_the_middle_of_a_purchase(
    player, tmp_path, monkeypatch
):
    player.save(save := tmp_path / "mine.sav")
    player.emulator.close()
    mine, result = save.read_bytes(), module.Worksite.allow_an_hour

    def interrupt(site):
        if site.notes.get("bought"):
            raise KeyboardInterrupt
        result(site)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(module.Worksite, "allow_an_hour", interrupt)
        pokeai.do("heal", "buy 2 Potion", "heal", save=save, run_dir=tmp_path / "run")
    run = pokeai.do(resume=True, run_dir=tmp_path / "run")
    assert [job.status for job in run.jobs] == ["done", "done", "already done"]
    assert pokeai.replay(run.folder) == run and save.read_bytes() == mine
    with Player.open(run.folder / "final.sav") as after:
        assert after.game.bag - Counter({Item.POKE_BALL: 20, FIRST_TM + 12: 1}) == {Item.POTION: 2}
