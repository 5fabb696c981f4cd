"""The table of short runs with which the annealer mends a cut track."""

cimport cython
from libc.stdlib cimport abs
from libc.string cimport memset
from rng cimport random_below

from rctai.track._geometry cimport N_PIECES, OFFERED, PieceShape, advance

cdef enum:
    BUCKET_BITS = 17
    N_BUCKETS = 1 << BUCKET_BITS
    REACH = 31  # tiles across and steps up that a key can hold
    TOO_FAR = 0x7FFFFFFF


cdef struct Census:
    const PieceShape* shapes
    uint16_t usable[N_PIECES]
    int n_usable
    int32_t* cursors  # for each bucket
    Join* runs  # NULL while only counting


cdef inline uint32_t key_of(Pose start, Pose end) noexcept nogil:
    cdef int x = end.x - start.x, y = end.y - start.y, z = end.z - start.z, _
    if abs(x) > REACH or abs(y) > REACH or abs(z) > REACH or start.flipped != end.flipped:
        return TOO_FAR
    for _ in range(start.direction):
        x, y = -y, x
    return ((x + REACH) | (y + REACH) << 6 | (z + REACH) << 12
            | ((end.direction - start.direction) & 3) << 18 | start.joint << 20
            | <uint32_t>end.joint << 26)


cdef inline uint32_t bucket_of(uint32_t key) noexcept nogil:
    return <uint32_t>(key * 2654435761U) >> (32 - BUCKET_BITS)


cdef void visit(Census* census, Pose start, Pose end, Join run) noexcept nogil:
    cdef const PieceShape* shape
    cdef int i
    run.key = key_of(start, end)
    if run.key != TOO_FAR:
        if census.runs != NULL:
            census.runs[census.cursors[bucket_of(run.key)]] = run
        census.cursors[bucket_of(run.key)] += 1
    if run.n_pieces == MAX_RUN:
        return
    run.n_pieces += 1
    for i in range(census.n_usable):
        shape = &census.shapes[census.usable[i]]
        if shape.start_joint == end.joint:
            run.pieces[run.n_pieces - 1] = census.usable[i]
            visit(census, start, advance(end, shape), run)


cdef void visit_all(Census* census, int n_joints) noexcept nogil:
    cdef Join empty
    cdef int joint
    memset(&empty, 0, sizeof(empty))
    for joint in range(n_joints):
        visit(census, Pose(0, 0, 0, 0, joint, 0), Pose(0, 0, 0, 0, joint, 0), empty)


@cython.final
cdef class Joins:
    def __cinit__(self, Catalogue catalogue not None, unusable):
        cdef Census census
        cdef int32_t i, total = 0
        self.catalogue, self.arena = catalogue, Arena()
        census.shapes, census.n_usable, census.runs = catalogue.shapes, 0, NULL
        for i in range(N_PIECES):
            if catalogue.shapes[i].traits & OFFERED and i not in unusable:
                census.usable[census.n_usable] = i
                census.n_usable += 1

        # A counting sort. Filling moves each cursor to its bucket's end: the next one's start.
        self.starts = <int32_t*>self.arena.take((N_BUCKETS + 1) * sizeof(int32_t))
        memset(self.starts, 0, (N_BUCKETS + 1) * sizeof(int32_t))
        census.cursors = self.starts + 1
        with nogil:
            visit_all(&census, catalogue.n_joints)
            for i in range(N_BUCKETS):
                census.cursors[i], total = total, total + census.cursors[i]
        self.runs = census.runs = <Join*>self.arena.take(total * sizeof(Join))
        with nogil:
            visit_all(&census, catalogue.n_joints)

    cdef const Join* between(self, Pose start, Pose end, uint64_t* rng) noexcept nogil:
        cdef uint32_t key = key_of(start, end)
        cdef int32_t first = self.starts[bucket_of(key)]
        cdef int32_t size = self.starts[bucket_of(key) + 1] - first
        if size == 0:
            return NULL
        cdef const Join* run = &self.runs[first + random_below(rng, size)]
        return run if run.key == key else NULL
