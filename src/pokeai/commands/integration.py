from pathlib import Path

import click

from pokeai.commands import _options


@click.command()
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@_options.rom
def command(folder: Path, rom: Path | None) -> None:
    """Write a Gym Retro integration into FOLDER, for `stable_retro.make`."""
    from pokeai.emerald.integration import write_integration

    click.echo(write_integration(folder, rom))
