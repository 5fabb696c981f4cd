"""Reading and writing a user's files: bounded reads, and writes that are whole or absent."""

import contextlib
import errno
import io
import itertools
import os
import tempfile
from pathlib import Path

from rctai.errors import RctaiError

StrPath = str | os.PathLike[str]

MAX_FILE_SIZE = 1 << 20
_CHUNK = 1 << 15


def read_file(path: StrPath) -> bytes:
    """Refuses a file over 1 MB without reading the rest of it."""
    data = b""
    with io.FileIO(os.fspath(path)) as file:
        while chunk := file.read(_CHUNK):
            data += chunk
            if len(data) > MAX_FILE_SIZE:
                raise RctaiError("it is over 1 MB, far larger than any track")
    return data


def refuse_to_replace(path: StrPath) -> None:
    """For finding out before a long job, rather than after it."""
    if os.path.lexists(path):
        raise FileExistsError(f"{os.fspath(path)} already exists, and was left as it is")


def write_file(path: StrPath, data: bytes, overwrite: bool = False) -> None:
    """Writes the whole file or nothing."""
    if not overwrite:
        refuse_to_replace(path)
    try:
        with tempfile.TemporaryDirectory(".part", ".rctai-", Path(path).parent) as folder:
            part = Path(folder, "part")
            with part.open("wb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if overwrite or not _link(part, path):
                part.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from error


def _link(part: Path, path: StrPath) -> bool:
    """Unlike a rename, a hard link refuses to replace a file. False on a disk that has none."""
    try:
        os.link(part, path)
    except OSError as error:
        if error.errno in (errno.EPERM, errno.ENOTSUP):
            return False
        raise
    return True


def write_new_file(path: Path, data: bytes) -> Path:
    """Writes as `path`, or as `NAME 2`, `NAME 3`... if another file has that name.

    Returns the file that holds the data, which may have held it already.
    """
    stem, dot, suffixes = path.name.partition(".")
    for number in itertools.count(2):
        if path.is_file() and path.stat().st_size == len(data) and path.read_bytes() == data:
            break
        with contextlib.suppress(FileExistsError):
            write_file(path, data)
            break
        path = path.with_name(f"{stem} {number}{dot}{suffixes}")
    return path
