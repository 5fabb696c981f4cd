from pokeai.battle.core._state cimport Item, Turn

cdef double catch_chance(const Turn* t, const Item* ball) noexcept nogil
cdef bint can_run(const Turn* t) noexcept nogil
cdef void run(Turn* t) noexcept nogil
cdef bint would_help(const Turn* t, int b, const Item* item, int member) noexcept nogil
cdef void use_item(Turn* t, int b, int pocket, int member) noexcept nogil
