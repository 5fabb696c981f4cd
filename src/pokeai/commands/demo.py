from pathlib import Path

import click


@click.command()
@click.option("--seed", default=0, help="Moves the strollers and rolls the battles' dice.")
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), help="Also draw to this .png file."
)
def command(seed: int, out: Path | None) -> None:
    """Explore a practice world blind, and show what was learnt. Needs no ROM."""
    from pokeai.demo import tour

    if out and out.suffix.lower() != ".png":
        raise click.BadParameter("the name must end in .png", param_hint="--out")
    result = tour(seed)
    if out:
        result.draw(out)
    click.echo(result)
