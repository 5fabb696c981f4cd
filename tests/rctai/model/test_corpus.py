import json
import math

import numpy as np
import pytest
from click.testing import CliRunner

import rctai
from rctai import Design, Element, ModelError, RctaiError, Track
from rctai.cli import main
from rctai.model.corpus import example, families, folds, of_type, read_examples
from rctai.model.evaluation import score
from rctai.rides import ride_type_named
from rctai.search.episodes import sample

WOODEN = ride_type_named("wooden")
TURN = "right_quarter_turn3_tiles"
OVAL = list(Track(["begin_station", "end_station", TURN, TURN, "flat", "flat+chain", TURN, TURN]))
LINE = json.dumps({"ride_type": 52, "pieces": [e.id for e in OVAL], "chain": [5]})


@pytest.mark.parametrize("shift", range(len(OVAL)))
def test_a_circuit_is_read_from_its_station_in_plain_pieces(shift):
    elements = [Element.of("flat_covered") if e == Element(0) else e for e in OVAL]
    assert example("", 52, elements[shift:] + elements[:shift]).elements == (*OVAL, OVAL[0])


def test_an_open_track_is_read_from_its_station_on():
    assert example("", 52, [Element(0), *OVAL[:4]]).elements == tuple(OVAL[:4])
    assert example("", 52, OVAL[2:]) is None


def test_a_mirror_image_closes_too():
    mirrored = Track(example("", 52, OVAL).mirrored().elements[:-1])
    assert mirrored.closed
    assert mirrored[2].name == "left_quarter_turn3_tiles"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_piece_lists_as_people_save_them(tmp_path, encoding, ending):
    named = json.dumps({"ride_type": "Wooden", "pieces": [str(e).upper() for e in OVAL]})
    (tmp_path / "a.JSONL").write_bytes(ending.join(["", LINE, " ", named]).encode(encoding))
    for path in tmp_path / "a.JSONL", tmp_path:
        rides = read_examples(path, pytest.fail)
        assert [(r.ride_type, r.elements) for r in rides] == [(52, (*OVAL, OVAL[0]))] * 2


@pytest.mark.parametrize(
    "bad",
    ["{", "[]", "7", '{"pieces": []}', '{"ride_type": 52, "pieces": "2"}', "[" * 100_000,
     '{"ride_type": 52, "pieces": [2, 999]}', '{"ride_type": 52, "pieces": [2, null]}',
     '{"ride_type": 52, "pieces": [2, 0], "chain": [-1]}', '{"ride_type": "x", "pieces": [2]}',
     '{"ride_type": 52, "pieces": [2, 0], "chain": [true, false]}',
     '{"ride_type": 999, "pieces": [2, 0]}',
     json.dumps({"ride_type": 52, "pieces": [2] * 5000})],
    ids=lambda line: line[:50],
)  # fmt: skip
def test_a_bad_line_is_reported_and_the_rest_are_read(tmp_path, bad):
    (tmp_path / "a.jsonl").write_text(f"{bad}\n{LINE}\n")
    errors = []
    assert len(read_examples(tmp_path / "a.jsonl", errors.append)) == 1
    assert len(errors) == 1
    assert "a.jsonl, line 1: " in str(errors[0])


def test_piece_lists_as_other_programs_write_them(tmp_path):
    row = json.loads(LINE)
    lines = [
        json.dumps(
            {"ride_type": kind(52)} | {k: list(map(kind, row[k])) for k in ("pieces", "chain")}
        )
        for kind in (float, str)
    ]
    (tmp_path / "a.jsonl").write_text(",\n".join(lines))
    assert [r.elements for r in read_examples(tmp_path, pytest.fail)] == [(*OVAL, OVAL[0])] * 2


def test_an_endless_line_is_refused(tmp_path):
    (tmp_path / "a.jsonl").write_text("x" * 2_000_000)
    with pytest.raises(ModelError, match="over 1 MB"):
        read_examples(tmp_path / "a.jsonl")


def test_ride_types_by_name():
    names = ["wooden", "WOODEN_RC", "Wooden Roller Coaster", "52", "0x34"]
    assert {ride_type_named(name).id for name in names} == {WOODEN.id}
    with pytest.raises(RctaiError, match="no coaster type"):
        ride_type_named("maze")


def test_near_copies_and_mirror_images_share_a_fold():
    wins = [win for win in sample(rctai.Model.default(), 3000) if len(win.elements) > 80][:6]
    rides = [example("", 52, win.elements) for win in wins]
    # Losing every ninth piece leaves only a third of the runs whole.
    edited = [
        ride._replace(elements=[e for i, e in enumerate(ride.elements) if i % 9]).mirrored()
        for ride in rides
    ]
    family, fold = families(rides + edited), folds(rides + edited, 3)
    assert len(set(family)) == 6
    assert fold[:6] == fold[6:]
    assert sorted(fold) == [0] * 4 + [1] * 4 + [2] * 4


def test_scores_of_known_odds():
    ride = example("", 52, Track([2, 0, 0, 0]))
    odds = np.zeros((3, 257))
    odds[0, :2], odds[1, :8], odds[2, 1] = 1 / 2, 1 / 8, 1
    result = score([(ride, odds)])
    assert math.isclose(result.perplexity, 4)
    assert result[1:] == (0.5, 1, 2, 1)  # a tie among eight is not a place in the top five


def test_evaluate_scores_only_wooden_designs_and_passes_over_bad_files(tmp_path):
    Design(elements=OVAL).save(tmp_path / "wood.td6")
    Design(ride_type=4, elements=OVAL).save(tmp_path / "junior.td6")
    (tmp_path / "broken.td6").write_bytes(b"no")
    result = CliRunner().invoke(main, ["evaluate", str(tmp_path), "--json"])
    assert "broken.td6" in result.stderr
    assert json.loads(result.stdout) == rctai.evaluate([example("", 52, OVAL)])._asdict()


def test_the_shipped_model_knows_peoples_designs(reference_data):
    rides = of_type(read_examples(reference_data / "coasters/designs"), WOODEN)
    result = rctai.evaluate(rides)
    assert (result.rides, result.skipped) == (53, 0)
    assert result.perplexity < 3
    assert result.top5 > 0.95
