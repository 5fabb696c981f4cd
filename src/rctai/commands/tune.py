"""`rctai tune`"""

from pathlib import Path

import click

from rctai.commands._learning import check_output, model_option, output_options


@click.command()
@model_option
@output_options
@click.option("--rounds", default=30, type=click.IntRange(1, 10_000))
@click.option(
    "--games", default=6000, type=click.IntRange(1, 200_000), help="Played in each round."
)
@click.option(
    "--loyalty",
    default=0.1,
    type=click.FloatRange(0, 100),
    help="How hard to hold on to the starting model's habits.",
)
def command(
    model_file: Path | None,
    out: Path,
    overwrite: bool,
    seed: int,
    rounds: int,
    games: int,
    loyalty: float,
) -> None:
    """Fine-tune a model, by reinforcement learning, to close exciting circuits."""
    from tqdm import tqdm

    from rctai.model.model import Model

    model = Model.load(model_file) if model_file else Model.default()
    check_output(out, overwrite)

    from rctai.training.tuning import Round, tune

    with tqdm(total=rounds, unit="round", disable=None, leave=False) as bar:

        def show(result: Round) -> None:
            bar.write(f"closed {result.closed:6.1%}  median excitement {result.excitement:.2f}")
            bar.update()

        model = tune(model, rounds=rounds, games=games, loyalty=loyalty, seed=seed, on_round=show)
    model.save(out, overwrite)
    click.echo(f"Saved {out}. Use it with --model.")
