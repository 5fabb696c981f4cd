"""What it costs a track to stray from its sketch."""

cimport cython
from libc.math cimport INFINITY, fabsf, sqrtf
from libc.string cimport memset

from rctai.search.core._estimate cimport head_of
from rctai.track._geometry cimport ENDS_LEVEL, NO_CELL, PieceShape, Pose, slot_of
from rctai.track._land cimport ground_at

from rctai.model.manners import FAMILY_OF
from rctai.model.outline import HILL, RUNS

ROUTE_MARKS, HILLS = N_MARKS, N_HILLS

cdef int SMALLEST_HILL = HILL
cdef float SHORTEST_LAP = 0.5  # as a share of the sketch's; any less is some other ride
cdef float SPARE_HEAD = 2  # steps that a train keeps in hand over a crest
# Straying further than this, from the route and from the mark that is due, costs no more: a track
# that cannot keep to them must still compete.
cdef int WIDEST = 7
cdef float FURTHEST = 14


@cython.final
cdef class Guide:
    def __cinit__(self, sketch, ground, route, quirks):
        self.firmness = sketch.firmness._asdict()
        if not sketch.length >= 1:
            raise ValueError("a sketch is at least a tile long")
        self.length, self.ground = sketch.length, ground
        self.marks = [{"x": mark.real, "y": mark.imag} for mark in route]
        self.quirks, self.mix = quirks, sketch.manner.mix
        self.first_crest, self.last_crest = sketch.manner.second_hill, sketch.manner.last_hills
        self.rise_and_fall = sketch.manner.rise_and_fall
        self.first_drop_turns = round(sketch.manner.first_drop_turns)
        self.runs, self.families = RUNS.tolist(), FAMILY_OF.tolist()
        self.side_by_side = sketch.manner.side_by_side
        map_distances(self)

    cdef void start(self, Progress* progress, Plan plan) noexcept nogil:
        cdef int i
        memset(progress, 0, sizeof(Progress))
        for i in range(plan.site.standing.n_pieces):
            progress.along += self.runs[plan.site.standing.pieces[i]]

    cdef float follow(self, Progress* progress, Plan plan, const Draft* draft, const Grid* grid,
                      const Cell* cells) noexcept nogil:
        cdef float run = self.runs[draft.piece]
        progress.along += run
        cdef float cost = run * follow_route(self, progress, draft.pose)
        if (plan.shapes[draft.piece].n_blocks == 1  # both tracks gain company, so each tile is two
                and 2 * progress.in_company < self.side_by_side * self.length
                and has_company(plan.shapes, grid, cells, draft.pose)):
            progress.in_company += run
            cost -= self.firmness.company * self.side_by_side
        if not draft.topped or draft.lifting:
            progress.summit = max(progress.summit, draft.pose.z + head_of(&draft.coast))
            if not progress.course_start:
                return cost
        elif not progress.course_start:
            progress.course_start = progress.along - run
            progress.extreme = draft.pose.z - plan.shapes[draft.piece].dz
            progress.summit = max(progress.summit, draft.pose.z + head_of(&draft.coast))
            progress.target = valley(self, progress, plan, draft)
        cdef float course = max(self.length - progress.course_start, <float>1)
        cdef float share = min((progress.along - progress.course_start) / course, <float>1)
        return (cost + follow_hills(self, progress, plan, draft, course, share)
                + follow_mix(self, progress, draft.piece, course, share))

    cdef float arrears(self, const Progress* progress, Plan plan,
                       const Draft* draft) noexcept nogil:
        if not progress.course_start:
            return 0
        cdef const PieceShape* shape = &plan.shapes[draft.piece]
        cdef int sign = 1 if progress.n_legs & 1 else -1
        cdef float short_by = sign * (progress.target - progress.extreme)
        if short_by > 0 and sign * shape.dz > 0 and not shape.traits & ENDS_LEVEL:
            return 0
        return missed(self, progress)

    cdef float settle(self, const Progress* progress) noexcept nogil:
        if progress.along < SHORTEST_LAP * self.length:
            return INFINITY
        return self.firmness.unfinished * max(self.length - progress.along, <float>0)


cdef void map_distances(Guide guide) noexcept nogil:
    cdef Point mark
    cdef uint8_t* distance
    cdef int i, x, y
    memset(guide.distances, 4 * WIDEST, sizeof(guide.distances))
    for i in range(N_MARKS):
        mark = guide.marks[i]
        for x in range(<int>mark.x - WIDEST, <int>mark.x + WIDEST + 1):
            for y in range(<int>mark.y - WIDEST, <int>mark.y + WIDEST + 1):
                distance = &guide.distances[x & MAP_SIDE - 1][y & MAP_SIDE - 1]
                distance[0] = min(distance[0], <int>(4 * distance_between(mark, x, y)))


cdef inline float distance_between(Point mark, float x, float y) noexcept nogil:
    return sqrtf((mark.x - x) * (mark.x - x) + (mark.y - y) * (mark.y - y))


cdef inline float follow_route(Guide guide, const Progress* progress, Pose pose) noexcept nogil:
    """A tile pays for lying off the route, and for being far from the mark that it should be at."""
    cdef const Firmness* firmness = &guide.firmness
    cdef float off = guide.distances[pose.x & MAP_SIDE - 1][pose.y & MAP_SIDE - 1] / <float>4
    cdef Point due = guide.marks[<int>((N_MARKS - 1) * min(progress.along / guide.length, 1))]
    cdef float lag = distance_between(due, pose.x, pose.y)
    return (firmness.corridor * max(off - firmness.leeway, <float>0) - firmness.allowance
            + firmness.pace * min(max(lag - firmness.slack, <float>0), FURTHEST))


cdef inline bint has_company(const PieceShape* shapes, const Grid* grid, const Cell* cells,
                             Pose pose) noexcept nogil:
    """Whether straight track runs the same way, or the opposite, within two tiles."""
    cdef const Cell* cell
    cdef int aside, x, y
    for aside in range(-2, 3):
        x, y = pose.x + aside * (pose.direction & 1), pose.y + aside * (~pose.direction & 1)
        if aside and grid.slots[slot_of(x, y)] != NO_CELL:
            cell = &cells[grid.slots[slot_of(x, y)]]
            if (cell.x == x and cell.y == y and not (cell.direction ^ pose.direction) & 1
                    and shapes[cell.piece].n_blocks == 1):
                return True
    return False


cdef inline float follow_hills(Guide guide, Progress* progress, Plan plan, const Draft* draft,
                               float course, float share) noexcept nogil:
    """A climb or drop pays when it ends, for its height. All pay for too many hills or too few."""
    cdef const PieceShape* shape = &plan.shapes[draft.piece]
    cdef int gain = (draft.pose.z - progress.extreme) * (1 if progress.n_legs & 1 else -1)
    cdef float due = guide.rise_and_fall * course * share * (<float>1.4 - <float>0.4 * share)
    cdef float cost = guide.firmness.rise_and_fall * fabsf(shape.dz) * imbalance(
        progress.rise_and_fall, max(due, progress.summit - guide.ground), 12)
    progress.rise_and_fall += fabsf(shape.dz)
    if not progress.n_legs and shape.turn and shape.dz < 0:
        progress.n_first_turns += 1
        cost += guide.firmness.first_drop * (progress.n_first_turns > guide.first_drop_turns)
    if gain > 0:
        progress.extreme = draft.pose.z
    elif gain <= -SMALLEST_HILL:
        cost += missed(guide, progress)
        progress.n_legs += 1
        progress.extreme = draft.pose.z
        progress.target = (crest(guide, progress, draft, share) if progress.n_legs & 1
                           else valley(guide, progress, plan, draft))
    return cost


cdef inline float missed(Guide guide, const Progress* progress) noexcept nogil:
    cdef float weight = guide.firmness.crests if progress.n_legs & 1 else guide.firmness.valleys
    return weight * max(fabsf(progress.target - progress.extreme) - 1, <float>0)


cdef inline float crest(Guide guide, const Progress* progress, const Draft* draft,
                        float share) noexcept nogil:
    """The crests step down along a line, as far as the train has the speed for them."""
    cdef float fallen = min(max(<float>1.5 * share - <float>0.2, <float>0), <float>1.2)
    cdef float height = guide.first_crest
    if progress.n_legs > 1:
        height += (fallen * (guide.last_crest - guide.first_crest)
                   + guide.quirks[progress.n_legs % N_HILLS])
    return min(guide.ground + height * (progress.summit - guide.ground),
               draft.pose.z + head_of(&draft.coast) - SPARE_HEAD)


cdef inline float valley(Guide guide, const Progress* progress, Plan plan,
                         const Draft* draft) noexcept nogil:
    cdef float ground = ground_at(&plan.site.plot.land, draft.pose.x, draft.pose.y)
    return ground + guide.quirks[progress.n_legs % N_HILLS] * (progress.summit - ground)


cdef inline float follow_mix(Guide guide, Progress* progress, int piece, float course,
                             float share) noexcept nogil:
    """A piece is dear if its family is ahead of its share, and earns if it is behind."""
    cdef int family = guide.families[piece]
    if not family:
        return 0
    cdef float count = progress.counts[family], wanted = guide.mix[family] * course
    cdef float cost = guide.firmness.mix * imbalance(count, wanted * share, 1.5)
    progress.counts[family] += progress.counts[family] < 255
    if count + <float>0.7 > <float>1.3 * wanted:
        return cost + (guide.firmness.surplus if wanted else guide.firmness.unwanted)
    return cost - guide.firmness.showpiece * (count == 0 and wanted < 3)


cdef inline float imbalance(float count, float due, float margin) noexcept nogil:
    """About the log of their ratio, once each has `margin` added."""
    return 2 * (count - due) / (count + due + 2 * margin)
