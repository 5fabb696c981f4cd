import json
from xml.etree import ElementTree

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

import rctai
from rctai import Design, DesignError, Element, Track
from rctai.cli import main
from rctai.design import MAZE, TrackColours
from rctai.pictures import palette
from rctai.pictures.canvas import Box, Canvas
from rctai.pictures.curves import piece_curve, track_curve
from rctai.pictures.pages import poster
from rctai.pictures.scene import Scene
from rctai.pieces import PIECES
from rctai.rides import RIDE_TYPES, ride_type_named
from tests.rctai.small_ride import small_ride

WOODEN = ride_type_named("wooden")
WOODEN_PIECES = [PIECES[number] for number in sorted(WOODEN.rules.pieces)]


def test_wooden_curves_lie_where_the_games_trains_run(reference_data):
    table = json.loads((reference_data / "coasters/tables/subpositions.json").read_bytes())
    for piece in WOODEN_PIECES:
        theirs = np.array(table[piece.id]["points"][0])[:, :3] / 32 - (0.5, 0.5, 0)
        theirs[:, 2] -= theirs[0, 2]
        gaps = np.linalg.norm(piece_curve(piece)[0][:, None] - theirs, axis=2).min(axis=1)
        assert gaps.max() < 0.25, piece


def test_pieces_that_join_meet_without_a_kink_or_a_twist():
    for first in WOODEN_PIECES:
        second = next(piece for piece in WOODEN_PIECES if piece.start == first.end)
        curve = track_curve([Element(first.id), Element(second.id)])
        assert np.linalg.norm(np.diff(curve.points, axis=0), axis=1).max() < 0.4, first
        assert np.linalg.norm(np.diff(curve.up, axis=0), axis=1).max() < 0.5, first


def test_a_left_turn_goes_left_and_leans_into_the_bend():
    points, left, up = piece_curve(rctai.piece("banked_left_quarter_turn5_tiles"))
    assert (points[-1] - points[0]) @ left[0] > 1
    assert (points[-1] - points[0]) @ up[0] > 1


def test_the_curve_of_a_circuit_closes():
    assert Track.from_design(small_ride()).closed
    points = track_curve(small_ride().elements).points
    assert points[-1] == pytest.approx(points[0])


@pytest.mark.parametrize("order", [1, -1])
def test_the_nearer_of_two_things_hides_the_other(order):
    scene, canvas = Scene(), Canvas(40, 40, palette.SKY)
    for distance, colour in [(0, (255, 0, 0)), (3, (0, 0, 255))][::order]:
        scene.box(np.full(3, distance), np.full(3, distance + 1), colour)
    scene.draw(canvas, Box(0, 0, 40, 40))
    assert canvas.image().getpixel((20, 10))[:2] == (0, 0)


def test_a_poster_shows_the_designs_colours_and_its_lift():
    image = poster(small_ride(track_colours=[TrackColours(5, 30, 22)])).image()
    colours = {colour for _, colour in image.crop((0, 0, 1200, 840)).getcolors(1 << 24)}
    assert {palette.paint(5), palette.paint(30), palette.LIFT} <= colours


def test_graphs_appear_only_for_a_ride_that_is_simulated():
    assert "Speed, mph" in poster(small_ride()).svg()
    assert "Speed, mph" not in poster(small_ride(ride_type=0x17)).svg()


@settings(max_examples=60)
@given(
    st.sampled_from([WOODEN.id] * 30 + list(RIDE_TYPES)),
    st.lists(st.builds(Element, st.integers(0, 256), st.integers(0, 255)), min_size=1, max_size=6),
)
def test_any_pieces_at_all_can_be_drawn(ride_type, elements):
    svg = poster(small_ride(ride_type=ride_type, elements=elements)).svg()
    assert "<path" in svg
    assert "nan" not in svg


def test_a_name_stays_text_in_an_svg(tmp_path):
    name = '</text><script>alert("\u00e9 & co")</script>'
    rctai.render(small_ride(name=name + "\x01"), tmp_path / "ride.SVG")
    assert name + "?" in ElementTree.parse(tmp_path / "ride.SVG").getroot().itertext()


@pytest.mark.parametrize(
    ("design", "cause"),
    [
        (Design(MAZE), "no track"),
        (small_ride(elements=[Element(0)] * 5000), "too many"),
        (small_ride(elements=[Element.of("up60")] * 100), "steps tall"),
        (small_ride(elements=[Element(400)]), "piece 400"),
    ],
)
def test_what_cannot_be_drawn_says_why(tmp_path, design, cause):
    with pytest.raises(DesignError, match=cause):
        rctai.render(design, tmp_path / "ride.png")
    assert design._repr_png_() is None


def test_a_notebook_gets_a_picture():
    assert small_ride()._repr_png_().startswith(b"\x89PNG")


def test_the_command_draws_a_sheet_past_a_bad_file_and_overwrites_nothing(tmp_path):
    for name in "abc":
        small_ride().save(tmp_path / f"{name}.td6")
    (tmp_path / "bad.td6").touch()
    out = tmp_path / "sheet.png"
    result = CliRunner().invoke(main, ["render", str(tmp_path), "--out", str(out)])
    assert (result.exit_code, result.stderr.count("bad.td6")) == (1, 1)
    again = CliRunner().invoke(main, ["render", str(tmp_path / "a.td6"), "--out", str(out)])
    assert "already exists" in again.stderr
    with Image.open(out) as sheet:
        assert sheet.size == (1200, 840)


def test_a_bare_track_is_drawn_alone_or_on_a_sheet(tmp_path):
    track = Track.from_design(small_ride())
    rctai.render(track, tmp_path / "one.svg")
    assert "From a test run" in (tmp_path / "one.svg").read_text()
    rctai.render([track, Track(track[:5])], tmp_path / "two.png")
    with Image.open(tmp_path / "two.png") as sheet:
        assert sheet.size == (1200, 420)
