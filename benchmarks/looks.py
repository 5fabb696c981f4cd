"""Can a classifier that sees only shape tell generated coasters from people's?

python benchmarks/looks.py DESIGNS [PIECE_LISTS.jsonl]...

It prints cross-validated AUCs: 0.5 is chance, and 1 is certainty. The search was tuned while
watching the first twelve measures, and never the other twelve.
"""

from collections import Counter
from itertools import groupby
from statistics import median

import click
import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedGroupKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import rctai
from rctai.model.corpus import families, read_examples
from rctai.model.manners import Manner, manner_of
from rctai.model.outline import RUNS, Outline
from rctai.pieces import FLAT, HELICES, LOOPS, PHOTO
from rctai.rides import DEFAULT_TYPE, RIDE_TYPES

BATCH = 4  # coasters of one seed, which may share a plot and so share a fold
CLASSIFIERS = {
    "logistic": make_pipeline(StandardScaler(), LogisticRegression()),
    "forest": RandomForestClassifier(200, min_samples_leaf=2, random_state=0),
}


def watched(elements):
    manner, outline, ids = Manner.of(elements), Outline.of(elements), [e.id for e in elements]
    return {
        "second hill over first": manner.second_hill,
        "long side over short": np.exp(abs(manner.stretch)),
        "first drop is curved": manner.first_drop_turns > 0,
        "plain flat pieces": ids.count(FLAT) / len(ids),
        "has an inversion": bool(LOOPS & set(ids)),
        "has a helix": bool(HELICES & set(ids)),
        "has a photo": PHOTO in ids,
        "length over perimeter": manner.laps,
        "empty corner": manner.notch,
        "height of valleys": manner.valleys,
        "side by side": manner.side_by_side,
        "chained track": sum(RUNS[e.id] for e in elements if e.chain) / outline.length,
    }


def held_out(elements):
    outline = Outline.of(elements)
    even, (x0, y0, x1, y1) = outline.evenly(200), outline.bounds
    centre, diagonal = complex(x0 + x1, y0 + y1) / 2, np.hypot(x1 - x0, y1 - y0)
    crests = outline.extremes()[::2]
    spacings = np.diff(outline.along[crests])

    def share(holds):
        return sum(RUNS[e.id] for e in elements if holds(e.piece)) / outline.length

    left, right = (share(lambda p, s=side: f"turn_{s}" in p.traits) for side in ("left", "right"))
    runs = groupby(elements, lambda e: bool(e.piece.traits & {"turn_left", "turn_right"}))
    straights = [sum(RUNS[e.id] for e in run) for turns, run in runs if not turns]
    return {
        "curved track": left + right,
        "steep track": share(lambda p: "60" in p.start.pitch + p.end.pitch),
        "diagonal track": share(lambda p: p.start.diagonal),
        "one-handedness": abs(left - right) / max(left + right, 0.01),
        "longest straight over long side": max(straights) / max(x1 - x0, y1 - y0),
        "mean height": (even.heights.mean() - even.heights.min()) / np.ptp(even.heights),
        "hills lower than the last": (np.diff(outline.heights[crests]) < 0).mean(),
        "unevenness of hills' spacing": spacings.std() / spacings.mean(),
        "track over track": (outline.neighbours()[0] < 0.75).any(axis=1).mean(),
        "station off centre": abs(centre + 2) / diagonal,
        "spread about the middle": even.tiles.std() / diagonal,
        "high at the edge": np.corrcoef(even.heights, abs(even.tiles - centre))[0, 1],
    }


def auc(classifier, rows, is_ours, groups):
    folds = StratifiedGroupKFold(5, shuffle=True, random_state=0)
    odds = cross_val_predict(
        classifier, rows, is_ours, groups=groups, cv=folds, method="predict_proba"
    )
    return roc_auc_score(is_ours, odds[:, 1])


def generated(theirs, seed):
    """As many of each type as people built, each with the seed of its batch."""
    for ride_type, count in Counter(ride.ride_type for ride in theirs).items():
        for start in range(0, count, BATCH):
            seed += 1
            name, size = RIDE_TYPES[ride_type].short_name, min(BATCH, count - start)
            yield from ((d, seed) for d in rctai.generate(size, seed=seed, jobs=1, ride_type=name))


def compare(title, theirs, seed):
    ours = [
        (design, seed) for design, seed in generated(theirs, seed) if Manner.of(design.elements)
    ]
    rides = [ride.elements[:-1] for ride in theirs] + [design.elements for design, _ in ours]
    groups = families(theirs) + [-seed for _, seed in ours]
    is_ours = np.arange(len(rides)) >= len(theirs)
    excitement = median(design.stats.excitement for design, _ in ours)
    print(f"{title}: {len(theirs)} of people's, {len(ours)} of ours at {excitement:.2f}")
    halves = {}
    for measure in watched, held_out:
        found = list(map(measure, rides))
        halves[measure.__name__] = rows = np.array([list(row.values()) for row in found], float)
        for name, column in zip(found[0], rows.T, strict=True):
            print(f"  {name:<32} {column[~is_ours].mean():6.2f} {column[is_ours].mean():6.2f}")
    for half, rows in (halves | {"all": np.hstack([*halves.values()])}).items():
        scores = (f"{name} {auc(c, rows, is_ours, groups):.2f}" for name, c in CLASSIFIERS.items())
        print(f"  AUC, {half}: {', '.join(scores)}")


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True))
@click.option("--seed", default=2027)
def main(paths, seed):
    rides = list(filter(manner_of, read_examples(paths)))  # circuits with two hills or more
    counts = Counter(ride.ride_type for ride in rides if ride.ride_type != DEFAULT_TYPE.id)
    others = [ride_type for ride_type, _ in counts.most_common(5)]
    for types in [DEFAULT_TYPE.id], others:
        title = ", ".join(RIDE_TYPES[ride_type].short_name for ride_type in types)
        compare(title, [ride for ride in rides if ride.ride_type in types], seed)


if __name__ == "__main__":
    main()
