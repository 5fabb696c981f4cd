"""Looks past the open end of a track, for the dead ends, stalls and forces that a piece brings.

Pieces are tried on the caller's Layout and taken off again, all without releasing the GIL.
"""

from libc.stdlib cimport abs
from libc.string cimport memset

from rctai.track._geometry cimport (
    MAX_PIECES,
    N_PIECES,
    OFFERED,
    PHOTO,
    STATION,
    Layout,
    PieceShape,
    Pose,
    advance,
    check_piece,
    faults,
    same_pose,
)
from rctai.simulation._ride cimport COMPLETED, OPEN_END, OUT_OF_MEMORY, Run, Simulator, Trial

cdef enum:
    DEPTH = 10  # pieces that must fit for a way on to count
    DEPTH_BEHIND = 4  # the same, for a way in
    NEAR_HOME = 12  # tiles, within which a piece might block it
    BUDGET = 300  # placings; a pocket too big to search is given the benefit of the doubt


cdef inline bint is_ordinary(const PieceShape* shape, int piece) noexcept nogil:
    """Whether a piece is worth trying as a way on: any number of them may be built."""
    return shape.traits & (OFFERED | STATION) == OFFERED and piece != PHOTO


cdef bint can_be_reached(Layout layout, Pose goal, int depth) noexcept nogil:
    """Whether `depth` pieces fit behind a pose, or fewer join it to the open end."""
    cdef const PieceShape* shape
    cdef Pose start
    cdef int piece
    if depth == 0 or same_pose(goal, layout.poses[layout.n_pieces]):
        return True
    for piece in range(N_PIECES):
        shape = &layout.catalogue.shapes[piece]
        if shape.end_joint != goal.joint or not is_ordinary(shape, piece):
            continue
        start.direction, start.joint = (goal.direction - shape.turn) & 3, shape.start_joint
        start.x = goal.x - shape.facing[start.direction].dx
        start.y = goal.y - shape.facing[start.direction].dy
        start.z = goal.z - shape.dz
        if (not faults(shape, start, False, False, NULL, 0, &layout.grid, layout.cells)
                and can_be_reached(layout, start, depth - 1)):
            return True
    return False


cdef bint goes_on(Layout layout, int piece, int depth, int* budget) noexcept nogil:
    """Whether this piece fits, and then the circuit closes or `depth` more leave a way in."""
    cdef const PieceShape* shapes = layout.catalogue.shapes
    cdef const PieceShape* shape = &shapes[piece]
    cdef Pose pose = layout.poses[layout.n_pieces], home = layout.poses[0]
    cdef bint found = False
    cdef int after
    if layout.faults_of(piece, False):
        return False
    budget[0] -= 1
    if (depth == 0 or budget[0] <= 0 or layout.n_pieces == MAX_PIECES
            or same_pose(advance(pose, shape), home)):
        return True
    layout.append(piece, 0)
    cdef bint far = abs(pose.x - home.x) + abs(pose.y - home.y) > NEAR_HOME
    for after in range(N_PIECES if far or can_be_reached(layout, home, DEPTH_BEHIND) else 0):
        if (shapes[after].start_joint == shape.end_joint and is_ordinary(&shapes[after], after)
                and goes_on(layout, after, depth - 1, budget)):
            found = True
            break
    layout.remove_last()
    return found


def leads_on(Layout layout not None, int piece):
    """Whether track can be built beyond a piece."""
    cdef int budget = BUDGET
    return goes_on(layout, check_piece(piece), DEPTH, &budget)


def ride_ahead(Simulator simulator not None, Layout layout not None, ahead):
    """The index of the piece where an unlucky train would stop, or None; and the most lateral G.

    `ahead` holds further pieces, as (id, flags). They need only join, not fit.
    """
    cdef Trial trial
    cdef Run run
    cdef int n_pieces, piece, flags
    cdef list extra = [(check_piece(piece), flags) for piece, flags in ahead]
    memset(&trial, 0, sizeof(Trial))
    trial.wary = trial.impatient = True
    n_pieces = layout.n_pieces
    for piece, flags in extra[:MAX_PIECES - n_pieces]:
        layout.append(piece, flags)
        if same_pose(layout.poses[layout.n_pieces], layout.poses[0]):
            break
    run = simulator.ride(layout, 0, &trial)
    while layout.n_pieces > n_pieces:
        layout.remove_last()
    if run.outcome == OUT_OF_MEMORY:
        raise MemoryError
    stall = None if run.outcome in (COMPLETED, OPEN_END) else max(run.index, 0)
    return stall, run.measures.max_lateral_g / 100.0
