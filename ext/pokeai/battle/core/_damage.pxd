from pokeai.battle.core._state cimport Move, Turn

cdef struct Strike:  # one hit of one move on one target
    const Move* move
    int user, target, type, power
    int multiplier  # on the damage, after the critical hit's
    int helper  # the member that strikes, for Beat Up

cdef void aim(const Turn* t, int user, int target, const Move* move, Strike* strike) noexcept nogil
cdef bint is_immune(const Turn* t, const Strike* strike) noexcept nogil
cdef bint absorbs(const Turn* t, const Strike* strike) noexcept nogil
cdef int base_damage(const Turn* t, const Strike* strike, bint critical) noexcept nogil
cdef int top_damage(const Turn* t, const Strike* strike, bint critical) noexcept nogil
cdef int set_damage(const Turn* t, const Strike* strike, int psywave) noexcept nogil
cdef int critical_odds(const Turn* t, const Strike* strike) noexcept nogil
cdef int roll(Turn* t, int top, int top_critical, int odds, int hp) noexcept nogil
cdef int damage_at(const Turn* t, const Strike* strike, bint critical, int step) noexcept nogil
