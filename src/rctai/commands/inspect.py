"""`rctai inspect`"""

from pathlib import Path

import click

from rctai.commands._skipping import skipping_bad_files


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each file.")
def command(files: tuple[Path, ...], as_json: bool) -> None:
    """Explain designs, or folders of them. Roller coasters are checked, ridden and rated."""
    import json

    from rctai.design.td6 import design_files, load
    from rctai.errors import RctaiError, one_line
    from rctai.simulation.inspection import inspect

    with skipping_bad_files() as skip:
        if not (paths := list(design_files(files, skip))):
            raise click.ClickException("there is no design to inspect")
        for path in paths:
            try:
                report = inspect(load(path))
            except (RctaiError, OSError) as error:
                skip(error)
                if as_json:
                    click.echo(json.dumps({"file": str(path), "error": one_line(error)}))
                continue
            if as_json:
                click.echo(json.dumps({"file": str(path)} | report.as_dict()))
            else:
                click.echo(f"{click.format_filename(path)}: {report}")
