from pokeai.battle.core._state cimport Move, Turn

cdef bint is_forbidden(const Turn* t, int b, int slot) noexcept nogil
cdef const Move* move_in(const Turn* t, int b, int slot) noexcept nogil
cdef void use_move(Turn* t, int user, int slot, int target, bint pursuing) noexcept nogil
