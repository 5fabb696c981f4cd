"""Starting, resuming and ending runs."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol

from tqdm import tqdm

from pokeai.console import saves
from pokeai.console.emulator import Emulator
from pokeai.emerald import story
from pokeai.emerald.agent import Agent, Stuck
from pokeai.emerald.cartridge.rom import is_randomised, read_rom, sha1_of
from pokeai.emerald.game import Game
from pokeai.emerald.input.controls import Stalled
from pokeai.emerald.input.fighting import Policy
from pokeai.emerald.input.saving import check_battery, save_game
from pokeai.emerald.peeking import peek
from pokeai.emerald.state.field import Field
from pokeai.emerald.strategy import starters
from pokeai.emerald.strategy.keepsakes import FREE_HAND, read_keepsakes
from pokeai.errors import RunError
from pokeai.explorer import Memory
from pokeai.files import StrPath, replace_file
from pokeai.runs import blind, folders, record
from pokeai.runs.blind_report import GrowingMap
from pokeai.runs.changes import Inventory
from pokeai.runs.record import Journal, Run, Start
from pokeai.runs.recorder import Recorder
from pokeai.runs.report import write_report
from pokeai.runs.screens import Screens

_LONGEST_WAIT = 1000  # frames
NEXT = "next"  # as a milestone: the first that the game has not reached
#: Plays a sitting, and sets the run's status.
Work = Callable[[Emulator, Recorder], None]


class Player(Protocol):
    """A way of knowing the world, and of playing by it."""

    def play(self, until: str) -> None:
        """Carries on from whatever the console shows. Raises Stuck if it cannot."""


# For each way to explore: who plays, and the milestones that they know, in order.
_PLAYERS: dict[str, tuple[Callable[..., Player], tuple[str, ...]]] = {
    "maps": (Agent, tuple(story.MILESTONES)),
    "blind": (blind.BlindRun, blind.MILESTONES),
}


def play(
    rom: StrPath | None = None,
    *,
    until: str | None = None,
    hours: float | None = None,
    seed: int | None = None,
    starter: str | None = None,
    explore: str | None = None,
    policy: Policy | None = None,
    run_dir: StrPath | None = None,
    resume: bool = False,
    state: StrPath | None = None,
    save: StrPath | None = None,
    free_hand: bool = False,
    watch: bool = False,
    speed: float = 1.0,
    video: StrPath | None = None,
    progress: bool = False,
    _line: int = 0,
) -> Run:
    """Plays Emerald into a run folder. The result's `status` is "finished" or "stuck".

    A new run defaults to seed 0, Mudkip (or a randomised game's "best" starter), exploring by
    "maps", and the last milestone, or the "next" from a state or a save. What these came with stays
    the player's, unless `free_hand` is given.
    A resumed run keeps its own settings, though `until` may change and a free hand be given.
    A blind run may be given `hours` of game time, in all, in place of `until`.
    Ctrl-C saves the run before it propagates.
    """
    cartridge = read_rom(rom)
    if hours is not None:
        if until is not None:
            raise RunError("give a milestone or a number of hours, not both")
        until = blind.after_hours(hours)
    settings = {"until": until, "seed": seed, "starter": starter, "explore": explore}
    given = {name: value for name, value in settings.items() if value is not None}
    start = read_start(state, save)
    if resume:
        journal, now = reopen(Path(run_dir or folders.latest()), given, start, cartridge)
    else:
        if save and start.battery:
            check_battery(cartridge, start.battery)
        journal, now = Journal(new_run(run_dir, given, start, cartridge), start=start), start
    run, keepsakes = journal.run, FREE_HAND
    if run.status != "finished":
        run.free_hand |= bool(free_hand)
        if run.explore == "blind":
            journal.memory = journal.memory or Memory()
        if journal.start and not run.free_hand:
            keepsakes = read_keepsakes(cartridge, journal.start.battery, journal.start.state)
    work = partial(_reach_milestone, journal, cartridge, policy=policy, keepsakes=keepsakes)
    return sit(journal, now, cartridge, work, resume, watch, speed, video, progress, _line)


def sit(
    journal: Journal,
    now: Start,
    cartridge: bytes,
    work: Work,
    resume: bool,
    watch: bool,
    speed: float,
    video: StrPath | None,
    progress: bool,
    line: int = 0,
) -> Run:
    """One sitting of a run, on a console as `now` has it."""
    run, start = journal.run, journal.start
    if run.status == "finished":
        if watch or video:
            raise RunError(f"{run.folder} has finished: use `pokeai replay` to watch or record it")
        return run
    owned = peek(cartridge, start.battery, start.state, Inventory.read) if start else None
    with (
        Screens(watch, video, speed) as screens,
        Emulator(cartridge, now.battery, screens.period, now.state) as emulator,
        folders.claim(run.folder),
        tqdm(
            unit=" frames",
            unit_scale=True,
            bar_format="{desc} [{elapsed}, {rate_fmt}]",
            position=line,
            leave=False,
            disable=not progress or None,
        ) as bar,
    ):
        if resume:
            emulator.log.extend(run.buttons())
            run.resumed_at.append(run.frames)
        else:
            start.keep(run.folder)  # for the replay
        growing = journal.memory and GrowingMap(journal.memory.chart, journal.trail)
        screens.follow(emulator, growing.follow(emulator) if growing else None)
        # The game rolls its dice on every frame, so a wait gives each seed its own.
        if start.state and not resume:
            emulator.step(frames=run.seed % _LONGEST_WAIT)
        recorder = Recorder(journal, emulator, cartridge, bar, owned)
        _conduct(journal, emulator, cartridge, recorder, work)
    return run


def _reach_milestone(
    journal: Journal, rom: bytes, emulator: Emulator, recorder: Recorder, **player_options: Any
) -> None:
    run = journal.run
    if journal.memory:
        player_options["memory"] = journal.memory
    player = _PLAYERS[run.explore][0](
        emulator,
        rom,
        starter=starters.ball_of(run.starter, rom),
        seed=run.seed,
        on_event=recorder.on_event,
        **player_options,
    )
    player.play(until=run.until)
    recorder.on_event("milestone", run.until)
    run.status, run.reached = "finished", run.until
    if Field(emulator).is_free:
        with contextlib.suppress(Stalled):  # in the Safari Zone, say
            save_game(emulator)


def _conduct(
    journal: Journal, emulator: Emulator, rom: bytes, recorder: Recorder, work: Work
) -> None:
    """Plays, and leaves a complete folder however that ends."""
    run, last_save = journal.run, emulator.battery()
    (run.folder / record.REPORT).unlink(missing_ok=True)  # its presence says that all is written
    recorder.checkpoint()
    try:
        work(emulator, recorder)
    except Stuck as stuck:
        run.status, run.reason = "stuck", str(stuck)
    except KeyboardInterrupt:
        run.status = "interrupted"
        raise
    except Exception as error:
        run.status, run.reason = "crashed", f"{type(error).__name__}: {error}"
        raise
    finally:
        if len(set(emulator.battery())) > 1:
            run.final_save = folders.free_save_name(run.folder, ours=last_save)
        recorder.checkpoint()
        recorder.screenshot(run.folder / "final.png")
        replace_file(run.folder / "final.state", saves.pack_state(emulator.get_state()))
        if run.final_save:
            replace_file(run.folder / run.final_save, emulator.battery())
        write_report(journal, rom)


def read_start(state: StrPath | None, save: StrPath | None) -> Start:
    battery = saves.read_battery(save) if save else None
    if not state:
        return Start(battery=battery)
    return Start(saves.read_state(state), battery or saves.read_embedded_battery(state))


def new_run(run_dir: StrPath | None, given: dict[str, Any], start: Start, rom: bytes) -> Run:
    starter = starters.BEST if is_randomised(rom) else "mudkip"
    run = Run(Path(), until="", seed=0, starter=starter, explore="maps", rom_sha1=sha1_of(rom))
    run = replace(run, **given)
    _check_settings(run, start, rom)
    run.folder = Path(run_dir or folders.unused(f"{run.starter}-{run.seed}"))
    folders.refuse_used(run.folder)
    return run


def reopen(folder: Path, given: dict[str, Any], start: Start, rom: bytes) -> tuple[Journal, Start]:
    """Returns the journal, and the console as it was left."""
    if folders.is_batch(folder):
        raise RunError(
            f"{folder} holds several runs: resume them with `pokeai play` or `play_many`"
        )
    journal, state, battery = record.read_checkpoint(folder)
    run, now = journal.run, Start(state, battery)
    run.check_rom(rom)
    if start and not _began_from(journal.start, start):
        raise RunError(f"{folder} goes on from its checkpoint, and did not begin from that file")
    if bool(run.jobs) != ("jobs" in given):
        command = "do" if run.jobs else "play"
        raise RunError(f"{folder} was begun by `pokeai {command}`, which must resume it")
    given.pop("jobs", None)
    run.until = given.pop("until", run.until)
    for name, value in given.items():
        if str(value).lower() != str(getattr(run, name)):
            raise RunError(f"{folder} has {name} {getattr(run, name)}, which cannot become {value}")
    _check_settings(run, now, rom)
    # The report is written last: without it, the run was killed while it was finishing.
    is_complete = run.status == "finished" and (folder / record.REPORT).exists()
    is_there = run.jobs or run.until in (milestone.name for milestone in run.milestones)
    if not (is_complete and is_there):
        run.status, run.reason = "playing", None
    return journal, now


def _began_from(recorded: Start, given: Start) -> bool:
    if not given.state:
        return given.battery == recorded.battery
    return saves.memory_sha1(given.state) == saves.memory_sha1(recorded.state or b"")


def _check_settings(run: Run, now: Start, rom: bytes) -> None:
    def choose(name: str, value: str, choices: tuple[str, ...]) -> str:
        choice = str(value).strip().lower().replace(" ", "-").replace("_", "-")
        if choice not in choices:
            raise RunError(f"{name} must be one of {', '.join(choices)}; not {value!r}")
        return choice

    run.explore = choose("explore", run.explore, tuple(_PLAYERS))
    run.starter = choose("starter", run.starter, starters.choices(rom))
    milestones = _PLAYERS[run.explore][1]
    if run.jobs:
        run.until = record.JOBS
    elif hours := blind.hours_in(str(run.until)):
        if run.explore != "blind":
            raise RunError("only a blind run plays by the hour: add --explore blind")
        run.until = blind.after_hours(hours)
    elif run.explore == "blind":
        run.until = choose("until", run.until or blind.DEFAULT_MILESTONE, (*milestones, NEXT))
    else:
        default = NEXT if now else milestones[-1]
        run.until = choose("until", run.until or default, (*milestones, NEXT))
    if run.until == NEXT:
        run.until = peek(rom, now.battery, now.state, _next_milestone) if now else milestones[0]
    if not (hasattr(run.seed, "__index__") and 0 <= run.seed < 2**63):
        raise RunError(f"a seed is a whole number from 0 to 2**63 - 1, not {run.seed!r}")
    run.seed = int(run.seed)


def _next_milestone(game: Game) -> str:
    ahead = (name for name in story.MILESTONES if story.next_goal(game, name))
    return next(ahead, story.MILESTONES[-1])
