"""Playing a run again from its buttons alone."""

import itertools

from tqdm import tqdm

from pokeai.console import saves
from pokeai.console.emulator import Emulator
from pokeai.emerald.cartridge.rom import read_rom
from pokeai.errors import RunError
from pokeai.files import StrPath
from pokeai.runs.blind_report import GrowingMap
from pokeai.runs.record import CHECKPOINT, Run, Start, read_checkpoint
from pokeai.runs.screens import Screens


def replay(
    run_dir: StrPath,
    rom: StrPath | None = None,
    *,
    watch: bool = False,
    speed: float = 1.0,
    video: StrPath | None = None,
    progress: bool = False,
) -> Run:
    """Raises RunError unless the buttons lead to the very RAM that the run ended with."""
    run = Run.load(run_dir)
    buttons, cartridge = run.buttons(), read_rom(rom)
    run.check_rom(cartridge)
    start = Start.load(run_dir)
    state, battery = start.state, start.battery
    growing = None
    if (watch or video) and run.explore == "blind" and (run.folder / CHECKPOINT).exists():
        journal = read_checkpoint(run.folder)[0]
        growing = journal.memory and GrowingMap(journal.memory.chart, journal.trail)
    with (
        Screens(watch, video, speed) as screens,
        tqdm(total=run.frames, unit="frame", unit_scale=True, disable=not progress or None) as bar,
    ):
        # A state leaves out a little of the sound hardware, which can shift the game's timing.
        # So wherever the run went on in a new emulator, the replay does too.
        for first, last in itertools.pairwise([0, *run.resumed_at, run.frames]):
            with Emulator(cartridge, battery, screens.period, state) as emulator:
                screens.follow(emulator, growing.follow(emulator, first) if growing else None)
                emulator.every(1000, lambda: bar.update(1000))
                for held in buttons[first:last]:
                    emulator.step(held)
                state, battery = emulator.get_state(), emulator.battery()
    check_ending(run, state)
    return run


def check_ending(run: Run, state: bytes | None) -> None:
    if state is None or saves.memory_sha1(state) != run.memory_sha1:
        raise RunError(
            f"the replay of {run.folder} ended differently from the run: its files have been "
            "changed, or this stable-retro has another emulator core"
        )
