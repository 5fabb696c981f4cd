# The land under a track: each tile's ground and water, and the things that stand on it.
# Tiles and steps are in the track's own frame. Beyond its tiles, land lies level with its lowest
# ground, so flat land without edges is a Terrain of no tiles.
#
# The building rules here are for one block on one tile. They are the game's, less its tunnels.

cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t

cdef enum:
    NO_TILE = -1
    NO_THING = -1
    DRY = -32000  # the level of water on a tile that has none
    RIGHTS_CLEARANCE = 3  # steps from the ground up to where construction rights begin

cdef enum:  # Tile.access, in the order of Access in land.py
    FORBIDDEN
    RIGHTS
    OWNED

cdef enum:  # Thing.kind, in the order of Kind in land.py
    RESERVED  # room that is kept free, and that the rating does not see
    PATH
    QUEUE
    RIDE
    SCENERY
    DOOR
    WALL

cdef enum:  # Thing.flags, in the order of Flag in land.py
    REMOVABLE = 1 << 0
    SHELTERS = 1 << 1
    SLOPED = 1 << 2
    REACHED = 1 << 3


cdef struct Thing:  # fills its quarters from `low` up to but not including `high`
    int32_t next  # on the same tile
    int16_t low, high
    int16_t price  # of removing it, in tenths of a pound
    uint8_t kind, quarters, direction, flags


cdef struct Tile:
    int16_t ground, water
    int16_t dry_top  # of the highest corner, or of the water
    int16_t scenery_near  # items within the 11 x 11 tiles that a station is rated on
    uint8_t corners[4]  # steps above the ground, in the order of a block's quarters
    uint8_t access
    int32_t thing  # the first of a list


cdef struct Terrain:
    int x0, y0, size_x, size_y
    int lowest, highest  # ground
    int headroom, ceiling  # nothing may reach further above its ground, or higher
    bint is_bare  # there is nothing to clear, and only the ground for the rating to see
    Tile* tiles  # [x][y]
    Thing* things


cdef struct Surroundings:  # the game's counts of what a track passes; each stops at 255
    uint8_t over_water, on_water, low_over_water, high_over_water
    uint8_t over_queue, on_queue, under_queue, on_path, under_path
    uint8_t crossing_ride, touching_ride, close_to_ride
    uint8_t beside_scenery, above_scenery, beside_path, beside_ride, beside_cliff
    uint8_t path_through_loop
    uint8_t scenery  # round the first station
    uint8_t has_station, is_sheltered, n_shelters, sheltered_pitched, sheltered_banked
    int16_t sheltered_quarters  # of tiles


cdef inline Terrain flat_terrain(int ground) noexcept nogil:
    return Terrain(0, 0, 0, 0, ground, ground, -DRY, -DRY, True, NULL, NULL)


cdef inline int tile_at(const Terrain* land, int x, int y) noexcept nogil:
    x, y = x - land.x0, y - land.y0
    if 0 <= x < land.size_x and 0 <= y < land.size_y:
        return x * land.size_y + y
    return NO_TILE


cdef inline int ground_at(const Terrain* land, int x, int y) noexcept nogil:
    cdef int tile = NO_TILE if land.lowest == land.highest else tile_at(land, x, y)
    return land.lowest if tile == NO_TILE else land.tiles[tile].ground


cdef inline int lowest_fit(const Tile* tile, int quarters, int raised) noexcept nogil:
    """The least `low` that clears ground and water. A corner may rise into a raised quarter."""
    cdef int i, low = max(tile.ground, tile.water)
    for i in range(4 if tile.dry_top > low else 0):
        if (quarters & ~raised) >> i & 1:
            low = max(low, tile.ground + tile.corners[i])
    return low


cdef inline int highest_fit(const Terrain* land, const Tile* tile, int headroom) noexcept nogil:
    return min(tile.ground + min(headroom, land.headroom), land.ceiling)


cdef inline int lowest_right(const Tile* tile) noexcept nogil:
    """The least height of the base of anything that the park may build on the tile."""
    if tile.access == OWNED:
        return DRY
    return tile.ground + RIGHTS_CLEARANCE if tile.access == RIGHTS else -DRY


cdef inline bint meets(const Thing* thing, int low, int high, int quarters) noexcept nogil:
    return low < thing.high and thing.low < high and thing.quarters & quarters


cdef inline bint is_obstructed(const Terrain* land, const Tile* tile, int low, int high,
                               int quarters) noexcept nogil:
    cdef int32_t at = tile.thing
    while at != NO_THING:
        if meets(&land.things[at], low, high, quarters) and not land.things[at].flags & REMOVABLE:
            return True
        at = land.things[at].next
    return False


cdef inline int clearing_price(const Terrain* land, int x, int y, int low, int high,
                               int quarters) noexcept nogil:
    cdef int tile = NO_TILE if land.is_bare else tile_at(land, x, y), price = 0
    cdef int32_t at = NO_THING if tile == NO_TILE else land.tiles[tile].thing
    while at != NO_THING:
        if meets(&land.things[at], low, high, quarters):
            price += land.things[at].price
        at = land.things[at].next
    return price


cdef inline void note(uint8_t* count, bint is_so) noexcept nogil:
    count[0] += is_so and count[0] < 255


cdef inline void look_over(Surroundings* seen, const Terrain* land, const Tile* tile, int low,
                           int high) noexcept nogil:
    """Notes what is under and over a piece's first block."""
    cdef const Thing* thing
    cdef int32_t at = tile.thing
    if DRY < tile.water <= low:
        note(&seen.over_water, True)
        note(&seen.on_water, low == tile.water)
        note(&seen.low_over_water, low == tile.water + 2)
        note(&seen.high_over_water, low >= tile.water + 16)
    while at != NO_THING:
        thing, at = &land.things[at], land.things[at].next
        if thing.kind == PATH:
            note(&seen.on_path, thing.high == low)
            note(&seen.under_path, thing.low == high)
        elif thing.kind == QUEUE:
            note(&seen.over_queue, thing.high <= low)
            note(&seen.on_queue, thing.high == low)
            note(&seen.under_queue, thing.low == high)
        elif thing.kind == RIDE:
            note(&seen.crossing_ride, True)
            note(&seen.touching_ride, thing.high == low or thing.low == high)
            note(&seen.close_to_ride, 2 <= low - thing.high <= 10 or thing.low == high + 2)


cdef inline void look_beside(Surroundings* seen, const Terrain* land, int x, int y, int low,
                             int high) noexcept nogil:
    cdef const Thing* thing
    cdef int tile = tile_at(land, x, y)
    if tile == NO_TILE:
        return
    cdef int32_t at = land.tiles[tile].thing
    note(&seen.beside_cliff, land.tiles[tile].ground >= high)
    while at != NO_THING:
        thing, at = &land.things[at], land.things[at].next
        if thing.kind == SCENERY:
            note(&seen.above_scenery if low > thing.high else &seen.beside_scenery,
                 thing.low < high)
        elif -2 <= thing.low - low <= 2:
            note(&seen.beside_path, thing.kind == PATH or thing.kind == QUEUE)
            note(&seen.beside_ride, thing.kind == RIDE)


cdef inline void look_through_loop(Surroundings* seen, const Terrain* land, int x, int y,
                                   int base) noexcept nogil:
    cdef int tile = tile_at(land, x, y)
    cdef int32_t at = NO_THING if tile == NO_TILE else land.tiles[tile].thing
    while at != NO_THING:
        note(&seen.path_through_loop,
             PATH <= land.things[at].kind <= QUEUE and 0 <= land.things[at].low - base <= 16)
        at = land.things[at].next


cdef inline bint is_sheltered(const Terrain* land, int x, int y, int high) noexcept nogil:
    cdef int tile = tile_at(land, x, y)
    cdef int32_t at = NO_THING if tile == NO_TILE else land.tiles[tile].thing
    while at != NO_THING:
        if land.things[at].flags & SHELTERS and land.things[at].low >= high:
            return True
        at = land.things[at].next
    return False


@cython.final
cdef class Land:  # read-only once made, so threads may share one
    cdef Terrain terrain
    cdef int n_things

    cdef void allocate(self, bounds, Py_ssize_t n_things) except *
    cdef void put(self, Tile* tile, Thing thing) noexcept nogil
    cdef void survey(self) noexcept nogil
    cdef void count_scenery(self) noexcept nogil
