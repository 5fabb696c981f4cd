"""The LSTM step, suggestions and the environment. Every peer runs on one thread."""

import itertools

import numpy as np
import pytest

import rctai
from rctai.model._lstm import N_FEATURES, Batch, features
from rctai.model.model import geometry
from rctai.model.windows import Encoded
from rctai.search.episodes import sample
from tests.rctai.models import random_model

SIZES = pytest.mark.parametrize(
    ("hidden", "n_rows"), list(itertools.product([32, 128], [1, rctai.Brief().beam_width]))
)


def lstm_case(benchmark, hidden, n_rows):
    """A model, and a batch one step in, with the arguments for its next."""
    benchmark.group = f"LSTM step, {hidden} units, batch of {n_rows}"
    model = random_model(hidden, 0.1, 32).for_type()
    pieces = np.random.default_rng(0).choice([piece for piece, _ in model.tokens], n_rows).tolist()
    batch = Batch(model.network, geometry(), n_rows)
    batch.push([-1] * n_rows, pieces, [False] * n_rows)
    return model, batch, (list(range(n_rows)), pieces, [False] * n_rows)


@SIZES
def test_lstm_step(benchmark, hidden, n_rows):
    _, batch, arguments = lstm_case(benchmark, hidden, n_rows)
    benchmark(batch.push, *arguments)


def onnx_step(model, fused):
    """The same step, with ONNX's own LSTM operator or with matrix products."""
    onnx, runtime = pytest.importorskip("onnx"), pytest.importorskip("onnxruntime")
    weights, nodes, constants = model.weights, [], []

    def op(kind, *inputs, n_outputs=1, **attributes):
        names = [f"{kind}{len(nodes)}_{i}" for i in range(n_outputs)]
        for i, value in enumerate(inputs := list(inputs)):
            if not isinstance(value, str):
                inputs[i] = f"constant{len(constants)}"
                constants.append(onnx.numpy_helper.from_array(value, inputs[i]))
        nodes.append(onnx.helper.make_node(kind, inputs, names, **attributes))
        return names if n_outputs > 1 else names[0]

    def in_onnx_order(array):
        i, f, g, o = np.split(array, 4, axis=-1)
        return np.concatenate([i, o, f, g], axis=-1).T[None]

    stages, states = (
        [op("Concat", op("Gather", weights["embedding"], "pieces"), "told", axis=2)],
        [],
    )
    for name in "first", "second":
        kernel, recurrent, bias = (weights[f"{name}_{x}"] for x in ("kernel", "recurrent", "bias"))
        h, c = f"{name}_h", f"{name}_c"
        if fused:
            biases = np.hstack([in_onnx_order(bias), 0 * bias[None]])
            arrays = in_onnx_order(kernel), in_onnx_order(recurrent), biases
            size = len(recurrent)
            _, h, c = op("LSTM", stages[-1], *arrays, "", h, c, n_outputs=3, hidden_size=size)
        else:
            product = op(
                "MatMul", op("Concat", stages[-1], h, axis=2), np.vstack([kernel, recurrent])
            )
            i, f, g, o = op("Split", op("Add", product, bias), n_outputs=4, axis=2)
            c = op(
                "Add", op("Mul", op("Sigmoid", f), c), op("Mul", op("Sigmoid", i), op("Tanh", g))
            )
            h = op("Mul", op("Sigmoid", o), op("Tanh", c))
        stages.append(h)
        states += [h, c]
    product = op("MatMul", op("Concat", *stages, axis=2), weights["output_kernel"])
    outputs = [op("Add", product, weights["output_bias"]), *states]

    def declare(name):
        kind = onnx.TensorProto.INT64 if name == "pieces" else onnx.TensorProto.FLOAT
        return onnx.helper.make_tensor_value_info(name, kind, None)

    names = ["pieces", "told", "first_h", "first_c", "second_h", "second_c"]
    graph = onnx.helper.make_graph(
        nodes, "step", list(map(declare, names)), list(map(declare, outputs)), constants
    )
    opsets = [onnx.helper.make_opsetid("", 17)]
    content = onnx.helper.make_model(graph, opset_imports=opsets, ir_version=9).SerializeToString()
    options = runtime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return runtime.InferenceSession(content, options), names


@SIZES
@pytest.mark.parametrize("fused", [True, False])
def test_lstm_step_in_onnxruntime(benchmark, hidden, n_rows, fused):
    benchmark.extra_info["peer"] = f"onnxruntime ({'LSTM operator' if fused else 'products'})"
    model, batch, (_, pieces, _) = lstm_case(benchmark, hidden, n_rows)
    session, names = onnx_step(model, fused)
    told = np.vstack([features(geometry(), [piece], [False]) for piece in pieces])
    values = [np.array([pieces]), told[None], *np.zeros((4, 1, n_rows, hidden), "f4")]
    logits = benchmark(session.run, None, dict(zip(names, values, strict=True)))[0][0]

    ours = batch.log_probabilities()
    logits[np.isinf(ours)] = -np.inf
    np.testing.assert_allclose(logits - np.logaddexp.reduce(logits, 1)[:, None], ours, atol=1e-4)


def suggesting(length, **options):
    """Suggests after each of the last ten pieces of a track in turn, as in a builder."""
    design = rctai.generate(1, seed=5, jobs=1)[0]
    tracks = itertools.cycle([rctai.Track(design.elements[: length - i]) for i in range(9, -1, -1)])
    return lambda: rctai.suggest(next(tracks), **options)


def test_suggest(benchmark):
    benchmark.group = "next-piece suggestion"
    assert benchmark(suggesting(100, warn=False))


@pytest.mark.parametrize("length", [20, 140])
def test_suggest_with_stall_warnings(benchmark, length):
    benchmark.group = "suggestion with stall warnings"
    assert benchmark(suggesting(length))


@pytest.mark.parametrize("xla", [False, True])
def test_rerunning_a_window_in_tensorflow(benchmark, xla):
    """neural_rct's way: 25 windows of 50 pieces through two layers of 128, for every piece."""
    benchmark.group = "next-piece suggestion"
    benchmark.extra_info["peer"] = f"TensorFlow window{' (XLA)' if xla else ''}"
    pytest.importorskip("tensorflow")
    from rctai.training.keras_lstm import KerasLstm, tf

    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    model = random_model(128, 0.1, 32)
    window = tf.function(KerasLstm(model).logits, jit_compile=xla)
    zeros = tf.zeros((25, 50), "int32")
    batch = Encoded(zeros, tf.zeros((25, 50, N_FEATURES)), zeros, zeros)
    window(batch)
    benchmark(lambda: window(batch).numpy())


def test_environment_steps(benchmark):
    """Replays won games through gymnasium.make's wrappers, resets and test runs included."""
    benchmark.group = "environment, 10,000 steps"
    env = pytest.importorskip("gymnasium").make("rctai.environment:rctai/Coaster-v0")
    number = env.unwrapped.actions.index
    moves = [number(e) for win in sample(rctai.Model.default(), 2000) for e in win.elements[6:]]

    def play():
        env.reset()
        for action in itertools.islice(itertools.cycle(moves), 10_000):
            if env.step(action)[2]:
                env.reset()

    benchmark(play)


def test_sampling(benchmark):
    benchmark.group = "1,000 games without search"
    assert benchmark(sample, rctai.Model.default(), 1000)
