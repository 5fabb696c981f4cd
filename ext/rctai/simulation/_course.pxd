# A track unrolled into one line, as the cars meet it.
#
# Positions are distances along that line. It runs: a flat pad, the pieces that a train waiting in
# the first station stands on, the circuit from there back to the same stop, and another pad. The
# pads are longer than a train and a tick's travel together, so no car ever looks past either end.

cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t

from rctai.track._geometry cimport N_PIECES, Layout

cdef enum:
    HOP = 8716  # along a level straight; a tile is 32 of them
    MAX_TRAIN_LENGTH = 1 << 22
    NOWHERE = -1  # the piece index of a pad

cdef enum:  # Span.marks
    ON_CHAIN = 1 << 0
    ON_PLATFORM = 1 << 1
    ON_MACHINE = 1 << 2  # brakes, a booster or the like, whose pull depends on the speed
    FELT_BY_ANY_CAR = ON_CHAIN | ON_PLATFORM | ON_MACHINE  # only the front car feels the rest
    PLATFORM_END = 1 << 3
    BLOCK_END = 1 << 4  # block brakes or a chained hill top: a train may be held here
    CABLE_START = 1 << 5  # the platform's end or block brakes from which a cable takes the train


cdef struct Stretch:  # a motion.Stretch
    int64_t hop_density  # n_hops / distance, times 2 ** 40
    int32_t distance, gravity, resting_g
    int16_t vertical_factor, lateral_factor, height
    int16_t n_hops, first_hop  # the latter counted from the start of the piece
    uint8_t first_rise, last_rise


cdef struct Profile:
    int32_t first, n_stretches  # 0 of them for a piece that was not measured
    int8_t start_seam[3]
    int8_t end_seam[3]


cdef struct Span:  # a stretch in its place
    int64_t start
    const Stretch* stretch
    int32_t slack  # how much longer its first hop is than the stretch allows for
    int32_t run_first, run_last  # the spans around it that feel the same to a trailing car
    int16_t index  # of its piece in the track
    int16_t z  # of the start of that piece
    uint16_t piece, traits
    uint8_t marks, mechanism
    uint8_t speed  # the setting of brakes or a booster
    uint8_t open_speed  # brakes that lead to open block brakes let a train by at their speed


cdef struct Course:
    int32_t lead_in  # the caller sets how many pieces of a circuit to lay before the first stop
    Span* spans  # each ends where the next starts, so the one after the last holds a start too
    int32_t n_spans, capacity
    int64_t start  # where the first pad ends
    int64_t origin  # the end of the first platform
    int64_t end  # where the last pad starts; for a circuit, one lap after the origin
    int32_t n_stations  # on a circuit; 0 for a track that does not come back


@cython.final
cdef class Profiles:
    cdef Stretch* stretches  # the first is the pad
    cdef Profile profiles[N_PIECES][4]

    cdef bint unroll(self, Course* course, Layout layout, int direction) noexcept nogil


cdef inline int hops_into(const Span* span, int64_t position) noexcept nogil:
    """Which of the span's hops a car is on, taking them to be evenly spaced."""
    return max(position - span.start - span.slack, 0) * span.stretch.hop_density >> 40


cdef inline int height_at(const Span* span, int64_t position, int car_height) noexcept nogil:
    """A car's height in whole steps, less those of `car_height`, which is in 8ths."""
    cdef const Stretch* stretch = span.stretch
    cdef int rise = stretch.first_rise
    if car_height & 7 and stretch.n_hops > 1:
        rise += (stretch.last_rise - rise) * hops_into(span, position) // (stretch.n_hops - 1)
    return span.z + stretch.height + (rise + (car_height & 7) >> 3)


cdef inline bint starts_a_piece(const Course* course, const Span* span) noexcept nogil:
    """True once for each piece of a lap, of the spans between the pads."""
    return span.start >= course.origin and span.stretch.first_hop == 0
