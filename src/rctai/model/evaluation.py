"""How well a model predicts the pieces that people chose."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rctai.errors import ModelError
from rctai.model.corpus import Example
from rctai.model.model import Model
from rctai.pieces import PIECES
from rctai.rides import RIDE_TYPES, rules_of


class Score(NamedTuple):
    """Over piece ids, with or without a chain, among those that join."""

    perplexity: float
    top5: float  # the share of pieces that were among the five likeliest
    rides: int
    pieces: int
    skipped: int  # pieces that the ride type does not have, or that do not join


def piece_odds(model: Model, ride: Example) -> NDArray[np.float64]:
    """A row for each piece after the first, and a column for each piece in the game."""
    kind = RIDE_TYPES[ride.ride_type]
    predictor = model.for_type(kind, rules_of(kind).newer)
    by_token = np.exp(predictor.log_probabilities(ride.elements[:-1]).astype(np.float64))
    odds = np.zeros((len(by_token), len(PIECES)))
    np.add.at(odds.T, [piece_id for piece_id, _ in predictor.tokens], by_token.T)
    return odds


def score(predictions: Iterable[tuple[Example, NDArray[np.float64]]]) -> Score:
    """Scores rides against their `piece_odds`, or against another predictor's."""
    n_rides = n_pieces = n_skipped = n_top5 = 0
    loss = 0.0
    for ride, odds in predictions:
        chosen = odds[np.arange(len(odds)), [element.id for element in ride.elements[1:]]]
        known = chosen > 0
        loss -= np.log(chosen[known]).sum()
        n_top5 += int(((odds >= chosen[:, None]).sum(axis=1) <= 5)[known].sum())
        n_rides += 1
        n_pieces += int(known.sum())
        n_skipped += int((~known).sum())
    if not n_pieces:
        raise ModelError("there are no pieces to evaluate the model on")
    return Score(float(np.exp(loss / n_pieces)), n_top5 / n_pieces, n_rides, n_pieces, n_skipped)


def evaluate(examples: Sequence[Example], model: Model | None = None) -> Score:
    """Scores a model, by default the shipped one, on rides from `read_examples`."""
    model = model or Model.default()
    return score((ride, piece_odds(model, ride)) for ride in examples)
