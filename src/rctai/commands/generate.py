from pathlib import Path
from shlex import quote
from typing import Any

import click

from rctai.commands._brief import brief_options


@click.command()
@click.option("--count", "-n", default=10, help="How many coasters the folder should hold.")
@click.option("--out", "-o", type=click.Path(file_okay=False, path_type=Path), default="coasters")
@click.option("--jobs", "-j", type=int, help="Cores to use. All if not given.")
@click.option("--gallery", is_flag=True, help="Also write gallery.html, to sort and filter them.")
@click.option("--install", is_flag=True, help="Also copy them into OpenRCT2's track folder.")
@click.option(
    "--aim",
    type=click.Choice(["excitement", "profit"], False),
    default="excitement",
    help="Profit seeks the quickest payback.",
)
@click.option("--shape", help="out-and-back, twister, figure-eight or l-shape.  [default: a mix]")
@click.option("--like", multiple=True, metavar="FILE...", help="Rides whose manner to follow.")
@click.argument("more_like", nargs=-1, metavar="")
@click.option(
    "--park",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Make them for sites in this .park, SV6 or SC6, of the types that it has researched.",
)
@click.option("--area", metavar="X,Y,W,H", help="The park's tiles that they may take.")
@click.option("--together", is_flag=True, help="They all fit in the park, each of another type.")
@click.option("--budget", type=float, metavar="POUNDS", help="In place of the park's cash.")
@click.option("--ignore-research", is_flag=True, help="Allow types that the park lacks.")
@brief_options
def command(count: int, out: Path, gallery: bool, install: bool, **options: Any) -> None:
    """Generate coasters as .td6 files, of any of the types that `rctai types` lists.

    Run the same command again to resume a batch, or with a larger --count to add to it.
    """
    from statistics import median

    from tqdm import tqdm

    from rctai.files import refuse_to_replace
    from rctai.products.batch import RECIPE, TABLE, generate_into

    if (more := options.pop("more_like")) and not options["like"]:
        raise click.UsageError(f"Got unexpected extra argument ({more[0]})")
    options["like"] += more
    page = out / "gallery.html"
    if page.exists():
        from rctai.gallery import is_gallery

        if (out / RECIPE).exists() and is_gallery(page):  # the batch's own, which must keep up
            gallery = True
        elif gallery:
            refuse_to_replace(page)
    with tqdm(total=count, unit=" coasters", disable=None, leave=False) as bar:
        batch = generate_into(out, count, on_coaster=bar.update, **options)
    best = max(batch.rows, key=lambda row: row.excitement)
    click.echo(
        f"{len(batch.rows)} coaster{'s' * (len(batch.rows) > 1)} in {out} ({batch.n_new} new,"
        f" seed {batch.seed}), listed in {TABLE}."
        f" Median excitement {median(row.excitement for row in batch.rows):.2f};"
        f" the best is {Path(best.file).stem}, at {best.excitement:.2f}."
    )
    paybacks = [r.earnings.payback for r in batch.rows if r.earnings and r.earnings.payback]
    if options["aim"] == "profit" and paybacks:
        click.echo(f"Median payback {median(paybacks):.2f} of the game's hours.")
    if batch.warning:
        click.echo(batch.warning)
    if batch.park:
        click.echo(f"To build them in the game: rctai serve --batch {quote(str(out))}")
    if gallery:
        from rctai.gallery import write_gallery

        write_gallery(batch.paths, page, overwrite=True, progress=True)
        click.echo(f"Open {page} to see them.")
    if install:
        from rctai import install as installing

        click.echo(installing.report(installing.install(batch.paths)))
