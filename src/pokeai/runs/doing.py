"""Runs that do a list of jobs."""

import contextlib
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from pokeai.console.emulator import Emulator
from pokeai.emerald.cartridge.rom import read_rom
from pokeai.emerald.input.controls import Stalled
from pokeai.emerald.input.fighting import Policy
from pokeai.emerald.input.saving import check_battery
from pokeai.emerald.jobs.job import Refused
from pokeai.emerald.jobs.player import Player
from pokeai.emerald.strategy.keepsakes import Outset
from pokeai.emerald.stuck import Stuck
from pokeai.errors import JobError, RunError
from pokeai.files import StrPath
from pokeai.runs import folders, playing, record
from pokeai.runs.record import JobRecord, Journal, Run, Start
from pokeai.runs.recorder import Recorder

MAX_JOBS = 1000


def do(
    *jobs: str,
    save: StrPath | None = None,
    state: StrPath | None = None,
    rom: StrPath | None = None,
    seed: int | None = None,
    policy: Policy | None = None,
    run_dir: StrPath | None = None,
    resume: bool = False,
    free_hand: bool = False,
    watch: bool = False,
    speed: float = 1.0,
    video: StrPath | None = None,
    progress: bool = False,
) -> Run:
    """Does the jobs in turn, into a run folder whose `final.sav` is the result.

    Raises JobError, and makes no folder, for whatever is known to be impossible before play.
    The result's `status` is "finished", or "refused" or "stuck" at the first job not done.
    A resumed run goes on with its own jobs; or give those that are done, and others after them.
    """
    if not all(isinstance(job, str) for job in jobs):
        raise JobError("give each job as a string of its own: do('heal', 'catch Ralts', save=...)")
    if len(jobs) > MAX_JOBS:
        raise JobError(f"a run takes at most {MAX_JOBS} jobs, not {len(jobs)}")
    cartridge, start = read_rom(rom), playing.read_start(state, save)
    given: dict[str, Any] = {"jobs": [JobRecord(job) for job in jobs]}
    if seed is not None:
        given["seed"] = seed
    if resume:
        folder = Path(run_dir or folders.latest_jobs())
        journal, now = playing.reopen(folder, given, start, cartridge)
        _relist(journal, jobs)
    elif not jobs:
        raise JobError("name a job, such as 'catch Ralts'")
    elif not start:
        raise JobError("jobs need a game to work on: give --save or --state")
    else:
        if save and start.battery:
            check_battery(cartridge, start.battery)
        where = run_dir or folders.unused(record.JOBS)
        run = playing.new_run(where, given, start, cartridge)
        journal, now = Journal(run, start=start), start
    run = journal.run
    if run.status != "finished":
        run.free_hand |= bool(free_hand)
        _check(journal, now, cartridge)
    work = partial(_work, journal, cartridge, policy)
    return playing.sit(journal, now, cartridge, work, resume, watch, speed, video, progress)


def _relist(journal: Journal, jobs: Sequence[str]) -> None:
    run = journal.run
    old, new = ([" ".join(job.casefold().split()) for job in each] for each in (_all(run), jobs))
    n_done = len(run.jobs) - len(_left(run))
    if jobs and new[:n_done] != old[:n_done]:
        done = ", ".join(map(repr, _all(run)[:n_done]))
        raise RunError(f"{run.folder} has done {done}: give those first, or no jobs at all")
    if jobs and new != old:
        if new[n_done : n_done + 1] != old[n_done : n_done + 1] and journal.outset:
            journal.outset.notes.clear()  # its keepsakes still say how to put the party back
        run.jobs[n_done:] = [JobRecord(job) for job in jobs[n_done:]]
        run.status, run.reason = "playing", None


def _all(run: Run) -> list[str]:
    return [job.job for job in run.jobs]


def _left(run: Run) -> list[JobRecord]:
    return [job for job in run.jobs if job.status not in ("done", "already done")]


def _check(journal: Journal, now: Start, rom: bytes) -> None:
    """On a console of its own, so that a refusal leaves nothing behind."""
    run = journal.run
    with Emulator(rom, now.battery, state=now.state) as emulator, contextlib.suppress(Stuck):
        player = Player(emulator, rom, free_hand=run.free_hand, seed=run.seed)
        notes = journal.outset.notes if journal.outset else {}
        player.check(*(job.job for job in _left(run)), _notes=dict(notes))


def _work(
    journal: Journal, rom: bytes, policy: Policy | None, emulator: Emulator, recorder: Recorder
) -> None:
    run = journal.run
    player = Player(
        emulator,
        rom,
        free_hand=run.free_hand,
        seed=run.seed,
        policy=policy,
        on_event=recorder.on_event,
    )
    for job in _left(run):
        journal.outset = journal.outset or Outset()
        started = emulator.frame
        try:
            outcome = player.do(job.job, journal.outset)
        except (Refused, Stuck) as error:
            job.status = run.status = "refused" if isinstance(error, Refused) else "stuck"
            job.text = run.reason = str(error)
            break
        finally:
            job.frames += emulator.frame - started
        job.status, job.text, journal.outset = outcome.status, outcome.text, None
        recorder.on_event("job", str(outcome))
        recorder.on_event("free", "")
    else:
        run.status = "finished"
    if player.game.is_free:  # what has been done is kept, even if the rest cannot be
        try:
            player.save()
        except (Refused, Stalled, Stuck) as error:
            raise Stuck(f"could not save, so only final.state has the result: {error}") from error
