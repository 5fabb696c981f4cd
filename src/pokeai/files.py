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
    saver = atomic_save(str(path), part_file=part.name, overwrite_part=True)
    try:
        with saver as file:
            file.write(data)
    except OSError as error:
        # When the disk is full, atomic_save leaves its file behind, and open.
        with contextlib.suppress(OSError):
            if saver.part_file:
                saver.part_file.close()
        with contextlib.suppress(OSError):
            part.unlink()
        raise OSError(error.errno, error.strerror, str(path)) from error
