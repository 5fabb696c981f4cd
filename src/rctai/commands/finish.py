from pathlib import Path
from typing import Any

import click

from rctai.commands._brief import brief_options
from rctai.commands._caveats import echo_caveats


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--out", "-o", type=click.Path(file_okay=False, path_type=Path), default="coasters")
@click.option("--count", "-n", default=3, help="How many endings to offer.")
@brief_options
def command(file: Path, out: Path, count: int, **options: Any) -> None:
    """Close an open design, a draft or a list of pieces."""
    from rctai.files import write_new_file
    from rctai.products.finishing import finish
    from rctai.track.piece_list import is_design_file, open_design, open_track

    opener = open_design if is_design_file(file) else open_track
    endings = finish(opener(file, options["ride_type"]), count, **options)
    out.mkdir(parents=True, exist_ok=True)
    name = file.stem.replace(".", " ")  # the game shows a name up to its first dot
    for number, design in enumerate(endings, 1):
        path = write_new_file(out / f"{name} ending {number}{design.suffix}", design.to_bytes())
        excitement, intensity, nausea = design.stats[:3]
        click.echo(
            f"{path}: {len(design.elements)} pieces, excitement {excitement:.2f},"
            f" intensity {intensity:.2f}, nausea {nausea:.2f}"
        )
        echo_caveats(design)
