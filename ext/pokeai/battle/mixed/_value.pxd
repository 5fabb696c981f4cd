from pokeai.battle.core._judge cimport Judge
from pokeai.battle.core._state cimport TEAM, Turn
from pokeai.battle.mixed._features cimport N_CONDITIONS, N_FORTUNES, N_TRAITS, Matchups

cdef enum:
    UNITS = 32
    VECTORS = 4  # of eight units

cdef struct Layers:  # each matrix is by input, then unit
    float traits[N_TRAITS][UNITS]
    float fortunes[N_FORTUNES][UNITS]
    float member_bias[UNITS]
    float side[2 * UNITS + N_CONDITIONS][UNITS]
    float side_bias[UNITS]
    float clash[2 * UNITS][UNITS]
    float clash_bias[UNITS]
    float output[2 * UNITS]

cdef struct Scorer:  # a score, laid out for one battle
    const Layers* layers  # NULL for the judge's points
    Judge judge
    Matchups matchups
    float characters[2 * TEAM][UNITS]  # what each member's traits add to its units


cdef class Network:
    cdef Layers layers


cdef int choose_score(Scorer* scorer, object score, const Turn* root) except -1
cdef void refresh(Scorer* scorer, const Turn* root) noexcept nogil
cdef float score_of(const Scorer* scorer, const Turn* t) noexcept nogil
