from pathlib import Path
from typing import Any

import click

from rctai.commands._brief import brief_options
from rctai.commands._caveats import echo_caveats


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--out", "-o", type=click.Path(path_type=Path), help="Beside FILE if not given.")
@click.option("--share", default=0.25, help="The most of its pieces that may change.")
@brief_options
def command(file: Path, out: Path | None, **options: Any) -> None:
    """Edit a closed design toward a brief, and say what changed."""
    from rctai.design.td6 import load
    from rctai.files import refuse_to_replace, write_new_file
    from rctai.products.improving import improve

    beside = out is None or out.is_dir()
    if out and not beside:
        refuse_to_replace(out)
    result = improve(load(file), **options)
    if result.design == result.before:
        click.echo("Found nothing better; try more --effort.")
        return
    if beside or out is None:
        name = f"{file.stem.replace('.', ' ')} improved{result.design.suffix}"
        out = write_new_file((out or file.parent) / name, result.design.to_bytes())
    else:
        result.design.save(out)
    click.echo(f"{result}\nSaved as {out}")
    echo_caveats(result.design)
