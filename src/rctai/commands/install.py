"""`rctai install`"""

from pathlib import Path

import click

from rctai.commands._skipping import skipping_bad_files


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--user-folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="OpenRCT2's user folder, if it is not in the usual place.",
)
def command(files: tuple[Path, ...], user_folder: Path | None) -> None:
    """Copy designs, or folders of them, into OpenRCT2. Nothing is overwritten."""
    from rctai.install import install, report

    with skipping_bad_files() as skip:
        if not (installed := install(files, user_folder, skip)):
            raise click.ClickException("there is no design to install")
        click.echo(report(installed))
