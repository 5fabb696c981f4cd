from libc.stdint cimport uint16_t, uint32_t

from pokeai.battle.core._state cimport Turn

cdef enum:
    MAX_CHOICES = 48  # 8 aimed moves, 5 switches, running, 13 items and 3 revives on 5 members
    MAX_PLANS = MAX_CHOICES * MAX_CHOICES

cdef int list_moves(const Turn* t, int b, uint16_t* choices) noexcept nogil
cdef int list_plans(const Turn* t, int side, uint32_t* plans) noexcept nogil
cdef void take_stock(Turn* t) noexcept nogil
cdef void open_battle(Turn* t) noexcept nogil
cdef void advance(Turn* t, uint32_t ours, uint32_t theirs) noexcept nogil
