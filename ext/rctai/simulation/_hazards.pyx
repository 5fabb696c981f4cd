"""Every kind of hazard that a ride has, where a proof stops at the first.

People's rides often fail the proof and yet run, so a change to one is judged by what it adds.
"""

from libc.stdlib cimport free
from libc.string cimport memset

from rctai.simulation._course cimport NOWHERE, Course
from rctai.track._geometry cimport Layout
from rctai.simulation._ride cimport COMPLETED, OPEN_END, Proof, Run, Simulator, Trial


cdef Findings examine(Simulator simulator, Layout layout, int n_trains,
                      bint has_blocks, int tolerated) noexcept nogil:
    """An open track is examined as far as it goes.

    With nothing `tolerated`, a ride that fails the proof is taken to have every hazard.
    """
    cdef Proof proof = simulator.prove(layout, n_trains > 1)
    cdef Findings found = Findings(0, proof.ratings, proof.highest)
    cdef Course course
    cdef Trial trial
    cdef Run run
    cdef int direction
    if proof.outcome == COMPLETED and proof.max_trains >= n_trains:
        return found
    if not tolerated and (has_blocks or n_trains == 1):
        found.hazards = ANY_HAZARD
        return found
    if proof.outcome != COMPLETED and proof.outcome != OPEN_END:
        found.hazards = NEAR_STALL

    memset(&course, 0, sizeof(course))
    memset(&trial, 0, sizeof(trial))
    for direction in range(4):
        if not simulator.lay(&course, layout, direction):
            found.hazards |= STALL
            break
        found.hazards |= hazards_facing(simulator, &course, n_trains, has_blocks and n_trains > 1)
        if direction == 0 and n_trains > 1:
            if simulator.sweeps.find_bump(&course, layout, simulator.reach) != NOWHERE:
                found.hazards |= BUMP
        if proof.outcome != COMPLETED:  # it stopped before it had rated every direction
            run = simulator.ride(layout, direction, &trial)
            if direction == 0:
                found.ratings = run.ratings
            found.highest.intensity = max(found.highest.intensity, run.ratings.intensity)
            found.highest.nausea = max(found.highest.nausea, run.ratings.nausea)
    free(course.spans)
    return found


cdef int hazards_facing(Simulator simulator, const Course* course, int n_trains,
                        bint may_be_held) noexcept nogil:
    cdef Trial trial
    cdef Run run
    cdef int held, loaded, hazards = 0
    memset(&trial, 0, sizeof(trial))
    for held in range(1 + may_be_held):
        trial.held, trial.wary, trial.impatient = held, False, False
        for loaded in range(2):
            trial.loaded = loaded
            run = simulator.drive(course, &trial)
            if not gets_through(run):
                hazards |= STALL_FROM_BLOCK if held else STALL
            if may_be_held and not held and run.overrun != NOWHERE:
                hazards |= OVERRUN
        trial.loaded, trial.wary, trial.impatient = False, True, True
        if not gets_through(simulator.drive(course, &trial)):
            hazards |= NEAR_STALL_FROM_BLOCK if held else NEAR_STALL
    if may_be_held and course.n_stations and simulator.count_trains(course) < n_trains:
        hazards |= TOO_FEW_BLOCKS
    return hazards


cdef inline bint gets_through(Run run) noexcept nogil:
    return run.outcome == COMPLETED or run.outcome == OPEN_END


def findings(Simulator simulator not None, Layout layout not None, int n_trains, bint has_blocks):
    """Findings as a dict, with ratings in hundredths."""
    cdef Findings found
    with nogil:
        found = examine(simulator, layout, n_trains, has_blocks, ANY_HAZARD)
    return found
