"""`rctai install`"""

from pathlib import Path

import click

from rctai.commands._skipping import skipping_bad_files


@click.command()
@click.argument("files", nargs=-1, type=click.Path(path_type=Path))
@click.option("--plugin", is_flag=True, help="Install the plugin that suggests pieces in the game.")
@click.option(
    "--user-folder",
    type=click.Path(file_okay=False, path_type=Path),
    help="OpenRCT2's user folder, if it is not in the usual place.",
)
def command(files: tuple[Path, ...], plugin: bool, user_folder: Path | None) -> None:
    """Copy designs, or folders of them, into OpenRCT2. Nothing is overwritten."""
    from rctai.install import install, install_plugin, report

    if not files and not plugin:
        raise click.UsageError("name some designs, or give --plugin")
    if plugin:
        click.echo(f"Installed {click.format_filename(install_plugin(user_folder))}")
        click.echo(
            'Run `rctai serve`, restart OpenRCT2 and open "Coaster suggestions" in its map menu.'
        )
    if files:
        with skipping_bad_files() as skip:
            if not (installed := install(files, user_folder, skip)):
                raise click.ClickException("there is no design to install")
            click.echo(report(installed))
