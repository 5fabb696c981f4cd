"""The options that make a Brief, for the commands that take one."""

from collections.abc import Callable
from typing import Any

import click

from rctai.search.styles import STYLES


def _names(_ctx: click.Context, _param: click.Parameter, values: tuple[str, ...]) -> str:
    return ",".join(values)


_PIECES: dict[str, Any] = {"metavar": "PIECES", "multiple": True, "callback": _names}
_OPTIONS = [
    click.option(
        "--ride-type",
        metavar="NAMES",
        help="As `rctai types` lists them; a batch takes several with commas, or `any`."
        "  [default: wooden, or your track's own]",
    ),
    click.option("--style", type=click.Choice(list(STYLES), False), default="classic"),
    click.option("--size", metavar="WxH", help="Tiles, doors included, either way round."),
    click.option("--max-height", type=float, metavar="METRES"),
    click.option("--max-cost", type=float, metavar="POUNDS"),
    click.option("--min-excitement", type=float, metavar="RATING"),
    click.option("--max-intensity", type=float, metavar="RATING", help="Always under 10."),
    click.option("--max-nausea", type=float, metavar="RATING"),
    click.option("--min-length", type=float, metavar="METRES"),
    click.option("--max-length", type=float, metavar="METRES"),
    click.option("--train", metavar="CODE", help="The train model; see `rctai types NAME`."),
    click.option("--trains", type=int, help="How many trains must run safely."),
    click.option("--require", help="Piece names, separated by commas.", **_PIECES),
    click.option("--forbid", help="Piece names, separated by commas.", **_PIECES),
    click.option("--newer-pieces", is_flag=True, help="Allow OpenRCT2's own, and write .td7."),
    click.option("--effort", default=0.0, metavar="SECONDS", help="Extra search per coaster."),
    click.option("--beam-width", default=56, help="Tracks that the search keeps at once."),
    click.option("--temperature", default=1.0, help="More is more varied."),
    click.option("--seed", type=int, help="Repeats a result. Random if not given."),
    click.option("--model", type=click.Path(), help="Your own, from `rctai train`."),
]


def brief_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
