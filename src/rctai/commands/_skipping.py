"""For commands that carry on past a bad file."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import click

from rctai.errors import one_line


@contextmanager
def skipping_bad_files() -> Iterator[Callable[[Exception], None]]:
    """Yields a function that reports an error. If it was used, the command ends with status 1."""
    errors = []

    def skip(error: Exception) -> None:
        errors.append(error)
        click.echo(f"Skipped: {one_line(error)}", err=True)

    yield skip
    if errors:
        raise SystemExit(1)
