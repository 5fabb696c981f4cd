"""No command breaks a limit of its brief, or loses anything of a user's design."""

from collections import Counter
from dataclasses import replace
from functools import cache

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rctai
from rctai import Brief, BriefError, Track
from rctai.design import CONTINUOUS_CIRCUIT, GameObject, Scenery, TrackColours
from rctai.search.signoff import Hazard, hazards_of, review

FITTINGS = {"brakes", "block_brakes", "on_ride_photo", "begin_station", "end_station"}
LIMITS = {
    "style": st.sampled_from(["family", "compact"]),
    "size": st.tuples(st.integers(26, 60), st.integers(26, 60)),
    "max_height": st.floats(14, 40),
    "max_cost": st.floats(8000, 15000),
    "max_intensity": st.floats(6.5, 10),
    "max_nausea": st.floats(4, 7),
    "min_length": st.floats(300, 800),
    "max_length": st.floats(800, 1200),
    "train": st.sampled_from(["PTCT1", "ptct2"]),
    "trains": st.integers(1, 2),
    "require": st.sampled_from(["sbend_left", "on_ride_photo", "left_vertical_loop"]),
    "forbid": st.sampled_from(["up60,down60", "sbend_right", "watersplash"]),
}
briefs = (
    st.lists(st.sampled_from(list(LIMITS)), max_size=3, unique=True)
    .flatmap(lambda names: st.fixed_dictionaries({name: LIMITS[name] for name in names}))
    .map(lambda limits: Brief(**limits))
)


@cache
def ride(seed):
    (design,) = rctai.generate(seed=seed, style="family", require="on_ride_photo", beam_width=12)
    return replace(
        design,
        scenery=[Scenery(GameObject("TCF"), 30, 30, 0)],
        track_colours=[TrackColours(1, 2, 3), TrackColours(4, 5, 6)],
        min_wait=25,
    )


designs = st.builds(
    lambda seed, has_blocks: (
        ride(seed) if has_blocks else replace(ride(seed), mode=CONTINUOUS_CIRCUIT)
    ),
    st.integers(0, 3),
    st.booleans(),
)


def met(command, *args, **options):
    """Hypothesis fails the test if nearly every brief is refused."""
    try:
        return command(*args, **options)
    except BriefError:
        return assume(False)


def assert_within(design, brief):
    track, names = Track.from_design(design), Counter(e.name for e in design.elements)
    assert rctai.inspect(design).valid
    assert track.height * 0.75 <= (brief.max_height or 99)
    assert track.cost <= (brief.max_cost or 1e9)
    assert brief.train in (None, design.vehicle.name)
    assert brief.trains is None or (design.trains == brief.trains and rctai.prove(design))
    assert not set(names) & set(brief.forbid)
    assert Counter(brief.require) <= names
    for direction in range(4):
        stats = rctai.simulate(design, direction).stats
        assert stats.intensity <= brief.intensity_cap
        assert stats.nausea <= brief.nausea_cap
        assert (brief.min_length or 0) <= stats.length <= (brief.max_length or 1e9)
        assert min(stats.tiles_x, stats.tiles_y) <= min(brief.size or [999])
        assert max(stats.tiles_x, stats.tiles_y) <= max(brief.size or [999])


def assert_kept(before, after, brief):
    free = ["elements", "stats", *["trains", "mode"] * bool(brief.trains)]
    free += ["vehicle", "cars"] * bool(brief.train)
    assert replace(after, **{name: getattr(before, name) for name in free}) == before
    had, has = (Counter(e.name for e in d.elements if e.name in FITTINGS) for d in (before, after))
    assert had <= has


@settings(max_examples=20)
@given(briefs)
def test_generate(brief):
    assert_within(met(rctai.generate, 1, brief, seed=1, jobs=1)[0], brief)


@settings(max_examples=25)
@given(designs, briefs, st.floats(0.1, 0.9))
def test_finish(design, brief, share):
    start = replace(design, elements=design.elements[: int(share * len(design.elements))])
    for ending in met(rctai.finish, start, 2, brief, seed=1):
        assert_within(ending, brief)
        assert_kept(start, ending, brief)
        assert ending.elements[: len(start.elements)] == start.elements


@settings(max_examples=8)
@given(designs, briefs)
def test_improve(design, brief):
    improved = met(rctai.improve, design, brief, seed=1).design
    assert_within(improved, brief)
    assert_kept(design, improved, brief)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("size", (9, 9)),
        ("max_height", 3),
        ("max_cost", 900),
        ("max_intensity", 1),
        ("max_nausea", 1),
        ("min_length", 5000),
        ("max_length", 100),
        ("train", "PTCT2"),
        ("trains", 5),
        ("require", "left_vertical_loop"),
        ("forbid", "on_ride_photo"),
    ],
)
def test_each_broken_limit_is_named(name, value):
    (broken,) = review(ride(0), Brief(**{name: value})).broken
    assert broken.startswith(f"{name} ")


def test_hazards_agree_with_the_proof():
    assert hazards_of(ride(0)) == Hazard.NONE
    crowded = replace(ride(0), trains=rctai.prove(ride(0)).max_trains + 1)
    assert Hazard.TOO_FEW_BLOCKS in hazards_of(crowded)
