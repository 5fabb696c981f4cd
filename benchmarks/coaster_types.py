"""How well each coaster type is generated: against people's designs, and in the real game.

    python benchmarks/coaster_types.py medians | bests | game | records
    python benchmarks/coaster_types.py sheet all-types.png

Each prints a JSON line for each type, then one that sums them up. People's ratings are those that
OpenRCT2 0.5.6 gave the designs in REFERENCE_DATA.
"""

import json
from collections import defaultdict
from statistics import geometric_mean, mean, median

import click
from coaster_quality import DATA, report, timed

import rctai
from rctai.rides import ride_types_named
from rctai.simulation._ratings import MAX_INTENSITY

ENOUGH_DESIGNS = 4  # of people's, to compare with
RECORDS = {"giga": {"size": (24, 24)}, "hyper_twister": {}}

types_option = click.option(
    "--ride-type", default="any", callback=lambda *a: ride_types_named(a[2])
)
seed_option = click.option("--seed", default=2027)


def peoples_ratings():
    """The excitement of each design that the game completed, for the types that have enough."""
    ratings = defaultdict(list)
    for verdict in map(json.loads, (DATA / "current.verdicts.jsonl").read_text().splitlines()):
        if verdict["outcome"] == "completed":
            ratings[verdict["ride_type"]].append(verdict["excitement"])
    return {kind: some for kind, some in ratings.items() if len(some) >= ENOUGH_DESIGNS}


def made(kind, count, **options):
    designs, seconds = timed(rctai.generate, count, ride_type=kind.name, jobs=1, **options)
    if designs is None:
        raise click.ClickException(f"the search found no {kind.title}")
    return designs, seconds


@click.group()
def main():
    pass


@main.command()
@types_option
@seed_option
@click.option("--count", default=100)
def medians(ride_type, seed, count):
    """Default coasters: their median against people's, and how many a CPU second makes."""
    peoples, rates, leads = peoples_ratings(), {}, {}
    for kind in ride_type:
        made(kind, 1, seed=seed + 1)  # loads the type's tables
        designs, seconds = made(kind, count, seed=seed)
        ours, name = median(design.stats.excitement for design in designs), kind.short_name
        rates[name] = count / seconds
        if kind.id in peoples:
            leads[name] = round(ours - median(peoples[kind.id]), 2)
        report(type=name, median=round(ours, 2), lead=leads.get(name), rate=round(rates[name], 1))
    slowest = min(rates, key=rates.get)
    report(
        compared=len(leads),
        behind=[name for name, lead in leads.items() if lead <= 0],
        mean_lead=round(mean(leads.values() or [0]), 2),
        mean_rate=round(geometric_mean(rates.values()), 1),
        slowest=[slowest, round(rates[slowest], 1)],
    )


@main.command()
@types_option
@seed_option
@click.option("--effort", default=3.0)
def bests(ride_type, seed, effort):
    """One coaster of each type, made with effort, against people's best."""
    peoples, leads = peoples_ratings(), {}
    for kind in (kind for kind in ride_type if kind.id in peoples):
        (design,), seconds = made(kind, 1, seed=seed, effort=effort)
        ours, name = design.stats.excitement, kind.short_name
        leads[name] = round(ours - max(peoples[kind.id]), 2)
        report(type=name, excitement=ours, lead=leads[name], cpu_seconds=round(seconds, 1))
    behind = [name for name, lead in leads.items() if lead <= 0]
    report(compared=len(leads), behind=behind, least_lead=min(leads.values()))


@main.command()
@types_option
@seed_option
@click.option("--count", default=10)
@click.option("--newer-pieces", is_flag=True)
def game(ride_type, seed, count, newer_pieces):
    """Three laps in OpenRCT2, empty and loaded, within the type's menu and under intensity 10."""
    options = {"seed": seed, "newer_pieces": newer_pieces}
    designs = [design for kind in ride_type for design in made(kind, count, **options)[0]]
    faults = [[str(problem) for problem in rctai.inspect(design).problems] for design in designs]
    for load in ("empty", "loaded"):
        verdicts = rctai.verify(designs, laps=3, loaded=load == "loaded")
        for found, verdict in zip(faults, verdicts, strict=True):
            if not verdict.completed:
                found.append(f"{load}: {verdict.outcome} {verdict.reason}".strip())
            elif verdict.ratings.intensity > MAX_INTENSITY:
                found.append(f"{load}: intensity {verdict.ratings.intensity}")
    for index, kind in enumerate(ride_type):
        own = faults[index * count : (index + 1) * count]
        failed = {number: found for number, found in enumerate(own) if found}
        report(type=kind.short_name, passed=own.count([]), failed=failed)
    report(count=len(designs), passed=faults.count([]))


@main.command()
@types_option
@seed_option
@click.option("--effort", default=30.0)
def records(ride_type, seed, effort):
    """The record style, as the game rates it on bare land."""
    for kind in (kind for kind in ride_type if kind.short_name in RECORDS):
        name, limits = kind.short_name, RECORDS[kind.short_name]
        designs, seconds = made(kind, 1, seed=seed, style="record", effort=effort, **limits)
        (verdict,), stats = rctai.verify(designs), designs[0].stats
        report(
            type=name,
            outcome=verdict.outcome,
            ratings=verdict.ratings,
            size=[stats.tiles_x, stats.tiles_y],
            cpu_seconds=round(seconds),
        )


@main.command()
@seed_option
@click.argument("out", type=click.Path())
def sheet(seed, out):
    """Draws one coaster of each type."""
    designs = []
    for kind in ride_types_named("any"):
        (design,), _ = made(kind, 1, seed=seed)
        design.name = kind.short_name
        designs.append(design)
    rctai.render(designs, out, overwrite=True)


if __name__ == "__main__":
    main()
