from pathlib import Path
from typing import Any

import click

from rctai.commands._brief import brief_options


@click.command()
@click.option("--count", "-n", default=10, help="How many coasters the folder should hold.")
@click.option("--out", "-o", type=click.Path(file_okay=False, path_type=Path), default="coasters")
@click.option("--jobs", "-j", type=int, help="Cores to use. All if not given.")
@click.option("--gallery", is_flag=True, help="Also write gallery.html, to sort and filter them.")
@click.option("--install", is_flag=True, help="Also copy them into OpenRCT2's track folder.")
@brief_options
def command(count: int, out: Path, gallery: bool, install: bool, **options: Any) -> None:
    """Generate coasters as .td6 files, of any of the types that `rctai types` lists.

    Run the same command again to resume a batch, or with a larger --count to add to it.
    """
    from statistics import median

    from tqdm import tqdm

    from rctai.files import refuse_to_replace
    from rctai.products.batch import RECIPE, TABLE, generate_into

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
    if batch.warning:
        click.echo(batch.warning)
    if gallery:
        from rctai.gallery import write_gallery

        write_gallery(batch.paths, page, overwrite=True, progress=True)
        click.echo(f"Open {page} to see them.")
    if install:
        from rctai import install as installing

        click.echo(installing.report(installing.install(batch.paths)))
