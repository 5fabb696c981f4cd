"""An empty, flat park in OpenRCT2's own format: the game will not start without one."""

import gzip
import struct
from functools import lru_cache

from rctai.parks._packing import checksum
from rctai.parks.dot_park import ENTRY, GENERAL, GZIP, HEADER, MAGIC, TILES
from rctai.parks.park import MAX_SIDE

GROUND = 14  # in steps
MAX_SIZE = MAX_SIDE  # a file holds this many tiles a side, whatever the park's size

_FORMAT_VERSION = 38  # old enough that the game supplies its own guests and climate
_GRASS = bytes([0, 0x80, GROUND, GROUND, 0, 0, 0, 1, 0x20]).ljust(16, b"\0")


@lru_cache(maxsize=4)
def empty_park(size: int) -> bytes:
    chunks = {
        TILES: struct.pack("<3I", size, size, MAX_SIZE**2) + _GRASS * MAX_SIZE**2,
        GENERAL: struct.pack("<16x2I256x", 0x1234567F, 0x789ABCDE),  # the random seeds
    }
    directory, offset = b"", 0
    for kind, chunk in chunks.items():
        directory += ENTRY.pack(kind, offset, len(chunk))
        offset += len(chunk)
    data = b"".join(chunks.values())
    packed = gzip.compress(data, compresslevel=1, mtime=0)
    versions = (_FORMAT_VERSION, _FORMAT_VERSION)
    header = HEADER.pack(MAGIC, *versions, len(chunks), offset, GZIP, len(packed), checksum(data))
    return header + directory + packed
