# A coarse ride that steers the searches: half a tile at a time, by energy, in floats. It is some
# thirty times quicker than the simulation and may be resumed after any piece, but gives no verdict.
#
# Speeds are in units of 2.25 mph. The train's length matters, since a hill takes speed from the
# cars one by one: what each sample does to the speed is paid out over the next `span` samples.

cimport cython
from libc.stdint cimport uint8_t, uint16_t, uint32_t

from rctai.track._geometry cimport N_PIECES, Catalogue
from rctai.simulation._ratings cimport Measures, RatingRules

cdef enum:
    MAX_SPAN = 16
    MAX_SAMPLES = 4096


cdef struct Sample:
    float tiles
    float gain  # in squared speed, from gravity
    float high_rest, high_slope  # the strongest vertical G is rest + slope * speed, in hundredths
    float low_rest, low_slope
    float lateral_slope


cdef struct Coast:  # the train with its front at the open end; copy it to fork a track
    float speed_squared
    float doubt  # how much less of it a train may have that was held, launched weakly or is lighter
    float gains[MAX_SPAN]  # a ring of the last samples'
    float paying, owed  # what the ring adds to the next sample, and in all
    float ticks, tiles, air_ticks, top_speed, max_g, min_g, lateral_g
    float brake_speed, booster_speed, boost  # of the last such pieces; boost is as BRAKING is
    uint32_t n_samples
    uint16_t on_chain, on_brakes, on_station, on_boosters  # a bit for each sample under the train
    uint8_t may_be_held
    uint8_t on_cable  # from departure until the cable's top
    Measures measures


@cython.final
cdef class Estimator:  # one train at one lift speed; read-only once made
    cdef Catalogue catalogue
    cdef RatingRules rating
    cdef Sample samples[MAX_SAMPLES]
    cdef uint16_t first_sample[N_PIECES + 1]
    cdef int span, n_cars
    cdef float drag, lift_speed
    cdef float doubtful_drag  # how much more of it the lightest train has that may stand in
    cdef float friction  # steps of head that a tile costs, at a usual speed
    cdef float launch_speed, launch_gain, motor_speed, motor_gain  # 0 where there is none
    cdef float launch_tiles  # until the last car has left the platform
    cdef float booster_gain, booster_notch, powered_lift_gain
    cdef float derailing_g[2]  # on the level or falling, and climbing

    cdef void depart(self, Coast* coast, bint by_cable) noexcept nogil
    # Rides one piece that starts at height z. Returns the lowest speed on it: about 0 is a stall,
    # and 0 itself may be a derailment.
    cdef float ride(self, Coast* coast, int piece, int flags, int z) noexcept nogil


cdef inline float head_of(const Coast* coast) noexcept nogil:
    """The steps that the train could still climb, without friction."""
    return (coast.speed_squared - coast.doubt + coast.owed) * <float>(1 / 17.8)
