import pytest
from hypothesis import given
from hypothesis import strategies as st

from pokeai.emerald.cartridge import maps, scripts
from pokeai.emerald.cartridge.flags import FIRST_TRAINER_FLAG
from pokeai.emerald.cartridge.maps import Atlas, Connection, HiddenItem, Template, Trigger, Warp
from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.cartridge.tables import FieldMove
from pokeai.emerald.cartridge.tiles import Direction
from pokeai.emerald.travel import targets
from pokeai.emerald.travel.region import Act
from pokeai.emerald.travel.routes import Aim, NoRoute
from pokeai.emerald.travel.terrain import ITEM_BALL
from tests.pokeai.emerald.text_maps import END, Saved, TextAtlas, op, planner

A, B = 0x1000, 0x1001
SURF, WATERFALL, DIVE = FieldMove.SURF, FieldMove.WATERFALL, FieldMove.DIVE


def route(atlas, start, goal, moves=(), saved=None, to=A):
    """The act and the tile reached at each step, or None."""
    try:
        steps, _ = planner(atlas, A, start, moves, saved).route(targets.tile_of(to, goal))
    except NoRoute:
        return None
    return [(step.act, step.end[1]) for step in steps]


def on(picture, **details):
    return TextAtlas().draw(A, picture, **details)


def test_a_ledge_is_jumped_one_way():
    atlas = on(". v .")
    assert route(atlas, (0, 0), (0, 2)) == [(Act.LEAP, (0, 2))]
    assert route(atlas, (0, 2), (0, 0)) is None


def test_a_mud_slope_cannot_be_climbed():
    atlas = on(". m m .")
    assert route(atlas, (0, 0), (0, 3)) == [(Act.LEAP, (0, 3))]
    assert route(atlas, (0, 3), (0, 0)) is None


def test_one_goes_over_a_bridge_or_under_it_but_does_not_climb_it():
    atlas = on("#.# ^=^ #.#")
    assert route(atlas, (0, 1), (2, 1))
    assert route(atlas, (1, 0), (1, 2))
    assert route(atlas, (1, 0), (2, 1)) is None


def test_water_needs_surf_and_a_current_carries_the_player_ashore():
    atlas = on(".~>>.")
    assert route(atlas, (0, 0), (4, 0)) is None
    assert route(atlas, (0, 0), (4, 0), [SURF]) == [(Act.USE, (1, 0)), (Act.LEAP, (4, 0))]
    assert route(atlas, (4, 0), (0, 0), [SURF]) is None


def test_opposed_currents_are_no_way_anywhere():
    assert route(on("~><~"), (0, 0), (3, 0), [SURF]) is None


def test_a_waterfall_needs_its_move_only_upwards():
    atlas = on("~ | | ~")
    assert route(atlas, (0, 3), (0, 0), [SURF]) is None
    assert route(atlas, (0, 3), (0, 0), [SURF, WATERFALL]) == [(Act.USE, (0, 0))]
    assert route(atlas, (0, 0), (0, 3), [SURF]) == [(Act.LEAP, (0, 3))]


def test_a_move_is_useless_without_its_badge():
    class NoBadges(Saved):
        def flag(self, number):
            return False

    assert route(on(".R."), (0, 0), (2, 0), [FieldMove.ROCK_SMASH])[0] == (Act.SMASH, (1, 0))
    assert route(on(".R."), (0, 0), (2, 0), [FieldMove.ROCK_SMASH], NoBadges()) is None


def test_diving_passes_under_a_wall():
    atlas = on("d#d", connections=[Connection(maps.DIVE, 0, B)])
    atlas.draw(B, "...", connections=[Connection(maps.SURFACE, 0, A)], is_underwater=True)
    acts = [act for act, _ in route(atlas, (0, 0), (2, 0), [SURF, DIVE])]
    assert acts == [Act.DIVE, Act.WALK, Act.WALK, Act.SURFACE]


def test_a_door_leads_in_and_a_mat_leads_out_and_off_the_doorstep():
    atlas = on("D . .", warps=[Warp((0, 0), B, 0)]).draw(B, ". M", warps=[Warp((0, 1), A, 0)])
    assert route(atlas, (0, 1), (0, 0), to=B) == [(Act.LEAP, (0, 1)), (Act.WALK, (0, 0))]
    steps, _ = planner(atlas, B, (0, 1)).route(targets.anywhere_in(A))
    assert [(s.act, s.way, s.end[1]) for s in steps] == [(Act.LEAP, Direction.DOWN, (0, 1))]


def test_neighbouring_maps_are_joined_at_their_offset():
    atlas = on("# # .", connections=[Connection(Direction.RIGHT, 1, B)]).draw(B, ".. ..")
    assert route(atlas, (0, 2), (0, 1), to=B) == [(Act.STEP, (0, 1))]


def test_a_cracked_floor_drops_to_the_map_that_the_script_names():
    atlas = TextAtlas().draw(B, "...")
    hole = atlas.store(op(0x41, "BBBHH", B >> 8, B & 255, 255, 0, 0), END)
    atlas.draw(A, ".x.", scripts={scripts.ON_RESUME: hole})
    assert route(atlas, (0, 0), (2, 0)) is None
    assert route(atlas, (0, 0), (1, 0), to=B) == [(Act.LEAP, (1, 0))]


def test_fly_goes_only_to_towns_already_visited_and_only_from_outdoors():
    def flight(flags, is_outdoors):
        atlas = on(".", is_outdoors=is_outdoors).draw(Place.OLDALE_TOWN, "..")
        atlas.landings = {Place.OLDALE_TOWN: [(1, 0)]}
        return route(atlas, (0, 0), (1, 0), [FieldMove.FLY], Saved(flags), Place.OLDALE_TOWN)

    assert flight({0x870}, True) == [(Act.FLY, (1, 0))]
    assert flight({0x870}, False) is flight(set(), True) is None


def test_fly_lands_at_the_league_once_it_has_been_seen():
    atlas = on(".", is_outdoors=True).draw(Place.EVER_GRANDE_CITY, ".#.")
    atlas.landings = {Place.EVER_GRANDE_CITY: [(0, 0), (2, 0)]}
    for flags, steps in (({0x87E}, None), ({0x87E, 0x8B4}, [(Act.FLY, (2, 0))])):
        saved = Saved(flags)
        assert route(atlas, (0, 0), (2, 0), [FieldMove.FLY], saved, Place.EVER_GRANDE_CITY) == steps


def test_an_item_hidden_ashore_cannot_be_taken_from_the_water():
    atlas = on("~..", hidden_items=[HiddenItem((1, 0), 3, item=36, flag=582)])
    assert list(targets.item([36])(planner(atlas, A, (2, 0)).start[0])) == [(2, 0)]


def test_grass_is_worth_a_short_detour_where_pokemon_live():
    picture = '.""". .....'
    assert len(route(on(picture, grass_rate=20), (0, 0), (4, 0))) == 6
    assert len(route(on(picture), (0, 0), (4, 0))) == 4


def test_a_trainer_is_avoided_until_beaten():
    atlas = TextAtlas()
    fight = atlas.store(op(0x5C, "BHHII", 0, 7, 0, 0, 0), END)
    trainer = Template(1, 1, (1, 0), movement=0x08, sight=2, script=fight, is_trainer=True)
    atlas.draw(A, "#.# ... ... ...", people=[trainer])
    assert len(route(atlas, (0, 1), (2, 1))) == 6
    assert len(route(atlas, (0, 1), (2, 1), saved=Saved({FIRST_TRAINER_FLAG + 7}))) == 2


@pytest.mark.parametrize(("value", "disarms", "passes"), [(0, 0, 0), (0, 1, 1), (1, 0, 1)])
def test_a_scene_that_always_turns_the_player_back_is_a_wall(value, disarms, passes):
    atlas = TextAtlas()
    step_back = op(0x4F, "HI", 0xFF, atlas.store(b"\x0a\xfe"))
    scene = atlas.store(step_back, op(0x16, "HH", 0x4050, 1) * disarms, END)
    atlas.draw(A, "...", triggers=[Trigger((1, 0), 0x4050, 0, scene)])
    assert bool(route(atlas, (0, 0), (2, 0), saved=Saved(vars={0x4050: value}))) == passes


def test_people_are_in_the_way_unless_they_roam_or_are_hidden():
    def passes(**details):
        atlas = on("...", people=[Template(1, 1, (1, 0), **details)])
        return bool(route(atlas, (0, 0), (2, 0), saved=Saved({0x300})))

    assert (passes(), passes(movement=2), passes(hide_flag=0x300)) == (False, True, True)


def test_a_person_is_addressed_across_a_counter():
    steps, aim = planner(on("P c . ."), A, (0, 3)).route(targets.person(A, 100))
    assert (steps[-1].end[1], aim) == ((0, 2), Aim(Direction.UP, 100, 3))


def test_nobody_is_addressed_from_a_bridge_over_their_head():
    atlas = on("^=^ #P# #.#")
    with pytest.raises(NoRoute):
        planner(atlas, A, (0, 0)).route(targets.person(A, 100))


def test_a_second_question_gets_the_same_answer_from_the_work_done():
    asked = planner(on("....."), A, (0, 0))
    costs = [next(asked.matches(targets.tile_of(A, (x, 0))))[0] for x in (3, 1, 4)]
    assert costs == [24, 8, 32]
    assert not list(asked.matches(targets.tile_of(A, (4, 0)), within=31))


@given(st.lists(st.text('...#"_^/=P', min_size=6, max_size=6), min_size=5, max_size=5))
def test_the_planner_and_the_astar_core_agree_on_every_cost(rows):
    """The walker follows stretches with the core, so both must know the same rules."""
    atlas = on(" ".join(["." + rows[0][1:], *rows[1:]]), grass_rate=20)
    asked = planner(atlas, A, (0, 0))
    found = {}
    for spot in asked.search:
        found.setdefault(spot[1], asked.search.costs[spot])
    expected = asked.start[0].grid.distances((0, 0))
    assert found == {
        (x, y): expected[y, x] for y in range(5) for x in range(6) if expected[y, x] >= 0
    }


def test_the_maps_of_the_real_game(rom):
    atlas = Atlas(rom)
    town = atlas[Place.LITTLEROOT_TOWN]
    assert town.blocked.shape == (20, 20)
    assert town.connections == [Connection(Direction.UP, 0, Place.ROUTE101)]
    assert Warp((7, 16), Place.LITTLEROOT_TOWN_PROFESSOR_BIRCHS_LAB, 0) in town.warps
    assert (atlas[Place.ROUTE101].grass_rate, atlas[Place.ROUTE105].water_rate) == (20, 4)
    assert atlas.landings[Place.RUSTBORO_CITY] == [(16, 39)]
    for place in Place:
        assert planner(atlas, place, (0, 0), list(FieldMove)).start[0].grid


def test_a_pokemon_that_poses_as_an_item_ball_is_cleared_out_of_the_way():
    atlas = TextAtlas()
    electrode = atlas.store(op(0xB6, "HBH", 101, 30, 0), END)
    atlas.draw(A, "...", [Template(1, ITEM_BALL, (1, 0), script=electrode)])
    steps, _ = planner(atlas, A, (0, 0)).route(targets.tile_of(A, (2, 0)))
    assert [step.act for step in steps] == [Act.SMASH, Act.WALK]
