"""Blind runs: with the practice world as the body on the tiny cartridge, then in the real game."""

import re
import zipfile

import numpy as np
import pytest

import pokeai
from pokeai import RunError
from pokeai.explorer import Chart, Explorer, Spot
from pokeai.explorer.practice import PracticeWorld
from pokeai.pictures import COLOURS, Terrain
from pokeai.runs import blind, blind_report, playing, record
from tests.pokeai.runs.test_runs import mishaps  # noqa: F401


@pytest.fixture
def charts(mishaps, monkeypatch):  # noqa: F811
    """Each move takes a frame. Gives the chart's size as each sitting began and ended."""
    sizes = []

    class StandIn:
        def __init__(self, emulator, rom, on_event, memory, **_):
            self.emulator, self.tell = emulator, on_event
            self.explorer = Explorer(PracticeWorld(bool), memory=memory)

        def play(self, until):
            def is_over():
                self.emulator.step()
                self.tell("free", "")
                return self.emulator.frame > blind.hours_in(until) * 215_000

            sizes.append(len(self.explorer.chart))
            self.explorer.explore(is_over)
            sizes.append(len(self.explorer.chart))

    monkeypatch.setitem(playing._PLAYERS, "blind", (StandIn, blind.MILESTONES))
    return sizes


def test_a_resumed_run_goes_on_with_its_chart(charts):
    run = pokeai.play(explore="blind", hours=0.001)
    assert (run.status, run.reached) == ("finished", "0.001-hours")
    assert pokeai.play(resume=True, hours=0.002).reached == "0.002-hours"
    assert 0 == charts[0] < charts[1] == charts[2] < charts[3]


def test_a_run_whose_checkpoint_has_no_chart_resumes_with_a_blank_one(charts):
    path = pokeai.play(explore="blind", hours=0.001).folder / record.CHECKPOINT
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name) for name in archive.namelist() if name != "chart.json"}
    with zipfile.ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part)
    assert pokeai.play(resume=True, hours=0.002).status == "finished" and charts[2] == 0


@pytest.mark.parametrize(
    "options, message",
    [
        ({"hours": 1}, "add --explore blind"),
        ({"explore": "blind", "hours": 1, "until": "starter"}, "not both"),
        *[({"explore": "blind", "hours": h}, "hours must be") for h in (0, -1, 1e9, np.nan, "1")],
        ({"explore": "blind", "until": "0-hours"}, "must be"),
        ({"explore": "blind", "until": "atlantis"}, "rustboro-city"),
    ],
)
def test_bad_ends_are_refused(charts, options, message):
    with pytest.raises(RunError, match=message):
        pokeai.play(**options)


def test_the_curve_rises_to_all_the_tiles_known(tmp_path):
    run = record.Run(tmp_path, "starter", 0, "mudkip", "blind", frames=100)
    trail = {9: {(x, 0): 1 + 10 * x for x in range(8)}}
    html = blind_report.section(record.Journal(run, trail=trail, memory=Explorer(None).memory))
    points = re.search(r'points="(.*?)"', html)[1].split()
    heights = [float(point.split(",")[1]) for point in points]
    assert heights == sorted(heights, reverse=True) and (heights[0], heights[-1]) == (220, 0)
    assert "8 tiles" in html and not blind_report.section(record.Journal(run, trail=trail))


def test_the_map_beside_the_video_shows_only_what_was_known_by_then():
    chart, trail = Chart(), {9: {(x, 1): 10 * x for x in range(8)}}
    for tile in trail[9]:
        chart.visit(Spot(9, *tile), 0)

    def n_walked(frame):
        field = type("Field", (), {"map": 9, "position": (0, 1), "has_control": True})
        picture = blind_report.GrowingMap(chart, trail).draw(field, frame)
        return (picture == COLOURS[Terrain.WALKABLE]).all(axis=2).sum() / 9

    assert (n_walked(25), n_walked(99)) == (2, 7)  # besides the player's own tile
