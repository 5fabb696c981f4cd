import csv
import io

import pytest

import rctai
from rctai import BriefError, RctaiError, Track
from tests.rctai.products.test_generate import assert_sound, contents, run


def lines_of(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def test_a_rerun_lists_every_design_beyond_a_gap(tmp_path):
    paths = rctai.generate_into(tmp_path, 6, seed=1).paths
    paths.pop(3).unlink()
    again = rctai.generate_into(tmp_path, 2)
    assert (again.paths, again.n_new, again.warning) == (paths, 0, None)
    _, *lines = lines_of((tmp_path / "coasters.csv").read_text())
    assert [line[0] for line in lines] == [path.name for path in paths]


@pytest.mark.parametrize(
    ("encoding", "delimiter"),
    [("utf-8", ","), ("utf-8-sig", ","), ("cp1252", ";"), ("utf-16", "\t")],
)
def test_the_users_columns_and_order_outlive_a_rerun(tmp_path, encoding, delimiter):
    paths, table = rctai.generate_into(tmp_path, 3, seed=1).paths, tmp_path / "coasters.csv"
    header, *lines = lines_of(table.read_text())
    mine = [["Notes", *header], *([f'très "bon",\n{n}; 1', *lines[n]] for n in (2, 0, 1))]
    with table.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(mine)
    paths[2].unlink()  # its note stays, even so
    rctai.generate_into(tmp_path, 1)
    added = rctai.generate_into(tmp_path, 4).paths[3]
    after = lines_of(table.read_bytes().decode(encoding), delimiter)
    assert [line[:2] for line in after] == [*(line[:2] for line in mine), ["", added.name]]


def test_a_table_that_cannot_be_added_to_is_left_alone(tmp_path):
    rctai.generate_into(tmp_path, 1, seed=1)
    (tmp_path / "coasters.csv").write_text("my,own\n1,2\n")
    before = contents(tmp_path)
    with pytest.raises(RctaiError, match="no column 'file'"):
        rctai.generate_into(tmp_path, 2)
    assert contents(tmp_path) == before


def test_a_brief_met_once_is_met_again():
    designs = rctai.generate(3, seed=1, style="family", min_length=2000)
    assert len({tuple(design.elements) for design in designs}) == 3
    for design in designs:
        assert_sound(design)
        assert design.stats.length >= 2000


def test_a_tiny_plot_gives_distinct_tracks_and_then_says_so(tmp_path):
    for _ in range(2):
        with pytest.raises(BriefError, match="distinct coasters for this brief, and no more"):
            rctai.generate_into(tmp_path, 30, seed=1, size="8x5")
    tracks = [tuple(rctai.load(path).elements) for path in tmp_path.glob("*.td6")]
    assert 4 <= len(tracks) == len(set(tracks))
    assert len(lines_of((tmp_path / "coasters.csv").read_text())) == 1 + len(tracks)


def test_no_rating_is_halved_where_a_whole_ride_fits():
    assert not any(rctai.simulate(d).shortfalls for d in rctai.generate(40, seed=1, size="10x10"))


@pytest.mark.parametrize(("limit", "value"), [("max_cost", 3500), ("max_nausea", 3.2)])
def test_halved_ratings_are_explained(tmp_path, limit, value):
    option = f"--{limit.replace('_', '-')}={value}"
    result = run("generate", "-n2", "--seed=1", "-o", tmp_path, option, "--max-height=40")
    assert "and the game asks for" in result.output
    assert f"relax {limit} ({value})." in result.output


def test_a_ride_gets_round_with_the_train_that_the_game_may_put_on():
    def physics(train):
        return [(car.mass, car.spacing) for car in train.cars[:5]]

    rules = rctai.Brief().rules
    trains = [train for train in rules.trains if train.code not in ("MFT", "STGCCSTR")]
    stand_ins = [physics(rules.train(code)) for code in rules.stand_ins]
    assert all(physics(train) in stand_ins for train in trains)
    fussy = (rctai.generate(seed=seed, train="MFT")[0] for seed in range(40))
    assert not all(rctai.prove(Track.from_design(design), "PTCT2") for design in fussy)
    for design in rctai.generate(8, seed=1):
        assert all(rctai.simulate(design, train=train).completed for train in trains)
