"""A batch's CSV table, which its user may have sorted, added to and saved from a spreadsheet."""

import codecs
import csv
import io
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rctai.design.td6 import SUFFIXES
from rctai.errors import RctaiError
from rctai.files import write_file

KEY = "file"


class Table(NamedTuple):
    header: list[str]
    lines: list[list[str]]
    delimiter: str = ","
    encoding: str = "utf-8"


def read_table(path: Path) -> Table:
    """The table as it was saved, which is empty if there is none."""
    data = path.read_bytes() if path.exists() else b""
    if not data.strip():
        return Table([], [])
    # Latin-1 carries any byte through unchanged, and what we add is ASCII.
    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "latin-1"
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    advice = "mend it, or move it away to get a new one"
    try:
        for delimiter in ",;\t":
            text = io.StringIO(data.decode(encoding), newline="")
            lines = csv.reader(text, delimiter=delimiter)
            header = next(lines, [])
            if KEY in _names(header):
                return Table(header, list(filter(any, lines)), delimiter, encoding)
    except (csv.Error, UnicodeError) as error:
        raise RctaiError(f"{path} cannot be read ({error}); {advice}") from error
    raise RctaiError(f"{path} has no column {KEY!r} in its first line; {advice}")


def update_table(path: Path, rows: Sequence[Mapping[str, object]]) -> None:
    """Brings our columns up to date, and keeps the user's columns, order and way of saving.

    The line of a file that has gone is dropped, unless the user has written on it.
    """
    table = read_table(path)
    header = table.header or list(rows[0])
    names = _names(header)
    ours = {names.index(name): name for name in rows[0] if name in names}
    by_file = {str(row[KEY]): row for row in rows}
    key = names.index(KEY)
    lines = [line + [""] * (len(header) - len(line)) for line in table.lines]
    listed = {line[key] for line in lines}
    lines += [[file * (name == KEY) for name in names] for file in by_file if file not in listed]
    point = "," if table.delimiter == ";" else "."  # semicolons go with decimal commas
    text = io.StringIO()
    writer = csv.writer(text, delimiter=table.delimiter)
    writer.writerow(header)
    for line in lines:
        if row := by_file.get(line[key]):
            for column, name in ours.items():
                line[column] = str(row[name]).replace(".", "." if name == KEY else point)
        has_gone = (
            not row and line[key].endswith(SUFFIXES) and not (path.parent / line[key]).exists()
        )
        if not has_gone or any(cell for column, cell in enumerate(line) if column not in ours):
            writer.writerow(line)
    write_file(path, text.getvalue().encode(table.encoding), overwrite=True)


def _names(header: list[str]) -> list[str]:
    return [name.strip().lower() for name in header]
