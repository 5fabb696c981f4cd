import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rctai
from rctai import Model, Track
from rctai.model.corpus import example, of_type, read_examples
from rctai.model.manners import FAMILIES, N_MEASURES, Manner, Manners, manner_of
from rctai.model.outline import Outline
from rctai.model.signatures import copies_any, signature
from rctai.pictures.curves import track_curve
from tests.rctai.models import WOODEN

LEFT, RIGHT = "left_quarter_turn3_tiles", "right_quarter_turn3_tiles"
STATION = ["begin_station", "end_station"]


def hill(steps):
    n = steps // 2 - 1
    return ["flat_to_up25", *["up25"] * n, "up25_to_flat", 12, *["down25"] * n, "down25_to_flat"]


# 20 tiles out and back, 4 across, over hills of 16 and 8 steps.
OVAL = Track([*STATION, *hill(16), RIGHT, RIGHT, *hill(8), *["flat"] * 10, RIGHT, RIGHT])


def test_the_manner_of_a_ride_worked_out_by_hand():
    manner = Manner.of(OVAL)
    assert OVAL.closed
    assert manner.shape == "out-and-back"
    assert np.exp(manner.stretch) == pytest.approx(24 / 4)
    assert (manner.second_hill, manner.valleys, manner.first_drop_turns) == (0.5, 0, 0)
    assert (manner.lobes, manner.side_by_side) == (0, 0)
    mix = dict(zip(FAMILIES, manner.mix, strict=True))
    assert mix["flat"] / mix["tight turn"] == pytest.approx(10 / 4)


def test_a_ride_with_one_hill_or_an_open_end_has_no_manner():
    one_hill = Track([*STATION, *hill(8), RIGHT, RIGHT, *["flat"] * 12, RIGHT, RIGHT])
    assert manner_of(example("", 52, one_hill)) is None
    assert manner_of(example("", 52, OVAL[:-1])) is None


def test_an_eight_has_lobes_and_an_l_a_notch():
    def walk(*legs):
        track = Track(piece for n, turn in legs for piece in [*["flat"] * n, turn])
        assert track.closed
        return Outline.of(track)

    eight = walk(*[(10, RIGHT)] * 2, (23, LEFT), *[(10, LEFT)] * 2, (23, RIGHT))
    ell = walk((20, RIGHT), (20, RIGHT), (2, RIGHT), (15, LEFT), (15, RIGHT), (2, RIGHT))
    assert (eight.lobes(), ell.lobes()) == (pytest.approx(0.25, abs=0.03), 0)
    assert ell.notch() == pytest.approx((18 / 23) ** 2, abs=0.05)


def test_an_outline_follows_the_rails_that_pictures_draw():
    (design,) = rctai.generate(seed=3)
    outline, rails = Outline.of(design.elements), track_curve(design.elements).points
    gaps = abs(outline.tiles[:, None] - (rails[:, 0] + 1j * rails[:, 1])).min(axis=1)
    assert gaps.max() < 1.5
    assert np.median(gaps) < 0.1


@given(st.integers(0, 2**32))
def test_manners_fitted_to_one_ride_give_it_back(seed):
    manners = FITTED_TO_ONE
    drawn = manners.draw(seed % 44, np.random.default_rng(seed).normal(size=N_MEASURES))
    np.testing.assert_allclose(drawn.row(), Manner.of(OVAL).row(), atol=1e-6)


FITTED_TO_ONE = Manners.fit([example("", 52, OVAL)])


def test_drawn_manners_are_spread_as_peoples_are(reference_data):
    paths = [reference_data / "coasters" / name for name in ("designs", "from-parks.jsonl")]
    manners = map(manner_of, of_type(read_examples(paths), WOODEN))
    theirs = np.array([manner.row() for manner in manners if manner])
    normals = np.random.default_rng(0).normal(size=(2000, N_MEASURES))
    ours = np.array([Model.default().manners.draw(0, row).row() for row in normals])
    assert (abs(ours.mean(axis=0) - theirs.mean(axis=0)) < 0.25 * theirs.std(axis=0)).all()
    laps, notch = map(Manner._fields.index, ("laps", "notch"))
    assert max(np.corrcoef(rows[:, laps], rows[:, notch])[0, 1] for rows in (ours, theirs)) < -0.2


def test_a_signature_knows_a_turned_mirrored_and_retouched_copy():
    first, *others = (design.elements for design in rctai.generate(6, seed=3))
    known = np.array([signature(first)])
    copy = [e._replace(id=e.piece.mirror) for e in first[50:] + first[:50]]
    assert copies_any([e for index, e in enumerate(copy) if index % 20], known)
    assert not any(copies_any(other, known) for other in others)
