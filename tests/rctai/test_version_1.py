"""What the first release stored still opens. The files in version_1/ were written by it."""

import csv
import hashlib
import json
import shutil
from pathlib import Path

import pytest

import rctai
from tests.rctai.models import random_model

STORED = Path(__file__).with_name("version_1")


def test_a_batch_grows_and_keeps_its_designs_whatever_the_default_model(tmp_path, monkeypatch):
    model = random_model()
    monkeypatch.setattr(rctai.Model, "default", lambda: model)
    folder = shutil.copytree(STORED / "batch", tmp_path / "batch")
    batch = rctai.generate_into(folder, 3, max_nausea=5)
    assert (batch.seed, batch.n_new) == (5, 1)
    old = sorted(STORED.glob("batch/*.td6"))
    assert [(folder / path.name).read_bytes() for path in old] == [p.read_bytes() for p in old]
    with (folder / "coasters.csv").open(encoding="utf-8-sig") as table:
        rows = [(row["file"], row["pieces"]) for row in csv.DictReader(table)]
    assert rows[:2] == [("Rolling Raven 0001.td6", "81"), ("Copper Grizzly 0002.td6", "135")]
    assert rows[2][0] == batch.paths[2].name


def test_a_batch_refuses_a_model_of_the_users_own(tmp_path):
    folder = shutil.copytree(STORED / "batch", tmp_path / "batch")
    with pytest.raises(rctai.RctaiError, match="another model"):
        rctai.generate_into(folder, 3, max_nausea=5, model=STORED / "small.safetensors")


def test_a_batch_begun_with_a_model_of_the_users_own_grows(tmp_path):
    model = STORED / "small.safetensors"
    digest = hashlib.sha256(model.read_bytes()).hexdigest()[:16]
    recipe = {"version": 1, "seed": 5, "brief": {}, "model": digest}
    (tmp_path / "batch.json").write_text(json.dumps(recipe))
    assert rctai.generate_into(tmp_path, 1, model=model).n_new == 1


def test_a_draft_opens_whole():
    track = rctai.open_track(STORED / "Coaster.draft.txt")
    lines = (STORED / "Coaster.draft.txt").read_text().splitlines()
    assert list(map(str, track)) == lines[1:]


def test_a_model_gives_the_same_odds_and_generates():
    model = rctai.Model.load(STORED / "small.safetensors")
    first, second, *_ = rctai.suggest(rctai.open_track(STORED / "Coaster.draft.txt"), model=model)
    assert (first.element, second.element) == ((16, 0), (0, 128))
    assert first.probability / second.probability == pytest.approx(0.28547 / 0.12737, rel=1e-3)
    [coaster] = rctai.generate(1, seed=1, model=model)
    assert rctai.inspect(coaster).valid
