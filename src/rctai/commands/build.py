"""`rctai build`"""

import io
import signal
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from rctai.products.builder import Builder


def _typed_lines(builder: "Builder") -> Iterator[str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter

    words = WordCompleter(builder.completions, ignore_case=True, match_middle=True, WORD=True)
    session: PromptSession[str] = PromptSession(
        "build> ", completer=words, complete_while_typing=False, reserve_space_for_menu=4
    )
    try:
        while True:
            yield session.prompt()
    except EOFError:
        return


def _piped_lines() -> Iterator[str]:
    for line in click.open_file("-", encoding="utf-8", errors="replace"):
        click.echo(f"build> {line.strip()[:200]}")
        yield line


def _keep_draft(builder: "Builder") -> None:
    try:
        message = builder.keep_draft()
    except OSError:
        click.echo(f"Your pieces, to paste into a file: {', '.join(map(str, builder.track))}")
        raise
    if message:
        click.echo(message)


@click.command()
@click.argument("file", required=False, type=click.Path(dir_okay=False, path_type=Path))
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Where `save` writes; a name that is taken gets a number.  [default: Coaster.td6]",
)
@click.option("--ride-type", metavar="NAME", help="See `rctai types`.  [default: wooden]")
@click.option("--overwrite", is_flag=True, help="Replace the --out file if it exists.")
@click.option("--seed", type=click.IntRange(0), help="Make `finish` repeatable.")
@click.option("--model", type=click.Path(dir_okay=False), help="A model from `rctai train`.")
def command(
    file: Path | None,
    out: Path | None,
    ride_type: str | None,
    overwrite: bool,
    seed: int | None,
    model: str | None,
) -> None:
    """Build a coaster piece by piece, with suggestions.

    Start from a station, or from FILE: a draft, a piece list or a design.
    """
    from rctai.design.td6 import design_name
    from rctai.model.model import Model
    from rctai.products.builder import Builder

    if out is None:
        out = file.with_name(f"{design_name(file)}.td6") if file else Path("Coaster.td6")
    elif not out.suffix:
        out = out.with_suffix(".td6")
    elif out.suffix.lower() != ".td6":
        raise click.BadParameter("a design's name ends in .td6", param_hint="--out")
    builder = Builder(file, out, overwrite, seed, Model.load(model) if model else None, ride_type)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe on Windows could not carry the plan
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    for name in {"SIGHUP", "SIGTERM"} & set(signal.Signals.__members__):
        signal.signal(signal.Signals[name], signal.default_int_handler)
    try:
        click.echo("Enter places the marked piece, n marks the next, and help lists the rest.")
        click.echo(builder.view())
        at_terminal = sys.stdin.isatty() and sys.stdout.isatty()
        for line in _typed_lines(builder) if at_terminal else _piped_lines():
            reply = builder.do(line)
            if builder.is_done:
                break
            click.echo(reply)
    except KeyboardInterrupt:
        raise SystemExit(128 + signal.SIGINT) from None
    finally:
        _keep_draft(builder)
    if builder.has_failed:
        raise SystemExit(1)
