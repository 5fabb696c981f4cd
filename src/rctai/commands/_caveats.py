"""What a player should know about a design that a command has just written."""

from typing import TYPE_CHECKING

import click

from rctai.simulation._ratings import MAX_INTENSITY

if TYPE_CHECKING:
    from rctai.design import Design


def echo_caveats(design: "Design") -> None:
    from rctai.simulation.inspection import inspect

    report = inspect(design)
    caveats = [f"{effect}, as {shortfall}" for effect, shortfall in report.penalties]
    if design.stats.intensity > MAX_INTENSITY:
        hardest = f"its hardest turn is {design.stats.max_lateral_g:.1f} G"
        caveats += [f"few guests will ride at an intensity over 10; {hardest}"]
    for caveat in caveats + report.warnings:
        click.echo(f"  Warning: {caveat}")
