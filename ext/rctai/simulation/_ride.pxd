# A train's run round a track, tick by tick, and the proof that a ride is safe.
#
# A Simulator is one train with one set of settings. It never changes, so threads may share it. From
# Python, get one from rctai.simulation.simulator(); units are those of _ratings.pxd.

cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t

from rctai.simulation._course cimport Course, Profiles
from rctai.track._geometry cimport Layout, Proximity
from rctai.simulation._ratings cimport Measures, RatingRules, Ratings
from rctai.simulation._sweeps cimport Sweeps

cdef enum:
    MAX_CARS = 32
    MAX_TRAINS = 32  # that a design file can hold colours for

cdef enum:  # the game's physics, which the searches' estimate shares; speeds are in 65536ths
    WALKING_PACE = 131940  # at which platforms and open block brakes move a train
    PLATFORM_PUSH = 3298
    CHAIN_PUSH = 15539
    CHAIN_NOTCH = 31079  # the speed that each unit of the lift's setting stands for
    STRIDE = 42  # the distance covered in a tick, for each 1024 of speed
    PULL_TIMES = 21  # the cars' mean pull, times this and over the next, is the acceleration
    PULL_OVER = 512
    ROLLING_DRAG = 4096  # each tick takes one part in this of the speed
    AIR_DRAG_SHIFT = 4  # and the squared speed, shifted by this, over the train's mass
    BLOCK_BRAKE_SHIFT = 4  # an open block brake takes the speed shifted by this
    SPLASH_SHIFT = 6  # and water, by this
    CHANNEL_SPEED = 2 << 16  # a water channel slows a train down to this
    REVERSER_SPEED = 3 << 16  # a train that enters one any slower is stopped
    CABLE_SPEED = 439800
    CABLE_PUSH = 4398
    DERAILING_G = -80  # in hundredths, for a train that has no wheels under the rails
    DERAILING_G_UPHILL = -45

cdef enum Outcome:  # in the order of simulation.Outcome
    COMPLETED
    STALLED
    ROLLED_BACK
    OPEN_END  # the train reached the end of a track that is no circuit
    DERAILED
    RAN_OFF  # a shuttle went off the start of its track
    OUT_OF_MEMORY


cdef enum Hazard:  # why a ride can run no more trains; in the order of simulation.HAZARDS
    FEW_BLOCKS
    TOO_FAST_TO_HOLD
    NO_RESTART
    CAN_BUMP


cdef struct Tick:  # the front car, after a tick
    int32_t index, z, velocity, vertical_g, lateral_g
    int32_t length  # travelled so far


cdef struct Trial:  # how to run; all zeros is the game's own test
    bint loaded  # every seat holds the heaviest guest
    bint wary  # with the worst luck that the game's train could have
    bint held  # every block is closed until the train has stopped at it
    bint impatient  # the train has stalled as soon as it slips back
    int extra_laps
    uint32_t unmeasured  # a bit for each station, in driving order, that has no entrance
    Tick* trace  # NULL, or room for trace_size ticks
    int32_t trace_size
    bint synchronised  # a station waits for one next to it


cdef struct Run:
    Outcome outcome
    int32_t index  # of the furthest piece reached
    int32_t velocity  # at the end
    int32_t n_ticks, n_lifts
    int32_t overrun  # the first block at which the train is too fast to be held, or NOWHERE
    Measures measures
    Ratings ratings


cdef struct Proof:
    # Unless the outcome is COMPLETED, only it and the next three fields mean anything.
    Outcome outcome
    int32_t index, direction
    bint loaded
    int32_t max_trains  # that block sections keep apart and moving; at least 1
    Hazard hazard
    int32_t hazard_index  # of the piece at fault, unless there are just too few blocks
    Ratings ratings  # empty and facing direction 0
    Ratings lowest, highest  # that the game's test may give, facing any way
    Ratings highest_loaded  # the game also rates a ride that is opened untested, with guests


cdef struct Machines:  # what a ride type's boosters and a train's motor do; 0 for none
    int32_t booster_push, booster_factor, powered_lift_push
    int32_t motor_speed, motor_power


cdef enum Start:
    PUSHED
    LAUNCHED
    HAULED_BACK


@cython.final
cdef class Simulator:
    cdef Profiles profiles
    cdef Sweeps sweeps
    cdef RatingRules rating_rules
    cdef int n_cars
    cdef int32_t empty_mass, loaded_mass, chain_speed
    cdef Machines machines
    cdef Start start
    cdef int32_t launch_speed, launch_push
    cdef bint is_shuttle  # it needs no circuit, and may come home backwards
    cdef bint runs_through, returns_forwards  # when it does come back so: at speed, or not
    cdef bint derails, has_g_forces
    cdef int car_height
    cdef int lead_in  # the most pieces behind the stop that the train can be on
    cdef int reach  # within which a front car bumps a last car, in 32nds of a tile
    cdef int32_t nose  # from the front of the train to the middle of its first car
    cdef int32_t behind[MAX_CARS]  # from there to the middle of each car

    cdef bint lay(self, Course* course, Layout layout, int direction) noexcept nogil
    cdef Run drive(self, const Course* course, const Trial* trial) noexcept nogil
    cdef int count_trains(self, const Course* course) noexcept nogil
    cdef void prove_facing(self, const Course* course, const Proximity* proximity,
                           Proof* proof) noexcept nogil
    cdef void prove_spacing(self, const Course* course, Layout layout, Proof* proof) noexcept nogil

    # These two are the ones to call.
    cdef Run ride(self, Layout layout, int direction, const Trial* trial) noexcept nogil
    cdef Proof prove(self, Layout layout, bint several_trains) noexcept nogil
