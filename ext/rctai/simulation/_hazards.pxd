from rctai.track._geometry cimport Layout
from rctai.simulation._ratings cimport Ratings
from rctai.simulation._ride cimport Simulator


cdef enum:  # bit for bit, rctai.search.signoff.Hazard
    STALL = 1
    NEAR_STALL = 2
    BUMP = 4
    TOO_FEW_BLOCKS = 8
    OVERRUN = 16
    STALL_FROM_BLOCK = 32
    NEAR_STALL_FROM_BLOCK = 64
    ANY_HAZARD = 127


cdef struct Findings:
    int hazards
    Ratings ratings, highest  # facing direction 0, and a bound for any direction


cdef Findings examine(Simulator simulator, Layout layout, int n_trains,
                      bint has_blocks, int tolerated) noexcept nogil
