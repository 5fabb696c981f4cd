"""Lays a track's motion profiles end to end."""

cimport cython
from libc.stdlib cimport free, malloc, realloc

from rctai.track._geometry cimport (
    BLOCK_BRAKE,
    BLOCK_BRAKES,
    BRAKE,
    CABLE_TOP,
    CHAIN_FLAG,
    STATION,
    TRANSFER,
    Pose,
    same_pose,
)

from rctai.motion import measurements

cdef enum:
    HILL_TOP = 9
    STEEP_HILL_TOP = 63
    DIAGONAL_HILL_TOP = 147
    STEEP_DIAGONAL_HILL_TOP = 155
    PLAIN_BLOCK_SPEED = 2
    PAD_HOPS = 512

# The length of a hop, by the axes along which it moves: x = 1, y = 2, z = 4.
cdef int32_t[8] HOP_LENGTHS = [0, 8716, 8716, 12327, 6554, 10905, 10905, 13961]


cdef Stretch stretch_of(fields, int first_hop) except *:
    cdef Stretch stretch
    (stretch.distance, stretch.gravity, stretch.resting_g, stretch.vertical_factor,
     stretch.lateral_factor, stretch.height, stretch.n_hops, stretch.first_rise,
     stretch.last_rise) = fields
    stretch.first_hop = first_hop
    stretch.hop_density = (<int64_t>stretch.n_hops << 40) // stretch.distance + 1
    return stretch


cdef inline int32_t seam_length(const Profile* before, const Profile* after) noexcept nogil:
    return HOP_LENGTHS[(before.end_seam[0] != after.start_seam[0])
                       | (before.end_seam[1] != after.start_seam[1]) << 1
                       | (before.end_seam[2] != after.start_seam[2]) << 2]


cdef inline bint is_platform(Layout layout, int index) noexcept nogil:
    return layout.catalogue.shapes[layout.pieces[index]].traits & STATION


cdef inline bint joins(Layout layout, int index) noexcept nogil:
    return layout.poses[index].joint == layout.catalogue.shapes[layout.pieces[index]].start_joint


cdef inline bint ends_platform(Layout layout, int index, int n, bint ring) noexcept nogil:
    """The game relabels a platform's pieces itself, so their ids do not say which is the last."""
    if not is_platform(layout, index):
        return False
    return not is_platform(layout, index + 1) if index + 1 < n else not (
        ring and is_platform(layout, 0))


cdef inline uint8_t marks_of(Layout layout, int index, int n, bint ring) noexcept nogil:
    cdef int piece = layout.pieces[index]
    cdef bint chain = layout.flags[index] & CHAIN_FLAG != 0
    cdef int mechanism = layout.catalogue.shapes[piece].mechanism
    cdef bint block = mechanism in (BLOCK_BRAKE, CABLE_TOP) or chain and piece in (
        HILL_TOP, STEEP_HILL_TOP, DIAGONAL_HILL_TOP, STEEP_DIAGONAL_HILL_TOP)
    return (chain * ON_CHAIN | (BRAKE <= mechanism <= TRANSFER) * ON_MACHINE | block * BLOCK_END
            | (ON_PLATFORM if is_platform(layout, index) else 0)
            | (PLATFORM_END if ends_platform(layout, index, n, ring) else 0))


cdef void link_brakes(Course* course, uint8_t speed) noexcept nogil:
    """Tells the brakes laid last the speed of the block brakes that they lead to."""
    cdef Span* span = &course.spans[course.n_spans - 1]
    while span.mechanism == BRAKE:
        span.open_speed = max(span.speed, speed)
        span -= 1


cdef void link_cable(Course* course) noexcept nogil:
    """Marks the stop that comes before the top of a cable lift, which is about to be laid."""
    cdef Span* span = &course.spans[course.n_spans - 1]
    while span.index != NOWHERE and not (span.marks & PLATFORM_END
                                         or span.mechanism == BLOCK_BRAKE):
        span -= 1
    cdef int index = span.index
    while span.index == index != NOWHERE:
        span.marks |= CABLE_START
        span -= 1


cdef bint make_room(Course* course, int n_more) noexcept nogil:
    cdef int32_t capacity = max(2 * (course.n_spans + n_more), 1024)
    cdef void* spans
    if course.n_spans + n_more > course.capacity:
        spans = realloc(course.spans, capacity * sizeof(Span))
        if spans == NULL:
            return False
        course.spans, course.capacity = <Span*>spans, capacity
    return True


cdef inline Span pad(int z, uint8_t marks) noexcept nogil:
    return Span(0, NULL, 0, 0, 0, NOWHERE, z, 0, 0, marks, 0, 0, 0)


cdef inline void extend(Course* course, Span span, const Stretch* stretch) noexcept nogil:
    span.start, span.stretch = course.end, stretch
    course.spans[course.n_spans] = span
    course.n_spans += 1
    course.end += stretch.distance + span.slack


cdef inline bint feel_alike(const Span* a, const Span* b) noexcept nogil:
    return a.stretch.gravity == b.stretch.gravity and not (a.marks ^ b.marks) & FELT_BY_ANY_CAR


cdef void find_runs(Span* spans, int n) noexcept nogil:
    cdef int i
    spans[0].run_first, spans[n - 1].run_last = 0, n - 1
    for i in range(1, n):
        spans[i].run_first = spans[i - 1].run_first if feel_alike(&spans[i - 1], &spans[i]) else i
    for i in range(n - 2, -1, -1):
        spans[i].run_last = spans[i + 1].run_last if spans[i + 1].run_first <= i else i


@cython.final
cdef class Profiles:
    """Every measured piece's stretches, in each direction."""

    def __cinit__(self):
        cdef Profile* profile
        cdef int n = 1, first_hop
        table = measurements()
        self.stretches = <Stretch*>malloc((1 + sum([len(rows) for _, rows in table.values()]))
                                          * sizeof(Stretch))
        if self.stretches == NULL:
            raise MemoryError
        _, level, resting_g, *_ = table[0, 0][1][0]
        self.stretches[0] = stretch_of((PAD_HOPS * HOP, level, resting_g, 0, 0, 0, PAD_HOPS, 0, 0),
                                       0)
        for (piece, direction), (seams, rows) in table.items():
            profile = &self.profiles[<int>piece][<int>direction]
            profile.first, profile.n_stretches = n, len(rows)
            profile.start_seam = seams.start
            profile.end_seam = seams.end
            first_hop = 0
            for fields in rows:
                self.stretches[n] = stretch_of(fields, first_hop)
                first_hop += self.stretches[n].n_hops
                n += 1

    def __dealloc__(self):
        free(self.stretches)

    cdef bint unroll(self, Course* course, Layout layout, int direction) noexcept nogil:
        """Fills a zeroed or used course, whose spans the caller frees. False if out of memory.

        The course stops short at a bad join or a piece that was not measured. A track with no
        station is entered from the first pad, which serves as a platform.
        """
        cdef int n = layout.n_pieces
        cdef bint ring = n > 0 and same_pose(layout.poses[0], layout.poses[n])
        cdef int home = 0, first, last, at, index, i
        cdef const Profile* profile
        cdef const Profile* before = NULL
        cdef Pose pose
        cdef Span span = pad(layout.poses[0].z, ON_PLATFORM)

        while home < n and not is_platform(layout, home):
            home += 1
        if home == n:
            home, ring = -1, False
        else:
            last = home + n - 1 if ring else n - 1
            while home < last and not ends_platform(layout, home % n, n, ring):
                home += 1
        first = home - course.lead_in if ring else 0
        last = home + n if ring else n - 1

        course.n_spans = course.n_stations = 0
        course.end = 0
        if not make_room(course, 3):
            return False
        extend(course, span, self.stretches)
        course.start = course.origin = course.end
        for at in range(first, last + 1):
            index = (at % n + n) % n
            pose = layout.poses[index]
            profile = &self.profiles[layout.pieces[index]][pose.direction + direction & 3]
            if at > home and not (profile.n_stretches and joins(layout, index)):
                ring = False
                break
            if not make_room(course, profile.n_stretches + 2):
                return False
            span.index, span.z, span.piece = index, pose.z, layout.pieces[index]
            span.traits = layout.catalogue.shapes[span.piece].traits
            span.marks = marks_of(layout, index, n, ring)
            span.mechanism = layout.catalogue.shapes[span.piece].mechanism
            span.speed = span.open_speed = (PLAIN_BLOCK_SPEED if span.piece == BLOCK_BRAKES
                                            else 2 * (layout.flags[index] & 0x0F))
            if span.mechanism == BLOCK_BRAKE:
                link_brakes(course, span.speed)
            elif span.mechanism == CABLE_TOP:
                link_cable(course)
            span.slack = 0 if before == NULL else seam_length(before, profile) - HOP
            for i in range(profile.n_stretches):
                extend(course, span, &self.stretches[profile.first + i])
                span.slack = 0
            before = profile
            if at <= home:
                course.origin = course.end
            elif span.marks & PLATFORM_END:
                course.n_stations += 1
        span = pad(layout.poses[n].z, 0)
        extend(course, span, self.stretches)
        course.spans[course.n_spans].start = course.end
        course.end = course.spans[course.n_spans - 1].start
        course.n_stations *= ring
        find_runs(course.spans, course.n_spans)
        return True
