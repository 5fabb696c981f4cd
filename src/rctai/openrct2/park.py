"""An empty, flat park in OpenRCT2's own format: the game will not start without one."""

import gzip
import struct
from functools import lru_cache

GROUND = 14  # in steps
MAX_SIZE = 1001  # tiles a side; a file holds this many whatever the park's size

_FORMAT_VERSION = 38  # old enough that the game supplies its own guests and climate
_GZIP = 1
_GENERAL_CHUNK, _TILES_CHUNK = 0x04, 0x30
_GRASS = bytes([0, 0x80, GROUND, GROUND, 0, 0, 0, 1, 0x20]).ljust(16, b"\0")


def checksum(data: bytes) -> int:
    """The game's own FNV-1a, which takes eight bytes at a time where the standard takes one."""
    total = 0xCBF29CE484222325
    for (word,) in struct.iter_unpack("<Q", data + bytes(-len(data) % 8)):
        total = (total ^ word) * 0x100000001B3 & 0xFFFFFFFFFFFFFFFF
    return total


@lru_cache(maxsize=4)
def empty_park(size: int) -> bytes:
    chunks = {
        _TILES_CHUNK: struct.pack("<3I", size, size, MAX_SIZE**2) + _GRASS * MAX_SIZE**2,
        _GENERAL_CHUNK: struct.pack("<16x2I256x", 0x1234567F, 0x789ABCDE),  # the random seeds
    }
    directory, offset = b"", 0
    for kind, chunk in chunks.items():
        directory += struct.pack("<IQQ", kind, offset, len(chunk))
        offset += len(chunk)
    data = b"".join(chunks.values())
    packed = gzip.compress(data, compresslevel=1, mtime=0)
    versions = (_FORMAT_VERSION, _FORMAT_VERSION)
    header = struct.pack("<4s3IQIQ", b"PARK", *versions, len(chunks), offset, _GZIP, len(packed))
    header += struct.pack("<Q", checksum(data))
    return header.ljust(64, b"\0") + directory + packed
