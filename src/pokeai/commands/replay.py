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
@click.option(
    "--export",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write observations and actions to this new .npz file.",
)
@click.option(
    "--observe",
    type=click.Choice(["screen", "state", "both"], case_sensitive=False),
    help="What the export's observations hold.  [default: both]",
)
@click.option(
    "--frames-per-step", type=int, help="The frames in each step of the export.  [default: 16]"
)
def command(
    export: Path | None, observe: str | None, frames_per_step: int | None, **options: Any
) -> None:
    """Play a run again from its buttons alone, and check that it ends the same."""
    import pokeai

    settings = {"observe": observe, "frames_per_step": frames_per_step}
    given: dict[str, Any] = {name: value for name, value in settings.items() if value is not None}
    if not export:
        if given:
            raise click.UsageError("--observe and --frames-per-step need --export")
        run = pokeai.replay(progress=True, **options)
        click.echo(f"{run.folder}: {run.frames:,} frames replayed to the same final state")
    elif options["watch"] or options["video"]:
        raise click.UsageError("--export does not go with --watch or --video: replay twice")
    else:
        shown = pokeai.export(options["run_dir"], export, options["rom"], progress=True, **given)
        click.echo(f"{export}: {sum(shown.lengths):,} steps, which end in the run's final state")
