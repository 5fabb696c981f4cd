from unittest.mock import MagicMock, Mock

import pytest

from pokeai.console.emulator import Button, Emulator
from pokeai.emerald import story
from pokeai.emerald.agent import Agent, Stuck
from pokeai.emerald.cartridge import addresses
from pokeai.emerald.cartridge.maps import Atlas
from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.input.controls import Controls, Overdue, Stalled
from pokeai.emerald.input.scenes import BlackedOut, EnteredHallOfFame
from pokeai.emerald.strategy.keepsakes import Keepsakes
from pokeai.errors import PokeaiError
from tests.pokeai.emerald.text_maps import Saved


class Menu:
    """A console that shows one menu, and is deaf for its first frames."""

    def __init__(self, deaf_for=0):
        self.frame = self.cursor = self.held = 0
        self.deaf_for = deaf_for

    def step(self, buttons, frames):
        if buttons != self.held and self.frame >= self.deaf_for:
            self.cursor += (buttons == Button.DOWN) - (buttons == Button.UP)
        self.held = buttons
        self.frame += frames

    def u8(self, address):
        assert address == addresses.MENU_CURSOR
        return self.cursor


def test_a_press_is_repeated_until_it_takes_effect_and_no_more():
    menu = Menu(deaf_for=9)
    Controls(menu).point_at(3)
    assert (menu.cursor, menu.frame) == (3, 16)


def test_a_press_that_never_takes_effect_says_what_was_awaited():
    with pytest.raises(Stalled, match="menu entry 3"):
        Controls(Menu(deaf_for=10**9)).point_at(3)


def test_the_deadline_ends_a_loop_that_has_no_limit_of_its_own():
    controls = Controls(Menu())
    controls.deadline = 100
    with pytest.raises(Overdue):
        while True:
            controls.tap(Button.A)


class Progress(Saved):
    def flag(self, number):
        return number in self.flags

    def finish(self, goal):
        if goal.is_done.at_least:
            self.vars[goal.is_done.number] = goal.is_done.at_least
        else:
            self.flags.add(goal.is_done.number)


@pytest.mark.parametrize("is_girl", [False, True])
def test_finishing_a_goal_settles_no_other_that_is_still_to_come(is_girl):
    progress, ahead = Progress(is_girl=is_girl), story.goals(is_girl)
    while ahead:
        assert not [goal.name for goal in ahead if goal.is_done(progress)]
        progress.finish(ahead.pop(0))
    assert story.next_goal(progress) is None


def test_the_player_is_only_sealed_in_after_bracing_for_every_fight_to_come():
    goals = story.goals()
    (door,) = (i for i, goal in enumerate(goals) if goal.is_gauntlet)
    assert [goal for goal in goals if goal.is_sealed] == goals[door + 1 :]
    assert len(goals[door].trainers) == len(goals[door:])


def test_the_milestones_are_goals_in_the_same_order():
    names = [goal.name for goal in story.goals()]
    assert len(set(names)) == len(names)
    assert tuple(name for name in names if name in story.MILESTONES) == story.MILESTONES


def test_a_badge_that_somebody_put_off_is_fetched_first():
    progress = Progress()
    for goal in story.goals()[:25]:
        if goal.name != "knuckle-badge":
            progress.finish(goal)
    assert story.next_goal(progress).name == "knuckle-badge"
    assert story.next_goal(progress, until="dynamo-badge") is None


@pytest.mark.parametrize("is_girl", [False, True])
def test_every_goal_names_something_on_its_real_map(rom, is_girl):
    atlas = Atlas(rom)
    for goal in story.goals(is_girl):
        game_map = atlas[goal.place]
        assert goal.person in (None, *(p.local_id for p in game_map.people if p.script)), goal.name
        assert goal.scene in (None, *(t.var for t in game_map.triggers)), goal.name


def test_from_power_on_to_the_starter_and_then_the_watchdog(rom, monkeypatch):
    monkeypatch.setattr("pokeai.emerald.agent._MAX_STALLS", 2)
    events = []
    with Emulator(rom) as emulator:
        agent = Agent(emulator, rom, "treecko", on_event=lambda *event: events.append(event))
        with pytest.raises(PokeaiError, match="milestone must be one of"):
            agent.play("gold-badge")
        agent.play("starter")
        assert ("milestone", "starter") in events
        assert agent.field.map == Place.LITTLEROOT_TOWN_PROFESSOR_BIRCHS_LAB
        assert agent.field.var(0x4023) == 0
        assert agent.walker.frames_to(Place.ROUTE103) > agent.walker.frames_to(Place.OLDALE_TOWN)
        assert agent.walker.frames_to(Place.ROUTE102) is None  # a man guards his footprints

        emulator.step = lambda buttons, frames, step=emulator.step: step(0, frames)  # a dead pad
        with pytest.raises(Stuck, match=r"Route 103.*Birchs Lab \(6, 5\)"):
            agent.play("pokedex")


def test_from_power_on_to_the_stone_badge(rom):
    events = []
    with Emulator(rom) as emulator:
        agent = Agent(emulator, rom, seed=2, on_event=lambda *event: events.append(event))
        agent.play("stone-badge")
        assert agent.field.badges == 1
        assert emulator.frame < 30 * 3600  # half an hour
    assert [text for kind, text in events if kind == "milestone"] == list(story.MILESTONES[:3])
    assert ("battle", "Roxanne: won") in events


@pytest.fixture
def agent(monkeypatch):
    """The real loop, in a game where going to a goal finishes it."""
    progress = Progress()
    progress.map, progress.position, progress.dialogue = Place.ROUTE101, (1, 2), "Hello"
    progress.has_control = False
    for part in ("Controls", "Team", "Scenes", "Walker", "Atlas"):
        monkeypatch.setattr(f"pokeai.emerald.agent.{part}", MagicMock())
    monkeypatch.setattr(story.Goal, "foresee", lambda goal, terrain: Mock(trainers=[]))

    def hire(**terms):
        events = []
        agent = Agent(None, b"", on_event=lambda *event: events.append(event), **terms)
        agent.field, agent.controls.emulator.frame = progress, 0
        agent.told = lambda kind: [text for each, text in events if each == kind]
        agent.walker.visit.side_effect = lambda *_, **__: progress.finish(story.next_goal(progress))
        agent.team.wishes.return_value = []
        return agent

    return hire


def test_the_loop_braces_for_fights_and_tells_only_of_new_milestones(agent):
    agent().play("starter")
    second = agent()
    second.play()
    assert second.told("milestone") == list(story.MILESTONES[1:])
    braced = [call.args[1].name for call in second.team.brace.call_args_list]
    assert [name for name in braced if name not in story.BADGES] == [
        "fight beside Steven",
        "beat Sidney",
    ]
    assert "heat-badge" in braced
    second.team.put_back.assert_not_called()


@pytest.mark.parametrize(
    ("mishap", "tries", "reason"),
    [
        (BlackedOut, 20, "blacked out 20 times"),
        (Stalled("no way"), 20, "no way"),
        (Overdue("late"), 1, "an hour of play was not enough"),
        (None, 20, "nothing came of it; the last words were “Hello”"),
    ],
)
def test_the_loop_gives_up_saying_where_and_why(agent, mishap, tries, reason):
    stuck = agent(keepsakes=Keepsakes(party=(1,)))
    stuck.walker.visit.side_effect = mishap
    with pytest.raises(Stuck, match=rf"“arrive in the truck” in Route ?101 \(1, 2\): {reason}$"):
        stuck.play()
    assert len(stuck.told("goal")) == tries
    stuck.team.put_back.assert_called_once()


def test_a_players_game_is_restarted_after_the_hall_of_fame_to_put_the_team_back(agent):
    champion = agent(keepsakes=Keepsakes(party=(1,)))
    champion.field.finish(story.goals()[-1])
    champion.scenes.settle.side_effect = [EnteredHallOfFame, False]
    champion.play()
    champion.controls.hold.assert_called_once_with(
        Button.A | Button.B | Button.START | Button.SELECT, 10
    )
    champion.team.put_back.assert_called_once()
