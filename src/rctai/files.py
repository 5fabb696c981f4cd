"""Reading and writing a user's files: bounded reads, and writes that are whole or absent."""

import errno
import io
import os

from rctai.errors import RctaiError

StrPath = str | os.PathLike[str]

MAX_FILE_SIZE = 1 << 20
_CHUNK = 1 << 15


def read_file(path: StrPath) -> bytes:
    """Refuses a file over 1 MB without reading the rest of it."""
    data = b""
    with io.FileIO(path) as file:
        while chunk := file.read(_CHUNK):
            data += chunk
            if len(data) > MAX_FILE_SIZE:
                raise RctaiError("it is over 1 MB, far larger than any track")
    return data


def write_file(path: StrPath, data: bytes, overwrite: bool = False) -> None:
    from boltons.fileutils import atomic_save

    # A name of its own keeps this write apart from any other, and from one that was killed.
    part = f".rctai-{os.urandom(6).hex()}.part"
    try:
        with atomic_save(os.fspath(path), overwrite=overwrite, part_file=part) as file:
            file.write(data)
    except OSError as error:
        code = error.errno or errno.EIO
        raise OSError(code, os.strerror(code), os.fspath(path)) from error
