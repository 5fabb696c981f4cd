"""Reading and writing a user's files: bounded reads, and writes that are whole or absent."""

import contextlib
import errno
import io
import itertools
import os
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
    from boltons.fileutils import atomic_save

    if not overwrite:
        refuse_to_replace(path)
    # A name of its own keeps this write apart from any other, and from one that was killed.
    part = Path(path).parent / f".rctai-{os.urandom(6).hex()}.part"
    saver = atomic_save(os.fspath(path), overwrite=overwrite, part_file=part.name)
    try:
        with saver as file:
            file.write(data)
    except OSError as error:
        if overwrite or error.errno not in (errno.EPERM, errno.ENOTSUP):
            raise OSError(error.errno, error.strerror, os.fspath(path)) from error
        # Refusing to replace takes a hard link, which a memory stick lacks. We have just looked.
        write_file(path, data, overwrite=True)
    finally:
        # When the disk is full, atomic_save leaves its file behind, and open.
        with contextlib.suppress(OSError):
            if saver.part_file:
                saver.part_file.close()
        with contextlib.suppress(OSError):
            part.unlink()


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
