import csv
import json
import resource
import signal
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import rctai
from rctai import Brief, BriefError, Track
from rctai.cli import main
from rctai.pieces import HELICES, LOOPS
from rctai.search.styles import STYLES
from rctai.track.footpaths import door_clearances
from rctai.track.stations import bounds_of


@pytest.fixture(scope="module")
def batch():
    return rctai.generate(16, seed=5)


def run(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def assert_sound(design):
    report, track = rctai.inspect(design), Track.from_design(design)
    assert (report.problems, report.warnings) == ([], [])
    for room in door_clearances(design.doors, bounds_of(track, design.doors)):
        assert track.layout.occupant(*room) is None


def test_default_coasters_are_sound_exciting_and_classic(batch):
    for design in batch:
        assert_sound(design)
        ids, chains = [e.id for e in design.elements], [e.chain for e in design.elements]
        assert sum(chains[i] > chains[i - 1] for i in range(len(chains))) == 1
        assert sum(piece in LOOPS for piece in ids) <= 1
        assert sum(piece in HELICES for piece in ids) <= 6
        assert design.trains == 2
        assert design.stats.excitement > 6.5
        assert design.stats.intensity < 10
        assert "." not in design.name
    assert len({tuple(design.elements) for design in batch}) == len(batch)


def test_the_referee_agrees(batch, reference_data, tmp_path):
    paths = [tmp_path / f"{design.name}.td6" for design in batch]
    for design, path in zip(batch, paths, strict=True):
        design.save(path)
    command = [sys.executable, reference_data / "coasters/referee/referee.py", *paths]
    lines = subprocess.run(command, capture_output=True, check=True).stdout.splitlines()
    for design, verdict in zip(batch, map(json.loads, lines), strict=True):
        assert verdict["current_excitement"] == pytest.approx(design.stats.excitement, abs=0.2)


def test_a_seed_repeats_whatever_the_jobs(batch):
    assert rctai.generate(4, seed=5, jobs=1) == rctai.generate(4, seed=5, jobs=3) == batch[:4]
    assert rctai.generate(1, seed=6) != batch[:1]


def test_worker_processes_give_the_same_designs(batch):
    from joblib import parallel_config

    with parallel_config("loky"):
        assert rctai.generate(2, seed=5, jobs=2) == batch[:2]


@settings(max_examples=25)
@given(
    st.builds(
        Brief,
        style=st.sampled_from(["classic", "family", "compact"]),
        size=st.none() | st.tuples(st.integers(13, 60), st.integers(13, 60)),
        max_height=st.none() | st.floats(10, 40),
        max_cost=st.none() | st.floats(5000, 15000),
        max_intensity=st.none() | st.floats(6, 10),
        max_nausea=st.none() | st.floats(3.8, 7),
        max_length=st.none() | st.floats(400, 1200),
        train=st.sampled_from([None, "PTCT1", "ptct2"]),
        forbid=st.sampled_from([(), ("up60", "down60"), ("brakes",)]),
    )
)
def test_no_limit_is_broken_facing_any_way(brief):
    (design,) = rctai.generate(1, brief, seed=1, jobs=1)
    track = Track.from_design(design)
    assert_sound(design)
    x0, y0, x1, y1 = bounds_of(track, design.doors)
    short, long = sorted((x1 - x0 + 1, y1 - y0 + 1))
    assert short <= min(brief.size or [99])
    assert long <= max(brief.size or [99])
    assert track.height * 0.75 <= (brief.max_height or 99)
    assert track.cost <= (brief.max_cost or 1e9)
    assert design.vehicle.name == brief.train_model.code
    assert not {element.name for element in track} & set(brief.forbid)
    for direction in range(4):
        stats = rctai.simulate(design, direction).stats
        assert stats.intensity <= brief.intensity_cap
        assert stats.nausea <= brief.nausea_cap
        assert stats.length <= (brief.max_length or 1e9)


def test_required_pieces_length_and_trains():
    wanted = ["on_ride_photo", "ELEM_S_BEND_LEFT", "sbend_left", "diag_down60"]
    (design,) = rctai.generate(seed=2, require=wanted, min_length=1100, trains=3)
    names = [element.name for element in design.elements]
    assert_sound(design)
    assert names.count("sbend_left") >= 2
    assert {"on_ride_photo", "diag_down60"} <= set(names)
    assert design.stats.length >= 1100
    assert design.trains == 3 <= rctai.prove(design).max_trains


@pytest.mark.parametrize("style", ["classic", "record"])
def test_effort_pays(style):
    (quick,), (slow,) = (rctai.generate(seed=3, style=style, effort=e) for e in (0, 0.5))
    assert_sound(slow)
    assert slow.stats.excitement > quick.stats.excitement + 0.1


@pytest.mark.parametrize(
    ("limits", "culprit"),
    [
        ({"size": "4x4", "max_nausea": 6}, r"relax size \(4x4\)$"),
        ({"max_cost": 300, "size": (30, 30)}, r"relax max_cost \(300\)$"),
        ({"max_cost": 300, "size": (3, 3)}, r"relax max_cost \(300\) and size \(3x3\)$"),
        ({"size": "big"}, "such as 20x12"),
        ({"max_height": float("nan")}, "max_height is a number"),
        ({"trains": 1.5}, "trains is a whole number"),
        ({"require": "flat", "forbid": "FLAT"}, "both required and forbidden"),
        ({"require": ["booster"]}, "not a piece of the Wooden"),
        ({"style": "gothic"}, "choose from classic"),
        ({"count": 10**7}, "count is from"),
    ],
)
def test_an_impossible_brief_names_what_binds(limits, culprit):
    with pytest.raises(BriefError, match=culprit):
        rctai.generate(seed=1, **limits)


@pytest.mark.parametrize("figure", STYLES["record"].figures)
def test_each_record_figure_is_a_loop_through_a_loop_that_can_be_reached_and_left(figure):
    track = Track(["flat", "flat_to_up25", *figure.split(), "down25_to_flat", "flat"])
    assert {problem.kind for problem in track.problems()} == {"open_circuit", "no_station"}
    assert track.layout.proximity()["loop_through_loop"]


def test_the_command_writes_a_batch_and_resumes_it(tmp_path, batch):
    folder = tmp_path / "mes parcs é"
    assert "4 coasters" in run("generate", "-n", 4, "--seed", 5, "--out", folder).output
    whole = contents(folder)
    with (folder / "coasters.csv").open(newline="") as table:
        rows = list(csv.DictReader(table))
    for row, design in zip(rows, batch[:4], strict=True):
        assert whole[row["file"]] == design.to_bytes()
        assert float(row["excitement"]) == design.stats.excitement

    (folder / rows[1]["file"]).unlink()
    assert "1 new, seed 5" in run("generate", "-n", 4, "--out", folder).output
    assert contents(folder) == whole

    result = run("generate", "--style", "family", "--out", folder)
    assert result.exit_code == 1
    assert "holds a batch with another brief" in result.output
    assert contents(folder) == whole


def test_a_users_own_table_is_left_alone(tmp_path):
    (tmp_path / "coasters.csv").write_text("mine")
    assert run("generate", "--out", tmp_path).exit_code == 1
    assert contents(tmp_path) == {"coasters.csv": b"mine"}


def test_a_full_disk_gets_one_line_and_the_batch_resumes(tmp_path):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

    command = [sys.executable, "-m", "rctai", "generate", "-n4", "-j2", "--seed", "1", "-o", "."]
    result = subprocess.run(command, cwd=tmp_path, preexec_fn=fill_disk, capture_output=True)
    assert result.stderr.decode() == "Error: Canyon Falls 0001.td6: File too large\n"
    assert contents(tmp_path).keys() == {"batch.json"}
    assert rctai.generate_into(tmp_path, 4).n_new == 4


def test_ctrl_c_leaves_whole_files_and_tensorflow_stays_unloaded(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "rctai", "generate", "-n", "5000"]
    with (tmp_path / "log").open("w") as log:
        process = subprocess.Popen([*command, "--out", tmp_path / "out"], stderr=log)
        while len(list(tmp_path.glob("out/*.td6"))) < 3 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 1
    log = (tmp_path / "log").read_text()
    assert "Traceback" not in log
    assert " tensorflow" not in log
    for name in contents(tmp_path / "out").keys() - {"batch.json", "coasters.csv"}:
        assert rctai.inspect(rctai.load(tmp_path / "out" / name)).valid
