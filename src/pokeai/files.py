"""Reading and writing a user's files: bounded reads, and writes that are whole or absent."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

StrPath = str | os.PathLike[str]


def read_start(path: StrPath, limit: int) -> bytes:
    """At most `limit` bytes, however large the file."""
    with Path(path).expanduser().open("rb") as file:
        return file.read(limit)


def refuse_to_replace(path: Path) -> None:
    if os.path.lexists(path):
        raise FileExistsError(f"{path} already exists, and was left as it is")


def replace_file(path: Path, data: bytes) -> None:
    with replacing(path) as file:
        file.write(data)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes its place only once the block has ended well."""
    try:
        with tempfile.TemporaryDirectory(".part", ".pokeai-", path.parent) as folder:
            part = Path(folder, "part")
            with part.open("wb") as file:
                yield file
                file.flush()
                os.fsync(file.fileno())
            part.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
