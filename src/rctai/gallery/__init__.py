"""One self-contained web page on which to choose from a batch of designs."""

import heapq
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Environment, FunctionLoader
from tqdm import tqdm

from rctai.design.td6 import OnError, warn
from rctai.errors import DesignError, RctaiError
from rctai.files import StrPath, refuse_to_replace, write_file
from rctai.gallery.entries import entry
from rctai.pictures.pages import check_view, drawable_designs

MAX_DESIGNS = 1000
# Near the top of the page in every release.
_MARKS = b"<title>Coasters</title>", b"default-src 'none'; img-src data:"


def write_gallery(
    paths: StrPath | Iterable[StrPath],
    out: StrPath,
    *,
    view: int | None = None,
    overwrite: bool = False,
    progress: bool = False,
    on_error: OnError = warn,
) -> None:
    """Writes a page of the designs in these files and folders: the 1,000 most exciting, if more."""
    check_view(view)
    if not overwrite:
        refuse_to_replace(out)
    skipped: list[str] = []
    total = 0

    def skip(error: DesignError | OSError) -> None:
        on_error(error)
        skipped.append(_without_folder(error))

    def entries() -> Iterator[dict[str, Any]]:
        nonlocal total
        found = drawable_designs(paths, skip)
        for path, subject in tqdm(found, "Riding", unit="design", disable=not progress or None):
            total += 1
            yield entry(path, *subject, view)

    shown = heapq.nlargest(MAX_DESIGNS, entries(), key=lambda ride: ride["excitement"] or 0)
    if not shown:
        raise RctaiError("there is no design to show")
    templates = Environment(
        loader=FunctionLoader(lambda name: (files(__name__) / name).read_text("utf-8")),
        autoescape=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    batch = {"total": total, "rides": shown, "skipped": skipped}
    write_file(out, templates.get_template("page.html").render(batch=batch).encode(), overwrite)


def is_gallery(path: Path) -> bool:
    """Whether a file is such a page, and so may be written again when its batch grows."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        start = file.read(1024)
    return all(mark in start for mark in _MARKS)


def _without_folder(error: DesignError | OSError) -> str:
    """A page gets shared, and should not tell where its maker keeps things."""
    if isinstance(error, OSError):
        return f"{Path(error.filename or '').name}: {error.strerror}"
    path, _, reason = str(error).partition(": ")
    return f"{Path(path).name}: {reason}"
