"""Fits an evaluator to self-play, in TensorFlow.

python -m pokeai.battle.mixed.training OUT.safetensors
"""

import random
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click
import numpy as np
from numpy.typing import NDArray

from pokeai.battle.judgement import Weights
from pokeai.battle.mixed._practice import practise
from pokeai.battle.mixed._value import SIZES
from pokeai.battle.mixed.dealing import deal
from pokeai.battle.mixed.evaluator import SHAPES, Evaluator
from pokeai.battle.position import Battle
from pokeai.files import refuse_to_replace

WHIM = 0.06  # the share of choices made at random, so that it meets what a search will meet
MAX_STEPS = 120
MEMORY = 0.8  # how much of the next position's correction a position inherits
BATCH = 512
ROUNDS_KEPT = 4
FIRST_RATE, LAST_RATE = 4e-3, 3e-4
ALIVE, OUT = SIZES["traits"], SIZES["traits"] + 2  # among a member's numbers

Floats = NDArray[np.floating[Any]]


def targets_of(scores: Floats, values: Floats, memory: float) -> Floats:
    """TD(lambda), less the luck: each step adds only what looking a turn ahead corrected."""
    targets = values.copy()
    for i in reversed(range(len(values) - 1)):
        targets[i] += memory * (targets[i + 1] - scores[i + 1])
    return np.clip(targets, -1, 1)


def play(evaluator: Evaluator | None, games: int, rng: random.Random) -> list[Floats]:
    """Members, conditions and targets. With no evaluator yet, the default Weights play."""
    score = evaluator._core if evaluator else vars(Weights())
    rows = []
    for _ in range(games):
        battle = Battle.start(deal(6, rng), deal(6, rng), sleep_clause=True)
        *inputs, scores, values = practise(
            battle._core, score, rng.getrandbits(64), WHIM, MAX_STEPS
        )
        targets = targets_of(scores, values, MEMORY if evaluator else 0.95)
        rows.append([*inputs, targets])
    return [np.concatenate(column) for column in zip(*rows, strict=True)]


def logits_of(layers: dict[str, Any], members: Any, conditions: Any) -> Any:
    """The network that the core runs."""
    import tensorflow as tf

    def dense(name: str, inputs: Any) -> Any:
        flat = tf.reshape(inputs, (-1, inputs.shape[-1]))
        units = tf.nn.relu(tf.nn.bias_add(flat @ layers[name], layers[f"{name}_bias"]))
        return tf.reshape(units, (*inputs.shape[:-1], -1))

    units = dense("member", members)
    team, out = (tf.reduce_sum(units * members[..., k, None], 2) for k in (ALIVE, OUT))
    sides = dense("side", tf.concat([team, out, conditions], -1))
    clash = dense("clash", tf.concat([sides, sides[:, ::-1]], -1))
    seats = tf.reduce_sum(tf.concat([clash, team], -1) * layers["output"], -1)
    return seats[:, 0] - seats[:, 1]


def train(rounds: int, games: int, seed: int) -> Iterator[tuple[Evaluator, float]]:
    """After each round of self-play and fitting: the evaluator, and its root mean square error."""
    import keras
    import tensorflow as tf

    rng, shuffler = random.Random(seed), np.random.default_rng(seed)
    first = {
        name: shuffler.normal(0, 0.7 / np.sqrt(shape[0]) if shape[1:] else 0.02, shape)
        for name, shape in SHAPES.items()
    }
    layers = {name: tf.Variable(each, dtype="float32") for name, each in first.items()}
    variables = list(layers.values())
    optimiser = keras.optimizers.Adam()
    optimiser.build(variables)

    def fit(members: Any, conditions: Any, targets: Any) -> Any:
        with tf.GradientTape() as tape:
            logits = logits_of(layers, members, conditions)
            loss = tf.reduce_mean(
                tf.nn.sigmoid_cross_entropy_with_logits((targets + 1) / 2, logits)
            )
        optimiser.apply(tape.gradient(loss, variables))
        return tf.reduce_mean((tf.tanh(logits / 2) - targets) ** 2)

    step = tf.function(fit, jit_compile=True)
    evaluator = None
    kept: deque[list[Floats]] = deque(maxlen=ROUNDS_KEPT)
    for each in np.geomspace(FIRST_RATE, LAST_RATE, rounds):
        kept.append(play(evaluator, games, rng))
        optimiser.learning_rate = each
        for columns in kept:  # the newest last
            order = shuffler.permutation(len(columns[0]))
            batches = np.resize(order, (len(order) // BATCH + 1, BATCH))
            errors = [step(*(column[batch] for column in columns)) for batch in batches]
        evaluator = Evaluator({name: layer.numpy() for name, layer in layers.items()})
        yield evaluator, float(np.sqrt(np.mean(errors)))


@click.command(context_settings={"show_default": True})
@click.argument("out", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--rounds", default=30, type=click.IntRange(1))
@click.option("--games", default=1500, type=click.IntRange(1, 20_000), help="In each round.")
@click.option("--seed", default=0, type=click.IntRange(0))
def main(out: Path, rounds: int, games: int, seed: int) -> None:
    """Writes OUT after each round."""
    try:
        refuse_to_replace(out)
    except FileExistsError as error:
        raise click.ClickException(str(error)) from error
    command = f"python -m {__spec__.name} OUT --rounds {rounds} --games {games} --seed {seed}"
    for n, (evaluator, miss) in enumerate(train(rounds, games, seed), 1):
        evaluator.save(out, command)
        click.echo(f"round {n}: off by {50 * miss:.2f} points of winning chance")


if __name__ == "__main__":
    main()
