# Chance. The rules are written once, as straight-line code that throws dice. Seeded dice play one
# outcome. Unseeded ones count like an odometer: replay the turn until next_outcome says no, and
# every outcome has come up once, with its probability.

from libc.stdint cimport uint16_t, uint64_t

from rng cimport random_below

cdef enum:
    MAX_THROWS = 128

cdef struct Dice:
    uint64_t* seed  # NULL to list outcomes
    double probability
    double floor  # an outcome rarer than this is folded into its likelier neighbour
    int n_thrown, n_set
    uint16_t face[MAX_THROWS]
    uint16_t n_faces[MAX_THROWS]


cdef inline void first_outcome(Dice* dice, double floor) noexcept nogil:
    dice.seed = NULL
    dice.floor = floor
    dice.probability = 1
    dice.n_thrown = dice.n_set = 0


cdef inline bint next_outcome(Dice* dice) noexcept nogil:
    cdef int n = dice.n_thrown
    while n and dice.face[n - 1] + 1 == dice.n_faces[n - 1]:
        n -= 1
    if n:
        dice.face[n - 1] += 1
    dice.probability = 1
    dice.n_thrown = 0
    dice.n_set = n
    return n > 0


cdef inline int throw(Dice* dice, int n_faces) noexcept nogil:
    cdef int i = dice.n_thrown
    dice.n_thrown += 1
    if i >= dice.n_set:
        dice.face[i] = 0
        dice.n_faces[i] = n_faces
    return dice.face[i]


cdef inline bint chance(Dice* dice, int times, int out_of) noexcept nogil:
    cdef double yes, no
    if times <= 0 or times >= out_of:
        return times > 0
    if dice.seed:
        return <int>random_below(dice.seed, out_of) < times
    yes = dice.probability * times / out_of
    no = dice.probability - yes
    if min(yes, no) < dice.floor or dice.n_thrown == MAX_THROWS:
        return 2 * times >= out_of
    if throw(dice, 2):
        dice.probability = no
        return False
    dice.probability = yes
    return True


cdef inline int one_of(Dice* dice, int n) noexcept nogil:
    """From 0 to n - 1, evenly."""
    cdef int n_faces = n
    if dice.seed:
        return random_below(dice.seed, n)
    if dice.probability < n * dice.floor:
        n_faces = <int>(dice.probability / dice.floor)
    if n_faces <= 1 or dice.n_thrown == MAX_THROWS:
        return n // 2
    dice.probability /= n_faces
    return (2 * throw(dice, n_faces) + 1) * n // (2 * n_faces)
