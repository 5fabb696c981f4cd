"""`rctai train`"""

from pathlib import Path

import click

from rctai.commands._learning import check_output, output_options, read, sources
from rctai.rides import DEFAULT_TYPE, ride_types_named


@click.command()
@sources
@output_options
@click.option(
    "--ride-type", default=DEFAULT_TYPE.short_name, help="The type to learn, a comma list, or any."
)
@click.option("--hidden", default=32, help="Units in each LSTM layer, a multiple of 16.")
@click.option("--epochs", default=20, type=click.IntRange(1, 10_000), help="Passes, at most.")
@click.option("--pretrain/--no-pretrain", default=True, help="Study other coaster types first.")
@click.option(
    "--early-stopping/--no-early-stopping",
    default=True,
    help="Hold out a tenth of the rides, and keep the epoch that predicts them best.",
)
def command(
    paths: tuple[Path, ...],
    out: Path,
    ride_type: str,
    hidden: int,
    epochs: int,
    pretrain: bool,
    early_stopping: bool,
    seed: int,
    overwrite: bool,
) -> None:
    """Train a model on designs, folders of them, or .jsonl piece lists.

    With no DIR, it reads the games' own track folders.
    """
    from tqdm import tqdm

    from rctai.model.corpus import of_type

    kinds = ride_types_named(ride_type)
    check_output(out, overwrite)
    examples = read(paths)
    n_rides = len(of_type(examples, *kinds))
    title = kinds[0].title if len(kinds) == 1 else f"{len(kinds)} types"
    click.echo(f"{title}: {n_rides} rides. Other coasters: {len(examples) - n_rides}.")

    from rctai.training import PRETRAINING_EPOCHS, Epoch, train

    n_epochs = epochs + PRETRAINING_EPOCHS * (pretrain and len(examples) > n_rides)
    with tqdm(total=n_epochs, unit="epoch", disable=None, leave=False) as bar:

        def draw(epoch: Epoch) -> None:
            held_out = f"held out {epoch.held_out_loss:.3f}" if epoch.held_out_loss else ""
            curve = "#" * min(round(20 * (epoch.held_out_loss or epoch.loss)), 40)
            bar.write(f"{epoch.stage:<11}  loss {epoch.loss:.3f}  {held_out:<14}  {curve}")
            bar.update()

        model = train(
            examples, ride_type, hidden=hidden, epochs=epochs, pretrain=pretrain,
            early_stopping=early_stopping, seed=seed, on_epoch=draw,
        )  # fmt: skip
    model.save(out, overwrite)
    click.echo(f"Saved {out}. Use it with --model.")
