"""A ride drawn in its park, against the park as its writer describes it."""

import json
import re
import shutil

import numpy as np
import pytest
from click.testing import CliRunner

import rctai
from rctai.cli import main
from rctai.gallery import write_gallery
from rctai.pictures import palette
from rctai.pictures.curves import STEP, track_curve
from rctai.pictures.setting import Terrain, setting_of
from tests.rctai import made_parks as made


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("batch")
    return rctai.generate_into(folder, 1, park=made.park(), aim="profit", seed=1, jobs=1)


def test_the_land_drawn_is_the_land_that_the_ride_stands_on(batch):
    (ride,), (path,) = batch.rides, batch.paths
    curve = track_curve(ride.design.elements)
    terrain = Terrain(setting_of(path), curve)
    land = ride.track.land
    for corners in terrain.faces[0].corners:
        x, y = np.rint(corners.mean(axis=0)[:2]).astype(int).tolist()
        if land.water(x, y) is None:
            drawn = {(u > x, v > y): z / STEP for u, v, z in corners.tolist()}
            assert tuple(drawn[at] for at in ((1, 1), (1, 0), (0, 0), (0, 1))) == land.corners(x, y)
    marked = (np.asarray(terrain.map()) == palette.BRAKE).all(axis=-1)
    sides = np.ptp(np.argwhere(marked), axis=0) + 1
    assert sorted(sides) == pytest.approx(sorted(ride.design.stats[-2:]), abs=1)


def test_the_poster_and_the_gallery_give_the_tables_figures(batch, tmp_path):
    (row,), (path,) = batch.rows, batch.paths
    assert row.excitement > rctai.inspect(rctai.load(path)).ratings.excitement
    CliRunner().invoke(main, ["render", str(path), "--out", str(tmp_path / "poster.svg")])
    poster = (tmp_path / "poster.svg").read_text()
    assert all(x in poster for x in (f">{row.excitement:.2f}<", f"{row.x}, {row.y}", "<image"))
    write_gallery(batch.folder, tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    (shown,) = json.loads(re.search(r'id="batch">(.*?)</script>', page)[1])["rides"]
    for name in ("excitement", "intensity", "nausea", "cost", *rctai.Earnings._fields):
        assert shown[name] == row.cells()[name]


def test_a_ride_for_profit_is_small_in_a_park_too(batch):
    (row,) = batch.rows
    assert row.length_m < 600
    assert row.earnings.payback < 0.6


def test_damaged_land_is_named(batch, tmp_path):
    folder = shutil.copytree(batch.folder, tmp_path / "copy")
    (folder / "places" / "land.safetensors").write_bytes(b"not land")
    result = CliRunner().invoke(main, ["render", str(folder), "--out", str(tmp_path / "a.png")])
    assert result.exit_code == 1
    assert "land.safetensors is damaged" in result.stderr
