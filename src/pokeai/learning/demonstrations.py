"""A run as observations and actions, in a .npz file. docs/emerald-environment.md has the format."""

import contextlib
import itertools
import json
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from pokeai.emerald.cartridge.rom import read_rom, sha1_of
from pokeai.errors import RunError
from pokeai.files import StrPath, refuse_to_replace, replacing
from pokeai.learning import starts
from pokeai.learning.consoles import Snapshot
from pokeai.learning.episodes import FRAMES_PER_STEP, Episodes, check_frames, choose
from pokeai.learning.observations import GOALS, OBSERVATIONS, Arrays
from pokeai.runs.record import Run, Start
from pokeai.runs.replay import check_ending

FORMAT = 1
_BLOCK = 256  # steps: 30 MB with screens


class Step(NamedTuple):
    """What was seen, what was pressed next, and what that earned."""

    observation: NDArray[np.uint8] | Arrays
    action: NDArray[np.uint16]
    reward: float


class Demonstration:
    """An exported run. It has an episode for each sitting, and is read a block at a time."""

    def __init__(self, path: StrPath) -> None:
        self.path = Path(path).expanduser()
        with self._reading() as arrays:
            about = json.loads(arrays["about"].item())
            if about["format"] > FORMAT:
                raise RunError(f"{path} was written by a newer pokeai: upgrade to open it")
            #: How many steps each episode has.
            self.lengths: list[int] = about["lengths"]
            #: For `gymnasium.make`: the environment that takes these actions.
            self.settings: dict[str, Any] = about["settings"]

    def start(self, episode: int = 0) -> Snapshot:
        """For the environment's `start`."""
        number = range(len(self.lengths))[episode]
        with self._reading() as arrays:
            return Snapshot(*(arrays[f"{number}/{part}"].tobytes() for part in Snapshot._fields))

    def steps(self, episode: int = 0) -> Iterator[Step]:
        number, observe = range(len(self.lengths))[episode], self.settings["observe"]
        with self._reading() as arrays:
            for first in range(0, self.lengths[number], _BLOCK):
                for row in arrays[_block_name(number, first)]:
                    seen = {name: row[name].copy() for name in OBSERVATIONS[observe]}
                    observation = seen["screen"] if observe == "screen" else seen
                    yield Step(observation, row["action"].copy(), float(row["reward"]))

    @contextlib.contextmanager
    def _reading(self) -> Iterator[Any]:
        try:
            with self.path.open("rb") as file, np.lib.npyio.NpzFile(file) as arrays:
                yield arrays
        except RunError:
            raise
        except (ValueError, TypeError, KeyError, zlib.error, zipfile.BadZipFile) as error:
            raise RunError(f"{self.path} is damaged, or is not a demonstration") from error


def export(
    run_dir: StrPath,
    file: StrPath,
    rom: StrPath | None = None,
    *,
    observe: str = "both",
    frames_per_step: int = FRAMES_PER_STEP,
    progress: bool = False,
) -> Demonstration:
    """Replays a run into a new file. There is none unless the replay ends as the run did."""
    observe, size = choose("observe", observe, OBSERVATIONS), check_frames(frames_per_step)
    path = Path(file).expanduser()
    refuse_to_replace(path)
    run, cartridge = Run.load(run_dir), read_rom(rom)
    run.check_rom(cartridge)
    buttons, first_start = run.buttons(), Start.load(run_dir)
    sittings = [buttons[a:b] for a, b in itertools.pairwise([0, *run.resumed_at, run.frames])]
    about = {
        "format": FORMAT,
        "settings": {"actions": "frames", "observe": observe, "frames_per_step": size},
        "lengths": [-(-len(sitting) // size) for sitting in sittings],
        "rom_sha1": sha1_of(cartridge),
        "goals": GOALS,
    }
    columns = [(name, form.dtype, form.shape) for name, form in OBSERVATIONS[observe].items()]
    block = np.zeros(_BLOCK, [*columns, ("action", np.uint16, (size,)), ("reward", np.float32)])
    episodes = Episodes(cartridge, observe, size)
    with (
        contextlib.closing(episodes.console),
        replacing(path) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        tqdm(total=run.frames, unit="frame", unit_scale=True, disable=not progress or None) as bar,
    ):
        _write(archive, "about", np.array(json.dumps(about)))
        start = starts.exactly(episodes.console, first_start)
        for number, sitting in enumerate(sittings):
            for part, contents in start._asdict().items():
                _write(archive, f"{number}/{part}", np.frombuffer(contents, np.uint8))
            episodes.begin(start)
            for step, frame in enumerate(range(0, len(sitting), size)):
                row, held = block[step % _BLOCK], sitting[frame : frame + size]
                is_last = frame + size >= len(sitting)
                for name, array in episodes.observation().items():
                    row[name] = array
                episodes.press(held)
                if is_last:  # before the step is filled out with idle frames
                    start = Snapshot.of(episodes.console.emulator)
                row["action"] = held + [0] * (size - len(held))
                row["reward"] = len(episodes.end_step())
                if is_last or (step + 1) % _BLOCK == 0:
                    _write(archive, _block_name(number, step), block[: step % _BLOCK + 1])
                bar.update(len(held))
        check_ending(run, start.state)
    return Demonstration(path)


def _block_name(episode: int, step: int) -> str:
    return f"{episode}/steps/{step // _BLOCK:06}"


def _write(archive: zipfile.ZipFile, name: str, array: NDArray[Any]) -> None:
    with archive.open(f"{name}.npy", "w") as member:
        np.save(member, array, allow_pickle=False)
