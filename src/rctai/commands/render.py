"""`rctai render`"""

from pathlib import Path

import click


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .png or .svg file.  [default: the first FILE's name with .png, in this folder]",
)
@click.option("--view", type=click.IntRange(0, 3), help="Turn the ride by this many quarters.")
@click.option("--overwrite", is_flag=True, help="Replace the picture if it exists.")
def command(files: tuple[Path, ...], out: Path | None, view: int | None, overwrite: bool) -> None:
    """Draw a design, or a contact sheet of several files or a folder."""
    from collections.abc import Iterator

    from rctai.design import Design
    from rctai.pictures.pages import render, why_undrawable
    from rctai.td6 import load, scan

    skipped = []

    def skip(reason: object) -> None:
        skipped.append(reason)
        click.echo(f"Left out {reason}", err=True)

    def drawable() -> Iterator[Design]:
        for path, design in scan(files, skip):
            if reason := why_undrawable(design):
                skip(f"{path}: {reason}")
            else:
                yield design

    out = out or Path(f"{files[0].resolve().stem}.png")
    is_one_file = len(files) == 1 and not files[0].is_dir()
    render(load(files[0]) if is_one_file else drawable(), out, view=view, overwrite=overwrite)
    click.echo(f"Wrote {click.format_filename(out)}")
    if skipped:
        raise SystemExit(1)
