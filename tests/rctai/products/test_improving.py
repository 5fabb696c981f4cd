from dataclasses import replace

import pytest
from click.testing import CliRunner

import rctai
from rctai import Track
from rctai.cli import main
from rctai.search.livery import SCHEME_BITS
from rctai.search.plots import seen_from
from rctai.search.signoff import Hazard, hazards_of


@pytest.fixture(scope="module")
def plain():
    return rctai.generate(seed=4, beam_width=6)[0]


def run(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


@pytest.mark.parametrize("first", [0, 3, 40, -9])
def test_it_gains_within_its_share_wherever_the_list_starts(plain, first):
    track = Track.from_design(plain)
    while track[first].piece.start.diagonal:
        first += 1
    doors = [seen_from(track.pose(first % len(track)), door) for door in plain.doors]
    design = replace(plain, elements=track[first:] + track[:first], doors=doors)
    result = rctai.improve(design, seed=1)
    report = rctai.inspect(result.design)
    assert (report.problems, report.warnings) == ([], [])
    assert result.design.doors == doors
    assert result.design.stats.excitement > plain.stats.excitement
    assert 0 < result.n_changed <= len(track) / 4


def test_new_pieces_wear_the_scheme_and_only_real_changes_count(plain):
    unread = 0x04  # the seats' rotation, which wooden trains lack
    pieces = [e._replace(flags=e.flags | 0x10 | unread * (not e.speed)) for e in plain.elements]
    result = rctai.improve(replace(plain, elements=pieces), seed=1)
    assert result.changes
    assert {element.flags & SCHEME_BITS for element in result.design.elements} == {0x10}
    for change in result.changes:
        assert list(map(str, change.old)) != list(map(str, change.new))


def test_a_limit_that_cannot_be_met_is_named(plain):
    with pytest.raises(rctai.BriefError, match="forbid holds up25"):
        rctai.improve(plain, forbid="up25", seed=1)  # the lift stays


def test_it_takes_a_closed_track(plain):
    assert rctai.inspect(rctai.improve(Track.from_design(plain), seed=1).design).valid
    with pytest.raises(rctai.TrackError, match="finish it first"):
        rctai.improve(plain.elements[:20])


def test_a_ride_that_fails_the_proof_keeps_its_trains_and_gains_no_hazard(reference_data):
    design = rctai.load(reference_data / "faults" / "improve-two-trains.td6")
    result = next(r for r in (rctai.improve(design, seed=s) for s in range(1, 6)) if r.changes)
    assert result.design.stats.excitement > result.before.stats.excitement
    assert (result.design.trains, result.design.mode) == (2, design.mode)
    assert "on_ride_photo" in {element.name for element in result.design.elements}
    assert Hazard.OVERRUN in hazards_of(design)
    assert hazards_of(result.design) in hazards_of(design)


def test_the_command(tmp_path, plain):
    mine = tmp_path / "my.ride.td6"
    plain.save(mine)
    cap = round(plain.stats.intensity - 0.3, 1)
    assert "pieces changed" in run("improve", mine, "--max-intensity", cap, "--seed", 1).output
    assert rctai.load(tmp_path / "my ride improved.td6").stats.intensity <= cap
    assert run("improve", mine, "--out", mine).exit_code == 1
    assert mine.read_bytes() == plain.to_bytes()
