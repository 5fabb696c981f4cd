"""Teaches a model how people build.

Rides of one type are few, so it first studies every other kind of coaster, each ride counts
again as its mirror image, and pieces with like traits share part of their weights.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rctai._lstm import N_FEATURES, features
from rctai.corpus import Example
from rctai.keras_lstm import BLANK, KerasLstm, Tensor, keras, tf
from rctai.model import Floats, Token, geometry, weight_shapes
from rctai.pieces import PIECES
from rctai.rides import RIDE_TYPES, RideType


@dataclass(frozen=True)
class Recipe:
    """How to train. The defaults gave the lowest held-out loss among those tried."""

    hidden: int = 64
    embedding: int = 32
    epochs: int = 40  # at most
    pretraining_epochs: int = 12
    patience: int = 6  # epochs without a better held-out loss before stopping
    held_out_share: float = 0.1
    window: int = 32
    batch: int = 32
    learning_rate: float = 0.008
    weight_decay: float = 0.05
    dropout: float = 0.25
    rehearsal: float = 0.5  # rides of other types in an epoch, for each one of the chosen type
    averaging: float = 0.99
    seed: int = 0


class Epoch(NamedTuple):
    """A point on the loss curve, in nats a piece."""

    stage: str  # "pretraining" or "training"
    loss: float
    held_out_loss: float


class _Encoded(NamedTuple):
    pieces: NDArray[np.int32]
    features: Floats
    ride_types: NDArray[np.int32]
    targets: NDArray[np.int32]


def _piece_traits() -> Floats:
    """A row for each piece, with a 1 for each thing that is true of it."""
    facts = [
        {
            *p.traits,
            f"starts {p.start.pitch}", f"starts {p.start.roll} roll", f"ends {p.end.pitch}",
            f"ends {p.end.roll} roll", f"diagonal {p.start.diagonal} {p.end.diagonal}",
            f"turns {p.turn}", f"tiles {len(p.blocks)}", f"like {min(p.id, p.mirror)}",
        }
        for p in PIECES
    ]  # fmt: skip
    columns = sorted(set().union(*facts))
    return np.array([[column in row for column in columns] for row in facts], np.float32)


class Trainer:
    """A network in training. What it learns of traits and ride types folds away in `model`."""

    def __init__(self, ride_type: RideType, tokens: Sequence[Token], recipe: Recipe) -> None:
        keras.utils.set_random_seed(recipe.seed)
        self.ride_type, self.tokens, self.recipe = ride_type, tokens, recipe
        self.rng = np.random.default_rng(recipe.seed)
        shapes = weight_shapes(recipe.embedding, recipe.hidden, len(tokens))
        weights = {name: self._noise(shape, 0.08) for name, shape in shapes.items()}
        for bias in weights["first_bias"], weights["second_bias"]:
            bias[recipe.hidden : 2 * recipe.hidden] += 1  # start out remembering
        weights["output_kernel"] *= 0.1
        self.lstm = KerasLstm(tokens, weights)

        self.traits = _piece_traits()
        self.token_traits = np.array([[*self.traits[i], chain] for i, chain in tokens], "float32").T
        n_traits, n_outputs = self.traits.shape[1], shapes["output_kernel"][0]
        self.by_trait = keras.Variable(self._noise((n_traits, recipe.embedding), 0.15))
        self.output_by_trait = keras.Variable(self._noise((n_outputs, n_traits + 1), 0.01))
        self.by_ride_type = keras.Variable(self._noise((max(RIDE_TYPES) + 1, recipe.embedding), 0))
        self.variables = [
            *self.lstm.variables.values(), self.by_trait, self.output_by_trait, self.by_ride_type
        ]  # fmt: skip
        self.optimizer = keras.optimizers.AdamW(
            recipe.learning_rate, recipe.weight_decay, beta_2=0.99, global_clipnorm=1.0
        )
        self.optimizer.build(self.variables)
        self._learn = tf.function(self._learn_batch)
        self._encoded: dict[Example, list[_Encoded]] = {}

    def _noise(self, shape: tuple[int, ...], spread: float) -> Floats:
        return self.rng.normal(0, spread, shape).astype(np.float32)

    def _learn_batch(
        self, pieces: Tensor, inputs: Tensor, ride_types: Tensor, targets: Tensor
    ) -> Tensor:
        with tf.GradientTape() as tape:
            shared = tf.gather(tf.matmul(self.traits, self.by_trait), tf.maximum(pieces, 0))
            shared += tf.gather(self.by_ride_type, tf.maximum(ride_types, 0))
            output = tf.matmul(self.output_by_trait, self.token_traits)
            logits = self.lstm.logits(pieces, inputs, shared, output, self.recipe.dropout)
            counts = tf.cast(targets != BLANK, "float32")
            losses = tf.nn.sparse_softmax_cross_entropy_with_logits(tf.maximum(targets, 0), logits)
            loss = tf.reduce_sum(losses * counts) / tf.maximum(tf.reduce_sum(counts), 1)
        gradients = map(tf.convert_to_tensor, tape.gradient(loss, self.variables))
        self.optimizer.apply(list(gradients), self.variables)
        return loss

    def _encode(self, ride: Example) -> _Encoded:
        number = {token: index for index, token in enumerate(self.tokens)}
        before, after = ride.elements[:-1], ride.elements[1:]
        targets = [
            number.get((e.id, e.chain), number.get((e.id, False), BLANK))
            if e.piece.start == last.piece.end
            else BLANK
            for last, e in zip(before, after, strict=True)
        ]
        pieces = [e.id for e in before]
        return _Encoded(
            np.array(pieces, np.int32),
            features(geometry(), pieces, [e.chain for e in before]),
            np.full(len(pieces), ride.ride_type, np.int32),
            np.array(targets, np.int32),
        )

    def _batches(self, rides: Sequence[Example]) -> Iterator[list[NDArray[Any]]]:
        """Pads each ride's start by a random amount, so that windows cut it anew every epoch."""
        width, size = self.recipe.window, self.recipe.batch
        padded = []
        for ride in rides:
            if ride not in self._encoded:
                self._encoded[ride] = [self._encode(ride), self._encode(ride.mirrored())]
            for side in self._encoded[ride]:
                padded.append((side, int(self.rng.integers(width))))
        lengths = [-(-(len(side.pieces) + pad) // width) * width for side, pad in padded]
        total = sum(lengths)
        columns = [np.full(total, BLANK, np.int32) for _ in _Encoded._fields]
        columns[1] = np.zeros((total, N_FEATURES), np.float32)
        for (side, pad), start in zip(padded, np.cumsum([0, *lengths]), strict=False):
            for column, values in zip(columns, side, strict=True):
                column[start + pad : start + pad + len(values)] = values
        windows = [column.reshape(-1, width, *column.shape[1:]) for column in columns]
        order = self.rng.permutation(total // width)
        for rows in np.resize(order, (-(-len(order) // size), size)):  # one shape, traced once
            yield [column[rows] for column in windows]

    def epoch(self, rides: Sequence[Example], pace: float) -> float:
        """One pass at this share of the learning rate. Returns its mean loss."""
        self.optimizer.learning_rate = self.recipe.learning_rate * pace
        return float(np.mean([self._learn(*batch) for batch in self._batches(rides)]))

    def weights(self) -> dict[str, Floats]:
        weights = self.lstm.weights()
        style = self.by_ride_type.numpy()[self.ride_type.id]
        weights["embedding"] = weights["embedding"] + self.traits @ self.by_trait.numpy() + style
        shared = self.output_by_trait.numpy() @ self.token_traits
        weights["output_kernel"] = weights["output_kernel"] + shared
        return weights
