"""What a whole run, the adapter and the RAM search cost beside the bare emulator."""

import itertools
import os

import pytest

import pokeai
from pokeai.console.emulator import EWRAM, retro_action
from pokeai.console.saves import memory_sha1

retro = pytest.importorskip("stable_retro")
pytestmark = pytest.mark.skipif(not os.environ.get("POKEAI_ROM"), reason="set POKEAI_ROM")

UNTIL = "stone-badge"
GROUP = f"frames of a run to {UNTIL} (0.85x is the aim)"


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """Plays the run when first called."""
    folder = tmp_path_factory.mktemp("run")
    return lambda: pokeai.play(until=UNTIL, run_dir=folder, resume=any(folder.iterdir()))


def test_play(benchmark, finished):
    benchmark.group = GROUP
    assert benchmark.pedantic(finished).reached == UNTIL


def test_bare_steps_on_the_same_buttons(benchmark, finished, tmp_path):
    benchmark.group, benchmark.extra_info["peer"] = GROUP, "RetroEmulator.step"
    run, rom = finished(), pokeai.read_rom()
    presses = [(retro_action(b), len(list(same))) for b, same in itertools.groupby(run.buttons())]
    with pokeai.Emulator(rom) as emulator:
        power_on = emulator.get_state()
    (tmp_path / "rom.gba").write_bytes(rom)

    def press():
        bare = retro.RetroEmulator(str(tmp_path / "rom.gba"))
        bare.set_state(power_on)
        for action, frames in presses:
            bare.set_button_mask(action, 0)
            for _ in range(frames):
                bare.step()
        return bare.get_state()

    assert memory_sha1(benchmark.pedantic(press)) == run.memory_sha1


@pytest.fixture
def emulator():
    with pokeai.Emulator(pokeai.read_rom()) as emulator:
        yield emulator


def test_read_one_value(benchmark, emulator):
    benchmark(emulator.u16, EWRAM)


def test_search_all_of_ram(benchmark, emulator):
    benchmark(lambda: pokeai.RamSearch(emulator, size=1).unchanged())
