"""Reading and writing a user's files: bounded reads, and writes that are whole or absent."""

import contextlib
import os
from pathlib import Path

from boltons.fileutils import atomic_save

StrPath = str | os.PathLike[str]


def read_start(path: StrPath, limit: int) -> bytes:
    """At most `limit` bytes, however large the file."""
    with Path(path).expanduser().open("rb") as file:
        return file.read(limit)


def refuse_to_replace(path: Path) -> None:
    if os.path.lexists(path):
        raise FileExistsError(f"{path} already exists, and was left as it is")


def replace_file(path: Path, data: bytes) -> None:
    part = path.with_name(f".{path.name}.part")
    try:
        with atomic_save(str(path), part_file=part.name, overwrite_part=True) as file:
            file.write(data)
    except OSError as error:
        with contextlib.suppress(OSError):  # atomic_save leaves it behind when the disk is full
            part.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from error
