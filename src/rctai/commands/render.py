"""`rctai render`"""

from dataclasses import replace
from pathlib import Path

import click

from rctai.commands._skipping import skipping_bad_files


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="A .png, .svg or .html file.  [default: the first FILE's name with .png, in this folder]",
)
@click.option("--view", type=click.IntRange(0, 3), help="Turn the ride by this many quarters.")
@click.option("--overwrite", is_flag=True, help="Replace the picture if it exists.")
def command(files: tuple[Path, ...], out: Path | None, view: int | None, overwrite: bool) -> None:
    """Draw a design or a draft, or a contact sheet of several files or a folder.

    With --out NAME.html, write a gallery to sort and filter them instead.
    """
    from rctai.pictures.pages import drawable_designs, render
    from rctai.pictures.setting import Subject, setting_of
    from rctai.track.piece_list import open_design

    out = out or Path(f"{files[0].resolve().stem}.png")
    with skipping_bad_files() as skip:
        if out.suffix.lower() == ".html":
            from rctai.gallery import write_gallery

            write_gallery(files, out, view=view, overwrite=overwrite, progress=True, on_error=skip)
        elif len(files) == 1 and not files[0].is_dir():
            design = replace(open_design(files[0]), name=files[0].stem)
            render([Subject(design, setting_of(files[0]))], out, view=view, overwrite=overwrite)
        else:
            designs = (subject for _, subject in drawable_designs(files, skip))
            render(designs, out, view=view, overwrite=overwrite)
        click.echo(f"Wrote {click.format_filename(out)}")
