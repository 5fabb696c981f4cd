"""Telling the user how runs have ended."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from pokeai.runs.record import Run


def announce(play: Callable[[], Sequence["Run"]]) -> None:
    """Exits with 1 unless every run has finished, and with 130 after Ctrl-C."""
    try:
        results = play()
    except KeyboardInterrupt:
        click.echo("Stopped. Add --resume to go on.", err=True)
        raise SystemExit(130) from None
    for run in results:
        for job in run.jobs:
            click.echo(job)
        click.echo(run, err=run.status != "finished")
        for change in run.changes:
            click.echo(f"  {change}")
        if run.final_save not in (None, "final.sav"):
            click.echo(f"  final.sav has been played on, so this run's save is {run.final_save}")
        elif run.final_save and run.jobs:
            click.echo(f"Your game is saved in {run.folder / run.final_save}")
    if any(run.status != "finished" for run in results):
        raise SystemExit(1)
