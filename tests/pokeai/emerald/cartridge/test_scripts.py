from hypothesis import given
from hypothesis import strategies as st

from pokeai.console.emulator import ROM
from pokeai.emerald import story
from pokeai.emerald.cartridge.flags import FIRST_TRAINER_FLAG
from pokeai.emerald.cartridge.maps import Atlas
from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.cartridge.scripts import Forecast
from pokeai.emerald.travel.terrain import Terrain
from tests.pokeai.emerald.text_maps import END, RETURN, Saved, TextAtlas, op

STARTER, STATE = 0x4023, 0x4050


def foresee(atlas, *parts, saved=None, on_arrival=False):
    script = atlas.store(*parts, END)
    return Forecast(atlas.rom, saved or Saved(), on_arrival).run(script)


@given(st.integers(0, 3), st.integers(0, 5))
def test_a_conditional_call_runs_if_its_comparison_holds_and_then_returns(value, condition):
    atlas = TextAtlas()
    routine = atlas.store(op(0x29, "H", 0x100), RETURN)
    script = op(0x21, "HH", STATE, 2), op(0x07, "BI", condition, routine), op(0x29, "H", 0x101)
    forecast = foresee(atlas, *script, saved=Saved(vars={STATE: value}))
    holds = [value < 2, value == 2, value > 2, value <= 2, value >= 2, value != 2][condition]
    assert (forecast.flag(0x100), forecast.flag(0x101)) == (holds, True)


def test_arriving_clears_only_what_is_temporary():
    saved = Saved({0x11, 0x100}, {0x4001: 5, STATE: 6})
    forecast = foresee(TextAtlas(), saved=saved, on_arrival=True)
    assert (forecast.flag(0x11), forecast.flag(0x100)) == (False, True)
    assert (forecast.var(0x4001), forecast.var(STATE)) == (0, 6)


def test_a_win_leads_to_the_sequel_and_a_beaten_trainer_only_talks():
    atlas = TextAtlas()
    sequel = atlas.store(op(0x29, "H", 0x100), END)
    script = op(0x5C, "BHHIII", 2, 9, 0, 0, 0, sequel), op(0x29, "H", 0x101)
    first = foresee(atlas, *script)
    again = foresee(atlas, *script, saved=Saved({FIRST_TRAINER_FLAG + 9}))
    assert (first.trainers, first.flags) == ([9], {0x100: True})
    assert (again.trainers, again.flags) == ([], {0x101: True})


def test_a_script_that_loops_for_ever_is_given_up():
    atlas = TextAtlas()
    assert foresee(atlas, op(0x29, "H", 0x100), op(0x05, "I", ROM + len(atlas.rom))).flag(0x100)


def test_real_scripts_name_the_stock_and_the_rivals_team(rom):
    atlas = Atlas(rom)
    mart = Terrain.on_arrival(atlas, Place.OLDALE_TOWN_MART, Saved({0x74}))
    assert mart.stocks == {1: [4, 13, 14, 18, 17]}  # Poké Ball, Potion and three cures
    (goal,) = (goal for goal in story.goals() if goal.place == Place.ROUTE103)
    for starter, rival in enumerate([532, 535, 529]):
        terrain = Terrain.on_arrival(atlas, goal.place, Saved(vars={STARTER: starter}))
        assert goal.foresee(terrain).trainers == [rival]
