"""Options that several commands share."""

from pathlib import Path

import click

FILE = click.Path(dir_okay=False, path_type=Path)

rom = click.option(
    "--rom",
    type=click.Path(path_type=Path),
    help="Your copy of the English Emerald, .gba or .zip.  [default: $POKEAI_ROM]",
)
seed = click.option(
    "--seed", type=click.IntRange(0), help="One seed repeats its run.  [default: 0]"
)
run_dir = click.option(
    "--run-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to keep the run.  [default: a new folder in runs/]",
)
resume = click.option(
    "--resume", is_flag=True, help="Go on with the run in --run-dir, or the latest."
)
state = click.option("--state", type=FILE, help="Start from this mGBA or Gym Retro save state.")
save = click.option("--save", type=FILE, help="Start from this battery save (.sav).")
free_hand = click.option(
    "--free-hand",
    is_flag=True,
    help="Let the agent replace moves, evolve, spend and sell what your save came with.",
)
watch = click.option("--watch", is_flag=True, help="Show the game in a window.")
speed = click.option(
    "--speed",
    default=1.0,
    type=click.FloatRange(0.1, 1000),
    help="How many times faster than life the window and the video go.",
)
video = click.option("--video", type=FILE, help="Record to this .mp4 file.")
