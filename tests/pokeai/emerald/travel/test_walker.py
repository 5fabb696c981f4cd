from types import SimpleNamespace

import pytest

from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.maps import Atlas
from pokeai.emerald.cartridge.tables import FieldMove
from pokeai.emerald.input.controls import Controls, Stalled
from pokeai.emerald.input.scenes import NO, Scenes
from pokeai.emerald.travel import targets
from pokeai.emerald.travel.walker import NoRoute, Walker
from tests.pokeai.emerald.overworld import Overworld, person
from tests.pokeai.emerald.stand_in import POTION, pack
from tests.pokeai.emerald.text_maps import END, op

A, B = 0x1000, 0x1001
NURSE, CLERK, ROCK, WANDERS = 58, 83, 86, 2


def walker_in(world, tile=(0, 0), moves=()):
    """The battles that it meets are won at once."""

    def handle():
        in_battle = world.u8(at.IN_BATTLE)
        world.put(at.IN_BATTLE, "B", 0)
        return bool(in_battle)

    for badge in range(8):
        world.set_flag(0x867 + badge)
    scenes = Scenes(Controls(world.start(A, tile)), handle)
    return Walker(scenes, Atlas(bytes(world.rom)), SimpleNamespace(knows=moves.__contains__))


def test_the_way_round_a_wall_is_walked_without_a_wasted_step():
    world = Overworld().draw(A, ".#. .#. ...")
    walker_in(world).go_to(A, (2, 0))
    assert world.trail == [(0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0)]


def test_a_ladder_and_a_ledge_lead_to_a_place_with_no_way_back():
    world = Overworld().draw(A, "..L", warps=[((2, 0), B)])
    walker = walker_in(world.draw(B, "L . v . .", warps=[((0, 0), A)]))
    walker.go_to(B, (0, 4))
    assert (world.place, world.trail) == (B, [(1, 0), (2, 0), (0, 1), (0, 3), (0, 4)])
    assert walker.frames_to(A) is None
    with pytest.raises(NoRoute):
        walker.go_to(A)


def test_a_scene_on_the_way_is_played_and_the_walk_goes_on():
    world, pauses = Overworld().draw(A, "....."), []
    world.on_step[2, 0] = lambda: world.say("Hello")
    walker = walker_in(world)
    walker.on_pause = lambda: pauses.append(world.tile)
    walker.go_to(A, (4, 0))
    assert (pauses, world.tile) == ([(2, 0)], (4, 0))


def test_somebody_who_steps_into_the_way_is_walked_round():
    world = Overworld().draw(A, "..... .....", [person(1, (3, 1), movement=WANDERS)])

    def step_up():
        world.move_person(1, (3, 0))
        yield

    world.on_step[1, 0] = step_up
    walker_in(world).go_to(A, (4, 0))
    assert (3, 1) in world.trail and world.tile == (4, 0) and len(world.trail) == 6


def test_somebody_who_never_moves_aside_ends_the_walk():
    world = Overworld().draw(A, "...", [person(1, (1, 0), movement=WANDERS)])
    with pytest.raises(Stalled, match=r"cannot get on from \(0, 0\)"):
        walker_in(world).go_to(A, (2, 0))


def test_the_nurse_is_spoken_to_across_her_counter():
    world, answers = Overworld().draw(A, "#.# #c# ...", [person(1, (1, 0), NURSE)]), []

    def nurse():
        answers.append((yield from world.ask("Rest?")))

    world.on_a[1, 0] = nurse
    walker = walker_in(world, (0, 2))
    walker.heal()
    walker.talk_to(A, 1, [NO])
    assert (answers, world.tile) == ([True, False], (1, 2))


def test_a_rock_is_smashed_by_a_team_that_knows_how():
    world = Overworld().draw(A, "....", [person(1, (2, 0), ROCK)])

    def smash():
        if (yield from world.ask("Smash it?")):
            world.move_person(1, (9, 9))

    world.on_a[2, 0] = smash
    needed = walker_in(world).moves_needed(targets.tile_of(A, (3, 0)), list(FieldMove))
    assert needed == [FieldMove.ROCK_SMASH]
    walker_in(world, moves=needed).go_to(A, (3, 0))
    assert world.trail == [(1, 0), (2, 0), (3, 0)]


def test_pacing_keeps_to_the_grass_until_a_battle():
    world = Overworld().draw(A, '..""..')
    rate = world.rom.store(b"\x14")
    world.rom.put(at.ENCOUNTER_HEADERS, "BBxx4IB", *divmod(A, 256), rate, 0, 0, 0, 0xFF)

    def rustle():
        world.put(at.IN_BATTLE, "B", 2 * (len(world.trail) == 7))
        while world.u8(at.IN_BATTLE):
            yield

    world.on_step[3, 0] = rustle
    walker = walker_in(world)
    assert not walker.in_grass
    walker.pace(A)
    assert world.trail == [(1, 0), *[(2, 0), (3, 0)] * 3] and walker.in_grass


def test_a_hidden_item_is_fetched_once_and_only_if_near_enough():
    world = Overworld().draw(A, ".....", signs=[pack("HHBBxxHH", 4, 0, 3, 7, POTION, 6)])

    def find():
        world.set_flag(0x1FA)
        yield from world.say("Found one")

    world.on_a[4, 0] = find
    walker = walker_in(world)
    assert not walker.pick_up([POTION], within=16)
    assert walker.pick_up([POTION]) and world.tile == (3, 0)
    assert not walker.pick_up([POTION])


def test_trainers_and_marts_are_found_from_their_scripts_without_a_step():
    world = Overworld()
    battle = world.rom.store(op(0x5C, "BHHII", 0, 265, 0, 0, 0) + END)
    shop = world.rom.store(op(0x86, "I", world.rom.store(pack("3H", POTION, 4, 0))) + END)
    people = person(1, (3, 0), script=battle, is_trainer=True), person(2, (0, 1), CLERK, 0, shop)
    walker = walker_in(world.draw(A, ".... .###", people))
    assert (walker.trainers_near(100), walker.marts_near(100)) == ([(265, 16)], [[POTION, 4]])
    assert world.frame == 0

    def lose():
        yield from world.say("You win")
        world.set_flag(0x500 + 265)

    world.on_a[3, 0] = lose
    walker.fight(265)
    assert walker.trainers_near(100) == []


def test_a_turning_trainer_is_passed_once_his_back_is_turned():
    world, looks_around = Overworld(), 1
    battle = world.rom.store(op(0x5C, "BHHII", 0, 265, 0, 0, 0) + END)
    watcher = pack("BBxxhhBBxxHHIHxx", 1, 1, 2, 0, 3, looks_around, 1, 3, battle, 0)
    walker = walker_in(world.draw(A, "##.## .....", [watcher]), (0, 1))
    passed_at, step = [], world.step

    def step_and_turn(*buttons_and_frames):
        world.stand(1, A, (2, 0), 1, facing=1 if world.frame < 200 else 2)
        step(*buttons_and_frames)

    def note():
        passed_at.append(world.frame)
        yield

    world.step, world.on_step[2, 1] = step_and_turn, note
    walker.go_to(A, (4, 1))
    assert 200 < passed_at[0] < 220
