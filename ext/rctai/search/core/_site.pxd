# Where a track must be finished: a plot of land, the track that stands on it, and the way home.
#
# The backward search for `distances` keeps a spot's heights as the bits of one word, bit 0 being
# the plot's floor, and so moves a piece through every height at once.

cimport cython
from libc.stdint cimport uint8_t, uint64_t

from rctai.track._geometry cimport Layout, PieceShape, Pose, land_fault
from rctai.track._land cimport Land, Terrain, tile_at

cdef enum:
    N_LEVELS = 64
    MAX_DEPTH = 48  # of the floor below the goal, which leaves 16 levels to come down from
    NO_WAY = 255


cdef struct Plot:
    Terrain land
    int headroom  # no block reaches further above the ground
    int floor  # the lowest height in `distances`
    int n_joints, n_spots  # a spot is a pose without its height
    uint8_t* distances  # [height][x][y][direction][joint]: tiles of track to the goal, or NO_WAY


cdef inline bint has_room(const Plot* plot, const PieceShape* shape, Pose pose) noexcept nogil:
    return not land_fault(&plot.land, plot.headroom, shape, pose)


cdef inline int distance_home(const Plot* plot, Pose pose) noexcept nogil:
    """Tiles of track on the shortest way to the goal, if the new track were not in the way."""
    cdef int tile = tile_at(&plot.land, pose.x, pose.y), height = pose.z - plot.floor
    if tile < 0 or pose.z < plot.land.lowest or pose.joint >= plot.n_joints:
        return NO_WAY
    if not 0 <= height < N_LEVELS:  # look up the nearest level that has the same parity
        height = (0 if height < 0 else N_LEVELS - 2) + (height & 1)
    cdef const uint8_t* spot = plot.distances + (tile * 4 + pose.direction) * plot.n_joints
    # A way from near the table's top may climb out of it, so a lower level stands in.
    while height > MAX_DEPTH and spot[height * plot.n_spots + pose.joint] == NO_WAY:
        height -= 2
    return spot[height * plot.n_spots + pose.joint]


@cython.final
cdef class Site:  # read-only once made, so threads may share one
    cdef Plot plot
    cdef Land land  # owns what the plot points to
    cdef Layout standing  # an open track; the goal is where it starts
    cdef Pose goal

    cdef void find_ways_home(self, const uint8_t* lengths, uint64_t* scratch) noexcept nogil
