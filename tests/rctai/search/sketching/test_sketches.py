from difflib import SequenceMatcher
from random import Random

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import rctai
from rctai import Brief, BriefError, Model
from rctai.cli import main
from rctai.model.corpus import example
from rctai.model.manners import FAMILIES, N_MEASURES, SHAPES, Manner, Manners
from rctai.search.core import _beam
from rctai.search.sketching.routes import route
from rctai.search.sketching.sketches import Firmness, Sketch, sketch_for
from tests.rctai.model.test_manners import OVAL
from tests.rctai.search.test_search_cores import LAYOUT, circuit, plan_of


def drawn(seed):
    return Model.default().manners.draw(0, np.random.default_rng(seed).normal(size=N_MEASURES))


def proportions(design):
    return np.exp(abs(Manner.of(design.elements).stretch))


@given(st.integers(0, 999), st.tuples(*[st.integers(2, 60)] * 4), st.integers(1, 1200))
def test_a_route_leaves_the_station_and_comes_back_without_leaving_the_plot(seed, sides, length):
    ahead, left, behind, right = sides
    marks = route(drawn(seed), (-ahead - 15, -left, behind + 2, right), length, 256, Random(seed))
    assert marks[0] == marks[-1] == 0
    assert -ahead - 15 <= marks.real.min() < marks.real.max() <= behind + 2
    assert -left <= marks.imag.min() <= marks.imag.max() <= right


def guided(firmness, seeds=range(6), **measures):
    sketch = Sketch(Manner.of(OVAL)._replace(**measures), 28, 130, firmness)
    guides = ((seed, sketch.guide(LAYOUT.bounds, LAYOUT.ground, Random(seed))) for seed in seeds)
    found = (_beam.search(plan_of(lift_top=28), 32, seed, guide)[1] for seed, guide in guides)
    return [Manner.of(circuit(endings[0][0])) for endings in found if endings]


def test_a_guide_steers_the_hills():
    firmness = Firmness()._replace(crests=10, corridor=0, pace=0)
    low, high = (guided(firmness, second_hill=share) for share in (0.3, 0.75))
    assert np.median([m.second_hill for m in low]) == pytest.approx(0.3, abs=0.1)
    assert np.median([m.second_hill for m in high]) == pytest.approx(0.75, abs=0.1)


def test_a_guide_steers_the_mix():
    firmness, eighth = Firmness()._replace(mix=10, corridor=0), FAMILIES.index("eighth turn")
    shares = []
    for wanted in 0.01, 0.12:
        mix = [wanted if family == eighth else 0.05 for family in range(len(FAMILIES))]
        shares.append(np.median([manner.mix[eighth] for manner in guided(firmness, mix=mix)]))
    assert shares[0] < 0.035 < 0.07 < shares[1]


@pytest.mark.parametrize("ride_type", ["wooden", "looping"])
@pytest.mark.parametrize("shape", SHAPES)
def test_a_shape_shows_in_the_plan(shape, ride_type):
    for design in rctai.generate(2, seed=1, shape=shape, ride_type=ride_type):
        manner = Manner.of(design.elements)
        assert {
            "out-and-back": proportions(design) >= 2.5,
            "twister": manner.laps >= 1.7,
            "figure-eight": manner.lobes > 0.12,
            "l-shape": manner.notch > 0.35,
        }[shape]


@pytest.mark.parametrize(
    ("typed", "shape"),
    [("Out & Back", "out-and-back"), ("figure 8", "figure-eight"), (" L_shape", "l-shape")],
)
def test_shapes_as_people_type_them(typed, shape):
    assert Brief(shape=typed).shape == shape


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        ({"shape": "circle"}, "no shape 'circle'; choose from out-and-back"),
        ({"shape": "twister", "ride_type": "reverse freefall"}, "straight line"),
        ({"like": rctai.Track(OVAL[:-1])}, "closed coaster with two hills"),
        ({"like": 7}, "not int"),
    ],
)
def test_a_wish_that_makes_no_sense_is_refused(limits, message):
    with pytest.raises(BriefError, match=message):
        Brief(**limits)


def test_like_gives_long_narrow_rides_and_no_copies(tmp_path):
    sources = rctai.generate(2, seed=4, shape="out-and-back")
    paths = [tmp_path / f"{number}.td6" for number in range(2)]
    for design, path in zip(sources, paths, strict=True):
        design.save(path)
    arguments = ["generate", "-n", "4", "--seed", "1", "-o", str(tmp_path / "out")]
    result = CliRunner().invoke(main, [*arguments, "--like", *map(str, paths)])
    assert result.exit_code == 0, result.output
    for design in map(rctai.load, (tmp_path / "out").glob("*.td6")):
        assert proportions(design) > 2.5
        for source in sources:
            ids = ([element.id for element in ride.elements] for ride in (design, source))
            assert SequenceMatcher(None, *ids, autojunk=False).ratio() < 0.7
    assert rctai.generate_into(tmp_path / "out", 5, like=sources).n_new == 1
    with pytest.raises(rctai.RctaiError, match="another brief"):
        rctai.generate_into(tmp_path / "out", 5, like=sources[0])
    assert "unexpected extra" in CliRunner().invoke(main, [*arguments, "stray"]).output


def test_a_model_brings_the_layouts_of_the_rides_that_it_learnt_from():
    model = Model.default().with_weights(Model.default().weights)
    model.manners = Manners.fit([example("", 52, OVAL)])
    assert min(map(proportions, rctai.generate(3, seed=1, model=model))) > 3


def test_by_default_a_batch_mixes_shapes_and_its_hills_step_down():
    designs = rctai.generate(24, seed=2)
    manners = [Manner.of(design.elements) for design in designs]
    assert len({manner.shape for manner in manners}) >= 3
    assert np.median([manner.second_hill for manner in manners]) > 0.6
    assert np.median([manner.last_hills for manner in manners]) < 0.45


def test_a_sketch_gives_way_to_a_hard_brief_unless_it_was_asked_for():
    def sketch(retreat, **limits):
        return sketch_for(Brief(**limits), Model.default(), 30, Random(1), Random(1), retreat)

    assert sketch(0).firmness.crests > sketch(0.1).firmness.crests
    assert sketch(0.3) is sketch(0, style="record") is None
    assert sketch(0.9, shape="twister").firmness.crests == Firmness().crests
