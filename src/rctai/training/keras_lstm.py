"""The network in TensorFlow, for training and tuning. Nothing else imports TensorFlow."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from rctai.errors import RctaiError
from rctai.model.model import Floats, Model
from rctai.model.tokens import menu_of
from rctai.model.windows import BLANK, Encoded
from rctai.pieces import PIECES

os.environ.setdefault("KERAS_BACKEND", "tensorflow")
# Its notes on missing GPUs and on oneDNN alarm people, and neither helps so small a network.
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
try:
    import keras as keras
    import tensorflow as tf
except ModuleNotFoundError as error:
    raise RctaiError("training needs TensorFlow: pip install 'classic-game-ai[train]'") from error

__all__ = ["KerasLstm", "Tensor", "keras", "learn", "tf"]

Tensor = Any
TABLES = "embedding", "type_embedding", "output_kernel", "output_bias", "type_bias"


class KerasLstm:
    """Holds the same arrays as `Model.weights`, as variables."""

    def __init__(self, model: Model) -> None:
        weights = model.weights
        self.variables = {name: keras.Variable(weights[name]) for name in TABLES}
        self.layers = []
        for name in ("first", "second"):
            parts = [f"{name}_{part}" for part in ("kernel", "recurrent", "bias")]
            layer = keras.layers.LSTM(len(weights[parts[1]]), return_sequences=True)
            layer.supports_masking = True  # it does, but Keras warns unless this is said
            layer.build((None, None, len(weights[parts[0]])))
            layer.set_weights([weights[part] for part in parts])
            self.variables |= zip(parts, layer.weights, strict=True)
            self.layers.append(layer)
        starts = [PIECES[piece].start for piece, _ in model.tokens]
        self.join_veto = _veto([[p.end == start for start in starts] for p in PIECES])
        menus = (set(menu_of(number)) for number in model.ride_types)
        self.menu_veto = _veto([[token in menu for token in model.tokens] for menu in menus])

    def weights(self) -> dict[str, Floats]:
        return {name: variable.numpy() for name, variable in self.variables.items()}

    def logits(
        self, batch: Encoded, tables: Mapping[str, Tensor] | None = None, dropout: float = 0.0
    ) -> Tensor:
        """For windows of pieces. The state stays as it was over a BLANK.

        `tables` stand in for the variables of the same names.
        """
        table = {**self.variables, **(tables or {})}
        pieces, ride_types = tf.maximum(batch.pieces, 0), tf.maximum(batch.ride_types, 0)
        embedded = tf.gather(table["embedding"], pieces)
        embedded += tf.gather(table["type_embedding"], ride_types)
        stages = [tf.concat([embedded, batch.features], axis=-1)]
        for layer in self.layers:
            stages.append(layer(tf.nn.dropout(stages[-1], dropout / 2), mask=batch.pieces != BLANK))
        everything = tf.nn.dropout(tf.concat(stages, axis=-1), dropout)
        by_type = table["type_bias"] + table["output_bias"] + self.menu_veto
        logits = everything @ table["output_kernel"] + tf.gather(by_type, ride_types)
        return logits + tf.gather(self.join_veto, pieces)


def _veto(allowed: Sequence[Sequence[bool]]) -> Tensor:
    return tf.constant(np.where(allowed, 0, -1e9), "float32")


def learn(
    losses: Callable[[Encoded, Tensor], Tensor], variables: Sequence[Tensor], optimizer: Any
) -> Callable[[Encoded], Tensor]:
    """Compiles one step down the mean of `losses(batch, targets)`, leaving out BLANK targets."""

    def step(batch: Encoded) -> Tensor:
        counts = tf.cast(batch.targets != BLANK, "float32")
        with tf.GradientTape() as tape:
            total = tf.reduce_sum(losses(batch, tf.maximum(batch.targets, 0)) * counts)
            loss = total / tf.maximum(tf.reduce_sum(counts), 1)
        gradients = map(tf.convert_to_tensor, tape.gradient(loss, variables))
        optimizer.apply(list(gradients), variables)
        return loss

    optimizer.build(variables)
    compiled: Callable[[Encoded], Tensor] = tf.function(step)  # XLA would ignore the seed
    return compiled
