"""The interactive builder: what each typed line does, and what is shown after it."""

import re
from itertools import groupby
from pathlib import Path
from shlex import quote

from rctai.design import Design
from rctai.errors import RctaiError, TrackError, one_line
from rctai.files import read_file, write_file, write_new_file
from rctai.model.model import Model
from rctai.model.suggestions import Suggestion, suggest
from rctai.pictures.sketch import sketch
from rctai.pieces import BEGIN_STATION, END_STATION, MIDDLE_STATION, Element
from rctai.products.finishing import finish
from rctai.rides import DEFAULT_TYPE, ride_type_named
from rctai.search.attempts import usual_launch
from rctai.search.brief import Brief
from rctai.simulation import METRES_PER_STEP, Outcome, Run, simulate
from rctai.simulation._ratings import HARSH_G
from rctai.track.piece_list import draft_text, open_track
from rctai.track.track import Track, is_station

COMMANDS = ("undo", "finish", "save", "quit", "help")
HELP = """\
Enter       place the marked suggestion
n           mark the next suggestion
1 to 5      place that suggestion
NAME        place a piece: flat, up25+chain x6, brakes@8, or several with commas (Tab completes)
undo [N]    take back the last step, or N steps
finish      close the circuit for me
save        write a closed circuit as a design, or an open one as a draft
quit        leave, keeping unsaved work as a draft
In the plan, S is the station and @ the open end."""

_STATION = (BEGIN_STATION, *[MIDDLE_STATION] * 4, END_STATION)
_REPEATED = re.compile(r"(.+?)(?:\s[x\u00d7]|\*)\s?([0-9]{1,3})")
_LONGEST_LINE = 20_000


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def _runs(elements: list[Element]) -> str:
    counted = ((element, len(list(run))) for element, run in groupby(elements))
    return ", ".join(f"{element} x{n}" if n > 1 else str(element) for element, n in counted)


def _opened(source: Path | None, ride_type: str | None) -> Track:
    if source is None:
        return Track(_STATION, DEFAULT_TYPE if ride_type is None else ride_type_named(ride_type))
    track = open_track(source, ride_type)
    for problem in track.problems():
        if problem.kind not in ("open_circuit", "no_station"):  # which `finish` puts right
            raise TrackError(f"{source}: {problem}")
    return track.from_station() if track.closed and any(map(is_station, track)) else track


class Builder:
    """A session. It replaces no file but those it wrote, or a draft that it opened unedited."""

    def __init__(
        self,
        source: Path | None,
        out: Path,
        overwrite: bool = False,
        seed: int | None = None,
        model: Model | None = None,
        ride_type: str | None = None,
    ) -> None:
        self.track = _opened(source, ride_type)
        self.seed, self.model = seed, model
        self.out, self.draft = out, out.with_name(f"{out.stem}.draft.txt")
        self.is_done = False
        self.has_failed = False  # whether the last `finish` or `save` did
        self._own_files = {out} if overwrite else set()
        if source and read_file(source) == self._draft_bytes():
            self.draft = source
            self._own_files.add(source)
        self._saved = list(self.track)
        self._step_starts: list[int] = []
        self._choice = 0
        self._refresh()

    def do(self, line: str) -> str:
        """Carries out a line and returns what to show. A line that fails changes nothing."""
        command = " ".join(line.strip("\ufeff").lower().split())
        try:
            return self._do(command)
        except (RctaiError, OSError) as error:
            self.has_failed |= command in ("finish", "save")
            return f"Not done: {one_line(error)}"

    def _do(self, command: str) -> str:
        if len(command) > _LONGEST_LINE:
            raise RctaiError(f"a line is at most {_LONGEST_LINE:,} characters")
        match command.split():
            case []:
                return self._place([self._suggestion(self._choice).element])
            case ["n" | "next"]:
                self._suggestion(self._choice)
                self._choice = (self._choice + 1) % len(self._suggestions)
                return self._menu()
            case [number] if re.fullmatch("[0-9]{1,9}", number):
                return self._place([self._suggestion(int(number) - 1).element])
            case ["u" | "undo"]:
                return self._undo(1)
            case ["u" | "undo", number] if re.fullmatch("[0-9]{1,4}", number):
                return self._undo(int(number))
            case ["finish"]:
                return self._finish()
            case ["save"]:
                return self._save()
            case ["q" | "quit" | "exit"]:
                self.is_done = True
                return ""
            case ["h" | "help" | "?"]:
                return HELP
        elements = []
        for part in command.split(","):
            repeated = _REPEATED.fullmatch(part.strip())
            name, times = (repeated[1], int(repeated[2])) if repeated else (part, 1)
            elements += [Element.parse(name)] * times if name.strip() else []
        return self._place(elements)

    def view(self) -> str:
        if not self.track:
            return self._menu()
        lines = [f"  {row}" for row in sketch(self.track)]
        latest = _runs(self.track[:]).split(", ")[-3:]
        lines += ["", f"{_count(len(self.track), 'piece')}, ending {', '.join(latest)}"]
        return "\n".join(["", *lines, self._status(), *self._warnings(), self._menu()])

    def completions(self) -> list[str]:
        """The commands, and the pieces that fit."""
        fitting = [Element.of(p, chain) for p in self.track.legal_next() for chain in (False, True)]
        return [*COMMANDS, *(str(item) for item in fitting if not self.track.why_not(item))]

    def keep_draft(self) -> str:
        """Writes any unsaved work as a draft, and says where."""
        return self._save_draft() if self.track and list(self.track) != self._saved else ""

    def _refresh(self) -> None:
        self._suggestions, self._choice = suggest(self.track, 5, self.model), 0
        self._design: Design | None = None

    def _run(self, trace: bool = False) -> Run:
        if self._design:
            return simulate(self._design, trace=trace)
        launch_speed = usual_launch(Brief(ride_type=self.track.ride_type.name))
        return simulate(self.track, launch_speed=launch_speed, trace=trace)

    def _status(self) -> str:
        track = self.track
        run = self._run()
        if run.ratings:
            return "Closed. Excitement {:.2f}, intensity {:.2f}, nausea {:.2f}.".format(
                *run.ratings
            )
        x, y, z, _ = track.end
        height = (z - track.layout.ground()) * METRES_PER_STEP
        speed = f"speed {run.speed:.0f} mph"
        if run.outcome is not Outcome.OPEN_END:
            speed = f"THE TRAIN STALLS at {track[run.furthest].name} (piece {run.furthest})"
        climb = f", {abs(z) * METRES_PER_STEP:g} m {'down' if z > 0 else 'up'}" if z else ""
        return f"Height {height:g} m, {speed}, home {_count(abs(x) + abs(y), 'tile')} away{climb}."

    def _warnings(self) -> list[str]:
        run = self._run(trace=True)
        if not run.trace or run.stats.max_lateral_g <= HARSH_G:
            return []
        # The force peaks as the car leaves a piece, so the turn is the one it has just been on.
        tick = int(abs(run.trace.lateral_g).argmax())
        index = int(run.trace.piece[max(tick - 1, 0)])
        return [
            f"WARNING: {self.track[index].name} (piece {index}) throws riders sideways at"
            f" {run.stats.max_lateral_g:.1f} G, and the game punishes over {HARSH_G}."
            " Bank it, widen it or slow the train."
        ]

    def _menu(self) -> str:
        if self.track.closed:
            return "Type save to write it, or undo to change it."
        lines = [
            f"{'>' if index == self._choice else ' '} {index + 1} {suggestion}"
            for index, suggestion in enumerate(self._suggestions)
        ]
        return "\n".join(lines) or "No piece fits here: undo."

    def _suggestion(self, index: int) -> Suggestion:
        if not self._suggestions:
            raise TrackError("the circuit is closed" if self.track.closed else "no piece fits here")
        if not 0 <= index < len(self._suggestions):
            raise RctaiError(f"choose a suggestion from 1 to {len(self._suggestions)}")
        return self._suggestions[index]

    def _place(self, elements: list[Element]) -> str:
        if not elements:
            raise RctaiError("that names no piece; type help to see what you can do")
        longer = self.track.copy()
        for element in elements:
            longer.push(element)
        self._step_to(longer)
        return f"Placed {_runs(elements)}.\n{self.view()}"

    def _step_to(self, track: Track) -> None:
        self._step_starts.append(len(self.track))
        self.track = track
        self._refresh()

    def _undo(self, n_steps: int) -> str:
        """Before the first step of this session, a step is one piece."""
        if not self.track:
            raise TrackError("there is nothing to undo")
        length = len(self.track)
        for _ in range(n_steps):
            length = self._step_starts.pop() if self._step_starts else max(0, length - 1)
        removed = len(self.track) - length
        self.track = Track(self.track[:length], self.track.ride_type)
        self._refresh()
        return f"Took back {_count(removed, 'piece')}.\n{self.view()}"

    def _complete(self) -> Design:
        design = finish(self.track, count=1, seed=self.seed, model=self.model)[0]
        if self.seed is not None:
            self.seed += 1  # so that `undo`, `finish` tries another way
        self.has_failed = False
        return design

    def _finish(self) -> str:
        if self.track.closed:
            return "The circuit is already closed."
        design, before = self._complete(), len(self.track)
        self._step_to(Track.from_design(design))
        self._design = design
        return (
            f"Closed the circuit with {_count(len(self.track) - before, 'piece')}.\n{self.view()}"
        )

    def _save(self) -> str:
        if not self.track:
            raise TrackError("the track is empty")
        if not (self.track.closed or self._design):  # a shuttle is finished while still open
            return f"The circuit is still open; type finish to close it.\n{self._save_draft()}"
        self._design = self._design or self._complete()
        self.out = self._write(self.out, self._design.to_bytes())
        self.has_failed = False
        saved = f"Saved {self.out}. To ride it: rctai install {quote(str(self.out))}"
        return "\n".join([*self._warnings(), saved])

    def _save_draft(self) -> str:
        self.draft = self._write(self.draft, self._draft_bytes())
        return f"Kept a draft. To go on with it: rctai build {quote(str(self.draft))}"

    def _draft_bytes(self) -> bytes:
        return draft_text(self.track, self.track.ride_type).encode()

    def _write(self, path: Path, data: bytes) -> Path:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path in self._own_files:
            write_file(path, data, overwrite=True)
        else:
            taken = set(path.parent.iterdir())
            path = write_new_file(path, data)
            self._own_files |= {path} - taken
        self._saved = list(self.track)
        return path
