"""A run's pictures of its maps and route, and the web page that gathers them."""

import base64
from collections import Counter
from importlib.resources import files

import jinja2
import numpy as np
from numpy.typing import NDArray

from pokeai.emerald.cartridge import tiles
from pokeai.emerald.cartridge.maps import Atlas, GameMap
from pokeai.emerald.cartridge.places import Place, name_of
from pokeai.emerald.cartridge.tiles import Direction
from pokeai.files import replace_file
from pokeai.pathfinding.grid import Tile
from pokeai.pictures import COLOURS, Terrain, charted_terrain, draw_map, save_picture
from pokeai.runs import battles, blind_report
from pokeai.runs.record import REPORT, Journal, game_time

_ROUTE_WIDTH = 1600  # pixels, at most
_TIMELINE = {"goal": "next goal", "milestone": "reached"}  # other kinds are shown as they are


def write_report(journal: Journal, rom: bytes) -> None:
    """A blind run's maps show what it learnt rather than what is there."""
    events = journal.events
    chart = journal.memory.chart if journal.memory else None
    run, atlas, known = journal.run, Atlas(rom), set(Place)
    trails = {
        place: {tile: frame / run.frames for tile, frame in trail.items()}
        for place, trail in journal.trail.items()
        if place in known
    }
    maps = {}
    for place, trail in trails.items():
        if chart and chart.visits[place]:
            picture = draw_map(charted_terrain(chart, place))
        else:
            picture = draw_map(_terrain(atlas[place]), trail)
        maps[name_of(place)] = f"maps/{Place(place).name.lower()}.png"
        save_picture(picture, run.folder / maps[name_of(place)])
    marks = None
    if chart:
        save_picture(blind_report.draw_chart(chart), run.folder / "route.png")
    else:
        region, route, middles = _stitch(atlas, trails)
        height, width = region.shape
        save_picture(
            draw_map(region, route, min(8, _ROUTE_WIDTH // width)), run.folder / "route.png"
        )
        walked = sorted(route, key=route.__getitem__)
        ends = {"Start": walked[0], "End": walked[-1]} if walked else {}
        marks = {"width": width, "height": height, "names": middles, "ends": ends}

    def embed(name: str) -> str:
        path = run.folder / name
        png = path.read_bytes() if path.exists() else b""
        return "data:image/png;base64," + base64.b64encode(png).decode()

    template = files(__package__).joinpath("report.html").read_text("utf-8")
    page = jinja2.Template(template, autoescape=True, trim_blocks=True).render(
        run=run,
        from_save=bool(journal.start),
        exploring=blind_report.section(journal),
        maps=maps,
        marks=marks,
        key={kind.name.lower(): COLOURS[kind].tolist() for kind in Terrain if kind},
        goal=next((event.text for event in reversed(events) if event.kind == "goal"), None),
        timeline=[event for event in events if event.kind not in battles.KINDS],
        labels=_TIMELINE,
        battles=battles.battles_of(events),
        hits=Counter(event.kind for event in events),
        embed=embed,
        clock=game_time,
    )
    replace_file(run.folder / REPORT, page.encode())


def _terrain(game_map: GameMap) -> NDArray[np.uint8]:
    terrain = np.full(game_map.blocked.shape, Terrain.WALKABLE, np.uint8)
    if game_map.is_outdoors:
        terrain[np.isin(game_map.behaviour, list(tiles.GRASS))] = Terrain.GRASS
    terrain[np.isin(game_map.behaviour, list(tiles.WATER))] = Terrain.WATER
    terrain[game_map.blocked] = Terrain.OBSTACLE
    for x, y in (warp.tile for warp in game_map.warps):
        terrain[y : y + 1, x : x + 1] = Terrain.WARP  # a few lie off the map
    return terrain


def _corners(atlas: Atlas) -> dict[int, Tile]:
    """Where each outdoor map's top left tile lies in Hoenn, going by the maps' connections."""
    corners: dict[int, Tile] = {Place.LITTLEROOT_TOWN: (0, 0)}
    queue = list(corners)
    for place in queue:
        (x, y), (height, width) = corners[place], atlas[place].blocked.shape
        for side, offset, neighbour in atlas[place].connections:
            if neighbour not in corners and side <= Direction.RIGHT:
                its_height, its_width = atlas[neighbour].blocked.shape
                corners[neighbour] = {
                    Direction.DOWN: (x + offset, y + height),
                    Direction.UP: (x + offset, y - its_height),
                    Direction.LEFT: (x - its_width, y + offset),
                    Direction.RIGHT: (x + width, y + offset),
                }[Direction(side)]
                queue.append(neighbour)
    return corners


def _stitch(
    atlas: Atlas, trails: dict[int, dict[Tile, float]]
) -> tuple[NDArray[np.uint8], dict[Tile, float], dict[str, Tile]]:
    """The outdoor maps that were visited as one, the trail across it, and the middle of each."""
    corners = {place: corner for place, corner in _corners(atlas).items() if place in trails}
    corners = corners or {Place.LITTLEROOT_TOWN: (0, 0)}
    starts = np.array(list(corners.values()))
    starts -= starts.min(axis=0)
    sizes = np.array([atlas[place].blocked.shape[::-1] for place in corners])
    region = np.zeros((starts + sizes).max(axis=0)[::-1], np.uint8)
    route: dict[Tile, float] = {}
    middles: dict[str, Tile] = {}
    for place, (left, top), (width, height) in zip(corners, starts, sizes, strict=True):
        region[top : top + height, left : left + width] = _terrain(atlas[place])
        route |= {(left + x, top + y): time for (x, y), time in trails.get(place, {}).items()}
        middles[name_of(place)] = left + width // 2, top + height // 2
    return region, route, middles
