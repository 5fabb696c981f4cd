"""The site's distances, the beam search and the annealer, each against a slower source of truth."""

import hashlib
import heapq
import platform
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import rctai
from rctai import Element, Track
from rctai.model.corpus import Example
from rctai.model.evaluation import piece_odds
from rctai.model.model import Model, weight_shapes
from rctai.pieces import PIECES
from rctai.rides import ride_type_named
from rctai.search.core import _beam
from rctai.search.core._plan import Plan
from rctai.search.core._site import Site
from rctai.search.plans import estimator, homeward_lengths, limits_of, quotas_of
from rctai.search.refining import refine, schedule_for
from rctai.search.styles import STYLES
from rctai.search.survey import Survey, site_of
from rctai.track._land import Land, turned
from rctai.track.stations import Setup

WOODEN = ride_type_named("wooden")
LAYOUT = Survey((-20, -18, 4, 1), 0, 40, 3, True, 6, 1)
STORED = Path(__file__).parents[1] / "version_1"
RULES = WOODEN.rules
SETUP = Setup(RULES.train("MFT"), 12, 5)


def plan_of(network=None, lift_top=22, figure=(), site=None, **scoring):
    brief, style = rctai.Brief(), STYLES["classic"]
    return Plan(
        site or site_of(LAYOUT, RULES, ()),
        estimator(RULES, *SETUP),
        network or Model.default().for_type().network,
        limits_of(brief, lift_top)._replace(max_pieces=110, max_halvings=5),
        style.scoring._replace(**scoring),
        quotas_of(brief, style, 1, [216]),
        figure,
    )


def circuit(body):
    return Track([*LAYOUT.station(), *map(Element._make, body), *LAYOUT.brake_run()])


def random_model(seed, scale):
    shipped, rng = Model.default(), np.random.default_rng(seed)
    shapes = weight_shapes(4, 16, len(shipped.tokens), 1)
    weights = {name: rng.normal(0, scale, shape).astype("f") for name, shape in shapes.items()}
    return Model(shipped.tokens, [52], weights, {}).for_type()


@pytest.mark.parametrize(
    ("heights", "obstacles"),
    [({}, []), ({(-4, -3): 2, (3, 1): -2, (0, -3): -2}, [(-1, -3, 0, 2), (2, -1, 5, 9)])],
)
def test_distances_home_equal_dijkstras(heights, obstacles):
    standing, bounds, ceiling = Track(["begin_station", "end_station"]), (-4, -4, 3, 1), 7
    lengths = homeward_lengths(RULES, ())
    ground = [[heights.get((x, y), 0) for y in range(-4, 2)] for x in range(-4, 4)]
    site = Site(standing.layout, Land(bounds, ground, obstacles), ceiling, lengths)
    ending_with = defaultdict(list)
    for piece in PIECES:
        if lengths[piece.id]:
            ending_with[piece.end].append(piece)

    def fits(piece, x, y, z, direction):
        for block in piece.blocks:
            dx, dy = turned(block.x, block.y, direction)
            low, high = z + block.z, z + block.z + block.height + RULES.clearance
            hits = (
                block.quarters and standing.layout.occupant(x + dx, y + dy, low, high) is not None
            )
            tile = x + dx, y + dy
            if hits or any(o[:2] == tile and low < o[3] and o[2] < high for o in obstacles):
                return False
            if not heights.get(tile, 0) <= low < high <= heights.get(tile, 0) + ceiling:
                return False
            if not (-4 <= x + dx <= 3 and -4 <= y + dy <= 1):
                return False
        return -4 <= x <= 3 and -4 <= y <= 1

    distances, queue = {}, [(0, (0, 0, 0, 0), PIECES[0].start)]
    while queue:
        distance, (x, y, z, direction), joint = heapq.heappop(queue)
        if (x, y, z, direction, joint) not in distances:
            distances[x, y, z, direction, joint] = distance
            for piece in ending_with[joint]:
                facing = (direction - piece.turn) % 4
                dx, dy = turned(piece.dx, piece.dy, facing)
                start = (x - dx, y - dy, z - piece.dz, facing)
                if (*start, piece.start) not in distances and fits(piece, *start):
                    heapq.heappush(queue, (distance + lengths[piece.id], start, piece.start))

    n_reachable, tracks = 0, [standing]
    for _ in range(3):
        tracks = [Track([*track, piece]) for track in tracks[:40] for piece in track.legal_next()]
        for track in tracks:
            expected = distances.get((*track.end, track.joint))
            assert site.distance_from(track.layout) == expected
            n_reachable += expected is not None
    assert n_reachable > 10


@settings(max_examples=15)
@given(st.integers(0, 2**64 - 1), st.integers(1, 40), st.floats(0, 3), st.integers(14, 26))
def test_whatever_the_model_says_every_ending_is_a_legal_circuit(seed, width, scale, lift_top):
    _, endings = _beam.search(plan_of(random_model(seed, scale).network, lift_top), width, seed)
    assume(endings)
    for body, (_, intensity, _) in endings:
        track = circuit(body)
        x0, y0, x1, y1, _ = track.layout.bounds()
        assert track.problems(block_sections=True) == []
        assert (x0 >= -16, y0 >= -18, x1 <= 8, y1 <= 1, track.layout.ground()) == (1, 1, 1, 1, 0)
        assert len(body) <= 110
        assert intensity < 1000


def test_the_estimate_is_close_to_the_simulation():
    errors = []
    for seed in range(20):
        for body, estimate in _beam.search(plan_of(), 16, seed)[1][:1]:
            run = rctai.simulate(circuit(body), train=SETUP.train, n_cars=SETUP.n_cars)
            errors.append(np.abs(np.array(estimate) / 100 - (run.ratings or 0)))
    assert len(errors) >= 15
    assert np.median(errors, axis=0).max() < 0.15


def test_a_beam_builds_its_figure():
    names = "left_vertical_loop", "down25_to_flat", "sbend_left", "sbend_right", "sbend_left"
    figure = [rctai.piece(name).id for name in names]
    _, [(body, _), *_] = _beam.search(plan_of(lift_top=30, figure=figure), 64, 1)
    assert bytes(figure) in bytes(piece for piece, _ in body)


def test_a_wider_beam_finds_better_coasters():
    def typical(width):
        found = [_beam.search(plan_of(), width, seed)[1] for seed in range(8)]
        return np.median([endings[0][1][0] if endings else 0 for endings in found])

    assert typical(64) > typical(4) + 20


@pytest.mark.skipif(platform.machine() != "x86_64", reason="fused multiplies round otherwise")
@pytest.mark.parametrize(
    ("scoring", "expected"),
    [
        ({"likelihood": 0, "worst_surprise": 1e9}, (20123, 8, "07a61971d1f6")),
        ({}, (17375, 8, "293f500672ce")),
    ],
    ids=["without the model", "with it"],
)
def test_signature(scoring, expected):
    """Changes only when the search does: the model is one that stays as it is."""
    model = Model.load(STORED / "small.safetensors")
    network = model.for_type().compile("portable")  # the others round by the processor
    n_drafts, endings = _beam.search(plan_of(network, **scoring), 32, 1)
    digest = hashlib.sha256(repr([body for body, _ in endings]).encode()).hexdigest()[:12]
    assert (n_drafts, len(endings), digest) == expected


def test_the_more_weight_the_model_has_the_likelier_the_track():
    model = Model.default()

    def surprise(body):
        track = circuit(body)
        odds = piece_odds(model, Example("", 52, tuple(track)))
        first = len(LAYOUT.station())
        return -np.mean([np.log(odds[i - 1][track[i].id]) for i in range(first, first + len(body))])

    def typical(weight):
        plan = plan_of(likelihood=weight, worst_surprise=1e9)
        endings = [_beam.search(plan, 24, seed)[1][:1] for seed in range(6)]
        return np.median([surprise(body) for ending in endings for body, _ in ending])

    assert typical(0) > typical(1) + 0.5 > typical(4) + 1


def test_threads_may_share_a_plan():
    plan = plan_of()
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: _beam.search(plan, 16, 7), range(4)))
    assert results[0][1]
    assert results == [results[0]] * 4


@settings(max_examples=5)
@given(st.integers(0, 2**64 - 1))
def test_annealing_returns_only_proved_circuits(seed):
    plan = plan_of(likelihood=0)
    body = list(map(Element._make, _beam.search(plan, 16, 7)[1][0][0]))
    bodies = refine(plan, RULES, SETUP, body, schedule_for(rctai.Brief(), 0.05, 2), seed)
    proofs = [rctai.prove(circuit(better), *SETUP[:3], 2) for better in bodies]
    assert all(proofs)
    assert all(circuit(better).problems(block_sections=True) == [] for better in bodies)
    assert proofs[0].ratings.excitement > rctai.prove(circuit(body), *SETUP[:3]).ratings.excitement


def test_the_search_keeps_to_uneven_land():
    x0, y0, x1, y1 = LAYOUT.bounds
    slope = [[max(0, -y - 6) // 3 * 2 for y in range(y0, y1 + 1)]] * (x1 - x0 + 1)
    land = Land(LAYOUT.bounds, slope, [(-8, y, 0, 99) for y in range(-11, -7)])
    standing = Track(LAYOUT.brake_run() + LAYOUT.station())
    site = Site(standing.layout, land, 40, homeward_lengths(RULES, ()))
    _, endings = _beam.search(plan_of(site=site), 100, 1)
    assert endings
    for body, _ in endings:
        assert Track([*standing, *map(Element._make, body)], land=land).problems() == []


def test_a_deep_pit_in_a_corner_does_not_hide_the_way_home():
    standing, lengths = Track(["begin_station", "end_station"]).layout, homeward_lengths(RULES, ())
    ground = [[0] * 13 for _ in range(13)]
    flat = Site(standing, Land((-6, -6, 6, 6), ground), 20, lengths)
    ground[0][0] = -100
    pitted = Site(standing, Land((-6, -6, 6, 6), ground), 20, lengths)
    assert pitted.distance_from(standing) == flat.distance_from(standing) > 0


def test_annealing_proves_the_stand_in_trains_too():
    plan, others = plan_of(likelihood=0), [Setup(RULES.train(n), 5, 5) for n in RULES.stand_ins]
    schedule, n_checked = schedule_for(rctai.Brief(), 0.03, 1), 0
    for seed in range(12):
        for pieces, _ in _beam.search(plan, 16, seed)[1][:1]:
            body = list(map(Element._make, pieces))
            for better in refine(plan, RULES, SETUP, body, schedule, seed, others):
                assert all(rctai.prove(circuit(better), *other[:3]) for other in others)
                n_checked += 1
    assert n_checked > 40


def test_the_cores_refuse_what_would_overrun_them():
    standing, lengths = Track(["end_station"]).layout, homeward_lengths(RULES, ())
    for bounds, ceiling, table in [
        ((0, 0, 999, 5), 9, lengths),
        ((5, 5, 0, 0), 9, lengths),
        ((0, 0, 5, 5), -9, lengths),
        ((0, 0, 5, 5), 9, lengths[:9]),
    ]:
        with pytest.raises(ValueError, match=r"plot|land|site|lengths"):
            Site(standing, Land(bounds, 0), ceiling, table)
    with pytest.raises(ValueError, match="wide"):
        _beam.search(plan_of(), 0, 1)
    with pytest.raises(ValueError, match="does not reach"):
        refine(plan_of(), RULES, SETUP, [Element(0)], schedule_for(rctai.Brief(), 0.1, 1), 1)
