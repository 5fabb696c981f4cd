# The land that a track must be finished on: a plot, what already stands on it, and the way home.
#
# Heights over a tile are the bits of one word, bit 0 being the ground. That lets the backward
# search for `distances` move a piece through every height at once.

cimport cython
from libc.stdint cimport uint8_t, uint64_t

from rctai.track._geometry cimport Block, Layout, PieceShape, Pose

cdef enum:
    N_LEVELS = 64
    NO_WAY = 255


cdef inline uint64_t levels(int low, int high) noexcept nogil:
    """The bits from `low` up to but not including `high`."""
    low, high = max(low, 0), min(high, N_LEVELS)
    if low >= high:
        return 0
    return (~<uint64_t>0 >> (N_LEVELS - high + low)) << low


cdef struct Plot:
    int x0, y0, size_x, size_y
    int ground, ceiling  # no block reaches below the one or above the other
    int n_joints, n_spots  # a spot is a pose without its height
    uint64_t* reserved  # [x][y]: heights kept for doors and paths
    uint8_t* distances  # [height][x][y][direction][joint]: tiles of track to the goal, or NO_WAY


cdef inline int tile_at(const Plot* plot, int x, int y) noexcept nogil:
    """The tile's place in the plot's tables, or -1 off the plot."""
    x, y = x - plot.x0, y - plot.y0
    if 0 <= x < plot.size_x and 0 <= y < plot.size_y:
        return x * plot.size_y + y
    return -1


cdef inline bint has_room(const Plot* plot, const PieceShape* shape, Pose pose) noexcept nogil:
    cdef const Block* block = &shape.facing[pose.direction].blocks[0]
    cdef int i, tile, height = pose.z - plot.ground
    if height + shape.lowest < 0 or pose.z + shape.highest > plot.ceiling:
        return False
    for i in range(shape.n_blocks):
        tile = tile_at(plot, pose.x + block[i].x, pose.y + block[i].y)
        if tile < 0 or (plot.reserved[tile] and plot.reserved[tile]
                        & levels(height + block[i].low, height + block[i].high)):
            return False
    return True


cdef inline int distance_home(const Plot* plot, Pose pose) noexcept nogil:
    """Tiles of track on the shortest way to the goal, if the new track were not in the way."""
    cdef int tile = tile_at(plot, pose.x, pose.y), height = pose.z - plot.ground
    if tile < 0 or height < 0 or pose.joint >= plot.n_joints:
        return NO_WAY
    if height >= N_LEVELS:  # above the table: look up the top level that has the same parity
        height = N_LEVELS - 2 + (height & 1)
    return plot.distances[height * plot.n_spots + (tile * 4 + pose.direction) * plot.n_joints
                          + pose.joint]


@cython.final
cdef class Site:  # read-only once made, so threads may share one
    cdef Plot plot
    cdef Layout standing  # an open track; the goal is where it starts
    cdef Pose goal

    cdef void find_ways_home(self, const uint8_t* lengths, uint64_t* scratch) noexcept nogil
