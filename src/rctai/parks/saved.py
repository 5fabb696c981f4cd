"""What the formats of saved parks share: their tiles, objects, research and flags."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rctai.data import read_table
from rctai.errors import ParkError
from rctai.parks.park import BANS, DETAILS, DIRECTION, N_COLUMNS, Ints, Part

Bytes = NDArray[np.uint8]
RIDE_ITEM = 1  # the kind of research item
_BAN_BITS = (2, 3, 5)
_GHOST, _LAST_ON_TILE, _UNUSED = 0x10, 0x80, 255
# Custom scenery is not in the park. It is taken to be a tree, so that no ban is broken.
_UNKNOWN_SCENERY = (100, True, True)


class Field(NamedTuple):
    """Bits of an element, from a byte and the next."""

    at: int
    mask: int = 0xFF
    shift: int = 0

    def of(self, elements: Bytes) -> Ints:
        word = elements[:, self.at].astype(np.intc)
        if self.mask > 0xFF:
            word |= elements[:, self.at + 1].astype(np.intc) << 8
        return word >> self.shift & self.mask


class TileFormat(NamedTuple):
    side: int  # tiles in the file, whatever the size of the map
    element_size: int
    slope: Field
    water: Field
    ownership: Field
    is_sloped: Field
    uphill: Field
    edges: Field
    scenery_slot: Field
    entrance_kind: Field
    entrance_tile: Field


def read_elements(
    data: bytes | memoryview, form: TileFormat, size: tuple[int, int], scenery: Sequence[str]
) -> Ints:
    """The table of a map's elements. `scenery` names the object in each slot."""
    raw = np.frombuffer(data, np.uint8, len(data) - len(data) % form.element_size)
    raw = raw.reshape(-1, form.element_size)
    (ends,) = np.nonzero(raw[:, 1] & _LAST_ON_TILE)
    width, height = size
    n_tiles = (height - 1) * form.side + width
    if not (3 <= min(size) <= max(size) <= form.side and n_tiles <= len(ends)):
        raise ParkError(f"it lacks the tiles for a map of {width}x{height}")
    tiles = np.repeat(np.arange(n_tiles, dtype=np.intc), np.diff(ends[:n_tiles], prepend=-1))
    (kept,) = np.nonzero(tiles % form.side < width)
    raw, tiles = raw[kept], tiles[kept]
    part = raw[:, 0] >> 2 & 15
    is_real = (raw[:, 1] & _GHOST == 0) & (raw[:, 2] != _UNUSED) & (part <= max(Part))
    raw, tiles, part = raw[is_real], tiles[is_real], part[is_real]

    table = np.zeros((len(raw), N_COLUMNS), np.intc)
    shared = tiles % form.side, tiles // form.side, *raw.T[2:4], part, raw[:, 1] & 15, raw[:, 0] & 3
    for column, values in enumerate(shared):
        table[:, column] = values
    ground, paths, items, doors = (
        np.flatnonzero(part == kind)
        for kind in (Part.SURFACE, Part.PATH, Part.SMALL_SCENERY, Part.ENTRANCE)
    )
    for column, fields in zip(
        DETAILS,
        [
            (form.slope, form.is_sloped, form.entrance_kind),
            (form.water, Field(0, 1), form.entrance_tile),
            (form.ownership, form.edges, Field(0, 0)),
        ],
        strict=True,
    ):
        for rows, field in zip((ground, paths, doors), fields, strict=True):
            table[rows, column] = field.of(raw[rows])
    table[ground, DETAILS[1]] *= 2
    table[paths, DIRECTION] = form.uphill.of(raw[paths])
    known = _objects("scenery")
    facts = [known[name][2:] if name in known else _UNKNOWN_SCENERY for name in [*scenery, "?"]]
    slots = np.minimum(form.scenery_slot.of(raw[items]), len(scenery))
    table[items, DETAILS[0] :] = np.array(facts)[slots]
    return table


def researched(rides: Sequence[str], invented: set[int], uninvented: set[int]) -> frozenset[str]:
    """As in the game, a train that is on neither list comes with the first of its type."""
    known = _objects("ride_objects")
    loaded = {slot: known.get(name, [name] * 3) for slot, name in enumerate(rides) if name}
    kinds = {kind for slot, (_, _, kind) in loaded.items() if slot in invented}
    return frozenset(
        identifier
        for slot, (identifier, _, kind) in loaded.items()
        if slot in invented or (slot not in uninvented and kind in kinds)
    )


def bans_of(flags: int) -> frozenset[str]:
    return frozenset(ban for ban, bit in zip(BANS, _BAN_BITS, strict=True) if flags >> bit & 1)


def old_name(reference: bytes) -> str:
    """The name in one of the original game's 16-byte references, or nothing for an empty slot."""
    return "" if reference[:4] == b"\xff" * 4 else reference[4:12].decode("latin-1").strip()


@cache
def _objects(table: str) -> dict[str, list[Any]]:
    """Each object, by its identifier and by its name in the original game."""
    return {name: row for row in read_table(table) for name in row[:2] if name}
