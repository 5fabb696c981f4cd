"""Reads OpenRCT2's own format. Every whole number of up to 32 bits takes four bytes in it."""

import struct
import sys
import zlib
from typing import Any

from rctai.errors import ParkError
from rctai.parks._packing import checksum
from rctai.parks.park import MAX_SIDE, Park
from rctai.parks.saved import (
    RIDE_ITEM,
    Field,
    TileFormat,
    bans_of,
    old_name,
    read_elements,
    researched,
)

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

MAGIC = b"PARK"
NEWEST_KNOWN = 63
MAX_UNPACKED = 1 << 28  # bytes; the game's own limit on elements comes to this
HEADER = struct.Struct("<4s3IQIQQ20x")
ENTRY = struct.Struct("<IQQ")  # of the table of chunks: kind, offset and length
PLAIN, GZIP, ZSTD = range(3)
OBJECTS, GENERAL, FINANCE, RESEARCH, TILES, RIDES = 0x02, 0x04, 0x06, 0x08, 0x30, 0x32
NO_MONEY = 1 << 11
_MAX_CHUNKS, _MAX_OBJECTS = 1 << 10, 1 << 16
_RIDE_LIST, _SCENERY_LIST = 0, 1
_EMPTY_SLOT, _OLD_OBJECT, _NEW_OBJECT = range(3)
_TILES = TileFormat(
    MAX_SIDE, 16, slope=Field(5), water=Field(6), ownership=Field(8), is_sloped=Field(11, 1),
    uphill=Field(12, 3), edges=Field(10, 15), scenery_slot=Field(5, 0xFFFF),
    entrance_kind=Field(5), entrance_tile=Field(6, 15),
)  # fmt: skip


class _Chunk:
    def __init__(self, data: bytes, start: int, length: int) -> None:
        self.data, self.at, self.end = data, start, min(start + length, len(data))

    def take(self, n_bytes: int) -> memoryview:
        if self.at + n_bytes > self.end:
            raise ParkError("a chunk stops short")
        self.at += n_bytes
        return memoryview(self.data)[self.at - n_bytes : self.at]

    def read(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}")))

    def count(self) -> int:
        (count,) = self.read("I")
        if count > _MAX_OBJECTS:
            raise ParkError(f"a list in it claims {count:,} entries")
        return int(count)

    def text(self) -> str:
        end = self.data.find(0, self.at, self.end)
        return str(self.take((self.end if end < 0 else end) + 1 - self.at)[:-1], "utf-8", "replace")


def read(data: bytes, name: str) -> Park:
    if len(data) < HEADER.size:
        raise ParkError("it stops in its header")
    version = HEADER.unpack_from(data)[1]
    try:
        return _park(_chunks(data), name)
    except ParkError as error:
        if version <= NEWEST_KNOWN:
            raise
        known = f"its format is version {version}, and rctai knows them up to {NEWEST_KNOWN}"
        raise ParkError(f"{known} ({error})") from None


def _chunks(file: bytes) -> dict[int, _Chunk]:
    _, version, _, n_chunks, size, packing, packed_size, stated = HEADER.unpack_from(file)
    start = HEADER.size + n_chunks * ENTRY.size
    if n_chunks > _MAX_CHUNKS or start + packed_size > len(file):
        raise ParkError("it is cut short")
    if size > MAX_UNPACKED:
        raise ParkError(f"it unpacks to over {MAX_UNPACKED >> 20} MB, more than the game allows")
    data = file[start : start + packed_size]
    try:
        if packing == GZIP:
            data = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(data, size + 1)
        elif packing == ZSTD:
            data = zstd.ZstdDecompressor().decompress(data, size + 1)
        elif packing != PLAIN:
            raise ParkError("it is packed in an unknown way")
    except (zlib.error, zstd.ZstdError):
        raise ParkError("it does not unpack") from None
    # Games before 0.4.25 took any checksum, so other programs have left it out.
    if len(data) != size or (version and stated and stated != checksum(data)):
        raise ParkError("its checksum is wrong")
    table = ENTRY.iter_unpack(file[HEADER.size : start])
    return {kind: _Chunk(data, offset, length) for kind, offset, length in table}


def _park(chunks: dict[int, _Chunk], name: str) -> Park:
    """As in the game, only the tiles must be there."""
    if TILES not in chunks:
        raise ParkError("it has no tiles")
    objects = _objects(chunks[OBJECTS]) if OBJECTS in chunks else {}
    width, height, n_elements = chunks[TILES].read("3I")
    tiles = chunks[TILES].take(n_elements * _TILES.element_size)
    cash = loan = flags = 0
    if FINANCE in chunks:
        chunks[FINANCE].text()
        cash, loan, _, _, flags = chunks[FINANCE].read("3qIQ")
    uninvented, invented = _research(chunks[RESEARCH]) if RESEARCH in chunks else (set(), set())
    return Park(
        name,
        (width, height),
        None if flags & NO_MONEY else cash / 10,
        bans_of(flags),
        researched(objects.get(_RIDE_LIST, []), invented, uninvented),
        read_elements(tiles, _TILES, (width, height), objects.get(_SCENERY_LIST, [])),
        loan / 10,
        chunks[RIDES].count() if RIDES in chunks else 0,
    )


def _objects(chunk: _Chunk) -> dict[int, list[str]]:
    """The names in the slots of the two lists that matter, which come first."""
    lists = {}
    for _ in range(min(chunk.count(), 2)):
        (kind,) = chunk.read("I")
        lists[kind] = [_object(chunk) for _ in range(chunk.count())]
    return lists


def _object(chunk: _Chunk) -> str:
    (form,) = chunk.read("I")
    if form == _EMPTY_SLOT:
        return ""
    if form == _OLD_OBJECT:
        return old_name(bytes(chunk.take(16)))
    if form != _NEW_OBJECT:
        raise ParkError("its list of objects makes no sense")
    identifier, _version = chunk.text(), chunk.text()
    return identifier


def _research(chunk: _Chunk) -> tuple[set[int], set[int]]:
    """The slots of the rides that are still to be invented, and of those that have been."""

    def slots() -> set[int]:
        count, _ = chunk.count(), chunk.read("I")
        items = struct.iter_unpack("<5I", chunk.take(20 * count))
        return {slot for kind, _, slot, _, _ in items if kind == RIDE_ITEM}

    chunk.read("6I")
    for _ in ("last", "next"):
        chunk.take(20 * chunk.read("?")[0])
    return slots(), slots()
