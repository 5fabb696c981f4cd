# Every run of up to four pieces, looked up by where it ends relative to where it starts.
#
# Runs are sorted into buckets by a hash of that displacement; `starts` indexes the buckets.

cimport cython
from libc.stdint cimport int32_t, uint16_t, uint32_t, uint64_t

from rctai.search.core._arena cimport Arena
from rctai.track._geometry cimport Catalogue, Pose

cdef enum:
    MAX_RUN = 4


cdef struct Join:
    uint32_t key
    uint16_t n_pieces
    uint16_t pieces[MAX_RUN]


@cython.final
cdef class Joins:  # read-only once made
    cdef Catalogue catalogue
    cdef Arena arena
    cdef Join* runs
    cdef int32_t* starts

    # One of the runs from one pose to the other, at random, or NULL.
    cdef const Join* between(self, Pose start, Pose end, uint64_t* rng) noexcept nogil
