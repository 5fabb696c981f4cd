# A coarse ride that steers the searches: half a tile at a time, by energy, in floats. It is some
# thirty times quicker than the simulation and may be resumed after any piece, but gives no verdict.
#
# Speeds are in units of 2.25 mph. The train's length matters, since a hill takes speed from the
# cars one by one: what each sample does to the speed is paid out over the next `span` samples.

cimport cython
from libc.stdint cimport uint16_t, uint32_t

from rctai.track._geometry cimport N_PIECES, Catalogue
from rctai.simulation._ratings cimport Measures, RatingRules

cdef enum:
    MAX_SPAN = 16
    MAX_SAMPLES = 2048


cdef struct Sample:
    float tiles
    float gain  # in squared speed, from gravity
    float high_rest, high_slope  # the strongest vertical G is rest + slope * speed, in hundredths
    float low_rest, low_slope
    float lateral_slope


cdef struct Coast:  # the train with its front at the open end; copy it to fork a track
    float speed_squared
    float gains[MAX_SPAN]  # a ring of the last samples'
    float paying, owed  # what the ring adds to the next sample, and in all
    float ticks, tiles, air_ticks, top_speed, max_g, min_g, lateral_g, brake_speed
    uint32_t n_samples
    uint16_t on_chain, on_brakes, on_station  # a bit for each sample under the train
    Measures measures


@cython.final
cdef class Estimator:  # one train at one lift speed; read-only once made
    cdef Catalogue catalogue
    cdef RatingRules rating
    cdef Sample samples[MAX_SAMPLES]
    cdef uint16_t first_sample[N_PIECES + 1]
    cdef int span, n_cars
    cdef float drag, lift_speed

    cdef void depart(self, Coast* coast) noexcept nogil
    # Rides one piece that starts at height z. Returns the lowest speed on it: about 0 is a stall.
    cdef float ride(self, Coast* coast, int piece, int flags, int z) noexcept nogil


cdef inline float head_of(const Coast* coast) noexcept nogil:
    """The steps that the train could still climb, without friction."""
    return (coast.speed_squared + coast.owed) * <float>(1 / 17.8)
