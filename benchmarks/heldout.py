"""Five-fold held-out perplexity of the LSTM, beside Kneser-Ney trigrams on the same data and mask.

python benchmarks/heldout.py DESIGNS [PIECE_LISTS.jsonl]...

A ride's mirror image and near-copies, of any ride type, stay in its fold.
"""

from collections import Counter, defaultdict
from functools import cache
from itertools import pairwise

import click
import numpy as np

from rctai.model.corpus import folds, read_examples
from rctai.model.evaluation import piece_odds, score
from rctai.pieces import PIECES
from rctai.rides import ride_type_named
from rctai.training import train

WOODEN = ride_type_named("wooden")
N_FOLDS, DISCOUNT, START = 5, 0.75, -1
OFFERED = WOODEN.rules.pieces
JOINS = np.array([[q.start == p.end and q.id in OFFERED for q in PIECES] for p in PIECES])


def trigram(rides):
    """Interpolated Kneser-Ney. Returns a function like `piece_odds`."""
    grams = Counter()
    for ride in rides:
        for side in ride, ride.mirrored():
            ids = [START, *(element.id for element in side.elements)]
            grams.update(zip(ids, ids[1:], ids[2:], strict=False))
    counts = defaultdict(lambda: np.zeros(len(PIECES)))
    for _ in range(3):
        for (*history, piece), count in grams.items():
            counts[tuple(history)][piece] = count
        grams = Counter(gram[1:] for gram in grams)  # shorter grams count contexts, not uses

    @cache
    def odds(history):
        lower = odds(history[1:]) if history else np.full(len(PIECES), 1 / len(PIECES))
        seen = counts[history]
        if not seen.any():
            return lower
        return (np.maximum(seen - DISCOUNT, 0) + DISCOUNT * (seen > 0).sum() * lower) / seen.sum()

    def predict(ride):
        ids = [START, *(element.id for element in ride.elements[:-1])]
        rows = np.array([odds(pair) for pair in pairwise(ids)]) * JOINS[ids[1:]]
        return rows / np.maximum(rows.sum(axis=1, keepdims=True), 1e-300)

    return predict


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True))
def main(paths):
    examples = read_examples(paths)
    dealt = list(zip(examples, folds(examples, N_FOLDS), strict=True))
    predictions = defaultdict(list)
    for fold in range(N_FOLDS):
        seen = [ride for ride, number in dealt if number != fold]
        model = train(seen, early_stopping=False)
        pooled, wooden = trigram(seen), trigram(r for r in seen if r.ride_type == WOODEN.id)
        for ride, number in dealt:
            if number == fold and ride.ride_type == WOODEN.id:
                predictions["LSTM"].append((ride, piece_odds(model, ride)))
                predictions["trigram, all rides"].append((ride, pooled(ride)))
                predictions["trigram, wooden rides"].append((ride, wooden(ride)))
                predictions["both trigrams"].append((ride, (pooled(ride) + wooden(ride)) / 2))
    for name, rides in predictions.items():
        files = score((ride, odds) for ride, odds in rides if ".jsonl:" not in ride.name)
        for label, result in ("design files", files), ("with piece lists", score(rides)):
            print(f"{name:<22} {label:<17} {result.rides:>4} rides  ", end="")
            print(f"perplexity {result.perplexity:.3f}  top five {result.top5:.1%}")


if __name__ == "__main__":
    main()
