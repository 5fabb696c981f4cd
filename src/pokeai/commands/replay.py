from pathlib import Path
from typing import Any

import click

from pokeai.commands import _options


@click.command()
@click.argument("run_dir", type=click.Path(file_okay=False, path_type=Path))
@_options.rom
@_options.watch
@_options.speed
@_options.video
def command(**options: Any) -> None:
    """Play a run again from its buttons alone, and check that it ends the same."""
    from pokeai.runs.replay import replay

    run = replay(progress=True, **options)
    click.echo(f"{run.folder}: {run.frames:,} frames replayed to the same final state")
