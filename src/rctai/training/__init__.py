"""Teaches a model how people build.

Rides of one type are few, so it first studies every other kind of coaster, each ride counts
again as its mirror image, and pieces with like traits share part of their weights.
"""

import math
from collections.abc import Callable, Iterator, Sequence, Set
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from rctai.errors import ModelError
from rctai.model._lstm import HIDDEN_STEP, MAX_HIDDEN
from rctai.model.corpus import Example, folds, of_type
from rctai.model.evaluation import evaluate
from rctai.model.model import Floats, Model, vocabulary, weight_shapes
from rctai.model.windows import Encoded, batches, encode
from rctai.pieces import PIECES
from rctai.rides import DEFAULT_TYPE, RIDE_TYPES, RideType, rules_of
from rctai.training.keras_lstm import KerasLstm, Tensor, keras, learn, tf

EMBEDDING = 32
LEARNING_RATE, WEIGHT_DECAY, DROPOUT = 0.005, 0.3, 0.3
PRETRAINING_EPOCHS = 6
REHEARSAL = 2  # rides of other types in an epoch, for each one of the chosen type
PATIENCE = 8  # epochs without a better held-out loss before stopping
N_FOLDS = 10  # one of which is held out


class Epoch(NamedTuple):
    """A point on the loss curve, in nats a piece."""

    stage: str  # "pretraining" or "training"
    loss: float
    held_out_loss: float | None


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

    def __init__(self, ride_type: RideType, piece_ids: Set[int], hidden: int, seed: int) -> None:
        tf.random.set_seed(seed)
        self.ride_type, self.piece_ids = ride_type, piece_ids
        tokens = vocabulary(piece_ids)
        self.rng = np.random.default_rng(seed)
        shapes = weight_shapes(EMBEDDING, hidden, len(tokens))
        weights = {name: self._noise(shape, 0.08) for name, shape in shapes.items()}
        for bias in weights["first_bias"], weights["second_bias"]:
            bias[hidden : 2 * hidden] += 1  # start out remembering
        weights["output_kernel"] *= 0.1
        self.lstm = KerasLstm(tokens, weights)

        self.traits = _piece_traits()
        self.token_traits = np.array([[*self.traits[i], chain] for i, chain in tokens], "float32").T
        n_traits, n_outputs = self.traits.shape[1], shapes["output_kernel"][0]
        self.by_trait = keras.Variable(self._noise((n_traits, EMBEDDING), 0.15))
        self.output_by_trait = keras.Variable(self._noise((n_outputs, n_traits + 1), 0.01))
        self.by_ride_type = keras.Variable(self._noise((max(RIDE_TYPES) + 1, EMBEDDING), 0))
        self.variables = [
            *self.lstm.variables.values(), self.by_trait, self.output_by_trait, self.by_ride_type
        ]  # fmt: skip
        self.optimizer = keras.optimizers.AdamW(
            LEARNING_RATE, WEIGHT_DECAY, beta_2=0.99, global_clipnorm=1.0
        )
        self._learn = learn(self._losses, self.variables, self.optimizer)
        self._encode = cache(lambda ride: encode(ride, tokens))

    def _noise(self, shape: tuple[int, ...], spread: float) -> Floats:
        return self.rng.normal(0, spread, shape).astype(np.float32)

    def _losses(self, batch: Encoded, targets: Tensor) -> Tensor:
        shared = tf.gather(tf.matmul(self.traits, self.by_trait), tf.maximum(batch.pieces, 0))
        shared += tf.gather(self.by_ride_type, tf.maximum(batch.ride_types, 0))
        output = tf.matmul(self.output_by_trait, self.token_traits)
        logits = self.lstm.logits(batch.pieces, batch.features, shared, output, DROPOUT)
        return tf.nn.sparse_softmax_cross_entropy_with_logits(targets, logits)

    def epoch(self, rides: Sequence[Example], pace: float) -> float:
        """One pass at this share of the learning rate. Returns its mean loss."""
        self.optimizer.learning_rate = LEARNING_RATE * pace
        encoded = [side for ride in rides for side in self._encode(ride)]
        return float(np.mean([self._learn(batch) for batch in batches(encoded, self.rng)]))

    def model(self) -> Model:
        weights = self.lstm.weights()
        style = self.by_ride_type.numpy()[self.ride_type.id]
        weights["embedding"] = weights["embedding"] + self.traits @ self.by_trait.numpy() + style
        shared = self.output_by_trait.numpy() @ self.token_traits
        weights["output_kernel"] = weights["output_kernel"] + shared
        return Model(self.piece_ids, weights, {})

    def pretrain(self, others: Sequence[Example]) -> Iterator[Epoch]:
        for _ in range(PRETRAINING_EPOCHS if others else 0):
            yield Epoch("pretraining", self.epoch(others, 1), None)

    def specialise(
        self, rides: Sequence[Example], others: Sequence[Example], epochs: int
    ) -> Iterator[float]:
        """Yields each epoch's loss. Rehearsing other types keeps it from learning rides by rote."""
        for epoch in range(epochs):
            rehearsed = [others[i] for i in self.rng.permutation(len(others))]
            yield self.epoch([*rides, *rehearsed[: REHEARSAL * len(rides)]], 1 - epoch / epochs)


def train(
    examples: Sequence[Example],
    ride_type: RideType = DEFAULT_TYPE,
    *,
    hidden: int = 32,
    epochs: int = 20,
    pretrain: bool = True,
    early_stopping: bool = True,
    seed: int = 0,
    on_epoch: Callable[[Epoch], object] = lambda epoch: None,
) -> Model:
    """Trains on the examples of one ride type, after the others unless `pretrain` is off.

    Early stopping holds out a tenth of the rides, and keeps the epoch that predicted them best.
    """
    if hidden not in range(HIDDEN_STEP, MAX_HIDDEN + 1, HIDDEN_STEP):
        raise ModelError(f"hidden must be a multiple of {HIDDEN_STEP}, up to {MAX_HIDDEN}")
    if epochs < 1:
        raise ModelError("training takes at least one epoch")
    rides = of_type(examples, ride_type)
    others = [ride for ride in examples if pretrain and ride.ride_type != ride_type.id]
    about: dict[str, Any] = {
        "ride_type": ride_type.name, "rides": len(rides), "other_rides": len(others), "seed": seed
    }  # fmt: skip
    # Every model knows the default type's pieces, so that any can steer the generator.
    seen = {element.id for ride in rides for element in (*ride.elements, *ride.mirrored().elements)}
    piece_ids = rules_of(DEFAULT_TYPE).pieces | (
        ride_type.rules.pieces if ride_type.rules else seen
    )
    held_out: list[Example] = []
    if early_stopping and any(fold := folds(rides, N_FOLDS, seed)):
        held_out = [ride for ride, number in zip(rides, fold, strict=True) if number == 0]
        rides = [ride for ride, number in zip(rides, fold, strict=True) if number != 0]

    trainer = Trainer(ride_type, piece_ids, hidden, seed)
    curve = []
    for epoch in trainer.pretrain(others):
        curve.append(epoch)
        on_epoch(epoch)
    lowest, waited = math.inf, 0
    for loss in trainer.specialise(rides, others, epochs):
        model = trainer.model()
        held_out_loss = math.log(evaluate(held_out, model).perplexity) if held_out else None
        curve.append(Epoch("training", loss, held_out_loss))
        on_epoch(curve[-1])
        if held_out_loss is None or held_out_loss < lowest:
            best, lowest, waited = model, held_out_loss or math.inf, 0
        elif (waited := waited + 1) == PATIENCE:
            break
    best.about = about | {"held_out": len(held_out), "curve": [list(epoch) for epoch in curve]}
    return best
