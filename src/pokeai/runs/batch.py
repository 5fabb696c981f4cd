"""Playing several seeds, in parallel processes."""

import os
import threading
from pathlib import Path
from typing import Any

from joblib import Parallel, cpu_count, delayed
from tqdm import tqdm

from pokeai.errors import RunError
from pokeai.files import StrPath
from pokeai.runs import folders, record
from pokeai.runs.playing import play
from pokeai.runs.record import Run

MAX_RUNS = 1000


def play_many(
    rom: StrPath | None = None,
    *,
    runs: int,
    seed: int | None = None,
    run_dir: StrPath | None = None,
    resume: bool = False,
    jobs: int | None = None,
    **options: Any,
) -> list[Run]:
    """Plays `runs` seeds from `seed` up, a process per core, each into `run_dir/seed-N`.

    The other options are those of `play`. Resuming also starts the seeds that had not begun.
    """
    if not 1 <= runs <= MAX_RUNS:
        raise RunError(f"runs must be from 1 to {MAX_RUNS}, not {runs}")
    if options.get("watch") or options.get("video"):
        raise RunError("only one run at a time can be watched or recorded: replay one afterwards")
    if resume and not run_dir:
        raise RunError("to resume several runs, name the folder that holds them")
    parent = Path(run_dir or folders.unused("batch")).absolute()
    seeds = range(seed or 0, (seed or 0) + runs)
    run_dirs = [parent / f"seed-{number}" for number in seeds]
    if not resume:
        for folder in run_dirs:
            folders.refuse_used(folder)
    # Workers are kept between calls, with the environment and the folder that they started in.
    paths = {name: options.pop(name, None) for name in ("state", "save")}
    paths["rom"] = rom or os.environ.get("POKEAI_ROM")
    options |= {name: Path(path).expanduser().absolute() for name, path in paths.items() if path}
    n_workers = min(runs, jobs or cpu_count())
    tasks = (
        delayed(_play_one_of_many)(folder, seed=number, _line=number % n_workers, **options)
        for number, folder in zip(seeds, run_dirs, strict=True)
    )
    return list(Parallel(n_workers, batch_size=1)(tasks))


def _play_one_of_many(folder: Path, **options: Any) -> Run:
    tqdm.set_lock(threading.RLock())  # its own is a semaphore, which a stopped worker would leak
    if (folder / record.CHECKPOINT).exists():
        options |= {"resume": True, "state": None, "save": None}
    try:
        return play(run_dir=folder, **options)
    except Exception:
        if (folder / record.SUMMARY).exists() and (run := Run.load(folder)).status == "crashed":
            return run  # the other seeds play on
        raise
