# Holds a beam to a sketch of the whole ride: a route, a run of hills and a mix of pieces.
# It vetoes no piece. It charges a track for straying, in hundredths of excitement.

cimport cython
from libc.stdint cimport int16_t, uint8_t

from rctai.track._geometry cimport N_PIECES, Cell, Grid
from rctai.search.core._plan cimport Draft, Plan

cdef enum:
    N_FAMILIES = 19  # the first is for pieces that the mix says nothing of
    N_MARKS = 256
    N_HILLS = 32
    MAP_SIDE = 128  # tiles; the map wraps round


cdef struct Progress:  # how far a track has come through the sketch; copy it to fork a track
    float along  # tiles on the map
    float course_start  # where the lift ended, or 0 until it has
    float summit  # the greatest height that the train has had the energy for
    float target  # the height at which the present climb or drop should end
    float rise_and_fall
    float in_company  # tiles that run side by side with other track
    int16_t extreme  # the furthest that the present climb or drop has come
    uint8_t n_legs  # climbs and drops finished; the first is a drop
    uint8_t n_first_turns
    uint8_t counts[N_FAMILIES]


cdef struct Firmness:  # field for field, rctai.search.sketching.sketches.Firmness
    float corridor, leeway, pace, slack, company, allowance, unfinished
    float crests, valleys, rise_and_fall, first_drop
    float mix, surplus, unwanted, showpiece


cdef struct Point:
    float x, y


@cython.final
cdef class Guide:  # read-only once made
    cdef Firmness firmness
    cdef Point marks[N_MARKS]  # where the track should be, at equal spaces along it
    cdef uint8_t distances[MAP_SIDE][MAP_SIDE]  # from the route, in quarters of a tile
    cdef float length, ground, rise_and_fall, side_by_side
    cdef int first_drop_turns
    cdef float first_crest, last_crest
    cdef float quirks[N_HILLS]  # by leg: a valley's height, or a crest's above the line of crests
    cdef float mix[N_FAMILIES]
    cdef float runs[N_PIECES]
    cdef uint8_t families[N_PIECES]

    cdef void start(self, Progress* progress, Plan plan) noexcept nogil
    # What the piece that `draft` has just been given costs, for good.
    cdef float follow(self, Progress* progress, Plan plan, const Draft* draft, const Grid* grid,
                      const Cell* cells) noexcept nogil
    # What an open track will have to pay unless it mends its ways, and what a closed one pays.
    cdef float arrears(self, const Progress* progress, Plan plan, const Draft* draft) noexcept nogil
    cdef float settle(self, const Progress* progress) noexcept nogil
