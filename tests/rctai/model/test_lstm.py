from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rctai.model._lstm import KERNELS, N_FEATURES, Batch, Network, Reader, features, read_track
from rctai.model.model import geometry
from rctai.model.tokens import joins
from rctai.pieces import PIECES
from rctai.track.track import Track
from tests.rctai.models import any_elements, columns, random_model

tracks = st.lists(any_elements, min_size=1, max_size=30)


def slow_twin(model, elements):
    w = {name: array.astype(np.float64) for name, array in model.weights.items()}
    h, c = np.zeros((2, 2, len(w["first_recurrent"])))
    rows = []
    for element, told in zip(elements, features(geometry(), *columns(elements)), strict=True):
        stages = [np.concatenate([w["embedding"][element.id], told])]
        for n, name in enumerate(["first", "second"]):
            gates = stages[-1] @ w[f"{name}_kernel"] + h[n] @ w[f"{name}_recurrent"]
            gates = (gates + w[f"{name}_bias"]).reshape(4, -1)
            i, f, _, o = (1 + np.tanh(gates / 2)) / 2
            c[n] = f * c[n] + i * np.tanh(gates[2])
            h[n] = o * np.tanh(c[n])
            stages.append(h[n].copy())
        logits = np.concatenate(stages) @ w["output_kernel"] + w["output_bias"]
        fits = np.array([PIECES[piece].start == element.piece.end for piece, _ in model.tokens])
        logits[fits] -= np.logaddexp.reduce(logits[fits])
        rows.append(np.where(fits, logits, -np.inf))
    return np.array(rows)


@pytest.mark.parametrize("kernel", KERNELS)
@settings(max_examples=25)
@given(tracks, st.sampled_from([(16, 0.3), (48, 0.3), (256, 0.05)]))
def test_the_core_equals_its_numpy_twin(kernel, elements, size):
    model = random_model(*size).for_type()
    ours = read_track(model.compile(kernel), geometry(), *columns(elements))
    np.testing.assert_allclose(ours, slow_twin(model, elements), atol=2e-4)


@pytest.mark.parametrize("kernel", KERNELS)
def test_saturated_gates_stay_exact(kernel):
    model, elements = random_model(16, 150).for_type(), Track([2, 3, 1, 6, 4, 9])
    ours = read_track(model.compile(kernel), geometry(), *columns(elements))
    np.testing.assert_allclose(ours, slow_twin(model, elements), rtol=1e-3, atol=0.05)


@pytest.mark.parametrize("kernel", KERNELS)
@settings(max_examples=20)
@given(st.lists(st.integers(1, 60), min_size=1, max_size=4), st.integers(0, 99))
def test_a_row_does_not_depend_on_its_batch(kernel, sizes, seed):
    rng, network = np.random.default_rng(seed), random_model(48).for_type().compile(kernel)
    batch, histories = Batch(network, geometry(), 60), []
    for size in sizes:
        parents = rng.integers(-1, len(histories), size).tolist()
        pieces, chains = rng.integers(len(PIECES), size=size), rng.random(size) < 0.3
        batch.push(parents, pieces.tolist(), chains.tolist())
        histories = [
            [*(histories[parent] if parent >= 0 else []), step]
            for parent, *step in zip(parents, pieces, chains, strict=True)
        ]
    alone = [read_track(network, geometry(), *zip(*h, strict=True))[-1] for h in histories]
    np.testing.assert_array_equal(batch.log_probabilities(), alone)


def test_the_features_that_stored_models_rely_on():
    # Worked out from the pieces' shapes: two tiles of station, three of lift, and a right turn.
    lift = ["flat_to_up25+chain", "up25+chain", "up25_to_flat+chain"]
    track = Track(["begin_station", "end_station", *lift, "right_quarter_turn3_tiles"])
    assert track.end == (-6, 2, 4, 1)
    head = 0.5 - 3.1 * (0.04 + 0.004 * 0.5)
    values_and_scales = [
        *((flag, 1) for flag in [0, 0, 1, 0, 0, 0, 0, 0, 0]),
        (-2, 2), (-2, 12), (6, 2), (6, 12), (-6, 2), (-6, 12), (2, 2), (2, 12), (4, 2), (4, 16),
        (4, 2), (4, 12), (0, 16), (4, 24), (head, 3), (head, 24), (6, 10), (6, 100), (0, 4),
        (4, 20), (8, 6), (0, 2), (0, 12),
    ]  # fmt: skip
    expected = [2 * value / (scale + abs(value)) for value, scale in values_and_scales]
    np.testing.assert_allclose(features(geometry(), *columns(track))[-1], expected, atol=1e-6)


@settings(max_examples=30)
@given(tracks, st.integers(0, 30), tracks)
def test_a_reader_is_not_misled_by_what_it_read_before(first, n_kept, rest):
    network, second = random_model().for_type().network, Track(first[:n_kept] + rest)
    reader = Reader(network)
    reader.rank(Track(first).layout)
    assert reader.rank(second.layout) == Reader(network).rank(second.layout)


def test_threads_share_a_network():
    model, track = random_model(48).for_type(), Track([2, 1, 6, 4, 9, 12, 15] * 40)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(model.log_probabilities, [track] * 8))
    np.testing.assert_array_equal(results, [model.log_probabilities(track)] * 8)


@pytest.mark.parametrize(
    "push",
    [([0], [0], [0]), ([-2], [0], [0]), ([-1], [len(PIECES)], [0]), ([-1], [-1], [0]),
     ([], [0], [0]), ([-1] * 3, [0] * 3, [0] * 3)],
)  # fmt: skip
def test_a_batch_refuses_rows_and_pieces_that_do_not_exist(push):
    with pytest.raises(ValueError):
        Batch(random_model().for_type().network, geometry(), 2).push(*push)


@pytest.mark.parametrize("spoilt", range(8))
@pytest.mark.parametrize("spoil", [lambda a: a[:-1], lambda a: a[None], lambda a: a[:0]])
def test_a_network_refuses_arrays_of_the_wrong_shape(spoilt, spoil):
    tokens = random_model().for_type().tokens
    shapes = [(len(PIECES), 64), (N_FEATURES + 16, 64), 64, (32, 64)]
    shapes += [(len(PIECES), len(tokens)), (N_FEATURES + 32, len(tokens))]
    arrays = [np.array(tokens), np.array(joins(tokens)), *map(np.zeros, shapes)]
    assert Network(*arrays).state_size == 64
    arrays[spoilt] = spoil(arrays[spoilt])
    with pytest.raises(ValueError):
        Network(*arrays)
