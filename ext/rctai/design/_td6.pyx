"""The .td6 and .td7 formats: bytes to a Design's fields, and back.

Unpacked, a file is a Header, then lists that each end with a marker: pieces and doors (or a
maze's tiles), and scenery. Padding may follow. Numbers are little-endian, as on every machine
that the game runs on.
"""

import struct

from libc.stdint cimport int8_t, int16_t, uint8_t, uint16_t, uint32_t
from libc.string cimport memcmp, memcpy, memset

from rctai.design._rle import checksum, decode, encode
from rctai.design.parts import (
    MAZE,
    TD6,
    TD7,
    Door,
    GameObject,
    Leftovers,
    MazeTile,
    PackedScenery,
    Stats,
    TrackColours,
    TrainColours,
)
from rctai.errors import DesignError, Rct1DesignError
from rctai.pieces import PIECES, Element
from rctai.rides import RIDE_TYPES

cdef enum:
    N_SCHEMES = 4
    N_TRAINS = 32
    TILE = 32  # in the units of a door's position
    PADDED_SIZE = 24735  # of a design that the original game saves
    # In a TD6 two pieces borrow another's id, since their own would not fit or would end the list.
    QUARTER_LOOP = 255
    QUARTER_LOOP_ALIAS = 101
    SPIN_TOGGLE = 256
    SPIN_TOGGLE_ALIAS = 100
    # Only a TD7 gives block brakes a speed. In a TD6 those bits are the angle of the seats.
    BLOCK_BRAKES = 216
    BLOCK_BRAKES_AT_SPEED = 350
    SPEED_BITS = 0x0F
    PLAIN_BLOCK_SPEED = 1
    DOOR_BELOW = -128  # stands for a height of -1, which would end the list

cdef packed struct Header:
    uint8_t ride_type
    uint8_t unused_slot
    uint32_t special_pieces
    uint8_t mode
    uint8_t version_and_colouring
    uint8_t train_colours[N_TRAINS][2]
    uint8_t unused
    uint8_t station_style
    uint8_t air_time
    uint8_t departure
    uint8_t trains
    uint8_t cars
    uint8_t min_wait
    uint8_t max_wait
    uint8_t mode_setting
    int8_t max_speed
    int8_t average_speed
    uint16_t length
    uint8_t max_positive_g
    int8_t max_negative_g
    uint8_t max_lateral_g
    uint8_t inversions
    uint8_t drops_and_lifts
    uint8_t highest_drop
    uint8_t ratings[3]
    int16_t upkeep
    uint8_t track_colours[3][N_SCHEMES]
    uint32_t unused_flags
    uint32_t vehicle_flags
    char vehicle_name[8]
    uint32_t vehicle_checksum
    uint8_t tiles_x
    uint8_t tiles_y
    uint8_t third_colours[N_TRAINS]
    uint8_t lift_and_circuits

# What one unit of the header stands for, in hundredths of a mph, g, second, metre and rating.
cdef double SPEED = 225, G = 32, AIR_TIME = 25, DROP = 75, RATING = 10

cdef object DOOR = struct.Struct("<bBhh"), MAZE_TILE = struct.Struct("<bbH")
cdef object TD6_PIECE = struct.Struct("<BB"), TD7_PIECE = struct.Struct("<HB")
cdef Py_ssize_t SCENERY_SIZE = PackedScenery.RECORD.size
cdef object ALL_IDS = frozenset(range(len(PIECES)))

# The bit of Header.special_pieces that the original game sets for a piece with this in its name.
SPECIAL_BITS = {
    "vertical_loop": 7, "twist": 17, "half_loop": 18, "corkscrew": 19, "watersplash": 27,
    "barrel_roll": 29,
}

# Four ride types are saved under another's number, and known by their trains.
cdef dict TYPE_BY_TRAIN = {
    (kind.file_id, train.code): kind.id
    for kind in RIDE_TYPES.values() if kind.rules and kind.file_id != kind.id
    for train in kind.rules.trains
}

# Making a tuple subclass is most of the cost of loading, so equal Elements are shared.
cdef object make = tuple.__new__
cdef Py_ssize_t N_SHARED = len(PIECES) << 8
cdef list shared_elements = [None] * N_SHARED


cdef inline bint has_spin_toggle(int ride_type) noexcept:
    return ride_type == 0x36 or ride_type == 0x5E  # the steel and spinning wild mice


cdef inline object element(Py_ssize_t piece, int flags):
    cdef Py_ssize_t key = piece << 8 | flags
    if key >= N_SHARED:
        return Element(piece, flags)
    if shared_elements[key] is None:
        shared_elements[key] = Element(piece, flags)
    return shared_elements[key]


cdef Py_ssize_t end_of_list(
    bytes body, Py_ssize_t at, Py_ssize_t record_size, bytes marker, str what
) except -1:
    cdef const char* data = body
    cdef const char* end = marker
    cdef Py_ssize_t n = len(marker), last = len(body) - n
    while at <= last:
        if data[at] == end[0] and memcmp(data + at, end, n) == 0:
            return at
        at += record_size
    raise DesignError(f"it is cut short in its list of {what}")


cdef list read_elements(const uint8_t* data, Py_ssize_t size, int ride_type, bint is_td7):
    cdef Py_ssize_t at, piece
    elements = []
    if is_td7:
        for at in range(0, size, 3):
            piece = data[at] | data[at + 1] << 8
            if piece == BLOCK_BRAKES and data[at + 2] & SPEED_BITS != PLAIN_BLOCK_SPEED:
                piece = BLOCK_BRAKES_AT_SPEED
            elements.append(element(piece, data[at + 2]))
        return elements
    for at in range(0, size, 2):
        piece = data[at]
        if piece == QUARTER_LOOP_ALIAS:
            piece = QUARTER_LOOP
        elif piece == SPIN_TOGGLE_ALIAS and has_spin_toggle(ride_type):
            piece = SPIN_TOGGLE
        elements.append(element(piece, data[at + 1]))
    return elements


cdef object read_door(int z, int bits, int x, int y):
    if x % TILE or y % TILE:
        raise DesignError("an entrance or exit stands between tiles")
    z = -1 if z == DOOR_BELOW else z
    return make(Door, (x // TILE, y // TILE, z, bits & 3, bits >= 0x80, bits & 0x7C))


cdef tuple read_colours(
    kind, const uint8_t* a, const uint8_t* b, int stride, const uint8_t* c, int n
):
    """Leaves off those at the end that repeat the one before."""
    cdef int i = n - 1
    while i and (
        a[i * stride] == a[(i - 1) * stride]
        and b[i * stride] == b[(i - 1) * stride]
        and c[i] == c[i - 1]
    ):
        i -= 1
    return tuple([make(kind, (a[i * stride], b[i * stride], c[i])) for i in range(i + 1)])


cdef object read_stats(const Header* h):
    return make(Stats, (
        h.ratings[0] * RATING / 100, h.ratings[1] * RATING / 100, h.ratings[2] * RATING / 100,
        h.max_speed * SPEED / 100, h.average_speed * SPEED / 100,
        h.max_positive_g * G / 100, h.max_negative_g * G / 100, h.max_lateral_g * G / 100,
        h.air_time * AIR_TIME / 100, h.highest_drop * DROP / 100, h.length, h.inversions & 31,
        h.drops_and_lifts & 63, h.drops_and_lifts >> 6, h.upkeep, h.tiles_x, h.tiles_y,
    ))


cdef bytes unwrap(bytes raw):
    """Checks and unpacks a file, or names what is wrong with it."""
    if not raw:
        raise DesignError("the file is empty")
    cdef bytes packed = raw[:max(0, len(raw) - 4)]
    cdef bint intact = checksum(packed) == int.from_bytes(raw[len(packed):], "little")
    # The version is the eighth byte, and tells a damaged design from something else altogether.
    cdef bytes body = decode(packed) if intact else decode_start(raw)
    version = body[7] >> 2 if len(body) > 7 else None
    if version in (0, 1) and len(body) >= 0x38 and (intact or is_rct1_checksum(packed, raw)):
        raise Rct1DesignError(
            "it is a RollerCoaster Tycoon 1 design (TD4); only TD6 and TD7 are read")
    if version not in (TD6, TD7):
        raise DesignError("it is not a track design")
    if not intact:
        raise DesignError("its checksum is wrong, so it is cut short or corrupt")
    if len(body) < <Py_ssize_t>sizeof(Header):
        raise DesignError("it is cut short in its header")
    return body


cdef bytes decode_start(bytes raw):
    """As much of the start of a damaged file as unpacks."""
    for size in range(min(len(raw), 400), 0, -1):
        try:
            return decode(raw[:size])
        except DesignError:
            pass
    return b""


cdef bint is_rct1_checksum(bytes packed, bytes raw) except -1:
    excess = int.from_bytes(raw[len(packed):], "little") - checksum(packed)
    return (0x1D4C1 - excess) & 0xFFFFFFFF in (0x1A67C, 0x1A650)


def parse(raw):
    """A Design's fields, in order: keywords would double the time that a load takes."""
    cdef bytes body = unwrap(raw if type(raw) is bytes else bytes(memoryview(raw)))
    cdef const uint8_t* data = body
    cdef const Header* h = <const Header*>data
    cdef Py_ssize_t at = sizeof(Header), end
    cdef int version = h.version_and_colouring >> 2
    cdef bint is_td7 = version == TD7
    elements, doors, maze = [], [], []
    if h.ride_type == MAZE:
        end = end_of_list(body, at, 4, b"\0\0\0\0", "maze tiles")
        maze = [make(MazeTile, row) for row in MAZE_TILE.iter_unpack(body[at:end])]
        at = end + 4
    else:
        end = end_of_list(body, at, 2 + is_td7, b"\xff\xff" if is_td7 else b"\xff", "pieces")
        elements = read_elements(data + at, end - at, h.ride_type, is_td7)
        at = end + 1 + is_td7
        end = end_of_list(body, at, 6, b"\xff", "entrances and exits")
        doors = [read_door(z, bits, x, y) for z, bits, x, y in DOOR.iter_unpack(body[at:end])]
        at = end + 1
    end = end_of_list(body, at, SCENERY_SIZE, b"\xff", "scenery")
    vehicle_name = h.vehicle_name[:8].decode("latin-1").rstrip(" ")
    return (
        TYPE_BY_TRAIN.get((h.ride_type, vehicle_name), h.ride_type), elements, doors,
        make(GameObject, (vehicle_name, h.vehicle_flags, h.vehicle_checksum)),
        h.mode, h.mode_setting, h.trains, h.cars,
        h.lift_and_circuits & 31, h.lift_and_circuits >> 5,
        h.departure, h.min_wait, h.max_wait, h.station_style,
        read_colours(
            TrackColours, h.track_colours[0], h.track_colours[1], 1, h.track_colours[2], N_SCHEMES
        ),
        read_colours(
            TrainColours, h.train_colours[0], &h.train_colours[0][1], 2, h.third_colours, N_TRAINS
        ),
        h.version_and_colouring & 3, read_stats(h), maze, PackedScenery(body[at:end]), version,
        make(Leftovers, (body[:sizeof(Header)], body[end + 1:])),
    )


cdef long long exact(value, str what, long long highest=255, long long lowest=0) except? -1:
    if not lowest <= value <= highest or value != int(value):
        raise DesignError(f"{what} must be a whole number from {lowest} to {highest}, not {value}")
    return int(value)


cdef int coarse(double value, double unit, int highest=255, int lowest=0) noexcept:
    """Rounds toward zero as the game does, but without wrapping round."""
    cdef double units = value * 100 / unit * (1 + 1e-9)
    return highest if units > highest else <int>units if units > lowest else lowest


cdef bytes object_name(str name):
    if len(name) > 8 or max(name, default="") > "\xff":
        raise DesignError(f"an object's name is up to 8 letters of Latin-1, not {name[:20]!r}")
    return name.ljust(8).encode("latin-1")


cdef list all_colours(given, int n, str what):
    if not 1 <= len(given) <= n:
        raise DesignError(f"{what} takes 1 to {n} entries, not {len(given)}")
    rows = [(exact(a, "a colour"), exact(b, "a colour"), exact(c, "a colour")) for a, b, c in given]
    return rows + [rows[len(rows) - 1]] * (n - len(rows))


cdef int write_stats(Header* h, stats) except -1:
    h.ratings[0] = coarse(stats.excitement, RATING)
    h.ratings[1] = coarse(stats.intensity, RATING)
    h.ratings[2] = coarse(stats.nausea, RATING)
    h.max_speed = coarse(stats.max_speed, SPEED, 127, -128)
    h.average_speed = coarse(stats.average_speed, SPEED, 127, -128)
    h.max_positive_g = coarse(stats.max_positive_g, G)
    h.max_negative_g = coarse(stats.max_negative_g, G, 127, -128)
    h.max_lateral_g = coarse(stats.max_lateral_g, G)
    h.air_time = coarse(stats.air_time + AIR_TIME / 200, AIR_TIME)  # this one to the nearest
    h.highest_drop = coarse(stats.highest_drop, DROP)
    h.length = coarse(stats.length, 100, 0xFFFF)
    h.inversions = h.inversions & ~31 | coarse(stats.inversions, 100, 31)
    h.drops_and_lifts = coarse(stats.drops, 100, 63) | coarse(stats.lift_hills, 100, 3) << 6
    h.upkeep = coarse(stats.upkeep, 100, 0x7FFF, -0x8000)
    h.tiles_x = coarse(stats.tiles_x, 100)
    h.tiles_y = coarse(stats.tiles_y, 100)
    return 0


cdef bytes write_header(design):
    cdef Header h
    cdef int i
    if design.leftovers is None:
        memset(&h, 0, sizeof(Header))
        names = " ".join([PIECES[i].name for i in {e[0] for e in design.elements} & ALL_IDS])
        h.special_pieces = sum([1 << bit for word, bit in SPECIAL_BITS.items() if word in names])
    else:
        kept = bytes(design.leftovers.header).ljust(sizeof(Header), b"\0")
        memcpy(&h, <const char*>kept, sizeof(Header))
    ride_type = exact(design.ride_type, "ride_type")
    if h.ride_type != ride_type and ride_type in RIDE_TYPES:
        shared = RIDE_TYPES[ride_type].file_id
        ride_type = shared if (shared, design.vehicle.name) in TYPE_BY_TRAIN else ride_type
    h.ride_type = ride_type
    h.mode = exact(design.mode, "mode")
    h.mode_setting = exact(design.mode_setting, "mode_setting")
    h.version_and_colouring = (
        exact(design.version, "version", TD7, TD6) << 2
        | exact(design.train_colouring, "train_colouring", 3)
    )
    h.station_style = exact(design.station_style, "station_style")
    h.departure = exact(design.departure, "departure")
    h.trains = exact(design.trains, "trains")
    h.cars = exact(design.cars, "cars")
    h.min_wait = exact(design.min_wait, "min_wait")
    h.max_wait = exact(design.max_wait, "max_wait")
    h.lift_and_circuits = (
        exact(design.lift_speed, "lift_speed", 31) | exact(design.circuits, "circuits", 7) << 5
    )
    name = object_name(design.vehicle.name)
    memcpy(h.vehicle_name, <const char*>name, 8)
    h.vehicle_flags = exact(design.vehicle.flags, "the vehicle's flags", 0xFFFFFFFF)
    h.vehicle_checksum = exact(design.vehicle.checksum, "the vehicle's checksum", 0xFFFFFFFF)
    for i, row in enumerate(all_colours(design.track_colours, N_SCHEMES, "track_colours")):
        h.track_colours[0][i], h.track_colours[1][i], h.track_colours[2][i] = row
    for i, row in enumerate(all_colours(design.train_colours, N_TRAINS, "train_colours")):
        h.train_colours[i][0], h.train_colours[i][1], h.third_colours[i] = row
    write_stats(&h, design.stats)
    return (<const char*>&h)[:sizeof(Header)]


cdef bytes write_list(record, rows, bytes marker, str what):
    try:
        records = [record.pack(*row) for row in rows]
    except struct.error as error:
        raise DesignError(f"the format cannot hold one of its {what}: {error}") from None
    if any([packed.startswith(marker) for packed in records]):
        raise DesignError(f"one of its {what} would read as the end of their list")
    return b"".join(records) + marker


cdef object td6_id(piece, int ride_type):
    if piece == QUARTER_LOOP:
        return QUARTER_LOOP_ALIAS
    if piece == SPIN_TOGGLE and has_spin_toggle(ride_type):
        return SPIN_TOGGLE_ALIAS
    if piece > QUARTER_LOOP or piece == QUARTER_LOOP_ALIAS or (
        piece == SPIN_TOGGLE_ALIAS and has_spin_toggle(ride_type)
    ):
        raise DesignError(f"a TD6 of this ride type cannot hold piece {piece}; set version to TD7")
    return piece


cdef tuple td7_row(piece, flags):
    if piece == BLOCK_BRAKES:
        return piece, flags & ~SPEED_BITS | PLAIN_BLOCK_SPEED
    return BLOCK_BRAKES if piece == BLOCK_BRAKES_AT_SPEED else piece, flags


cdef tuple door_row(door):
    z = exact(door.z, "a door's z", 127, -127)
    bits = exact(door.direction, "a door's direction", 3) | door.unused_bits & 0x7C
    bits |= 0x80 if door.is_exit else 0
    return DOOR_BELOW if z == -1 else z, bits, door.x * TILE, door.y * TILE


def dump(design):
    body = write_header(design)
    if design.ride_type == MAZE:
        if design.elements or design.doors:
            raise DesignError("a maze has no pieces, and keeps its doors among its tiles")
        body += write_list(MAZE_TILE, design.maze, b"\0\0\0\0", "maze tiles")
    else:
        if design.maze:
            raise DesignError("only a maze has maze tiles")
        if design.version == TD7:
            rows = [td7_row(piece, flags) for piece, flags in design.elements]
            body += write_list(TD7_PIECE, rows, b"\xff\xff", "pieces")
        else:
            rows = [(td6_id(piece, design.ride_type), flags) for piece, flags in design.elements]
            body += write_list(TD6_PIECE, rows, b"\xff", "pieces")
        body += write_list(DOOR, [door_row(door) for door in design.doors], b"\xff", "doors")
    rows = [
        (thing.flags, object_name(thing.name), thing.checksum, *place)
        for thing, *place in design.scenery
    ]
    body += write_list(PackedScenery.RECORD, rows, b"\xff", "scenery")
    if design.leftovers is None:
        body = body.ljust(PADDED_SIZE, b"\0")
    else:
        body += design.leftovers.padding
    packed = encode(body)
    return packed + checksum(packed).to_bytes(4, "little")
