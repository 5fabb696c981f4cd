"""Choosing a run's folder, and keeping other runs out of it."""

import contextlib
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from pokeai.errors import RunError
from pokeai.files import read_start
from pokeai.runs import record

_RUNS = Path("runs")


def unused(name: str) -> Path:
    names = itertools.chain([name], (f"{name}.{number}" for number in itertools.count(2)))
    return next(_RUNS / name for name in names if not os.path.lexists(_RUNS / name))


def latest() -> Path:
    """The folder in runs/ where the story was last played, be it a run's or a batch's."""
    return _latest("run", "*", "*/seed-*")


def latest_jobs() -> Path:
    return _latest("list of jobs", "*", of_jobs=True)


def latest_batch() -> Path:
    return _latest("batch", "*/seed-*")


def _latest(kind: str, *patterns: str, of_jobs: bool = False) -> Path:
    checkpoints = [path for each in patterns for path in _RUNS.glob(f"{each}/{record.CHECKPOINT}")]
    checkpoints = [c for c in checkpoints if c.parent.name.startswith(record.JOBS) == of_jobs]
    if not checkpoints:
        raise RunError(f"there is no {kind} to resume in {_RUNS}/: name its folder")
    return _RUNS / max(checkpoints, key=os.path.getmtime).relative_to(_RUNS).parts[0]


def begun_seeds(batch: Path) -> list[Path]:
    return sorted(path.parent for path in batch.glob(f"seed-*/{record.CHECKPOINT}"))


def seeds_of(batch: Path) -> list[int]:
    """Begun or not: each has its folder from the start."""
    numbers = (path.name.removeprefix("seed-") for path in batch.glob("seed-*"))
    return sorted(int(number) for number in numbers if number.isdecimal())


def is_batch(folder: Path) -> bool:
    return bool(begun_seeds(folder)) and not (folder / record.CHECKPOINT).exists()


def free_save_name(folder: Path, ours: bytes | None) -> str:
    """Where the battery save may go. A file that is not as the run left it has been played on."""
    names = itertools.chain(["final.sav"], (f"final.{number}.sav" for number in itertools.count(2)))
    return next(
        name
        for name in names
        if not os.path.lexists(folder / name)
        or (ours and (folder / name).is_file() and read_start(folder / name, len(ours) + 1) == ours)
    )


def refuse_used(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise RunError(f"{folder} is not empty: resume the run in it, or choose another folder")


@contextlib.contextmanager
def claim(folder: Path) -> Iterator[None]:
    """Keeps a second process out of the folder. Even a kill releases the lock."""
    import fcntl  # absent on Windows, where the missing emulator is the error to show

    folder.mkdir(parents=True, exist_ok=True)
    handle = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise RunError(f"another process is playing in {folder}") from None
        yield
    finally:
        os.close(handle)
