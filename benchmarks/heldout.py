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
from rctai.rides import DEFAULT_TYPE, RIDE_TYPES
from rctai.training import train

N_FOLDS, DISCOUNT, START = 5, 0.75, -1
EPOCHS = 30  # as for the shipped model
SHARES = 0.35, 0.5, 0.65
JOINS = np.array([[q.start == p.end for q in PIECES] for p in PIECES])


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
        rows *= [piece.id in RIDE_TYPES[ride.ride_type].rules.menu for piece in PIECES]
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
        model = train(seen, "any", epochs=EPOCHS, early_stopping=False)
        pooled = trigram(seen)
        by_type = {kind: trigram(r for r in seen if r.ride_type == kind) for kind in RIDE_TYPES}
        for ride in (ride for ride, number in dealt if number == fold):
            own, everyones = by_type[ride.ride_type](ride), pooled(ride)
            predictions["LSTM"].append((ride, piece_odds(model, ride)))
            predictions["trigram, all rides"].append((ride, everyones))
            predictions["trigram, own type"].append((ride, own))
            for share in SHARES:
                blend = share * own + (1 - share) * everyones
                predictions[f"both, {share:.0%} own type"].append((ride, blend))
    for name, rides in predictions.items():
        wooden = [(ride, odds) for ride, odds in rides if ride.ride_type == DEFAULT_TYPE.id]
        files = [(ride, odds) for ride, odds in wooden if ".jsonl:" not in ride.name]
        for label, part in ("all types", rides), ("wooden", wooden), ("wooden files", files):
            result = score(part)
            print(f"{name:<22} {label:<13} {result.rides:>4} rides  ", end="")
            print(f"perplexity {result.perplexity:.3f}  top five {result.top5:.1%}")


if __name__ == "__main__":
    main()
