from pokeai.battle.core._dice cimport chance
from pokeai.battle.core._state cimport Turn, int8_t, uint8_t

cdef enum:
    NOBODY = -1  # as the source of something that no foe did

cdef int speed_of(const Turn* t, int b) noexcept nogil
cdef void read_sky(Turn* t) noexcept nogil
cdef void set_weather(Turn* t, int weather, int turns) noexcept nogil
cdef void interrupt(Turn* t, int b) noexcept nogil
cdef void link(Turn* t, int b, int volatile, int source) noexcept nogil
cdef void unlink(Turn* t, int b, int volatiles) noexcept nogil
cdef int hurt(Turn* t, int b, int damage) noexcept nogil
cdef void heal(Turn* t, int b, int amount) noexcept nogil
cdef void cure(Turn* t, int b) noexcept nogil
cdef bint remedies(int remedy, int ailment) noexcept nogil
cdef bint in_uproar(const Turn* t, int b) noexcept nogil
cdef bint can_suffer(const Turn* t, int b, int ailment) noexcept nogil
cdef void inflict(Turn* t, int b, int ailment, int source) noexcept nogil
cdef bint can_charm(const Turn* t, int b, int source) noexcept nogil
cdef void shift(Turn* t, int b, int stage, int by, bint by_foe) noexcept nogil
cdef void shift_all(Turn* t, int b, const int8_t* stages, bint by_foe) noexcept nogil
cdef void consume(Turn* t, int b) noexcept nogil
cdef void use_held_cure(Turn* t, int b) noexcept nogil
cdef void gain_ability(Turn* t, int b, int ability) noexcept nogil
cdef bint is_trapped(const Turn* t, int b) noexcept nogil
cdef void send_out(Turn* t, int b, int member) noexcept nogil
cdef void announce(Turn* t, int b) noexcept nogil


cdef inline bint runs_out(Turn* t, uint8_t* timer) noexcept nogil:
    """Ticks a running timer."""
    cdef int fewest = timer[0] & 15, most = timer[0] >> 4
    if fewest == 1 and not chance(&t.dice, most - 1, most):
        timer[0] = 0
        return True
    timer[0] = max(1, fewest - 1) | (most - 1) << 4
    return False
