"""Reads the original game's saved parks (SV6) and scenarios (SC6)."""

import struct
from collections.abc import Iterator

import numpy as np

from rctai.design import _rle
from rctai.errors import DesignError, ParkError
from rctai.parks._packing import unrepeat
from rctai.parks.park import Park
from rctai.parks.saved import (
    RIDE_ITEM,
    Field,
    TileFormat,
    bans_of,
    old_name,
    read_elements,
    researched,
)

PLAIN, RUNS, RUNS_AND_REPEATS, ROTATED = range(4)  # the codings of a chunk
SAVED_GAME, SCENARIO = 0, 1
HEADER_SIZE, REFERENCE_SIZE = 32, 16
N_RIDE_SLOTS, N_SCENERY_SLOTS = 128, 252
# Offsets in the state, and then in its tail, which a scenario keeps as its last chunk.
FINANCE, TAIL = 2_560_036, 2_565_000
CASH, MAP_SIZE, RESEARCH, RIDES = 0xB8, 0xF4, 0x104, 0xA1B8
CASH_KEY, CASH_ROTATION = 0xF4EC9621, 13
N_ITEMS, N_RIDES, RIDE_SIZE, NO_RIDE = 500, 255, 0x260, 0xFF
END_OF_INVENTED = 0xFFFFFFFF  # and the two numbers below it end the rest
NO_MONEY = {SAVED_GAME: 1 << 11, SCENARIO: 1 << 17}
_MAX_CHUNK = 1 << 24  # five times the largest
_N_SCENARIO_STATES = 8
_TILES = TileFormat(
    256, 8, slope=Field(4, 31), water=Field(5, 31), ownership=Field(7), is_sloped=Field(4, 1, 2),
    uphill=Field(4, 3), edges=Field(6, 15), scenery_slot=Field(4), entrance_kind=Field(4),
    entrance_tile=Field(5, 15),
)  # fmt: skip


def is_one(data: bytes) -> bool:
    return data[:5] == struct.pack("<BI", ROTATED, HEADER_SIZE)


class _Reader:
    def __init__(self, data: bytes) -> None:
        self.data, self.at = data, 0

    def skip(self) -> tuple[int, slice]:
        """The next chunk's coding, and where it lies."""
        start = self.at + 5
        self.at = start + int.from_bytes(self.data[self.at + 1 : start], "little")
        if self.at > len(self.data):
            raise ParkError("it is cut short")
        return self.data[start - 5], slice(start, self.at)

    def chunk(self) -> bytes:
        coding, where = self.skip()
        data = self.data[where]
        if coding == ROTATED:
            raw = np.frombuffer(data, np.uint8)
            turns = np.resize(np.array([1, 3, 5, 7], np.uint8), len(raw))
            return (raw >> turns | raw << 8 - turns).tobytes()
        if coding > ROTATED:
            raise ParkError("a chunk is packed in an unknown way")
        try:
            data = data if coding == PLAIN else _rle.decode(data, _MAX_CHUNK)
        except DesignError:
            raise ParkError("a chunk does not unpack") from None
        return unrepeat(data, _MAX_CHUNK) if coding == RUNS_AND_REPEATS else data


def read(data: bytes, name: str) -> Park:
    total = int(np.frombuffer(data[:-4], np.uint8).sum(dtype=np.uint32))
    if total != int.from_bytes(data[-4:], "little"):
        raise ParkError("its checksum is wrong")
    file = _Reader(data[:-4])
    kind, n_packed = struct.unpack_from("<BxH", file.chunk())
    if kind not in NO_MONEY:
        raise ParkError("it is neither a saved game nor a scenario")
    if kind == SCENARIO:
        file.skip()  # its description
    for _ in range(n_packed):
        file.at += REFERENCE_SIZE
        file.skip()
    references, _date, tiles, state = (file.chunk() for _ in range(4))
    for _ in range((_N_SCENARIO_STATES - 2) * (kind == SCENARIO)):
        file.skip()
    tail = file.chunk() if kind == SCENARIO else state[TAIL:]
    if len(state) < FINANCE + 12 or len(tail) < RIDES + N_RIDES * RIDE_SIZE:
        raise ParkError("a chunk stops short")

    starts = range(0, (N_RIDE_SLOTS + N_SCENERY_SLOTS) * REFERENCE_SIZE, REFERENCE_SIZE)
    names = [old_name(references[at : at + REFERENCE_SIZE]) for at in starts]
    cash, loan, flags = struct.unpack_from("<iiI", state, FINANCE)
    if kind == SAVED_GAME:
        cash = _deciphered(struct.unpack_from("<I", tail, CASH)[0])
    size = struct.unpack_from("<H", tail, MAP_SIZE) * 2
    items = struct.iter_unpack("<Ix", tail[RESEARCH : RESEARCH + 5 * N_ITEMS])
    return Park(
        name,
        size,
        None if flags & NO_MONEY[kind] else cash / 10,
        bans_of(flags),
        researched(names[:N_RIDE_SLOTS], _slots(items), _slots(items)),
        read_elements(tiles, _TILES, size, names[N_RIDE_SLOTS:]),
        loan / 10,
        N_RIDES - tail[RIDES::RIDE_SIZE][:N_RIDES].count(NO_RIDE),
    )


def _deciphered(cash: int) -> int:
    cash ^= CASH_KEY
    cash = (cash << CASH_ROTATION | cash >> 32 - CASH_ROTATION) & 0xFFFFFFFF
    return cash - (cash >> 31 << 32)


def _slots(items: Iterator[tuple[int]]) -> set[int]:
    """The rides among the research items, up to the next mark that ends a list."""
    slots = set()
    for (item,) in items:
        if item >= END_OF_INVENTED - 2:
            break
        if item >> 16 & 0xFF == RIDE_ITEM:
            slots.add(item & 0xFF)
    return slots
