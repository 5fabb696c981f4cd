from libc.stdint cimport uint16_t, uint32_t

from pokeai.battle.core._state cimport BAG, TEAM, Turn

cdef enum:
    MAX_OTHERS = 14  # choices that use no item: 8 aimed moves, 5 switches and running
    MAX_CHOICES = MAX_OTHERS + BAG * TEAM
    MAX_PLANS = MAX_OTHERS * (MAX_CHOICES + BAG * TEAM)  # at most one of a pair uses an item

cdef int list_moves(const Turn* t, int b, uint16_t* choices) noexcept nogil
cdef int list_plans(const Turn* t, int side, uint32_t* plans) noexcept nogil
cdef void take_stock(Turn* t) noexcept nogil
cdef void open_battle(Turn* t) noexcept nogil
cdef void advance(Turn* t, uint32_t ours, uint32_t theirs) noexcept nogil
