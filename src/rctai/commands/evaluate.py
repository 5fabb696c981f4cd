"""`rctai evaluate`"""

from pathlib import Path

import click

from rctai.commands._learning import model_option, read, sources
from rctai.rides import DEFAULT_TYPE, ride_types_named


@click.command()
@sources
@model_option
@click.option(
    "--ride-type", default=DEFAULT_TYPE.short_name, help="The type to score, a comma list, or any."
)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")
def command(
    paths: tuple[Path, ...], model_file: Path | None, ride_type: str, as_json: bool
) -> None:
    """Measure how well a model predicts each next piece of people's designs."""
    import json

    from rctai.model.corpus import of_type
    from rctai.model.evaluation import evaluate
    from rctai.model.model import Model

    kinds = ride_types_named(ride_type)
    model = Model.load(model_file) if model_file else None
    score = evaluate(of_type(read(paths), *kinds), model)
    if as_json:
        click.echo(json.dumps(score._asdict()))
        return
    click.echo(f"Rides:       {score.rides} ({score.pieces} pieces, {score.skipped} skipped)")
    click.echo(f"Perplexity:  {score.perplexity:.2f}")
    click.echo(f"In top five: {score.top5:.1%}")
