"""The network in TensorFlow, for training and tuning. Nothing else imports TensorFlow."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from rctai.errors import RctaiError
from rctai.model.model import Floats, Token, joins
from rctai.model.windows import BLANK, Encoded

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


class KerasLstm:
    """Holds the same arrays as `Model.weights`, as variables."""

    def __init__(self, tokens: Sequence[Token], weights: Mapping[str, Floats]) -> None:
        self.variables = {
            name: keras.Variable(weights[name])
            for name in ("embedding", "output_kernel", "output_bias")
        }
        self.layers = []
        for name in ("first", "second"):
            parts = [f"{name}_{part}" for part in ("kernel", "recurrent", "bias")]
            layer = keras.layers.LSTM(len(weights[parts[1]]), return_sequences=True)
            layer.supports_masking = True  # it does, but Keras warns unless this is said
            layer.build((None, None, len(weights[parts[0]])))
            layer.set_weights([weights[part] for part in parts])
            self.variables |= zip(parts, layer.weights, strict=True)
            self.layers.append(layer)
        starts, ends = np.transpose(joins(tokens))[:, :, None]
        columns = np.arange(len(tokens))
        self.veto = tf.constant(
            np.where((starts <= columns) & (columns < ends), 0, -1e9), "float32"
        )

    def weights(self) -> dict[str, Floats]:
        return {name: variable.numpy() for name, variable in self.variables.items()}

    def logits(
        self,
        pieces: Tensor,
        features: Tensor,
        extra_embedding: Tensor = 0.0,
        extra_output: Tensor = 0.0,
        dropout: float = 0.0,
    ) -> Tensor:
        """For windows of pieces. The state stays as it was over a BLANK.

        The extras are added to each piece's embedding and to the output kernel.
        """
        is_piece, pieces = pieces != BLANK, tf.maximum(pieces, 0)
        embedded = tf.gather(self.variables["embedding"], pieces) + extra_embedding
        stages = [tf.concat([embedded, features], axis=-1)]
        for layer in self.layers:
            stages.append(layer(tf.nn.dropout(stages[-1], dropout / 2), mask=is_piece))
        everything = tf.nn.dropout(tf.concat(stages, axis=-1), dropout)
        logits = everything @ (self.variables["output_kernel"] + extra_output)
        return logits + self.variables["output_bias"] + tf.gather(self.veto, pieces)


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
    compiled: Callable[[Encoded], Tensor] = tf.function(step)
    return compiled
