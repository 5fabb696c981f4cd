"""What is known of a run, and how its folder holds it. docs/emerald.md describes the format.

A checkpoint writes the buttons, then checkpoint.zip, then summary.json, each atomically. The
buttons are therefore never fewer than either of the others counts, whenever a kill comes.
"""

import dataclasses
import gzip
import io
import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import Any, Self

import numpy as np

from pokeai.console import saves
from pokeai.console.emulator import FRAMES_PER_SECOND, Emulator
from pokeai.emerald.cartridge.rom import SHA1, is_randomised, sha1_of
from pokeai.emerald.strategy.keepsakes import Outset
from pokeai.errors import PokeaiError, RunError
from pokeai.explorer import Memory
from pokeai.files import StrPath, read_start, replace_file
from pokeai.pathfinding.grid import Tile
from pokeai.runs.changes import Change

FORMAT = 2  # it only adds to format 1, whose folders take the defaults
SUMMARY, BUTTONS, CHECKPOINT = "summary.json", "buttons.gz", "checkpoint.zip"
START_STATE, START_BATTERY, REPORT = "start.state", "start.sav", "report.html"
_CHART = "chart.json"
JOBS = "jobs"  # a run of jobs has this for its milestone, and for the name of its folder
_LARGEST_PART = 256 << 20  # 600 hours of buttons

#: For each map, the tiles stood on, and the frame on which each first was.
Trail = dict[int, dict[Tile, int]]


def game_time(frames: int) -> timedelta:
    return timedelta(seconds=round(frames / FRAMES_PER_SECOND))


@dataclass(frozen=True)
class Milestone:
    name: str
    frames: int
    cpu_seconds: float


@dataclass(frozen=True)
class Event:
    frame: int
    kind: str
    text: str


@dataclass
class JobRecord:
    job: str
    status: str = "to do"  # or done, already done, refused, stuck
    text: str = ""  # how things stand, or why it was not done
    frames: int = 0

    def __str__(self) -> str:
        return f"{self.job}: {self.status}" + (f"; {self.text}" if self.text else "")


@dataclass
class Run:
    """The contents of summary.json."""

    folder: Path
    until: str
    seed: int
    starter: str
    explore: str
    status: str = "playing"  # or finished, stuck, refused, interrupted, crashed
    reason: str | None = None  # why it is stuck or crashed
    reached: str | None = None  # the latest milestone
    place: str | None = None
    frames: int = 0
    cpu_seconds: float = 0.0
    milestones: list[Milestone] = field(default_factory=list)
    team: list[dict[str, Any]] = field(default_factory=list)
    resumed_at: list[int] = field(default_factory=list)
    memory_sha1: str = ""  # of RAM after the last frame, for a replay to check against
    free_hand: bool = False
    changes: list[Change] = field(default_factory=list)  # since the save that it began from
    final_save: str | None = None  # the name of the battery save that it left
    rom_sha1: str | None = None  # unrecorded when only the game as sold could be played
    time_spent: dict[str, int] = field(default_factory=dict)  # frames, by `Game.activity`
    jobs: list[JobRecord] = field(default_factory=list)

    @classmethod
    def load(cls, folder: StrPath) -> Self:
        path = Path(folder, SUMMARY)
        with _reading(path):
            return cls._from_json(path.parent, read_start(path, _LARGEST_PART))

    @classmethod
    def _from_json(cls, folder: Path, text: bytes) -> Self:
        values = json.loads(text)
        if values.pop("format") > FORMAT:
            raise RunError(f"{folder} was written by a newer pokeai: upgrade to open it")
        values.pop("game_time")
        values["milestones"] = [Milestone(**milestone) for milestone in values["milestones"]]
        values["changes"] = [Change(**change) for change in values.get("changes", [])]
        values["jobs"] = [JobRecord(**job) for job in values.get("jobs", [])]
        run = cls(folder, **values)
        if not all(isinstance(n, int) and n >= 0 for n in (run.seed, run.frames, *run.resumed_at)):
            raise ValueError
        return run

    def _to_json(self) -> bytes:
        values = {"format": FORMAT, "game_time": str(self.game_time)} | dataclasses.asdict(self)
        del values["folder"]
        return json.dumps(values, indent=2).encode() + b"\n"

    @property
    def game_time(self) -> timedelta:
        return game_time(self.frames)

    def check_rom(self, rom: bytes) -> None:
        """Raises RunError unless the run was played on this very ROM."""
        if sha1_of(rom) != self.rom_sha1 and (self.rom_sha1 or is_randomised(rom)):
            raise RunError(
                f"{self.folder} was played on another ROM, whose SHA-1 is {self.rom_sha1 or SHA1}"
            )

    def buttons(self) -> list[int]:
        """The `Button` bits held on each frame."""
        path = self.folder / BUTTONS
        with _reading(path), gzip.open(path) as file:
            held = np.frombuffer(file.read(_LARGEST_PART), "<u2", count=self.frames)
        return list(held.tolist())

    def __str__(self) -> str:
        spent = f"{self.game_time} of game time and {self.cpu_seconds:.0f} CPU seconds"
        if self.jobs and self.reason in (None, *(job.text for job in self.jobs)):
            return f"{self.folder}: {self.status} after {spent}"
        if self.status == "finished":
            return f"{self.folder}: reached {self.reached} in {spent}"
        where = f" in {self.place}" if self.place else ""
        why = f" ({self.reason})" if self.reason else ""
        return f"{self.folder}: {self.status}{where} after {spent}{why}"


@dataclass(frozen=True)
class Start:
    """What a run began from: with neither, power-on."""

    state: bytes | None = None
    battery: bytes | None = None

    def __bool__(self) -> bool:
        return bool(self.state or self.battery)

    @classmethod
    def load(cls, folder: StrPath) -> Self:
        state, battery = Path(folder, START_STATE), Path(folder, START_BATTERY)
        return cls(
            saves.read_recorded_state(state) if state.exists() else None,
            saves.read_battery(battery) if battery.exists() else None,
        )

    def keep(self, folder: Path) -> None:
        if self.state:
            replace_file(folder / START_STATE, saves.pack_state(self.state))
        if self.battery:
            replace_file(folder / START_BATTERY, self.battery)


@dataclass
class Journal:
    """A run, and all else that resuming it needs besides the console."""

    run: Run
    events: list[Event] = field(default_factory=list)
    trail: Trail = field(default_factory=dict)
    start: Start = Start()  # it says what is the player's, even if the folder's copies are gone
    memory: Memory | None = None  # the blind explorer's
    outset: Outset | None = None  # of the job that is under way


def write_checkpoint(journal: Journal, emulator: Emulator) -> None:
    run = journal.run
    state = emulator.get_state()
    run.frames, run.memory_sha1 = emulator.frame, saves.memory_sha1(state)
    trail = [
        (place, *tile, frame)
        for place, tiles in journal.trail.items()
        for tile, frame in tiles.items()
    ]
    events = [(event.frame, event.kind, event.text) for event in journal.events]
    outset = journal.outset and dataclasses.asdict(journal.outset)
    notes = {"events": events, "trail": trail, "outset": outset}
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(SUMMARY, run._to_json())
        archive.writestr("journal.json", json.dumps(notes))
        archive.writestr("state", state)
        archive.writestr("battery", emulator.battery())
        archive.writestr(START_STATE, journal.start.state or b"")
        archive.writestr(START_BATTERY, journal.start.battery or b"")
        if journal.memory:
            archive.writestr(_CHART, journal.memory.to_json())
    buttons = np.array(emulator.log, "<u2").tobytes()
    replace_file(run.folder / BUTTONS, gzip.compress(buttons, compresslevel=1, mtime=0))
    replace_file(run.folder / CHECKPOINT, packed.getvalue())
    replace_file(run.folder / SUMMARY, run._to_json())


def read_checkpoint(folder: Path) -> tuple[Journal, bytes, bytes]:
    """Returns the journal, the save state and the battery save."""
    with _reading(folder / CHECKPOINT), zipfile.ZipFile(folder / CHECKPOINT) as archive:
        summary, notes, state, battery = (
            archive.open(name).read(_LARGEST_PART)
            for name in (SUMMARY, "journal.json", "state", "battery")
        )
        journal, values = Journal(Run._from_json(folder, summary)), json.loads(notes)
        journal.events = [Event(*event) for event in values["events"]]
        for place, x, y, frame in values["trail"]:
            journal.trail.setdefault(place, {})[x, y] = frame
        if outset := values.get("outset"):
            journal.outset = Outset.from_json(outset)
        if _CHART in archive.namelist():
            journal.memory = Memory.from_json(archive.open(_CHART).read(_LARGEST_PART))
        if START_STATE in archive.namelist():
            parts = (archive.open(n).read(_LARGEST_PART) for n in (START_STATE, START_BATTERY))
            journal.start = Start(*(part or None for part in parts))
        else:  # format 1
            journal.start = Start.load(folder)
    return journal, state, battery


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    if not path.is_file():
        raise RunError(f"{path.parent} is not a run folder: it has no {path.name}")
    try:
        yield
    except PokeaiError:
        raise
    except (
        *(ValueError, TypeError, LookupError, AttributeError, RuntimeError),
        *(EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile),
    ) as error:
        raise RunError(f"{path} is damaged") from error
