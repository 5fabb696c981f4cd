from pokeai.battle.core._state cimport Move, Turn

cdef void use_on_foe(Turn* t, int user, int target, const Move* move) noexcept nogil
cdef void use_on_self(Turn* t, int user, const Move* move) noexcept nogil
