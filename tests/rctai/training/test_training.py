import json
import sys
from importlib.util import find_spec

import numpy as np
import pytest
from click.testing import CliRunner

from rctai import Model, evaluate
from rctai.cli import main
from rctai.model._lstm import features
from rctai.model.corpus import example
from rctai.model.model import geometry
from rctai.model.signatures import copies_any
from rctai.model.windows import BLANK, Encoded, batches, encode
from rctai.rides import ride_type_named
from rctai.search.episodes import sample
from tests.rctai.models import columns

needs_tensorflow = pytest.mark.skipif(not find_spec("tensorflow"), reason="needs the train extra")


@pytest.fixture(scope="module")
def rides():
    return [example("", 52, win.elements) for win in sample(Model.default(), 3000)]


@pytest.fixture
def piece_list(tmp_path, rides):
    """Half of the rides are passed off as junior coasters, to be pretrained on."""
    rows = (
        {"ride_type": 52 if i % 2 else 4, "pieces": list(map(str, ride.elements[:-1]))}
        for i, ride in enumerate(rides[5:])
    )
    (tmp_path / "rides.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return tmp_path / "rides.jsonl"


def run(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def test_windows_hold_every_piece_with_the_one_after_it(rides):
    tokens, seen, expected = Model.default().tokens, set(), set()
    encoded = [side for ride in rides for side in encode(ride, Model.default())]
    for batch in batches(encoded, np.random.default_rng(0)):
        real = batch.pieces != BLANK
        assert (batch.targets[~real] == BLANK).all()
        rows = zip(batch.pieces[real], batch.features[real], batch.targets[real], strict=True)
        seen |= {(piece, told.tobytes(), tokens[target]) for piece, told, target in rows}
    for ride in [*rides, *(ride.mirrored() for ride in rides)]:
        told = features(geometry(), *columns(ride.elements))
        rows = zip(ride.elements, told, ride.elements[1:], strict=False)
        expected |= {(last.id, row.tobytes(), (e.id, e.chain)) for last, row, e in rows}
    assert seen == expected


@needs_tensorflow
def test_the_core_equals_tensorflow_on_a_padded_window(rides):
    from rctai.training.keras_lstm import KerasLstm, tf

    model, elements = Model.default(), max((ride.elements for ride in rides), key=len)[:60]
    pieces, chains = columns(elements)
    told = np.pad(features(geometry(), pieces, chains), [(3, 0), (0, 0)], constant_values=1)
    window, kind = tf.constant([[BLANK] * 3 + pieces]), ride_type_named("twister")
    batch = Encoded(window, told[None], tf.fill(window.shape, model.row_of(kind.id)), window)
    theirs = tf.nn.log_softmax(KerasLstm(model).logits(batch)[0, 3:]).numpy()
    theirs[theirs < -1e8] = -np.inf
    predictor = model.for_type(kind, kind.rules.newer)
    offered = list(map(model.tokens.index, predictor.tokens))
    np.testing.assert_allclose(predictor.log_probabilities(elements), theirs[:, offered], atol=1e-4)


@needs_tensorflow
def test_train_learns_and_repeats_itself_for_a_seed(tmp_path, piece_list, rides):
    outputs = [tmp_path / "new folder" / name for name in "ab"]
    for out in outputs:
        result = run("train", piece_list, "--out", out, "--epochs", 3, "--hidden", 16, "--seed", 7)
    assert outputs[0].read_bytes() == outputs[1].read_bytes()
    assert (result.stdout.count("pretraining"), result.stdout.count("held out")) == (6, 3)
    assert evaluate(rides[:5], Model.load(out)).perplexity < 5


@needs_tensorflow
def test_train_on_any_type_studies_all_alike(tmp_path, piece_list, rides):
    options = "--ride-type", "any", "--epochs", 1, "--hidden", 16, "--no-early-stopping"
    result = run("train", piece_list, "--out", tmp_path / "model", *options)
    assert f"44 types: {len(rides) - 5} rides. Other coasters: 0." in result.stdout
    assert "pretraining" not in result.stdout
    signatures = Model.load(tmp_path / "model").signatures
    assert copies_any(rides[5].mirrored().elements[:-1], signatures)


@needs_tensorflow
def test_early_stopping_keeps_the_best_epoch(monkeypatch, rides):
    from rctai import training

    # Each epoch is made to come out worse than the last.
    shipped, scales = Model.default(), iter(np.linspace(1, 0.1, 30, dtype="f4"))

    def worse_model(trainer):
        scale = next(scales)
        weights = {name: scale * array for name, array in shipped.weights.items()}
        return shipped.with_weights(weights)

    monkeypatch.setattr(training.Trainer, "epoch", lambda *_: 1.0)
    monkeypatch.setattr(training.Trainer, "model", worse_model)
    model = training.train(rides, epochs=30)
    losses = [held_out for _, _, held_out in model.about["curve"]]
    best = int(np.argmin(losses))
    assert len(losses) == best + 1 + training.PATIENCE
    np.testing.assert_allclose(
        model.weights["embedding"], shipped.weights["embedding"] * (1 - 0.9 * best / 29), rtol=1e-5
    )


@needs_tensorflow
def test_tuning_closes_more_circuits(tmp_path):
    run("tune", "--out", tmp_path / "tuned", "--rounds", 5, "--games", 3000)
    before, after = (
        len(sample(m, 4000, 9)) for m in (Model.default(), Model.load(tmp_path / "tuned"))
    )
    assert after > 2 * before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--ride-type", "giga"], "no Giga Coaster was found"),
        (["--ride-type", "tram"], "there is no coaster type"),
        (["--out", "rides.jsonl"], "exists"),
        (["--out", "rides.jsonl/model"], "cannot write"),
    ],
)
def test_train_fails_before_the_work(monkeypatch, piece_list, options, message):
    monkeypatch.chdir(piece_list.parent)
    result = run("train", piece_list, "--out", "model", *options)
    assert result.exit_code == 1
    assert message in result.stderr


def test_with_no_designs_train_says_where_to_get_some(monkeypatch, tmp_path):
    monkeypatch.setattr("rctai.openrct2.game_folders.track_folders", list)
    assert "Tracks folder" in run("train", "--out", tmp_path / "model").stderr


def test_without_tensorflow_the_error_says_what_to_install(monkeypatch, tmp_path, piece_list):
    for name in "rctai.training.keras_lstm", "rctai.training":
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.setitem(sys.modules, "keras", None)
    assert "classic-game-ai[train]" in run("train", piece_list, "--out", tmp_path / "m").stderr
