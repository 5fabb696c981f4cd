"""Teaches a model how people build.

Rides are few, so one network learns from every type, each ride counts again as its mirror image,
pieces with like traits share part of their weights, and a type borrows from its kin.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from rctai.errors import ModelError
from rctai.model._lstm import HIDDEN_STEP, MAX_HIDDEN
from rctai.model.corpus import Example, folds, of_type
from rctai.model.evaluation import evaluate
from rctai.model.kin import COASTER_TYPES, kinship
from rctai.model.manners import Manners
from rctai.model.model import Floats, Model, weight_shapes
from rctai.model.signatures import signature
from rctai.model.tokens import in_order, menu_of
from rctai.model.windows import Encoded, batches, encode
from rctai.pieces import PIECES
from rctai.rides import DEFAULT_TYPE, RideType, ride_types_named
from rctai.training.keras_lstm import KerasLstm, Tensor, keras, learn, tf

EMBEDDING = 32
LEARNING_RATE, WEIGHT_DECAY, DROPOUT = 0.005, 0.3, 0.3
TYPE_BIAS = 0.3  # slows the learning of a type's own taste in pieces, or a few rides would set it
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
    """A network in training. What it learns of traits and kin folds away in `model`."""

    def __init__(self, examples: Sequence[Example], hidden: int, seed: int) -> None:
        tf.random.set_seed(seed)
        self.rng = np.random.default_rng(seed)
        tokens = in_order({token for kind in COASTER_TYPES for token in menu_of(kind.id)})
        shapes = weight_shapes(EMBEDDING, hidden, len(tokens), len(COASTER_TYPES))
        weights = {name: self._noise(shape, 0.08) for name, shape in shapes.items()}
        for bias in weights["first_bias"], weights["second_bias"]:
            bias[hidden : 2 * hidden] += 1  # start out remembering
        weights["output_kernel"] *= 0.1
        weights["type_bias"] *= 0
        self.untrained = Model(tokens, [kind.id for kind in COASTER_TYPES], weights, {})
        self.lstm = KerasLstm(self.untrained)

        self.kinship = kinship(Counter(ride.ride_type for ride in examples)).astype(np.float32)
        self.traits = _piece_traits()
        self.token_traits = np.array([[*self.traits[i], chain] for i, chain in tokens], "float32").T
        n_traits, n_outputs = self.traits.shape[1], shapes["output_kernel"][0]
        self.shared = {
            "embedding": keras.Variable(self._noise((n_traits, EMBEDDING), 0.15)),
            "output_kernel": keras.Variable(self._noise((n_outputs, n_traits + 1), 0.01)),
            "type_bias": keras.Variable(self._noise((len(COASTER_TYPES), n_traits + 1), 0)),
        }
        self.optimizer = keras.optimizers.AdamW(
            LEARNING_RATE, WEIGHT_DECAY, beta_2=0.99, global_clipnorm=1.0
        )
        variables = [*self.lstm.variables.values(), *self.shared.values()]
        self._learn = learn(self._losses, variables, self.optimizer)
        self._encode = cache(lambda ride: encode(ride, self.untrained))

    def _noise(self, shape: tuple[int, ...], spread: float) -> Floats:
        return self.rng.normal(0, spread, shape).astype(np.float32)

    def _tables(self) -> dict[str, Tensor]:
        """Each table's own weights, with what its rows and columns share."""
        own, shared, matmul = self.lstm.variables, self.shared, tf.matmul
        type_bias = own["type_bias"] + matmul(shared["type_bias"], self.token_traits)
        return {
            "embedding": own["embedding"] + matmul(self.traits, shared["embedding"]),
            "output_kernel": own["output_kernel"]
            + matmul(shared["output_kernel"], self.token_traits),
            "type_embedding": matmul(self.kinship, own["type_embedding"]),
            "type_bias": TYPE_BIAS * matmul(self.kinship, type_bias),
        }

    def _losses(self, batch: Encoded, targets: Tensor) -> Tensor:
        logits = self.lstm.logits(batch, self._tables(), DROPOUT)
        return tf.nn.sparse_softmax_cross_entropy_with_logits(targets, logits)

    def epoch(self, rides: Sequence[Example], pace: float) -> float:
        """One pass at this share of the learning rate. Returns its mean loss."""
        self.optimizer.learning_rate = LEARNING_RATE * pace
        encoded = [side for ride in rides for side in self._encode(ride)]
        return float(np.mean([self._learn(batch) for batch in batches(encoded, self.rng)]))

    def model(self) -> Model:
        weights = self.lstm.weights() | {name: t.numpy() for name, t in self._tables().items()}
        return self.untrained.with_weights(weights)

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
    ride_type: RideType | str = DEFAULT_TYPE,
    *,
    hidden: int = 32,
    epochs: int = 20,
    pretrain: bool = True,
    early_stopping: bool = True,
    seed: int = 0,
    on_epoch: Callable[[Epoch], object] = lambda epoch: None,
) -> Model:
    """Trains on the examples of a ride type, after the others unless `pretrain` is off.

    `ride_type` may be a name, a comma list of names, or `any`. The model serves every type.
    Early stopping holds out a tenth of the rides, and keeps the epoch that predicted them best.
    """
    if hidden not in range(HIDDEN_STEP, MAX_HIDDEN + 1, HIDDEN_STEP):
        raise ModelError(f"hidden must be a multiple of {HIDDEN_STEP}, up to {MAX_HIDDEN}")
    if epochs < 1:
        raise ModelError("training takes at least one epoch")
    kinds = [ride_type] if isinstance(ride_type, RideType) else ride_types_named(ride_type)
    rides = of_type(examples, *kinds)
    chosen = {kind.id for kind in kinds}
    others = [ride for ride in examples if pretrain and ride.ride_type not in chosen]
    studied = [*rides, *others]
    about: dict[str, Any] = {
        "ride_type": getattr(ride_type, "name", ride_type), "rides": len(rides),
        "other_rides": len(others), "seed": seed,
    }  # fmt: skip
    held_out: list[Example] = []
    if early_stopping and any(fold := folds(rides, N_FOLDS, seed)):
        held_out = [ride for ride, number in zip(rides, fold, strict=True) if number == 0]
        rides = [ride for ride, number in zip(rides, fold, strict=True) if number != 0]

    trainer = Trainer([*rides, *others], hidden, seed)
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
    best.manners = Manners.fit(studied)
    best.signatures = np.array([signature(ride.elements[:-1]) for ride in studied])
    best.about = about | {"held_out": len(held_out), "curve": [list(epoch) for epoch in curve]}
    return best
