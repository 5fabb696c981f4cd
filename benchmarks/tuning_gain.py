"""Compares tuned models with the shipped one: alone, and steering the same beam search.

python benchmarks/tuning_gain.py DESIGNS TUNED_MODEL...
"""

import time
from collections import Counter
from itertools import combinations
from statistics import median

import click

import rctai
from rctai.model.corpus import example, likeness, of_type
from rctai.rides import ride_type_named
from rctai.search.episodes import sample

WOODEN = ride_type_named("wooden")
N_GAMES, N_COMPARED = 20_000, 60


def piece_shares(rides):
    counts = Counter(min(e.id, e.piece.mirror) for ride in rides for e in ride.elements)
    return Counter({piece: count / counts.total() for piece, count in counts.items()})


@click.command()
@click.argument("designs", type=click.Path(exists=True))
@click.argument("models", nargs=-1, type=click.Path(exists=True))
@click.option("--count", default=200)
@click.option("--style", default="classic")
def main(designs, models, count, style):
    people = piece_shares(of_type(rctai.read_examples(designs), WOODEN))
    rctai.generate(count // 4, seed=1, jobs=1, style=style)  # so that no model pays for the sites
    for name in (None, *models):
        model = rctai.Model.load(name) if name else rctai.Model.default()
        wins = sample(model, N_GAMES, seed=1)
        start = time.process_time()
        batch = rctai.generate(count, seed=1, jobs=1, model=model, style=style)
        rate = count / (time.process_time() - start)
        rides = [example("", WOODEN.id, design.elements) for design in batch]
        ratios = [likeness(a, b) for a, b in combinations(rides[:N_COMPARED], 2)]
        shares = piece_shares(rides)
        print(
            f"{name or 'shipped'}\n"
            f"  alone:  {len(wins) / N_GAMES:.1%} closed, "
            f"median excitement {median(win.ratings.excitement for win in wins):.2f}\n"
            f"  search: median excitement {median(d.stats.excitement for d in batch):.2f}, "
            f"{rate:.0f} a CPU second, {median(len(r.elements) for r in rides):.0f} pieces\n"
            f"  look:   {(shares & people).total():.0%} of the piece mix shared with people, "
            f"likeness of pairs {median(ratios):.2f} (highest {max(ratios):.2f})"
        )


if __name__ == "__main__":
    main()
