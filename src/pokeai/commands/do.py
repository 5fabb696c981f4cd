from typing import Any

import click

from pokeai.commands import _options, _runs


@click.command()
@click.argument("jobs", metavar="JOB...", nargs=-1)
@_options.save
@_options.state
@_options.rom
@_options.free_hand
@_options.seed
@_options.run_dir
@_options.resume
@_options.watch
@_options.speed
@_options.video
def command(jobs: tuple[str, ...], **options: Any) -> None:
    """Do chores in your save, and leave the result in a run folder's final.sav.

    Give each job in quotes, with the game's names in any letter case:

    \b
      "go Mauville City"   "catch Ralts"     "teach Mudkip Rock Tomb over Bide"
      "heal"               "train Ralts 20"  "deposit Zigzagoon"
      "buy 5 Potion"       "beat Roxanne"    "withdraw Zigzagoon"
    """
    from pokeai.runs.doing import do

    _runs.announce(lambda: [do(*jobs, progress=True, **options)])
