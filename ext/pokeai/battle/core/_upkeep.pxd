from pokeai.battle.core._state cimport TEAM, State, Turn

cdef void end_turn(Turn* t, const int* order) noexcept nogil


cdef inline bint is_wiped_out(const State* state, int side) noexcept nogil:
    return not state.alive >> TEAM * side & ((1 << TEAM) - 1)
