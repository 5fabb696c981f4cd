"""How good the generated coasters are, by the referee in REFERENCE_DATA and by the real game.

    python benchmarks/coaster_quality.py batch --count 1000
    python benchmarks/coaster_quality.py batch --count 10 --style record --effort 30
    python benchmarks/coaster_quality.py variety | briefs | finish | improve
    python benchmarks/coaster_quality.py agreement | lap | game

Each prints one JSON line.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import combinations, product
from pathlib import Path
from random import Random

import click
import numpy as np

import rctai
from rctai.commands._brief import brief_options
from rctai.model.corpus import read_examples
from rctai.openrct2 import judge
from rctai.pieces import HELICES, LOOPS, PIECES
from rctai.rides import ride_type_named
from rctai.search.styles import STYLES
from rctai.track.footpaths import door_clearances
from rctai.track.stations import bounds_of

WOODEN = ride_type_named("wooden")
DATA = Path(os.environ.get("REFERENCE_DATA", Path(__file__).parents[2] / "shared")) / "coasters"


def referee(designs):
    with tempfile.TemporaryDirectory() as folder:
        paths = [Path(folder, f"{number}.td6") for number in range(len(designs))]
        for design, path in zip(designs, paths, strict=True):
            design.save(path)
        command = [sys.executable, DATA / "referee" / "referee.py", *paths]
        lines = subprocess.run(command, capture_output=True, text=True).stdout.splitlines()
    assert len(lines) == len(designs)
    # Its plain `excitement` is by the rules of 0.4.21.
    verdicts = map(json.loads, lines)
    return [
        v | {"excitement": v["current_excitement"]} if "excitement" in v else v for v in verdicts
    ]


def peoples_designs():
    designs = (design for _, design in rctai.scan([DATA / "designs"]))
    return [d for d in designs if d.ride_type == WOODEN.id and rctai.inspect(d).valid]


def timed(call, *args, **kwargs):
    """The result, or None if the brief was not met, and the CPU seconds that it took."""
    start = time.process_time()
    try:
        result = call(*args, **kwargs)
    except rctai.RctaiError:
        result = None
    return result, time.process_time() - start


def spread(values):
    """The least, the median, the 90th percentile and the most."""
    return np.percentile(list(values), [0, 50, 90, 100]).round(2).tolist()


def looks(designs):
    def counts(kind):
        return spread(sum(element.id in kind for element in d.elements) for d in designs)

    chains = [[element.chain for element in design.elements] for design in designs]
    lifts = [sum(row[i] > row[i - 1] for i in range(len(row))) for row in chains]
    pieces = spread(len(design.elements) for design in designs)
    return {
        "pieces": pieces,
        "lifts": spread(lifts),
        "loops": counts(LOOPS),
        "helix_pieces": counts(HELICES),
    }


def report(**figures):
    click.echo(json.dumps(figures))


@click.group()
def main():
    pass


@main.command()
@click.option("--count", default=1000)
@brief_options
def batch(count, **options):
    options["seed"] = options["seed"] or 2027
    designs, seconds = timed(rctai.generate, count, jobs=1, **options)
    verdicts = [verdict for verdict in referee(designs) if verdict["valid"]]
    report(
        count=count,
        valid=len(verdicts),
        distinct=len({tuple(design.elements) for design in designs}),
        cpu_seconds_each=round(seconds / count, 4),
        **{name: spread(v[name] for v in verdicts) for name in rctai.simulation.Ratings._fields},
        trains=Counter(design.trains for design in designs),
        ours=looks(designs),
        peoples=looks(peoples_designs()),
    )


@main.command()
def variety():
    def both_hands(ids):
        return ids, [PIECES[number].mirror for number in ids]

    ours = [[e.id for e in design.elements] for design in rctai.generate(200, seed=2027)]
    examples = read_examples([DATA / "designs", DATA / "from-parks.jsonl"])
    theirs = [[e.id for e in example.elements] for example in examples]

    def closest(pairs):
        worst = 0.0
        for a, b in pairs:
            for hand in both_hands(b):
                matcher = SequenceMatcher(None, a, hand, autojunk=False)
                if matcher.quick_ratio() > worst:
                    worst = max(worst, matcher.ratio())
        return round(worst, 3)

    report(each_other=closest(combinations(ours, 2)), training=closest(product(ours, theirs)))


@main.command()
@click.option("--count", default=200)
def briefs(count):
    rng, met, times = Random(2027), [], []
    for seed in range(count):
        brief = rctai.Brief(
            size=(rng.randint(12, 60), rng.randint(12, 60)),
            max_intensity=round(rng.uniform(5.5, 10), 1),
            max_nausea=round(rng.uniform(3.5, 7), 1),
        )
        designs, seconds = timed(rctai.generate, 1, brief, seed=seed, jobs=1)
        met += [(brief, design) for design in designs or []]
        times.append(seconds)
    verdicts = referee([design for _, design in met])

    def is_kept(brief, design, verdict):
        track = rctai.Track.from_design(design)
        x0, y0, x1, y1 = bounds = bounds_of(track, design.doors)
        sides = zip(sorted((x1 - x0 + 1, y1 - y0 + 1)), sorted(brief.size), strict=True)
        return (
            verdict["valid"]
            and verdict["intensity"] <= brief.max_intensity
            and verdict["nausea"] <= brief.max_nausea
            and all(side <= limit for side, limit in sides)
            and all(
                track.layout.occupant(*r) is None for r in door_clearances(design.doors, bounds)
            )
        )

    report(
        count=count,
        met=len(met),
        broken=sum(not is_kept(*pair, v) for pair, v in zip(met, verdicts, strict=True)),
        excitement=spread(verdict["excitement"] for verdict in verdicts),
        cpu_seconds=spread(times),
    )


@main.command()
def finish():
    cuts = [
        replace(design, elements=design.elements[: int(share * len(design.elements))])
        for design, share in product(peoples_designs(), (0.25, 0.5, 0.75))
    ]
    results = [timed(rctai.finish, cut, seed=2027) for cut in cuts]
    in_time = [endings[0] for endings, seconds in results if endings and seconds < 2]
    report(
        cuts=len(cuts),
        valid_within_2_s=sum(verdict["valid"] for verdict in referee(in_time)),
        cpu_seconds=spread(seconds for _, seconds in results),
    )


@main.command()
def improve():
    designs = peoples_designs()
    results = [rctai.improve(design, seed=2027) for design in designs]
    pairs = zip(referee(designs), referee([result.design for result in results]), strict=True)
    gains = [after.get("excitement", 0) - before["excitement"] for before, after in pairs]
    report(
        designs=len(designs),
        raised=sum(gain > 0 for gain in gains),
        gain=spread(gains),
        share_changed=spread(r.n_changed / len(r.before.elements) for r in results),
    )


def gaps(pairs):
    """How far apart two lists of ratings are: the median, the 95th percentile and the most."""
    return np.percentile([abs(a - b) for a, b in pairs], [50, 95, 100]).round(2).tolist()


@main.command()
def agreement():
    """Our verdicts on people's wooden designs and their variants, beside others'."""

    def wooden(name):
        rows = map(json.loads, (DATA / f"{name}.verdicts.jsonl").read_text().splitlines())
        return [row for row in rows if row.get("ride_type") == WOODEN.id]

    designs = [rctai.load(DATA / row["file"]) for row in wooden("designs") + wooden("variants")]
    ours = list(map(rctai.inspect, designs))
    rated = [
        (our.ratings.excitement, row["excitement"])
        for row in wooden("current")
        if row.get("excitement") is not None
        and (our := rctai.inspect(rctai.load(DATA / row["file"]))).valid
    ]
    report(
        designs=len(designs),
        valid_as_the_referee_says=sum(
            our.valid == verdict["valid"]
            for our, verdict in zip(ours, referee(designs), strict=True)
        ),
        rated=len(rated),
        excitement_gap_to_the_game=gaps(rated),
    )


@main.command()
@click.option("--seed", default=2027)
def lap(seed):
    """200 default and 20 record coasters, for one lap in OpenRCT2."""
    figures = {}
    for style, count in (("classic", 200), ("record", 20)):
        designs = rctai.generate(count, seed=seed, jobs=1, style=style)
        start = sum(os.times()[:4])
        verdicts = rctai.verify(designs)
        seconds = sum(os.times()[:4]) - start
        pairs = [(d.stats, v) for d, v in zip(designs, verdicts, strict=True) if v.completed]
        figures[style] = {
            "count": count,
            "completed": len(pairs),
            "excitement_gap": gaps((ours.excitement, v.ratings.excitement) for ours, v in pairs),
            "upkeep_gap": gaps((ours.upkeep, v.stats["upkeep"]) for ours, v in pairs),
            "cpu_seconds_each": round(seconds / count, 3),
        }
    report(**figures)


@main.command()
@click.option("--count", default=500)
@click.option("--seed", default=2027)
def game(count, seed):
    """Three laps in OpenRCT2, over styles, briefs, trains and directions."""
    rng, rides = Random(seed), []
    while len(rides) < count:
        brief = rctai.Brief(
            style=rng.choice(list(STYLES)),
            size=rng.choice([None, (rng.randint(14, 40), rng.randint(12, 30))]),
            max_intensity=rng.choice([None, round(rng.uniform(6, 10), 1)]),
            max_cost=rng.choice([None, None, rng.randint(8000, 16000)]),
            train=rng.choice([None, "PTCT1", "PTCT2", "PTCT2R"]),
            trains=rng.choice([None, None, 1, 2, 3, 4]),
            effort=rng.choice([0, 0, 0, 0.3]),
        )
        designs, _ = timed(rctai.generate, 1, brief, seed=rng.getrandbits(30), jobs=1)
        rides += [(brief, judge.survey(design, len(rides) % 4)) for design in designs or []]
    verdicts = judge.verdicts([site for _, site in rides], laps=3)
    outcomes, ratings, n_broken = Counter(), [], 0
    for (brief, site), verdict in zip(rides, verdicts, strict=True):
        outcomes[verdict.outcome] += 1
        kept = verdict.completed and (
            verdict.trains == site.design.trains
            and verdict.cost <= (brief.max_cost or verdict.cost)
            and verdict.ratings.intensity <= brief.intensity_cap
            and verdict.ratings.nausea <= brief.nausea_cap
        )
        if not kept:
            n_broken += 1
            site.design.save(f"{site.design.name} facing {site.direction}.td6")
            click.echo(f"{site.design.name}: {brief}, {verdict}", err=True)
        if verdict.completed:
            ours = rctai.simulate(site.design, site.direction).ratings
            ratings.append((ours.excitement, verdict.ratings.excitement))
    report(
        outcomes=outcomes,
        failed_or_broke_a_limit=n_broken,
        trains=Counter(site.design.trains for _, site in rides),
        excitement_gap=gaps(ratings),
    )


if __name__ == "__main__":
    main()
