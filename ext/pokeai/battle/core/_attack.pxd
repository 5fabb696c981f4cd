from pokeai.battle.core._state cimport Move, Turn

cdef bint connects(Turn* t, int user, int target, const Move* move) noexcept nogil
cdef int land(Turn* t, int target, int damage, bint spares) noexcept nogil
cdef void attack(Turn* t, int user, int target, const Move* move, bint pursuing) noexcept nogil
