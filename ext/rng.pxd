# SplitMix64: one word of state, so any search can be seeded, copied and repeated.

from libc.stdint cimport uint32_t, uint64_t


cdef inline uint64_t scramble(uint64_t z) noexcept nogil:
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL
    return z ^ (z >> 31)


cdef inline uint64_t random_bits(uint64_t* state) noexcept nogil:
    state[0] += 0x9E3779B97F4A7C15ULL
    return scramble(state[0])


cdef inline uint32_t random_below(uint64_t* state, uint32_t bound) noexcept nogil:
    return <uint32_t>(((random_bits(state) >> 32) * bound) >> 32)


cdef inline float random_unit(uint64_t* state) noexcept nogil:
    """Strictly between 0 and 1, so its logarithm is finite."""
    return (<float>(random_bits(state) >> 41) + <float>0.5) * <float>(1.0 / (1 << 23))
