"""Finds track that passes within a car's reach of another block section."""

cimport cython
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from rctai.simulation._course cimport BLOCK_END, NOWHERE, PLATFORM_END, Span, starts_a_piece
from rctai.track._geometry cimport N_SLOTS, Pose, slot_of

from rctai.motion import sweeps

cdef enum:
    TILE = 32
    STEP = 8
    SLOT_SHIFT = 6  # slots are wider than a sweep and a car's reach together
    SAME_WAY = 7  # in 32nds of a turn, to either side


cdef struct Placed:
    Sweep sweep
    int32_t next  # in the same slot
    int32_t order  # of its piece, from the station


cdef inline uint32_t turned_by(uint32_t headings, int n) noexcept nogil:
    return headings << (n & 31) | headings >> (-n & 31)


cdef inline Sweep in_place(Sweep sweep, Pose pose) noexcept nogil:
    cdef int32_t[3] shift = [TILE * pose.x, TILE * pose.y, STEP * pose.z]
    cdef int _turn, axis
    for _turn in range(pose.direction):
        sweep.low[0], sweep.high[0], sweep.low[1], sweep.high[1] = (
            sweep.low[1], sweep.high[1], TILE - sweep.high[0], TILE - sweep.low[0])
    for axis in range(3):
        sweep.low[axis] += shift[axis]
        sweep.high[axis] += shift[axis]
    sweep.headings = turned_by(sweep.headings, 8 * pose.direction)
    return sweep


cdef inline bint can_touch(const Sweep* a, const Sweep* b, int reach) noexcept nogil:
    cdef int axis, turn, distance = 0
    for axis in range(3):
        distance += max(a.low[axis] - b.high[axis], b.low[axis] - a.high[axis], 0)
    if distance < reach:
        for turn in range(-SAME_WAY, SAME_WAY + 1):
            if turned_by(a.headings, turn) & b.headings:
                return True
    return False


cdef bint meets_any(const Placed* new, const Placed* placed, const int32_t* slots, int n_pieces,
                    int reach) noexcept nogil:
    """Pieces that follow one another do not count: the blocks keep trains apart there."""
    cdef int x = new.sweep.low[0] >> SLOT_SHIFT, y = new.sweep.low[1] >> SLOT_SHIFT
    cdef int32_t around, at
    for around in range(9):
        at = slots[slot_of(x + around % 3 - 1, y + around // 3 - 1)]
        while at != NOWHERE:
            if (1 < new.order - placed[at].order < n_pieces - 1
                    and can_touch(&new.sweep, &placed[at].sweep, reach)):
                return True
            at = placed[at].next
    return False


@cython.final
cdef class Sweeps:
    """Every measured piece's sweeps."""

    def __cinit__(self):
        cdef Sweep* sweep
        cdef int piece, number
        for piece, measured in sweeps().items():
            if len(measured) > MAX_SWEEPS:
                raise ValueError(f"piece {piece} has too many sweeps")
            self.n_sweeps[piece] = len(measured)
            for number, (low, high, headings) in enumerate(measured):
                sweep = &self.sweeps[piece][number]
                sweep.low = low
                sweep.high = high
                sweep.headings = headings

    cdef int find_bump(self, const Course* course, Layout layout, int reach) noexcept nogil:
        """The index of a piece within reach of another section, or NOWHERE, or NO_MEMORY."""
        cdef int32_t slots[N_SLOTS]
        cdef const Span* span
        cdef int32_t* slot
        cdef int at, number, order = 0, n_pieces = 0, n_placed = 0, n_filed = 0, found = NOWHERE
        cdef size_t capacity = 1
        for at in range(1, course.n_spans - 1):
            if starts_a_piece(course, &course.spans[at]):
                n_pieces += 1
                capacity += self.n_sweeps[course.spans[at].piece]
        cdef Placed* placed = <Placed*>malloc(capacity * sizeof(Placed))
        if placed == NULL:
            return NO_MEMORY
        memset(slots, 0xFF, sizeof(slots))
        for at in range(1, course.n_spans - 1):
            span = &course.spans[at]
            if found != NOWHERE or not starts_a_piece(course, span):
                continue
            for number in range(self.n_sweeps[span.piece]):
                placed[n_placed].order = order
                placed[n_placed].sweep = in_place(self.sweeps[span.piece][number],
                                                  layout.poses[span.index])
                if meets_any(&placed[n_placed], placed, slots, n_pieces, reach):
                    found = span.index
                n_placed += 1
            order += 1
            # A section holds one train, so its sweeps are filed only once it has ended.
            while span.marks & (BLOCK_END | PLATFORM_END) and n_filed < n_placed:
                slot = &slots[slot_of(placed[n_filed].sweep.low[0] >> SLOT_SHIFT,
                                      placed[n_filed].sweep.low[1] >> SLOT_SHIFT)]
                placed[n_filed].next, slot[0] = slot[0], n_filed
                n_filed += 1
        free(placed)
        return found
