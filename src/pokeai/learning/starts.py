"""Where an episode may begin: at a milestone, or in a user's state or save."""

import contextlib
import os
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

import platformdirs

from pokeai.emerald.agent import Agent
from pokeai.emerald.cartridge.rom import is_randomised, sha1_of
from pokeai.emerald.input.saving import load_battery
from pokeai.emerald.story import MILESTONES
from pokeai.emerald.strategy import starters
from pokeai.files import replacing
from pokeai.learning.consoles import Console, Snapshot
from pokeai.runs.record import Start

POWER_ON = "power-on"
STARTS = (POWER_ON, *MILESTONES)


def from_files(console: Console, rom: bytes, start: Start) -> Snapshot:
    """A state is taken as it is, and a save alone is continued until the player may walk."""
    if start.battery and not start.state:
        return _continued(console, rom, start.battery)
    return exactly(console, start)


def exactly(console: Console, start: Start) -> Snapshot:
    """Raises SaveError for a state that is damaged, or of another game."""
    state, battery = console.power_on
    emulator = console.load(Snapshot(state, start.battery or battery))
    if start.state:
        emulator.set_state(start.state)
    return Snapshot(start.state or state, emulator.battery())


def at_milestone(console: Console, rom: bytes, name: str) -> Snapshot:
    """Each is played to from the one before, so it is the same whichever was asked for first."""
    if name == POWER_ON:
        return console.power_on
    path = platformdirs.user_cache_path("pokeai") / "milestones-1" / sha1_of(rom) / f"{name}.zip"
    if cached := _read(path):
        return cached
    before = at_milestone(console, rom, STARTS[STARTS.index(name) - 1])
    with _alone_in(path.parent):
        if not (reached := _read(path)):  # another worker may have played it meanwhile
            reached = _play(console, rom, before, name)
            with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as parts:
                for part, contents in reached._asdict().items():
                    parts.writestr(part, contents)
    return reached


def _play(console: Console, rom: bytes, start: Snapshot, milestone: str) -> Snapshot:
    emulator = console.load(start)
    starter = starters.ball_of(starters.BEST if is_randomised(rom) else "mudkip", rom)
    Agent(emulator, rom, starter).play(milestone)
    if milestone == MILESTONES[-1]:  # the game has saved itself, and the credits lead nowhere
        return _continued(console, rom, emulator.battery())
    return Snapshot.of(emulator)


def _continued(console: Console, rom: bytes, battery: bytes) -> Snapshot:
    emulator = console.load(Snapshot(console.power_on.state, battery))
    load_battery(emulator)
    Agent(emulator, rom).scenes.settle()
    return Snapshot.of(emulator)


def _read(path: Path) -> Snapshot | None:
    try:
        with zipfile.ZipFile(path) as parts:
            return Snapshot(*map(parts.read, Snapshot._fields))
    except (FileNotFoundError, KeyError, zipfile.BadZipFile, zlib.error):
        return None


@contextlib.contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    import fcntl  # absent on Windows, where the missing emulator is the error to show

    folder.mkdir(parents=True, exist_ok=True)
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)
