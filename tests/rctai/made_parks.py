"""A small park, saved in each format by writers that share nothing with the readers.

It has a hill, a lake, a wood, land that is not owned, and a path from its gate along y = 20.
"""

import gzip
import struct
from functools import cache

import numpy as np

from rctai.parks._packing import checksum
from rctai.parks.dot_park import zstd
from rctai.parks.loading import read_park

SIZE, GROUND, LAKE = 60, 14, 12
GATE, PATH_END = (4, 20), 44
ISLAND = (40, 52)  # a tile of path that leads nowhere
RIDES = {"ptct1": "PTCT1", "mft": "MFT", "amt1": "AMT1", "scht1": "SCHT1", "bmsd": "BMSD"}
INVENTED, UNINVENTED = {0: 52, 2: 17, 3: 15}, {4: 51}  # slot: ride type
TREE_PRICE = 150
NO_TREE_REMOVAL, NO_HIGH_CONSTRUCTION, NO_MONEY = 1 << 3, 1 << 5, 1 << 11
OTHER_OBJECTS = {
    8: ["rct2.park_entrance.pkent1"],
    11: ["rct2.terrain_surface.grass"],
    12: ["rct2.terrain_edge.rock"],
    13: ["rct2.station.plain"],
    15: ["rct2.footpath_surface.tarmac", "rct2.footpath_surface.queue_blue"],
    16: ["rct2.footpath_railings.wood"],
}


def corner_height(x, y):
    hill, hollow = 6 - max(abs(x - 34), abs(y - 36)) // 2, 3 - max(abs(x - 20), abs(y - 10)) // 2
    return GROUND + 2 * max(hill, 0) - 2 * max(hollow, 0)


def surface_at(x, y):
    """(ground, slope, water, ownership)"""
    corners = [corner_height(x + u, y + v) for u, v in ((1, 1), (1, 0), (0, 0), (0, 1))]
    ground = min(corners)
    slope = sum((height > ground) << bit for bit, height in enumerate(corners))
    ownership = 0 if x <= GATE[0] or y > 54 else 0x10 if x > 52 else 0x20
    return ground, slope, LAKE * (ground < LAKE), ownership


def has_tree(x, y):
    return 8 <= x < 30 and 23 <= y < 34 and (x * 7 + y * 3) % 5 < 2


def elements_at(x, y, *, is_old):
    ground, slope, water, ownership = surface_at(x, y)
    details = [slope, water // 2, 1, ownership]
    found = [[0, 0, ground, ground, *details]]
    if (x, y) == GATE:
        found.append([4 << 2 | 2, 15, ground, ground + 12, 2, 0])
    elif (y == GATE[1] and GATE[0] < x <= PATH_END) or (x, y) == ISLAND:
        edges = 0 if (x, y) == ISLAND else 1 + 4 * (x < PATH_END)
        found.append([1 << 2, 15, ground, ground + 4, *[0] * (2 if is_old else 5), edges])
    elif has_tree(x, y):
        found.append([3 << 2, 15, ground, ground + 17, 0])
    elif (x, y) == (10, 10):
        found.append([2 << 2, 0x10 | 15, ground, ground + 4])  # a ghost, which is not there
    found[-1][1] |= 0x80
    if is_old:
        return b"".join(bytes(e).ljust(8, b"\0") for e in found)
    return b"".join(bytes([*e[:4], 0, *e[4:]]).ljust(16, b"\0") for e in found)


@cache
def tiles(side, *, is_old):
    outside = elements_at(0, 0, is_old=is_old)
    rows = [
        b"".join(elements_at(x, y, is_old=is_old) for x in range(SIZE)) + outside * (side - SIZE)
        for y in range(SIZE)
    ]
    return b"".join(rows) + outside * side * (side - SIZE)


def words(*numbers):
    return struct.pack(f"<{len(numbers)}I", *numbers)


def chunks_of(cash=30_000, flags=0, side=1001):
    lists = {0: [f"rct2.ride.{name}" for name in RIDES], 1: ["rct2.scenery_small.tl0"]}
    lists |= OTHER_OBJECTS
    objects = words(len(lists)) + b"".join(
        words(kind, len(names)) + b"".join(words(2) + name.encode() + b"\0\0" for name in names)
        for kind, names in lists.items()
    )
    research = bytes(26) + b"".join(
        words(len(items), 20) + b"".join(words(1, kind, slot, 0, 2) for slot, kind in items.items())
        for items in (UNINVENTED, INVENTED)
    )
    land = tiles(1001, is_old=False)[: 16 * side * 1001 + 16 * 999]
    return {
        0x02: objects,
        0x04: struct.pack("<16x2I256x", 0x1234567F, 0x789ABCDE),
        0x06: b"Ours\0" + struct.pack("<3qIQ", 10 * cash, 50_000, 0, 0, flags) + bytes(4096),
        0x08: research,
        0x30: words(SIZE, SIZE, len(land) // 16) + land,
    }


def packed(chunks, packing="gzip", version=38):
    offsets = np.cumsum([0, *map(len, chunks.values())])
    table = b"".join(
        struct.pack("<IQQ", kind, offset, len(chunk))
        for (kind, chunk), offset in zip(chunks.items(), offsets, strict=False)
    )
    data = b"".join(chunks.values())
    packers = {"none": bytes, "gzip": lambda raw: gzip.compress(raw, 1), "zstd": zstd.compress}
    body = packers[packing](data)
    sizes = len(chunks), len(data), list(packers).index(packing), len(body), checksum(data)
    return struct.pack("<4s3IQIQQ20x", b"PARK", version, version, *sizes) + table + body


@cache
def dot_park(packing="gzip", **facts):
    return packed(chunks_of(**facts), packing)


@cache
def park(**facts):
    return read_park(dot_park(**facts), "Ours")


def old_chunk(data, coding):
    if coding == 3:
        turns = [1, 3, 5, 7] * len(data)
        data = bytes((b << n | b >> 8 - n) & 255 for b, n in zip(data, turns, strict=False))
    if coding == 2:  # literals, and a copy of the last eight bytes wherever they come again
        eights = [data[at : at + 8] for at in range(0, len(data), 8)]
        data = b"".join(
            bytes([24 << 3 | 7]) if now == last else b"".join(bytes([255, b]) for b in now)
            for last, now in zip([None, *eights], eights, strict=False)
        )
    if coding in (1, 2):
        runs = (data[at : at + 125] for at in range(0, len(data), 125))
        data = b"".join(
            bytes([132, run[0]]) if run == run[:1] * 125 else bytes([len(run) - 1]) + run
            for run in runs
        )
    return struct.pack("<BI", coding, len(data)) + data


def summed(data):
    return data + words(int(np.frombuffer(data, np.uint8).sum()) & 0xFFFFFFFF)


@cache
def sv6(cash=30_000, flags=0, is_scenario=False):
    references = [b"\xff" * 16] * 721
    for slot, name in [*enumerate(RIDES.values()), (128, "TL0")]:
        references[slot] = bytes(4) + name.encode().ljust(8) + bytes(4)
    state, tail = bytearray(2_565_000), bytearray(0xA1B8) + b"\xff" * 255 * 0x260
    struct.pack_into("<iiI", state, 2_560_036, 10 * cash * is_scenario, 50_000, flags)
    tenths = 10 * cash & 0xFFFFFFFF
    struct.pack_into("<I", tail, 0xB8, (tenths >> 13 | tenths << 19) & 0xFFFFFFFF ^ 0xF4EC9621)
    struct.pack_into("<H", tail, 0xF4, SIZE)
    research = b"".join(
        b"".join(bytes([slot, kind, 1, 0, 2]) for slot, kind in items.items()) + words(end) + b"\0"
        for items, end in ((INVENTED, 0xFFFFFFFF), (UNINVENTED, 0xFFFFFFFE))
    )
    tail[0x104 : 0x104 + len(research)] = research
    rest = [state, *[bytes(8)] * 6, tail] if is_scenario else [state + tail]
    parts = [old_chunk(bytes([is_scenario, 0, 1]).ljust(32, b"\0"), 3)]
    parts += [old_chunk(bytes(408), 3)] * is_scenario
    parts += [bytes(16), old_chunk(b"a packed object", 0), old_chunk(b"".join(references), 3)]
    parts += [old_chunk(bytes(16), 0), old_chunk(tiles(256, is_old=True), 2)]
    return summed(b"".join(parts + [old_chunk(bytes(chunk), 1) for chunk in rest]))
