import json
import pickle
import subprocess
import sys

import numpy as np
import pytest
import safetensors.numpy
from hypothesis import given, settings
from hypothesis import strategies as st

from rctai import Element, Model, ModelError, Track
from rctai.model.kin import COASTER_TYPES, kinship
from rctai.model.model import DEFAULT_MODEL, MAX_FILE_SIZE
from rctai.rides import ride_type_named
from tests.rctai.models import random_model

CONTENT = random_model().to_bytes()
TRACK = Track([2, 3, 1, 6])


def altered(header=(), **arrays):
    stored = safetensors.numpy.load(CONTENT)
    text = json.dumps(json.loads(stored["header"].tobytes()) | dict(header))
    stored |= {"header": np.frombuffer(text.encode(), np.uint8), **arrays}
    return safetensors.numpy.save({k: v for k, v in stored.items() if v is not None})


def test_a_model_survives_saving_and_a_trip_to_a_worker(tmp_path):
    model, path = Model.default(), tmp_path / "mon modèle"
    model.save(path)
    for copy in Model.load(path), pickle.loads(pickle.dumps(model)):
        assert copy.about == model.about
        assert copy.to_bytes() == model.to_bytes()
    with pytest.raises(FileExistsError):
        random_model().save(path)


def test_the_shipped_model_is_small_and_predicts_what_a_track_accepts():
    assert DEFAULT_MODEL.stat().st_size < 2_000_000
    for kind in COASTER_TYPES:
        tokens = Model.default().for_type(kind).tokens
        assert {piece for piece, _ in tokens} == kind.rules.pieces
        assert set(tokens) <= set(Model.default().tokens)
        for piece in kind.rules.pieces:
            faults = {problem.kind for problem in Track([f"{piece}+chain"], kind).problems()}
            assert ((piece, True) in tokens) == ("chain_not_allowed" not in faults)


def odds(model, ride_type, track, piece):
    predictor = model.for_type(ride_type_named(ride_type))
    row = np.exp(predictor.log_probabilities(Track(track))[-1])
    return row[predictor.tokens.index((Element.of(piece).id, False))]


def test_the_shipped_model_heeds_the_type():
    drop = [2, 1, "6+chain", *["4+chain"] * 12, "9+chain", 12, 13, 11, 11, 14, 15, 6]
    wooden, looping = (odds(Model.default(), kind, drop, 40) for kind in ("wooden", "looping"))
    assert looping > 2 * wooden


def test_a_piece_that_a_model_never_met_is_a_last_resort():
    assert 0 < odds(random_model(), "steel wild mouse", TRACK[:3], "left_quarter_turn1_tile") < 1e-4


def test_a_type_borrows_from_its_kin_less_as_its_own_designs_grow():
    wooden, giga, classic = (
        COASTER_TYPES.index(ride_type_named(name)) for name in ("wooden", "giga", "classic wooden")
    )
    none, many = (kinship({52: 50, 68: 50, 99: n})[classic] for n in (0, 45))
    assert none[wooden] > 0.99 > 0.01 > none[giga]
    assert (many[classic], many.sum()) == pytest.approx((0.9, 1))
    np.testing.assert_allclose(kinship({68: 1})[:, giga], 1)


def test_covered_pieces_are_read_as_plain_ones():
    covered, plain = (
        random_model().for_type().log_probabilities(Track([name])) for name in ("flat_covered", 0)
    )
    np.testing.assert_array_equal(covered, plain)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "damaged"),
        (CONTENT[:-1], "damaged"),
        (pickle.dumps({}), "damaged"),
        (bytes(MAX_FILE_SIZE + 1), "over 16 MB"),
        (altered({"version": 3}), "version 3"),
        (altered({"tokens": [[0, False]]}), "output_kernel should be"),
        (altered({"tokens": [[999, False]]}), "damaged"),
        (altered({"ride_types": []}), "no ride type"),
        (altered(signatures=np.zeros(3, "u2")), "signatures should be"),
        (altered(quantiles=np.zeros(3, "f4"), mixing=np.zeros(3, "f4")), "quantiles should be"),
        (altered({"about": 3}), "damaged"),
        (altered(first_kernel=None), "not those of a two-layer LSTM"),
        (altered(first_bias=np.zeros(60, "f4")), "16 to 256 units"),
        (altered(second_bias=np.zeros(64, "f8")), "float32"),
        (altered(second_bias=np.full(64, np.nan, "f4")), "not finite"),
        (altered(second_bias=np.full(64, 1e30, "f4")), "over 1000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    (tmp_path / "bad").write_bytes(content)
    with pytest.raises(ModelError, match=f"bad is not a usable model: .*{cause}"):
        Model.load(tmp_path / "bad")


def loads_soundly_or_is_refused(content):
    try:
        model = Model.from_bytes(content)
    except ModelError:
        return
    assert Model.from_bytes(model.to_bytes()).to_bytes() == model.to_bytes()
    rows = np.exp(model.for_type().log_probabilities(TRACK))
    np.testing.assert_allclose(rows.sum(axis=1), 1, atol=0.05)


# The table of arrays comes first in the file, and our own header last.
places = st.integers(0, 900) | st.integers(-800, -1) | st.integers(0, len(CONTENT) - 1)


@settings(max_examples=200)
@given(st.lists(st.tuples(places, st.binary(max_size=3)), min_size=1, max_size=3), st.booleans())
def test_damaged_bytes(edits, keep_length):
    content = bytearray(CONTENT)
    for at, new in edits:
        at %= len(content)
        content[at : at + (len(new) if keep_length else 1)] = new
    loads_soundly_or_is_refused(bytes(content))


json_values = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=5,
)


@given(st.sampled_from(["version", "tokens", "ride_types", "about"]), json_values)
def test_odd_headers(key, value):
    loads_soundly_or_is_refused(altered({key: value}))


def test_suggesting_and_generating_need_no_extras():
    script = (
        "import sys, rctai; rctai.suggest(rctai.Track([2])); rctai.generate(1, seed=0, jobs=1);"
        "assert not {'tensorflow', 'keras', 'gymnasium'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
