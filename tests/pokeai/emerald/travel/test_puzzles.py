import pytest

from pokeai.emerald.cartridge.flags import FIRST_BADGE_FLAG
from pokeai.emerald.cartridge.maps import Atlas, Warp
from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.cartridge.tables import FieldMove
from pokeai.emerald.cartridge.tiles import Direction
from pokeai.emerald.travel import targets
from pokeai.emerald.travel.puzzles import Barriers, Cracks, Gate, Gates, Statues
from pokeai.emerald.travel.region import Act, Region
from pokeai.emerald.travel.routes import NoRoute, Planner
from tests.pokeai.emerald.text_maps import Saved, TextAtlas, planner

A, B = 0x1000, 0x1001
DOWN, UP, LEFT, RIGHT = Direction
MOVES = [FieldMove.STRENGTH, FieldMove.ROCK_SMASH]


def solve(picture, start, goal, room=None, place=A):
    region = Region(TextAtlas().draw(place, picture), Saved(), MOVES)
    if room:
        region.rooms[region[place]] = room(region[place])
    steps, _ = Planner(region, region.spot(place, start)).route(targets.tile_of(place, goal))
    return steps


def spelt(steps):
    """A letter for each step, and a capital for each push."""
    letters = (Direction(step.way).name[0] for step in steps)
    return "".join(
        c if s.act is Act.PUSH else c.lower() for c, s in zip(letters, steps, strict=True)
    )


def test_a_boulder_is_pushed_past_the_side_passage():
    assert spelt(solve(".O... ##.##", (0, 0), (2, 1))) == "RrRrd"


@pytest.mark.parametrize("behind", ["O", "#", "R", "P", "^"])
def test_a_boulder_needs_free_level_ground_behind_it(behind):
    with pytest.raises(NoRoute):
        solve(f".O{behind} #.#", (0, 0), (1, 1))


def test_a_rock_is_smashed_to_make_room_for_a_boulder():
    steps = solve(".... .##. ..OR ##.#", (0, 0), (2, 3))
    assert [s.act for s in steps if s.act is not Act.STEP] == [Act.SMASH, Act.PUSH]


def test_a_spoilt_room_is_left_so_that_it_is_put_back():
    atlas = TextAtlas().draw(A, "L.O# ##.#", warps=[Warp((0, 0), B, 0)]).draw(B, "L")
    steps, aim = planner(atlas, A, (1, 0), MOVES).route(targets.tile_of(A, (2, 1)))
    assert (steps[-1].end[0].place, aim) == (B, None)


def test_every_tile_of_thin_ice_is_trodden_once_before_the_stairs():
    gym = Place.SOOTOPOLIS_CITY_GYM_1F
    steps = solve("##. ##s iii iii iii .##", (0, 5), (2, 0), place=gym)
    assert sorted(s.end[1] for s in steps[:-2]) == [(x, y) for x in range(3) for y in (2, 3, 4)]
    with pytest.raises(NoRoute):  # nine tiles end on the colour that they start on
        solve("#.# #s# iii iii iii .##", (0, 5), (1, 0), place=gym)


def test_a_switch_flips_the_beams_and_cannot_be_pressed_twice_running():
    def room(_):
        return Barriers(on=[(1, 0)], off=[(3, 0)], switches={(0, 1): False, (2, 1): False})

    assert spelt(solve("..... .#.##", (0, 0), (4, 0), room)) == "durrdurr"
    assert room(None).enter((True, (0, 1)), (0, 1), DOWN) == (True, (0, 1))


def test_a_gate_turns_when_pushed_unless_an_arm_would_hit_a_wall():
    def gates(picture):
        terrain = Region(TextAtlas().draw(A, picture), Saved(), ())[A]
        return Gates(terrain, [Gate((1, 1), [1, 1, 0, 0])], [0])

    assert gates(".. ..").enter((0,), (1, 0), RIGHT) == (1,)
    assert gates(".. ..").enter((0,), (0, 0), LEFT) == (3,)
    assert gates(".. ..").enter((0,), (0, 1), DOWN) == (0,)
    assert gates(".. .#").enter((0,), (1, 0), RIGHT) is None


def test_a_statue_is_moved_by_the_switch_of_its_colour():
    def room(_):
        return Statues([(2, 0)], {(2, 0): (1, DOWN)}, {(1, 1): 0, (0, 2): 1})

    assert spelt(solve("..P. ...# .###", (0, 0), (3, 0), room)).count("d") == 2


class Unbeaten(Saved):
    def flag(self, number):
        return number == FIRST_BADGE_FLAG + 3  # for Strength


@pytest.mark.parametrize(
    ("place", "start"),
    [
        (Place.MAUVILLE_CITY_GYM, (4, 20)),
        (Place.FORTREE_CITY_GYM, (15, 24)),
        (Place.SOOTOPOLIS_CITY_GYM_1F, (8, 25)),
    ],
)
def test_the_real_gyms_are_solved(rom, place, start):
    asked, leader = planner(Atlas(rom), place, start, saved=Unbeaten()), targets.person(place, 1)
    steps, aim = asked.route(leader)
    _, spot, _ = next(asked.matches(leader))
    assert aim.local_id == 1
    assert len(steps) > len(asked.search.path(spot))  # the way if there were no puzzle


def test_a_cracked_floor_takes_a_run_up():
    def cracks(terrain):
        return Cracks([(2, 0), (3, 0)])

    assert spelt(solve("..xx.", (1, 0), (4, 0), cracks)) == "lrrrr"
