"""The team at work on a stand-in console, with a walker and menus that only take notes."""

from unittest.mock import MagicMock, Mock

import pytest

from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.deciding import steps as do
from pokeai.emerald.input.controls import Controls, Stalled
from pokeai.emerald.situation import Kind, Run, Use
from pokeai.emerald.state.bag import Item
from pokeai.emerald.strategy.keepsakes import Keepsakes
from pokeai.emerald.stuck import Stuck
from pokeai.emerald.team import manager
from tests.pokeai.battle.dex_tables import pokemon, situation
from tests.pokeai.emerald.deciding.worlds import FIGHT, MEADOW, MOVESETS, TABLES, swampert
from tests.pokeai.emerald.stand_in import Console

PLAYERS_FOE, PLAIN, SHINY = 0x9999, 0x4000, 7  # personalities, beside trainer 0


@pytest.fixture
def team(monkeypatch):
    console = Console()
    menus = MagicMock(emulator=console, tables=TABLES, controls=Controls(console))
    menus.party.return_value = [swampert(health=0.1)]
    menus.field.badge_flags = (False,) * 8
    for name, part in (("Tables", TABLES), ("Movesets", MOVESETS), ("Menus", menus)):
        monkeypatch.setattr(manager, name, Mock(return_value=part))
    monkeypatch.setattr(manager, "Fighter", Mock())
    keepsakes = Keepsakes(others=(PLAYERS_FOE,))
    return manager.Team(menus.controls, b"", 0, lambda _: Run(), Mock(), keepsakes)


def test_a_pause_on_the_way_may_start_an_errand_but_a_pause_in_that_errand_does_not(team):
    walker = MagicMock()
    walker.heal.side_effect = lambda: team.pause(walker)
    team.pause(walker)
    assert walker.heal.call_count == 1
    team.pause(walker)
    assert walker.heal.call_count == 2


def test_an_errand_that_fails_is_dropped_until_the_next_goal(team):
    walker = Mock(**{"heal.side_effect": Stalled("no")})
    errand = do.Try("heal", do.Heal())
    for goal in ("one", "another"):
        team.crew.goal = goal
        with pytest.raises(Stalled):
            team.crew.carry_out(errand, walker)
        team.crew.carry_out(errand, walker)
    assert walker.heal.call_count == 2


def test_a_trainer_is_tried_once_and_grass_until_something_goes_wrong(team):
    walker = Mock(**{"pace.side_effect": [None, Stalled("no")]})
    team.crew.carry_out(lambda world: [do.Spar(7), do.Spar(MEADOW)], walker)
    assert team.crew.look().spent == {7}
    with pytest.raises(Stalled):
        team.crew.carry_out(do.Spar(MEADOW), walker)
    assert team.crew.look().spent == {7, MEADOW}


def test_each_loss_after_the_first_for_a_goal_calls_for_one_more_level(team):
    team.menus.emulator.put(at.BATTLE_OUTCOME, "B", 2)
    team.crew.goal = FIGHT.name
    for level in (40, 41, 42):
        assert team.handle()
        assert team.crew.look().least_level == level


def test_time_spent_in_training_is_added_to_the_deadline(team):
    team.menus.controls.deadline, team.menus.emulator.frame = 1000, 900
    team.crew.carry_out(do.NoteProgress(since=600))
    assert team.menus.controls.deadline == 1300


@pytest.mark.parametrize(
    ("personality", "kind", "rarity"),
    [
        (PLAIN, 0, None),
        (SHINY, Kind.FIRST, None),
        (SHINY, 0, "shiny"),
        (PLAIN, 0x2000, "legendary"),
        (PLAYERS_FOE, 0, "one-time"),
    ],
)
def test_no_policy_may_lose_a_rare_pokemon(team, personality, kind, rarity):
    team.menus.emulator.put(at.ENEMY_PARTY, "II", personality, 0)
    choose = manager.Fighter.call_args.args[1]

    def facing(balls):
        return situation([swampert()], [pokemon("Marill", 5)], Kind(kind), {Item.POKE_BALL: balls})

    assert choose(facing(20)) == (Use(Item.POKE_BALL) if rarity else Run())
    if rarity:
        with pytest.raises(Stuck, match=f"a {rarity} Marill, as there are too few balls"):
            choose(facing(1))
