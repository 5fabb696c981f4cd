"""Earnings, against the game's rules worked by hand and guest by guest."""

import csv
from dataclasses import replace
from itertools import product
from statistics import mean, median

import pytest

import rctai
from rctai.rides import coaster_types
from rctai.simulation import Ratings
from rctai.simulation.earnings import WORTH, best_ticket, willing_share

WOODEN, WILD_MOUSE = 52, 54


@pytest.fixture(scope="module")
def usual():
    return rctai.generate(3, seed=1)


def will_ride(intensity, nausea, die, stomach, happiness):
    highest = die + 3
    lowest, highest = min(highest, 7) - 3, 15 if highest >= 7 else highest
    likes = 100 * lowest - happiness <= intensity <= min(100 * highest, 1000) + happiness
    return likes and nausea <= stomach + happiness


@pytest.mark.parametrize(("intensity", "nausea"), [(90, 20), (550, 450), (700, 800), (950, 560)])
def test_the_willing_share_is_that_of_every_guest_asked_in_turn(intensity, nausea):
    guests = product(range(8), (300, 600, 600, 800, 800, 800, 1000, 1000), range(128, 256))
    share = mean(will_ride(intensity, nausea, *guest) for guest in guests)
    assert willing_share(Ratings(6, intensity / 100, nausea / 100)) == pytest.approx(share)


def test_nobody_rides_above_ten():
    assert willing_share(Ratings(6, 10.01, 3)) == 0 < willing_share(Ratings(6, 10, 3))


def test_a_ticket_is_twice_the_value_for_the_type_up_to_twenty_pounds():
    assert best_ticket(WOODEN, Ratings(7, 8, 5)) == 2 * (35 + 25 + 3) / 10
    assert best_ticket(WILD_MOUSE, Ratings(7, 8, 5)) == 2 * (34 + 23 + 14) / 10
    assert best_ticket(WOODEN, Ratings(15, 10, 9)) == 20
    assert WORTH.keys() <= {kind.short_name for kind in coaster_types()}


def test_one_train_or_a_long_wait_carries_fewer(usual):
    ride = usual[0]
    for fewer in {"trains": 1}, {"min_wait": 200}:
        lesser = rctai.earnings_of(replace(ride, **fewer))
        assert 0 < lesser.capacity < rctai.earnings_of(ride).capacity


def test_an_unfinished_ride_earns_nothing(usual):
    assert rctai.earnings_of(replace(usual[0], elements=usual[0].elements[:30])) is None


def test_the_table_and_inspect_agree(tmp_path):
    (path,) = rctai.generate_into(tmp_path, 1, seed=1).paths
    (row,) = csv.DictReader((tmp_path / "coasters.csv").read_text().splitlines())
    facts = rctai.inspect(rctai.load(path)).as_dict()
    assert all(float(row[name]) == facts[name] for name in rctai.Earnings._fields)
    assert facts["profit"] == pytest.approx(
        facts["riders"] * facts["ticket"] - 1.6 * facts["upkeep"]
    )


def test_aiming_for_profit_pays_back_twice_as_fast(usual):
    (ride,) = rctai.generate(1, aim="profit", seed=1)
    report = rctai.inspect(ride)
    assert (report.valid, report.warnings, report.shortfalls) == (True, [], ())
    assert 2 * report.earnings.payback < median(rctai.earnings_of(d).payback for d in usual)


def test_an_aim_is_known_and_for_new_rides(usual):
    with pytest.raises(rctai.BriefError, match="choose from excitement, profit"):
        rctai.Brief(aim="fame")
    with pytest.raises(rctai.BriefError, match="only new coasters"):
        rctai.improve(usual[0], aim="profit")
