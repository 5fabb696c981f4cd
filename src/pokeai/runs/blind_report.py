"""What a blind run learnt, drawn from its own chart: for the report, and beside the video."""

from collections.abc import Callable
from importlib.resources import files

import jinja2
import numpy as np
from markupsafe import Markup
from numpy.typing import NDArray
from PIL import Image

from pokeai.console.emulator import Emulator
from pokeai.emerald.cartridge.places import name_of
from pokeai.emerald.state.field import Field
from pokeai.explorer import Chart, Spot
from pokeai.pathfinding.grid import Tile
from pokeai.pictures import COLOURS, Terrain, charted_marks, draw_sheets, join_up
from pokeai.runs.record import Journal, Trail, game_time

_PLOT = 640, 220  # in pixels
_N_POINTS = 320
_PANEL, _ZOOM = (53, 80), 3  # rows and columns of tiles, which fill a screen
_PLAYER = 200, 0, 70


def draw_chart(chart: Chart) -> Image.Image:
    return draw_sheets(chart, name_of)


def section(journal: Journal) -> Markup:
    """The report's account of the exploring, as HTML. Empty for a run with no chart."""
    run, memory = journal.run, journal.memory
    if not (memory and journal.trail):
        return Markup()
    firsts = np.sort([frame for tiles in journal.trail.values() for frame in tiles.values()])
    frames = np.linspace(0, run.frames, _N_POINTS)
    counts = np.searchsorted(firsts, frames, side="right")
    width, height = _PLOT
    template = files(__package__).joinpath("blind_report.html").read_text("utf-8")
    page = jinja2.Template(template, autoescape=True, trim_blocks=True).render(
        run=run,
        memory=memory,
        n_tiles=len(firsts),
        width=width,
        height=height,
        curve=zip(frames / run.frames * width, height - counts / len(firsts) * height, strict=True),
        healers=sorted({name_of(spot.place) for spot in memory.healers}),
        name_of=name_of,
        clock=game_time,
    )
    return Markup(page)


class GrowingMap:
    """The chart round the player, as far as `trail` says that it was known on a frame."""

    def __init__(self, chart: Chart, trail: Trail) -> None:
        self._chart, self._trail = chart, trail
        self._centre: Spot | None = None
        self._picture = self._blank()

    def follow(self, emulator: Emulator, first_frame: int = 0) -> Callable[[], NDArray[np.uint8]]:
        """For `Screens.follow`. The emulator's own count of frames began at `first_frame`."""
        return lambda: self.draw(Field(emulator), first_frame + emulator.frame)

    def draw(self, field: Field, frame: int) -> NDArray[np.uint8]:
        here = Spot(field.map, *field.position)
        if field.has_control and here != self._centre:
            self._centre, self._picture = here, self._draw(here, frame)
        return self._picture

    @staticmethod
    def _blank() -> NDArray[np.uint8]:
        return np.full((160, 240, 3), COLOURS[Terrain.UNKNOWN])

    def _draw(self, here: Spot, frame: int) -> NDArray[np.uint8]:
        rows, columns = _PANEL
        terrain = np.zeros(_PANEL, np.uint8)
        for place, (left, top) in join_up(self._chart, here.place).items():
            left, top = left - here.x + columns // 2, top - here.y + rows // 2
            known: set[Tile] = {
                (x, y)
                for (x, y), first in self._trail.get(place, {}).items()
                if first <= frame and 0 < left + x < columns - 1 and 0 < top + y < rows - 1
            }
            for (x, y), mark in charted_marks(self._chart, place, known).items():
                if terrain[top + y, left + x] != Terrain.WALKABLE:
                    terrain[top + y, left + x] = mark
        pixels = COLOURS[terrain]
        pixels[rows // 2, columns // 2] = _PLAYER
        picture = self._blank()
        picture[: rows * _ZOOM] = pixels.repeat(_ZOOM, 0).repeat(_ZOOM, 1)
        return picture
