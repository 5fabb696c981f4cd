from pathlib import Path
from typing import Any

import click

from pokeai.commands import _options, _runs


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
@_options.seed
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
@_options.run_dir
@_options.resume
@_options.state
@_options.save
@_options.free_hand
@click.option("--runs", type=click.IntRange(1), help="Play this many seeds, several at a time.")
@click.option("--jobs", type=click.IntRange(1), help="Processes for --runs.  [default: all cores]")
@_options.watch
@_options.speed
@_options.video
def command(runs: int | None, jobs: int | None, **options: Any) -> None:
    """Play Pokémon Emerald unaided, and keep the run in a folder."""
    from pokeai.runs import folders
    from pokeai.runs.batch import play_many
    from pokeai.runs.playing import play

    if runs is None and options["resume"]:
        options["run_dir"] = Path(options["run_dir"] or folders.latest())
    if runs is None and not (options["resume"] and folders.is_batch(options["run_dir"])):
        _runs.announce(lambda: [play(progress=True, **options)])
    else:
        _runs.announce(lambda: play_many(runs=runs, jobs=jobs, progress=True, **options))
