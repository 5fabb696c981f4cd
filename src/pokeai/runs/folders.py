"""Choosing a run's folder, and keeping other runs out of it."""

import contextlib
import itertools
import os
from collections.abc import Iterator
from pathlib import Path

from pokeai.errors import RunError
from pokeai.runs import record

_RUNS = Path("runs")


def unused(name: str) -> Path:
    names = itertools.chain([name], (f"{name}.{number}" for number in itertools.count(2)))
    return next(_RUNS / name for name in names if not os.path.lexists(_RUNS / name))


def latest() -> Path:
    checkpoints = list(_RUNS.glob(f"*/{record.CHECKPOINT}"))
    if not checkpoints:
        raise RunError(f"there is no run to resume in {_RUNS}/: name its folder")
    return max(checkpoints, key=os.path.getmtime).parent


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
