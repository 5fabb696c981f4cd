"""What the commands that make and measure models have in common."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rctai.model.corpus import Example

WHERE_TO_GET_DESIGNS = (
    "RollerCoaster Tycoon 2 keeps its own in its Tracks folder, the game saves yours with"
    " 'Save track design', and github.com/seanfisk/rct2-game-objects has many more"
)

sources = click.argument(
    "paths", metavar="[DIR]...", nargs=-1, type=click.Path(exists=True, path_type=Path)
)
model_option = click.option(
    "--model",
    "model_file",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A model from `rctai train` or `rctai tune`, in place of the shipped one.",
)


def output_options(command: Callable[..., None]) -> Callable[..., None]:
    file = click.Path(dir_okay=False, path_type=Path)
    for option in (
        click.option("--seed", default=0, type=click.IntRange(0, 2**31 - 1)),
        click.option("--overwrite", is_flag=True, help="Replace the model file if it exists."),
        click.option("--out", required=True, type=file, help="The model file to write."),
    ):
        command = option(command)
    return command


def read(paths: Sequence[Path]) -> "list[Example]":
    """The coasters at these paths or, given none, in the games' folders."""
    from rctai.model.corpus import read_examples
    from rctai.openrct2.game_folders import track_folders

    examples = read_examples(
        paths or track_folders(), lambda error: click.echo(f"Skipped: {error}", err=True)
    )
    if not examples:
        where = ", ".join(map(str, paths)) or "the games' track folders"
        raise click.ClickException(f"no coaster designs in {where}. {WHERE_TO_GET_DESIGNS}.")
    return examples


def check_output(out: Path, overwrite: bool) -> None:
    """Fails now, not after minutes of work."""
    from tempfile import TemporaryFile

    if out.exists() and not overwrite:
        raise click.ClickException(f"{out} exists; choose another name or pass --overwrite")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=out.parent).close()
    except OSError as error:
        raise click.ClickException(f"cannot write {out}: {error.strerror}") from None
