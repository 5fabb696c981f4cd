from pokeai.battle.core._state cimport TEAM, Turn


cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GNUC__)
    #define HAS_AVX2 __builtin_cpu_supports("avx2")
    #else
    #define HAS_AVX2 0
    #endif
    """
    const bint HAS_AVX2

cdef enum:
    LANES = 8  # a team, padded to the width of a vector
    N_TRAITS = 32
    N_FORTUNES = 24
    N_CONDITIONS = 48

cdef enum Blow:
    PHYSICAL, SPECIAL, FIXED

cdef struct Matchups:  # what holds for a whole search
    float traits[2 * TEAM][N_TRAITS]
    # Shares of each foe's full HP in one turn, with no stages, burn, screens or weather.
    float harm[2 * TEAM][4][LANES]
    float best[3][2 * TEAM][3][LANES]  # by sky and by Blow
    float by_sky[3][2 * TEAM][4]
    int blow[2 * TEAM][4]
    float mending[2 * TEAM]  # the share of its HP that it can get back in a turn

cdef struct Features:  # of one side
    float fortunes[N_FORTUNES][LANES]  # of each member; they mean nothing once it has fainted
    float conditions[N_CONDITIONS]

cdef void study(Matchups* matchups, const Turn* root) noexcept nogil
cdef void describe(const Matchups* matchups, const Turn* t, Features* sides) noexcept nogil
