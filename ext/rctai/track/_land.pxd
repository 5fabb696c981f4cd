# The land under a track: the height of the ground on each tile, and what stands in the way there.
# Tiles and steps are in the track's own frame. Beyond its tiles, land lies level with its lowest
# ground, so flat land without edges is a Terrain of no tiles.

cimport cython
from libc.stdint cimport int16_t, int32_t

cdef enum:
    NO_TILE = -1
    NO_OBSTACLE = -1


cdef struct Obstacle:  # fills its tile from `low` up to but not including `high`
    int32_t next  # on the same tile
    int16_t low, high


cdef struct Tile:
    int32_t ground
    int32_t obstacle  # the first of a list


cdef struct Terrain:
    int x0, y0, size_x, size_y
    int lowest, highest  # ground
    Tile* tiles  # [x][y]
    Obstacle* obstacles


cdef inline Terrain flat_terrain(int ground) noexcept nogil:
    return Terrain(0, 0, 0, 0, ground, ground, NULL, NULL)


cdef inline int tile_at(const Terrain* land, int x, int y) noexcept nogil:
    x, y = x - land.x0, y - land.y0
    if 0 <= x < land.size_x and 0 <= y < land.size_y:
        return x * land.size_y + y
    return NO_TILE


cdef inline int ground_at(const Terrain* land, int x, int y) noexcept nogil:
    cdef int tile = NO_TILE if land.lowest == land.highest else tile_at(land, x, y)
    return land.lowest if tile == NO_TILE else land.tiles[tile].ground


cdef inline bint is_obstructed(const Terrain* land, int tile, int low, int high) noexcept nogil:
    cdef int32_t at = land.tiles[tile].obstacle
    while at != NO_OBSTACLE:
        if low < land.obstacles[at].high and land.obstacles[at].low < high:
            return True
        at = land.obstacles[at].next
    return False


@cython.final
cdef class Land:  # read-only once made, so threads may share one
    cdef Terrain terrain
