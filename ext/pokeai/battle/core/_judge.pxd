from libc.stdint cimport uint32_t

from pokeai.battle.core._state cimport N_STAGES, TEAM, Setup, State, Turn

cdef struct Weights:  # see pokeai.battle.Weights
    double damage_dealt, knock_out, damage_taken, fainting, victory, defeat, escape, catch, item
    double sleep, freeze, paralysis, burn, poison, toxic
    double stage, substitute, hindrance, screen, spikes, patience
    double importance[TEAM]

cdef struct Judge:  # the weights, laid out for one battle; every entry is signed for its side
    Weights weights
    float per_hp[2 * TEAM]
    float per_life[2 * TEAM][8]  # by status
    float per_stage[2 * TEAM][N_STAGES]
    double per_result[6]

cdef struct Model:  # shares of the opponent's mind, which sum to 1
    double best, greedy, random

cdef enum:
    MAX_REPLIES = 64

cdef void prepare(Judge* judge, const Weights* weights, const Setup* setup) noexcept nogil
cdef double appraise(const Judge* judge, const Setup* setup, const State* state) noexcept nogil
cdef int predict(const Turn* t, const Model* model, uint32_t* plans, double* odds) noexcept nogil
