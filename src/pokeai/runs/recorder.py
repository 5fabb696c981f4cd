"""Following a run as it is played: its events, trail, checkpoints and progress line."""

import contextlib
import time
from pathlib import Path
from typing import NoReturn

from PIL import Image
from tqdm import tqdm

from pokeai.console.emulator import Emulator
from pokeai.emerald.game import Game
from pokeai.emerald.state.pokemon import TornRecord
from pokeai.pictures import save_picture
from pokeai.runs.changes import Inventory
from pokeai.runs.record import Event, Journal, Milestone, game_time, write_checkpoint

CHECKPOINT_FRAMES = 17_900  # five minutes of game time, which take about five CPU seconds
_FRAMES_PER_TILE = 8  # at a run
_FRAMES_A_SAMPLE = 16
_PROGRESS_FRAMES = 600


class Recorder:
    def __init__(
        self,
        journal: Journal,
        emulator: Emulator,
        rom: bytes,
        bar: "tqdm[NoReturn]",
        owned: Inventory | None,
    ) -> None:
        """`owned` is what the player's save came with."""
        self._owned = owned
        self._journal, self._run = journal, journal.run
        self._emulator, self._game = emulator, Game(emulator, rom)
        self._bar, self._goal = bar, "starting"
        self._cpu_origin = time.process_time() - self._run.cpu_seconds
        emulator.every(_FRAMES_PER_TILE, self._mark_trail)
        emulator.every(_FRAMES_A_SAMPLE, self._count_time)
        emulator.every(_PROGRESS_FRAMES, self._show_progress)

    def on_event(self, kind: str, text: str) -> None:
        """What the agent reports. It is "free" when it stands in the overworld, between tasks."""
        run, frame = self._run, self._emulator.frame
        if kind == "free":
            if frame - run.frames >= CHECKPOINT_FRAMES:
                self.checkpoint()
            return
        if kind == "milestone" and any(text == milestone.name for milestone in run.milestones):
            return  # only the first time counts
        self._journal.events.append(Event(frame, kind, text))
        if kind == "goal":
            self._goal = text
        elif kind == "milestone":
            run.reached = text
            run.milestones.append(Milestone(text, frame, self._cpu_seconds))
            self.screenshot(run.folder / "screenshots" / f"{text}.png")
            self.checkpoint()

    def checkpoint(self) -> None:
        run, game, tables = self._run, self._game, self._game.tables
        run.cpu_seconds = self._cpu_seconds
        if self._journal.trail or game.has_control:  # past the introduction
            run.place = game.place
        with contextlib.suppress(TornRecord):
            run.team = [
                {
                    "species": tables.species(pokemon.species).name,
                    "level": pokemon.level,
                    "moves": [tables.move(move).name for move in pokemon.moves],
                }
                for pokemon in game.party
            ]
            self._note_changes()
        write_checkpoint(self._journal, self._emulator)

    def screenshot(self, path: Path) -> None:
        save_picture(Image.fromarray(self._emulator.screen()), path)

    @property
    def _cpu_seconds(self) -> float:
        return round(time.process_time() - self._cpu_origin, 2)

    def _note_changes(self) -> None:
        game, owned = self._game, self._owned
        if owned and (game.has_control or game.party):  # else the save has not been loaded yet
            now = Inventory.read(game)
            # A scene may have put the party aside, to lend the player another.
            if game.has_control or owned.pokemon.keys() <= now.pokemon.keys():
                self._run.changes = now.changes_since(owned, game.tables)

    def _mark_trail(self) -> None:
        game = self._game
        if game.has_control:
            tiles = self._journal.trail.setdefault(game.map, {})
            tiles.setdefault(game.position, self._emulator.frame)

    def _count_time(self) -> None:
        spent, activity = self._run.time_spent, self._game.activity
        spent[activity] = spent.get(activity, 0) + _FRAMES_A_SAMPLE

    def _show_progress(self) -> None:
        frame, game = self._emulator.frame, self._game
        where = f"{game.badges} badges, {game.place}, " if self._journal.trail else ""
        self._bar.set_description_str(
            f"seed {self._run.seed}: {game_time(frame)}, {where}{self._goal}", refresh=False
        )
        self._bar.update(_PROGRESS_FRAMES)
