"""Loading designs from files and folders."""

import os
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from rctai.design import Design
from rctai.errors import DesignError, Rct1DesignError, RctaiError
from rctai.files import StrPath, read_file

SUFFIXES = (".td6", ".td7", ".td4")  # a TD4 is found so that it can be installed, or reported

OnError = Callable[[DesignError | OSError], object]


def design_name(path: StrPath) -> str:
    """What the game calls a design: its file's name, up to the first dot."""
    return os.path.basename(path).partition(".")[0]  # noqa: PTH119 (a Path would slow `load`)


def load(path: StrPath) -> Design:
    """Reads a .td6 or .td7 file of any ride type."""
    try:
        design = Design.from_bytes(read_file(path))
    except RctaiError as error:
        kind = Rct1DesignError if isinstance(error, Rct1DesignError) else DesignError
        raise kind(f"{os.fspath(path)}: {error}") from None
    design.name = design_name(path)
    return design


def warn(error: DesignError | OSError) -> None:
    warnings.warn(str(error), stacklevel=3)


def design_files(paths: StrPath | Iterable[StrPath], on_error: OnError = warn) -> Iterator[Path]:
    """Yields each path that is not a folder, and the designs under each folder, sorted."""
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not path.is_dir():
            yield path
            continue
        found = (
            Path(folder, name)
            for folder, _, names in os.walk(path, onerror=on_error)
            for name in names
            # macOS keeps a file's metadata beside it, as ._NAME
            if name.lower().endswith(SUFFIXES) and not name.startswith("._")
        )
        yield from sorted(found, key=lambda file: (str(file).casefold(), file))


def scan(
    paths: StrPath | Iterable[StrPath], on_error: OnError = warn
) -> Iterator[tuple[Path, Design]]:
    """Loads designs one by one. A bad file goes to `on_error`, by default as a warning."""
    for path in design_files(paths, on_error):
        try:
            design = load(path)
        except (DesignError, OSError) as error:
            on_error(error)
        else:
            yield path, design
