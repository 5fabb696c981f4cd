# distutils: extra_compile_args = -fno-trapping-math -ffinite-math-only -fno-signed-zeros
"""A position's value, from -1 for a sure loss to 1 for a sure win.

One layer reads each member that is left. A second reads a side: the sum of its members, the one
that is out, and its conditions. A third reads both sides, once from each one's seat, and the value
is the difference; so swapping the sides negates it. No multiplication is fused with its addition,
which keeps the answer the same with and without AVX2.
"""

cimport cython
from libc.math cimport expf
from libc.string cimport memcpy, memset

from pokeai.battle.core._judge cimport Weights, appraise, prepare
from pokeai.battle.core._state cimport Result
from pokeai.battle.mixed._features cimport HAS_AVX2, LANES, Features, describe, study


cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GNUC__)
    static float value_avx2(void*, void*) __attribute__((target("avx2"), flatten));
    #endif
    typedef float Float8 __attribute__((vector_size(32), aligned(4), may_alias));
    """
    ctypedef float Float8

cdef float POINTS_A_LOGIT = 110  # of the judge's
SIZES = {"traits": N_TRAITS, "fortunes": N_FORTUNES, "conditions": N_CONDITIONS, "units": UNITS}


@cython.final
cdef class Network:
    def __cinit__(self, const float[::1] numbers not None):
        if numbers.shape[0] * sizeof(float) != sizeof(Layers):
            raise ValueError("not the size of the network")
        memcpy(&self.layers, &numbers[0], sizeof(Layers))


cdef inline void layer(const float* inputs, int n, int stride, const float* weights,
                       const float* bias, float* units) noexcept nogil:
    cdef Float8[VECTORS] sums
    cdef int i, k
    for k in range(VECTORS):
        sums[k] = (<const Float8*>bias)[k]
    for i in range(n):
        for k in range(VECTORS):
            sums[k] += inputs[i * stride] * (<const Float8*>(weights + i * UNITS))[k]
    for k in range(VECTORS):
        (<Float8*>units)[k] = sums[k]


cdef inline void rectify(float* units) noexcept nogil:
    cdef int k
    for k in range(UNITS):
        units[k] = max(units[k], <float>0)


cdef inline float logit_of(const Scorer* scorer, const Features* sides) noexcept nogil:
    cdef const Layers* layers = scorer.layers
    cdef float[2][2 * UNITS + N_CONDITIONS] inputs
    cdef float[3 * UNITS] both  # ours, theirs and ours again, so that each seat's view is a slice
    cdef float[2][UNITS] clash
    cdef float[UNITS] units
    cdef float logit = 0
    cdef int b, i, k
    for b in range(2):
        memset(inputs[b], 0, 2 * UNITS * sizeof(float))
        memcpy(&inputs[b][2 * UNITS], sides[b].conditions, sizeof(sides[b].conditions))
        for i in range(TEAM):
            if sides[b].fortunes[0][i]:
                layer(&sides[b].fortunes[0][i], N_FORTUNES, LANES, layers.fortunes[0],
                      scorer.characters[TEAM * b + i], units)
                rectify(units)
                for k in range(UNITS):
                    inputs[b][k] += units[k]
                if sides[b].fortunes[2][i]:
                    memcpy(&inputs[b][UNITS], units, sizeof(units))
    for b in range(2):
        layer(inputs[b], 2 * UNITS + N_CONDITIONS, 1, layers.side[0], layers.side_bias,
              &both[b * UNITS])
        rectify(&both[b * UNITS])
    memcpy(&both[2 * UNITS], both, sizeof(units))
    for b in range(2):
        layer(&both[b * UNITS], 2 * UNITS, 1, layers.clash[0], layers.clash_bias, clash[b])
        rectify(clash[b])
    for k in range(UNITS):
        units[k] = (layers.output[k] * (clash[0][k] - clash[1][k])
                    + layers.output[UNITS + k] * (inputs[0][k] - inputs[1][k]))
    for k in range(UNITS):
        logit += units[k]
    return logit


cdef float logit_avx2 "value_avx2"(void* scorer, void* sides) noexcept nogil:
    return logit_of(<const Scorer*>scorer, <const Features*>sides)


cdef int choose_score(Scorer* scorer, object score, const Turn* root) except -1:
    """From a Network, which the caller keeps alive, or from the fields of Weights."""
    cdef Weights weights
    if isinstance(score, Network):
        scorer.layers = &(<Network>score).layers
    else:
        scorer.layers, weights = NULL, score
        prepare(&scorer.judge, &weights, root.setup)
    refresh(scorer, root)
    return 0


cdef void refresh(Scorer* scorer, const Turn* root) noexcept nogil:
    cdef int m
    study(&scorer.matchups, root)
    for m in range(2 * TEAM if scorer.layers else 0):
        layer(scorer.matchups.traits[m], N_TRAITS, 1, scorer.layers.traits[0],
              scorer.layers.member_bias, scorer.characters[m])


cdef float score_of(const Scorer* scorer, const Turn* t) noexcept nogil:
    cdef Features[2] sides
    cdef float logit
    if t.state.result:
        return (t.state.result == Result.WON) - (t.state.result == Result.LOST)
    if scorer.layers:
        describe(&scorer.matchups, t, sides)
        logit = logit_avx2(<void*>scorer, sides) if HAS_AVX2 else logit_of(scorer, sides)
    else:
        logit = appraise(&scorer.judge, t.setup, t.state) / POINTS_A_LOGIT
    return 2 / (1 + expf(-logit)) - 1
