from libc.stdint cimport uint32_t

from pokeai.battle.core._state cimport Rules, Setup, State, Turn


cdef class Position:
    cdef Rules rules
    cdef Setup setup
    cdef State state

    cdef void lend(self, Turn* t, State* copy) noexcept nogil
    cdef int check(self, uint32_t ours, uint32_t theirs) except -1
