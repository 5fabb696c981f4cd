from pathlib import Path
from typing import Any

import click

from pokeai.commands import _options

_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@_options.rom
@click.option(
    "--until",
    metavar="MILESTONE",
    help="starter, pokedex, a badge such as stone-badge, hall-of-fame, or next; if blind,"
    " also a town such as rustboro-city."
    "  [default: next with a save or a state, else the end; if blind, oldale-town]",
)
@click.option(
    "--hours",
    type=float,
    help="Explore blind until the run has lasted so many hours of game time, in place of --until.",
)
@click.option("--seed", type=click.IntRange(0), help="One seed repeats its run.  [default: 0]")
@click.option(
    "--starter",
    metavar="NAME",
    help="mudkip, torchic, treecko, one of a randomised game's three, or best."
    "  [default: mudkip, or best if randomised]",
)
@click.option(
    "--explore",
    type=click.Choice(["maps", "blind"], case_sensitive=False),
    help="Read the game's maps, or find the way by trying tiles.  [default: maps]",
)
@click.option(
    "--run-dir",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where to keep the run.  [default: a new folder in runs/]",
)
@click.option("--resume", is_flag=True, help="Go on with the run in --run-dir, or the latest.")
@click.option("--state", type=_FILE, help="Start from this mGBA or Gym Retro save state.")
@click.option("--save", type=_FILE, help="Start from this battery save (.sav).")
@click.option(
    "--free-hand",
    is_flag=True,
    help="Let the agent replace moves, evolve, spend and sell what your save came with.",
)
@click.option("--runs", type=click.IntRange(1), help="Play this many seeds, several at a time.")
@click.option("--jobs", type=click.IntRange(1), help="Processes for --runs.  [default: all cores]")
@_options.watch
@_options.speed
@_options.video
def command(runs: int | None, jobs: int | None, **options: Any) -> None:
    """Play Pokémon Emerald unaided, and keep the run in a folder."""
    from pokeai.runs.batch import play_many
    from pokeai.runs.playing import play

    try:
        if runs is None:
            results = [play(progress=True, **options)]
        else:
            results = play_many(runs=runs, jobs=jobs, progress=True, **options)
    except KeyboardInterrupt:
        click.echo("Stopped. Add --resume to go on.", err=True)
        raise SystemExit(130) from None
    for run in results:
        click.echo(run, err=run.status != "finished")
        for change in run.changes:
            click.echo(f"  {change}")
        if run.final_save not in (None, "final.sav"):
            click.echo(f"  final.sav has been played on, so this run's save is {run.final_save}")
    if any(run.status != "finished" for run in results):
        raise SystemExit(1)
