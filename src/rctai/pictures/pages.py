"""Whole pictures: a poster of one design, or a sheet of many."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from math import ceil, sqrt
from pathlib import Path

import numpy as np
from PIL import Image

from rctai.design import Design
from rctai.design.td6 import OnError, scan
from rctai.errors import DesignError, RctaiError
from rctai.files import StrPath, write_file
from rctai.pictures import palette
from rctai.pictures.canvas import Box, Canvas
from rctai.pictures.canvas import png as png
from rctai.pictures.curves import Curve, track_curve
from rctai.pictures.figures import figures_of
from rctai.pictures.isometric import ride_scene
from rctai.pictures.panels import draw_graphs, draw_plan, draw_stats
from rctai.pictures.rails import best_view
from rctai.pictures.setting import Setting, Subject, Terrain, setting_of
from rctai.pieces import PIECES
from rctai.rides import RIDE_TYPES
from rctai.simulation import as_design
from rctai.track._geometry import PIECE_LIMIT
from rctai.track.track import Track

MAX_HEIGHT = 512  # steps; twice what the game's map holds
MAX_ON_SHEET = 100
CARD_SIZE = 600, 420

_WIDTH, _VIEW_WIDTH, _VIEW_HEIGHT, _GRAPHS_HEIGHT, _MARGIN = 1600, 1220, 840, 220, 28
_MAP_HEIGHT = 250


def why_undrawable(design: Design) -> str | None:
    if design.ride_type not in RIDE_TYPES or not design.elements:
        return "it has no track to draw"
    if len(design.elements) > PIECE_LIMIT:
        return f"it has over {PIECE_LIMIT:,} pieces, too many to draw"
    if unknown := [e.id for e in design.elements if not 0 <= e.id < len(PIECES)]:
        return f"piece {unknown[0]} is not one of the game's, so its shape is unknown"
    if np.ptp(np.cumsum([0] + [e.piece.dz for e in design.elements])) > MAX_HEIGHT:
        return f"it is over {MAX_HEIGHT} steps tall, far more than the game can build"
    return None


def drawable_designs(
    paths: StrPath | Iterable[StrPath], on_error: OnError
) -> Iterator[tuple[Path, Subject]]:
    """As `scan`, but a design that cannot be drawn is an error too, and names keep their dots."""
    for path, design in scan(paths, on_error):
        if reason := why_undrawable(design):
            on_error(DesignError(f"{path}: {reason}"))
            continue
        try:
            setting = setting_of(path)
        except RctaiError as error:
            on_error(DesignError(f"{path}: {str(error).removeprefix(f'{path.parent}{os.sep}')}"))
        except OSError as error:
            on_error(error)
        else:
            yield path, Subject(replace(design, name=path.stem), setting)


def _curve(design: Design) -> Curve:
    if reason := why_undrawable(design):
        raise DesignError(f"{design.name or 'the design'}: {reason}")
    return track_curve(design.elements)


def check_view(view: int | None) -> None:
    if view not in (None, 0, 1, 2, 3):
        raise RctaiError(f"the view is 0, 1, 2 or 3 quarter turns, not {view!r}")


def _draw_view(
    canvas: Canvas,
    box: Box,
    design: Design,
    curve: Curve,
    view: int | None,
    terrain: Terrain | None,
) -> None:
    check_view(view)
    ride_scene(design, curve, best_view(curve) if view is None else view, terrain).draw(canvas, box)


def _title(design: Design, longest: int) -> str:
    title = design.name or RIDE_TYPES[design.ride_type].title
    return title if len(title) <= longest else title[: longest - 3] + "..."


def poster(design: Design, view: int | None = None, setting: Setting | None = None) -> Canvas:
    curve = _curve(design)
    figures, terrain = figures_of(design, curve, setting), setting and Terrain(setting, curve)
    canvas = Canvas(_WIDTH, _VIEW_HEIGHT + (_GRAPHS_HEIGHT if figures.trace else 0), palette.CARD)
    sky = Box(0, 0, _VIEW_WIDTH, _VIEW_HEIGHT)
    canvas.rectangle(sky, palette.SKY)
    _draw_view(
        canvas, Box(0, 56, sky.width, sky.height - 56).inset(_MARGIN), design, curve, view, terrain
    )
    canvas.text(_title(design, 50), _MARGIN, 50, 34, palette.INK)
    kind = f"{RIDE_TYPES[design.ride_type].title}, {len(design.elements)} pieces"
    canvas.text(kind, _MARGIN, 76, 17, palette.FAINT_INK)
    side = Box(_VIEW_WIDTH, 0, _WIDTH - _VIEW_WIDTH, _VIEW_HEIGHT).inset(_MARGIN)
    if figures.trace:
        draw_graphs(canvas, Box(0, _VIEW_HEIGHT, _WIDTH, _GRAPHS_HEIGHT), figures.trace)
    draw_stats(canvas, side, figures.stats, figures.source)
    below = Box(side.x, 340, side.width, side.y + side.height - 340)
    if setting and terrain:
        canvas.bitmap(terrain.map(), below._replace(height=_MAP_HEIGHT))
        canvas.text(setting.address, below.x, below.y + _MAP_HEIGHT + 20, 13, palette.FAINT_INK)
        below = below._replace(y=below.y + _MAP_HEIGHT + 36, height=below.height - _MAP_HEIGHT - 36)
    draw_plan(canvas, below, design, curve)
    return canvas


def _card(design: Design, setting: Setting | None, view: int | None) -> Canvas:
    curve = _curve(design)
    figures, terrain = figures_of(design, curve, setting), setting and Terrain(setting, curve)
    canvas = Canvas(*CARD_SIZE, palette.SKY)
    _draw_view(
        canvas, Box(0, 28, canvas.width, canvas.height - 28).inset(12), design, curve, view, terrain
    )
    if terrain:
        canvas.bitmap(terrain.map(), Box(8, canvas.height - 108, 100, 100))
    canvas.text(_title(design, 34), 12, 24, 17, palette.INK)
    canvas.text(RIDE_TYPES[design.ride_type].title, 12, 42, 13, palette.FAINT_INK)
    ratings = "E {:.2f}   I {:.2f}   N {:.2f}".format(*figures.stats[:3])
    ratings = ratings if figures.is_rated else figures.source
    canvas.text(ratings, canvas.width - 12, 24, 15, palette.FAINT_INK, "end")
    return canvas


def _sheet(designs: Sequence[Subject], view: int | None, as_svg: bool) -> bytes:
    """Each card is finished before the next is begun, so that only one's shapes are in memory."""
    columns = ceil(sqrt(len(designs)))
    width, height = CARD_SIZE
    size = columns * width, ceil(len(designs) / columns) * height
    cards = (
        (_card(*subject, view), (index % columns * width, index // columns * height))
        for index, subject in enumerate(designs)
    )
    if as_svg:
        parts = (f'<g transform="translate{at}">{card.svg()}</g>' for card, at in cards)
        return Canvas(*size, palette.SKY).svg("".join(parts)).encode()
    sheet = Image.new("RGB", size, palette.SKY)
    for card, at in cards:
        sheet.paste(card.image(), at)
    return png(sheet)


def render(
    designs: Design | Track | Iterable[Design | Track | Subject],
    path: StrPath,
    *,
    view: int | None = None,
    overwrite: bool = False,
) -> None:
    """Writes a .png or .svg: a poster of one design, or a contact sheet of several.

    `view` turns the ride by quarter turns; by default its tall parts go to the back.
    """
    suffix = Path(path).suffix.lower()
    if suffix not in (".png", ".svg"):
        raise RctaiError(f"{path}: a picture's name must end in .png or .svg")
    rides = [designs] if isinstance(designs, Design | Track) else designs
    shown = [
        ride if isinstance(ride, Subject) else Subject(as_design(ride))
        for ride in islice(rides, MAX_ON_SHEET + 1)
    ]
    if not shown:
        raise RctaiError("there is no design to draw")
    if len(shown) > MAX_ON_SHEET:
        raise RctaiError(f"a sheet holds at most {MAX_ON_SHEET} designs")
    if len(shown) > 1:
        data = _sheet(shown, view, suffix == ".svg")
    else:
        canvas = poster(shown[0].design, view, shown[0].setting)
        data = canvas.svg().encode() if suffix == ".svg" else png(canvas.image())
    write_file(path, data, overwrite)
