import pytest
from PIL import Image

from pokeai.emerald.cartridge.places import Place
from pokeai.runs.record import REPORT, Event, Journal, Run
from pokeai.runs.report import write_report
from tests.pokeai.emerald.stand_in import Rom

TOWN, ROUTE, UP = Place.LITTLEROOT_TOWN, Place.ROUTE101, 2
PATH, WALL, GRASS, SEA = 0x3000, 0x0400, 0x3002, 0x1015
ORANGE, CRIMSON = (255, 160, 0), (200, 0, 70)


@pytest.fixture
def folder(tmp_path):
    rom = Rom()
    rom.add_map(TOWN, [[PATH, PATH], [PATH, WALL]], links=[(UP, 1, ROUTE)])
    rom.add_map(ROUTE, [[GRASS, SEA], [PATH, PATH], [PATH, PATH]])
    run = Run(tmp_path, "stone-badge", 7, "mudkip", "map", "stuck", "<b>lost</b>", frames=600)
    events = [Event(1, "hit", "a"), Event(2, "hit", "b"), Event(3, "surprise", "<script>")]
    trail = {TOWN: {(0, 1): 0}, ROUTE: {(0, 2): 600}, 0x7F7F: {(0, 0): 1}}
    write_report(Journal(run, events, trail), bytes(rom))
    return tmp_path


def test_the_route_joins_the_maps_as_their_connections_say(folder):
    with Image.open(folder / "route.png") as picture:
        assert picture.size == (3 * 8, 5 * 8)
        tiles = picture.resize((3, 5), Image.Resampling.NEAREST)
    assert (tiles.getpixel((0, 4)), tiles.getpixel((1, 2))) == (ORANGE, CRIMSON)
    (_, green, blue), (_, sea_green, sea_blue) = tiles.getpixel((1, 0)), tiles.getpixel((2, 0))
    assert green > blue and sea_blue > sea_green
    assert {path.stem for path in folder.glob("maps/*")} == {"littleroot_town", "route101"}


def test_the_page_counts_the_hits_and_keeps_text_as_text(folder):
    page = " ".join((folder / REPORT).read_text("utf-8").split())
    assert "Of 3 hits, 2 did damage that the battle engine had predicted" in page
    assert "&lt;b&gt;lost" in page and "&lt;script&gt;" in page and "<script>" not in page
