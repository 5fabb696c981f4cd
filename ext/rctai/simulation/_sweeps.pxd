# Where trains on different parts of a track come near enough to bump.
#
# The game lets a front car hit the last car of the train ahead whenever the two are close and
# point much the same way, even if one is on a helix under the other's platform.

cimport cython
from libc.stdint cimport int32_t, uint32_t

from rctai.simulation._course cimport Course
from rctai.track._geometry cimport N_PIECES, Layout

cdef enum:
    MAX_SWEEPS = 32  # of one piece
    NO_MEMORY = -2


cdef struct Sweep:  # a motion.Sweep
    int32_t low[3]
    int32_t high[3]
    uint32_t headings


@cython.final
cdef class Sweeps:
    cdef Sweep sweeps[N_PIECES][MAX_SWEEPS]
    cdef int n_sweeps[N_PIECES]

    cdef int find_bump(self, const Course* course, Layout layout, int reach) noexcept nogil
