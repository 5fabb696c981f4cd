"""Fine-tunes a model on the environment's rewards.

The cores play games a hundred times faster than TensorFlow learns from them, so each round plays
many and learns from the best few: the cross-entropy method. A pull toward the starting model's
odds keeps the coasters like people's.
"""

from collections.abc import Callable
from statistics import median
from typing import NamedTuple

import numpy as np

from rctai.errors import ModelError
from rctai.model.corpus import Example
from rctai.model.model import Model
from rctai.model.windows import Encoded, batches, encode
from rctai.rides import DEFAULT_TYPE
from rctai.search.episodes import sample
from rctai.training.keras_lstm import KerasLstm, Tensor, keras, learn, tf

LEARNING_RATE = 0.002
N_ELITE = 150  # games learnt from in a round


class Round(NamedTuple):
    """How the model played, before it learnt from these games."""

    closed: float  # the share of games won
    excitement: float  # their median


def tune(
    model: Model,
    *,
    rounds: int = 30,
    games: int = 6000,
    loyalty: float = 0.1,
    seed: int = 0,
    on_round: Callable[[Round], object] = lambda result: None,
) -> Model:
    """`games` are played each round. `loyalty` weighs the starting model against the best games."""
    if rounds < 1 or games < 1 or not 0 <= loyalty <= 100:
        raise ModelError("rounds and games are at least 1, and loyalty is from 0 to 100")
    rng = np.random.default_rng(seed)
    student, teacher = (KerasLstm(model) for _ in range(2))
    variables = list(student.variables.values())
    optimizer = keras.optimizers.Adam(LEARNING_RATE, global_clipnorm=1.0)

    def losses(batch: Encoded, targets: Tensor) -> Tensor:
        logits = student.logits(batch)
        usual = tf.nn.softmax(teacher.logits(batch))
        chosen = tf.one_hot(targets, len(model.tokens))
        return tf.nn.softmax_cross_entropy_with_logits(
            (chosen + loyalty * usual) / (1 + loyalty), logits
        )

    learn_batch = learn(losses, variables, optimizer)
    curve = []
    for _ in range(rounds):
        wins = sample(model, games, int(rng.integers(2**63)))
        if not wins:
            raise ModelError(f"the model closed no circuit in {games} games; allow it more")
        curve.append(Round(len(wins) / games, median(win.ratings.excitement for win in wins)))
        on_round(curve[-1])
        best = sorted(wins, key=lambda win: win.reward)[-N_ELITE:]
        rides = [Example("", DEFAULT_TYPE.id, (*win.elements, win.elements[0])) for win in best]
        for batch in batches([side for ride in rides for side in encode(ride, model)], rng):
            learn_batch(batch)
        model = model.with_weights(student.weights())
    settings = {"games": games, "loyalty": loyalty, "seed": seed, "curve": list(map(list, curve))}
    model.about["tuning"] = settings
    return model
