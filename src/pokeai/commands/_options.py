"""Options that several commands share."""

from pathlib import Path

import click

rom = click.option(
    "--rom",
    type=click.Path(path_type=Path),
    help="Your copy of the English Emerald, .gba or .zip.  [default: $POKEAI_ROM]",
)
watch = click.option("--watch", is_flag=True, help="Show the game in a window.")
speed = click.option(
    "--speed",
    default=1.0,
    type=click.FloatRange(0.1, 1000),
    help="How many times faster than life the window and the video go.",
)
video = click.option(
    "--video", type=click.Path(dir_okay=False, path_type=Path), help="Record to this .mp4 file."
)
