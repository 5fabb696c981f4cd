# What the game's rating pays for a ride's surroundings, before its type's weights.

from libc.stdint cimport int32_t

from rctai.simulation._ratings cimport Ratings
from rctai.track._land cimport Surroundings


cdef inline int32_t each(int count, int most, int weight) noexcept nogil:
    """Weights are in 65536ths."""
    return min(count, most) * weight >> 16


cdef inline int32_t with_head_start(int count, int head_start, int most, int weight) noexcept nogil:
    return each(count + head_start, most, weight) if count else 0


cdef inline int32_t surroundings_score(const Surroundings* seen) noexcept nogil:
    """Its part of the proximity score."""
    return (each(seen.over_water, 60, 43690) + each(seen.on_water, 22, 148945)
            + each(seen.low_over_water, 10, 131072) + each(seen.high_over_water, 40, 40960)
            + each(seen.over_queue, 4, 409600)
            + 40 * (seen.on_queue > 0) + 45 * (seen.under_queue > 0)
            + with_head_start(seen.on_path, 10, 20, 245760)
            + with_head_start(seen.under_path, 10, 20, 278528)
            + with_head_start(seen.crossing_ride, 10, 15, 174762)
            + with_head_start(seen.touching_ride, 10, 15, 305834)
            + each(seen.close_to_ride, 5, 589824)
            + each(seen.beside_scenery, 35, 93622) + each(seen.above_scenery, 35, 56173)
            + with_head_start(seen.path_through_loop, 4, 6, 983040)
            + with_head_start(seen.beside_path, 10, 20, 114688)
            + with_head_start(seen.beside_ride, 10, 20, 147456)
            + with_head_start(seen.beside_cliff, 10, 20, 163840))


cdef inline int32_t scenery_score(const Surroundings* seen) noexcept nogil:
    return 5 * min(seen.scenery, 47)


cdef inline Ratings shelter_score(const Surroundings* seen) noexcept nogil:
    cdef int metres = seen.sheltered_quarters * 17 >> 4
    cdef int twists = (seen.sheltered_pitched > 0) + (seen.sheltered_banked > 0)
    return Ratings(each(metres, 1000, 9175) + each(seen.n_shelters, 11, 774516) + 20 * twists,
                   each(metres, 2000, 9830), each(metres, 1000, 16384) + 15 * twists)
