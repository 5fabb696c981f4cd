from dataclasses import replace

import pytest

import rctai
from rctai.errors import BriefError
from rctai.pieces import piece
from rctai.rides import RIDE_TYPES, ride_type_named


@pytest.fixture
def cousin(monkeypatch):
    """A second modelled type, made of data alone, and unlike the first wherever it can be."""
    wooden = ride_type_named("wooden").rules
    rules = replace(
        wooden,
        pieces=wooden.pieces - {piece("left_eighth_to_diag").id},
        lift_speeds=range(8, 10),
        rating_base=(520, 260, 200),
        trains=(wooden.train("PTCT2"),),
        usual_train="PTCT2",
        stand_ins=(),
    )
    kind = replace(ride_type_named("mine train"), rules=rules)
    monkeypatch.setitem(RIDE_TYPES, kind.id, kind)
    return kind


def test_a_brief_carries_its_ride_type_through_the_search(cousin):
    (design,) = rctai.generate(seed=1, ride_type="Mine-Train", trains=1)
    assert (design.ride_type, design.lift_speed) == (cousin.id, 8)
    assert design.vehicle.name == "PTCT2"
    assert {element.id for element in design.elements} <= cousin.rules.pieces
    as_wooden = rctai.simulate(replace(design, ride_type=ride_type_named("wooden").id))
    assert design.stats.excitement == pytest.approx(as_wooden.stats.excitement + 2, abs=0.2)


def test_finish_and_improve_follow_the_track_and_not_the_brief(cousin):
    station = rctai.Track(["begin_station", "middle_station", "end_station"], cousin)
    design, *_ = rctai.finish(station, seed=1, max_intensity=8)  # which leaves room to improve
    assert (design.ride_type, design.vehicle.name, design.lift_speed) == (cousin.id, "PTCT2", 8)
    better = next(r for r in (rctai.improve(design, seed=s) for s in range(1, 6)) if r.changes)
    assert better.design.ride_type == cousin.id
    assert {element.id for element in better.design.elements} <= cousin.rules.pieces


def test_a_brief_names_its_type_one_way_and_refuses_a_ride_that_is_no_coaster():
    assert (
        rctai.Brief(ride_type="Wooden Roller Coaster") == rctai.Brief(ride_type=52) == rctai.Brief()
    )
    with pytest.raises(BriefError, match="no coaster type"):
        rctai.Brief(ride_type="log flume")
