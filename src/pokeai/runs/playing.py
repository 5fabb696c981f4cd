"""Starting, resuming and ending runs."""

import contextlib
import itertools
import os
import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, Protocol

from joblib import Parallel, cpu_count, delayed
from tqdm import tqdm

from pokeai import saves
from pokeai.emerald import blind, story
from pokeai.emerald.agent import Agent, Stuck
from pokeai.emerald.controls import Stalled
from pokeai.emerald.field import Field
from pokeai.emerald.fighting import Policy
from pokeai.emerald.rom import read_rom
from pokeai.emerald.saving import check_battery, save_game
from pokeai.emerald.scenes import STARTERS
from pokeai.emulator import Emulator
from pokeai.errors import RunError
from pokeai.files import StrPath, replace_file
from pokeai.runs import record
from pokeai.runs.record import Journal, Run
from pokeai.runs.recorder import Recorder
from pokeai.runs.report import write_report
from pokeai.runs.screens import Screens

MAX_RUNS = 1000
_RUNS = Path("runs")


class Player(Protocol):
    """A way of knowing the world, and of playing by it."""

    def play(self, until: str) -> None:
        """Carries on from whatever the console shows. Raises Stuck if it cannot."""


# For each way to explore: who plays, and the milestones that they know, in order.
_PLAYERS: dict[str, tuple[Callable[..., Player], tuple[str, ...]]] = {
    "maps": (Agent, tuple(story.MILESTONES)),
    "blind": (blind.BlindAgent, tuple(blind.MILESTONES)),
}


def play(
    rom: StrPath | None = None,
    *,
    until: str | None = None,
    seed: int | None = None,
    starter: str | None = None,
    explore: str | None = None,
    policy: Policy | None = None,
    run_dir: StrPath | None = None,
    resume: bool = False,
    state: StrPath | None = None,
    save: StrPath | None = None,
    watch: bool = False,
    speed: float = 1.0,
    video: StrPath | None = None,
    progress: bool = False,
    _line: int = 0,
) -> Run:
    """Plays Emerald into a run folder. The result's `status` is "finished" or "stuck".

    A new run defaults to seed 0, Mudkip, exploring by "maps", and the last milestone. A resumed one
    keeps its own settings, though `until` may change. Ctrl-C saves the run before it propagates.
    """
    cartridge = read_rom(rom)
    settings = {"until": until, "seed": seed, "starter": starter, "explore": explore}
    given = {name: value for name, value in settings.items() if value is not None}
    if resume:
        if state or save:
            raise RunError("a resumed run goes on from its checkpoint, not from a state or a save")
        journal, start, battery = _reopen(Path(run_dir or _latest_folder()), given)
    else:
        journal = Journal(_new_run(run_dir, given))
        start = saves.read_state(state) if state else None
        battery = saves.read_battery(save) if save else None
        if battery:
            check_battery(cartridge, battery)
    run = journal.run
    if run.status == "finished":
        return run

    with (
        Screens(watch, video, speed) as screens,
        Emulator(cartridge, battery, screens.period, start) as emulator,
        _claim(run.folder),
        tqdm(
            unit=" frames",
            unit_scale=True,
            bar_format="{desc} [{elapsed}, {rate_fmt}]",
            position=_line,
            leave=False,
            disable=not progress or None,
        ) as bar,
    ):
        if resume:
            emulator.log.extend(run.buttons())
            run.resumed_at.append(run.frames)
        else:
            _keep_start(run.folder, start, battery)
        screens.follow(emulator)
        if state:  # the game rolls its dice on every frame, so a wait gives each seed its own
            emulator.step(frames=run.seed % MAX_RUNS)
        _conduct(journal, emulator, cartridge, policy, Recorder(journal, emulator, cartridge, bar))
    return run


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
    parent = Path(run_dir or _unused_folder("batch")).absolute()
    seeds = range(seed or 0, (seed or 0) + runs)
    folders = [parent / f"seed-{number}" for number in seeds]
    if not resume:
        for folder in folders:
            _refuse_used(folder)
    # Workers are kept between calls, with the environment and the folder that they started in.
    paths = {name: options.pop(name, None) for name in ("state", "save")}
    paths["rom"] = rom or os.environ.get("POKEAI_ROM")
    options |= {name: Path(path).expanduser().absolute() for name, path in paths.items() if path}
    n_workers = min(runs, jobs or cpu_count())
    tasks = (
        delayed(_play_one_of_many)(folder, seed=number, _line=number % n_workers, **options)
        for number, folder in zip(seeds, folders, strict=True)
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


def _conduct(
    journal: Journal, emulator: Emulator, rom: bytes, policy: Policy | None, recorder: Recorder
) -> None:
    """Plays, and leaves a complete folder however that ends."""
    run = journal.run
    (run.folder / record.REPORT).unlink(missing_ok=True)  # its presence says that all is written
    recorder.checkpoint()
    player = None
    try:
        player = _PLAYERS[run.explore][0](
            emulator,
            rom,
            starter=run.starter,
            seed=run.seed,
            policy=policy,
            on_event=recorder.on_event,
        )
        player.play(until=run.until)
        recorder.on_event("milestone", run.until)
        run.status, run.reached = "finished", run.until
        if Field(emulator).is_free:
            with contextlib.suppress(Stalled):  # in the Safari Zone, say
                save_game(emulator)
    except Stuck as stuck:
        run.status, run.reason = "stuck", str(stuck)
    except KeyboardInterrupt:
        run.status = "interrupted"
        raise
    except Exception as error:
        run.status, run.reason = "crashed", f"{type(error).__name__}: {error}"
        raise
    finally:
        recorder.checkpoint()
        recorder.screenshot(run.folder / "final.png")
        replace_file(run.folder / "final.state", saves.pack_state(emulator.get_state()))
        if len(set(emulator.battery())) > 1:
            replace_file(run.folder / "final.sav", emulator.battery())
        chart = player.explorer.chart if isinstance(player, blind.BlindAgent) else None
        write_report(journal, rom, chart)


def _new_run(run_dir: StrPath | None, given: dict[str, Any]) -> Run:
    run = replace(Run(Path(), until="", seed=0, starter="mudkip", explore="maps"), **given)
    _check_settings(run)
    run.folder = Path(run_dir or _unused_folder(f"{run.starter}-{run.seed}"))
    _refuse_used(run.folder)
    return run


def _reopen(folder: Path, given: dict[str, Any]) -> tuple[Journal, bytes | None, bytes | None]:
    journal, state, battery = record.read_checkpoint(folder)
    run = journal.run
    run.until = given.pop("until", run.until)
    for name, value in given.items():
        if str(value).lower() != str(getattr(run, name)):
            raise RunError(f"{folder} has {name} {getattr(run, name)}, which cannot become {value}")
    _check_settings(run)
    # The report is written last: without it, the run was killed while it was finishing.
    is_complete = run.status == "finished" and (folder / record.REPORT).exists()
    if not (is_complete and run.until in (milestone.name for milestone in run.milestones)):
        run.status, run.reason = "playing", None
    return journal, state, battery


def _check_settings(run: Run) -> None:
    def choose(name: str, value: str, choices: tuple[str, ...]) -> str:
        choice = str(value).strip().lower().replace(" ", "-").replace("_", "-")
        if choice not in choices:
            raise RunError(f"{name} must be one of {', '.join(choices)}; not {value!r}")
        return choice

    run.explore = choose("explore", run.explore, tuple(_PLAYERS))
    run.starter = choose("starter", run.starter, STARTERS)
    milestones = _PLAYERS[run.explore][1]
    run.until = choose("until", run.until or milestones[-1], milestones)
    if not (hasattr(run.seed, "__index__") and 0 <= run.seed < 2**63):
        raise RunError(f"a seed is a whole number from 0 to 2**63 - 1, not {run.seed!r}")
    run.seed = int(run.seed)


def _unused_folder(name: str) -> Path:
    names = itertools.chain([name], (f"{name}.{number}" for number in itertools.count(2)))
    return next(_RUNS / name for name in names if not os.path.lexists(_RUNS / name))


def _latest_folder() -> Path:
    checkpoints = list(_RUNS.glob(f"*/{record.CHECKPOINT}"))
    if not checkpoints:
        raise RunError(f"there is no run to resume in {_RUNS}/: name its folder")
    return max(checkpoints, key=os.path.getmtime).parent


def _refuse_used(folder: Path) -> None:
    if folder.exists() and any(folder.iterdir()):
        raise RunError(f"{folder} is not empty: resume the run in it, or choose another folder")


@contextlib.contextmanager
def _claim(folder: Path) -> Iterator[None]:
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


def _keep_start(folder: Path, state: bytes | None, battery: bytes | None) -> None:
    """A replay needs whatever the run started from."""
    if state:
        replace_file(folder / record.START_STATE, saves.pack_state(state))
    if battery:
        replace_file(folder / record.START_BATTERY, battery)
