"""Playing several seeds, in parallel processes."""

import contextlib
import functools
from pathlib import Path
from typing import Any

from joblib import cpu_count

from pokeai.errors import RunError
from pokeai.files import StrPath
from pokeai.runs import folders, record, workers
from pokeai.runs.playing import NEXT, play
from pokeai.runs.record import Run

MAX_RUNS = 1000


def play_many(
    rom: StrPath | None = None,
    *,
    runs: int | None = None,
    seed: int | None = None,
    run_dir: StrPath | None = None,
    resume: bool = False,
    jobs: int | None = None,
    **options: Any,
) -> list[Run]:
    """Plays `runs` seeds from `seed` up, a process per core, each into `run_dir/seed-N`.

    The other options are those of `play`. Resuming goes on with `run_dir` or else the latest batch,
    and also starts the seeds that had not begun, as the others were started. Without `runs`, it
    takes all the batch's seeds.
    """
    if runs is None and not resume:
        raise RunError("say how many runs to play")
    if runs is not None and not 1 <= runs <= MAX_RUNS:
        raise RunError(f"runs must be from 1 to {MAX_RUNS}, not {runs}")
    if options.get("watch") or options.get("video"):
        raise RunError("only one run at a time can be watched or recorded: replay one afterwards")
    parent = Path(run_dir or (folders.latest_batch() if resume else folders.unused("batch")))
    seeds = folders.seeds_of(parent) if runs is None else range(seed or 0, (seed or 0) + runs)
    if not seeds:
        raise RunError(f"there is no batch to resume in {parent}")
    run_dirs = [parent.absolute() / f"seed-{number}" for number in seeds]
    options = {name: value for name, value in options.items() if value is not None}
    if resume:
        plans = _plan_resuming(parent, run_dirs, options)
    else:
        for folder in run_dirs:
            folders.refuse_used(folder)
        plans = [options] * len(seeds)
    n_workers = min(len(seeds), jobs or cpu_count())
    tasks = [
        functools.partial(_play_one, folder, rom=rom, seed=number, _line=number % n_workers, **plan)
        for number, folder, plan in zip(seeds, run_dirs, plans, strict=True)
    ]
    absent = [folder for folder in (parent, *run_dirs) if not folder.exists()]
    for folder in absent:  # they tell a resumed batch which seeds are still to begin
        folder.mkdir(parents=True)
    try:
        return workers.run_all(tasks, n_workers)
    finally:
        for folder in [] if folders.begun_seeds(parent) else absent[::-1]:
            with contextlib.suppress(OSError):  # unless it is empty
                folder.rmdir()


def _plan_resuming(
    parent: Path, run_dirs: list[Path], options: dict[str, Any]
) -> list[dict[str, Any]]:
    """The options for each seed."""
    fresh = options
    if begun := folders.begun_seeds(parent):
        fresh = _options_of(begun[0]) | options
        if "hours" in options:
            fresh["until"] = options.get("until")
    finished = [
        (folder / record.SUMMARY).exists() and Run.load(folder).status == "finished"
        for folder in run_dirs
    ]
    plans = []
    for folder, is_finished in zip(run_dirs, finished, strict=True):
        plan = options | {"resume": True} if (folder / record.CHECKPOINT).exists() else fresh
        if is_finished and not all(finished) and str(plan.get("until")).lower() == NEXT:
            plan = plan | {"until": None}  # it waits for the others to get as far
        plans.append(plan)
    return plans


def _options_of(folder: Path) -> dict[str, Any]:
    run = record.read_checkpoint(folder)[0].run
    starts = {"state": folder / record.START_STATE, "save": folder / record.START_BATTERY}
    return {name: getattr(run, name) for name in ("until", "starter", "explore", "free_hand")} | {
        name: path for name, path in starts.items() if path.exists()
    }


def _play_one(folder: Path, **options: Any) -> Run:
    try:
        return play(run_dir=folder, **options)
    except RunError:
        raise
    except Exception:
        if (folder / record.SUMMARY).exists() and (run := Run.load(folder)).status == "crashed":
            return run  # the other seeds play on
        raise
