"""Each command from a cold start, on a small job. These want the default timer: the wall clock."""

import itertools
import os
import subprocess
import sys
from pathlib import Path

import pytest

import rctai
from rctai.openrct2.game import find_game

TEAMS = Path(__file__).parents[1] / "tests" / "pokeai" / "battle"
KEYS = b"\n\n\nn\n\nfinish\nsave\n"  # for the builder

pytestmark = pytest.mark.benchmark(group="cold start")


@pytest.fixture
def cold_start(benchmark, tmp_path):
    design, pieces = tmp_path / "a.td6", tmp_path / "a.txt"
    rctai.generate(seed=1)[0].save(design)
    pieces.write_text("begin_station, middle_station, end_station, flat")
    names = (tmp_path / str(number) for number in itertools.count())

    def run(line):
        paths = {"design": design, "pieces": pieces, "teams": TEAMS, "new": next(names)}
        words = [word.format(**paths) for word in line.split(" ")]
        command = [sys.executable, *words]
        subprocess.run(command, input=KEYS, cwd=tmp_path, capture_output=True, check=True)

    return lambda line, rounds=1: benchmark.pedantic(run, [line], rounds=rounds)


@pytest.mark.parametrize(
    "line",
    [
        "-c pass",
        "-c import\trctai",
        "-c import\tpokeai",
        "-m rctai --help",
        "-m pokeai --help",
        "-m rctai generate --count 1 --seed 1 --out {new}",
        "-m rctai inspect {design}",
        "-m rctai render {design} --out {new}.png",
        "-m rctai finish {pieces} --seed 1 --out {new}",
        "-m rctai improve {design} --seed 1 --out {new}.td6",
        "-m rctai build --seed 1 --out {new}.td6",
        "-m rctai install {design} --user-folder {new}",
        "-m rctai evaluate {design}",
        "-m pokeai battle {teams}/team_a.txt {teams}/team_b.txt",
        "-m pokeai demo",
    ],
)
def test_base_install(cold_start, line):
    cold_start(line, rounds=4)


@pytest.mark.parametrize("job", ["train {design} --epochs 1", "tune --rounds 1 --games 1000"])
def test_with_tensorflow(cold_start, job):
    pytest.importorskip("tensorflow")
    cold_start(f"-m rctai {job} --out {{new}}")


def test_verify(cold_start):
    try:
        find_game()
    except rctai.RctaiError as error:
        pytest.skip(str(error))
    cold_start("-m rctai verify {design}")


@pytest.mark.skipif(not os.environ.get("POKEAI_ROM"), reason="set POKEAI_ROM")
@pytest.mark.parametrize("job", ["integration {new}", "play --until starter --run-dir {new}"])
def test_with_a_rom(cold_start, job):
    cold_start(f"-m pokeai {job}")
