"""Simulated annealing on a closed coaster: cut a stretch out, and mend the gap another way.

The state after every piece is cached, so an edit is ridden only from where it begins. Edits are
judged by the coarse ride; a track becomes the best only when the full simulation has proved it.
"""

cimport cython
from libc.math cimport INFINITY, logf, powf
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t
from libc.string cimport memcpy
from rng cimport random_below, random_unit

from rctai.search.core._arena cimport Arena
from rctai.track._geometry cimport (
    BLOCK_BRAKES,
    BRAKES,
    CHAIN_ALLOWED,
    CHAIN_FLAG,
    INVERSION,
    MAX_BLOCKS,
    MAX_PIECES,
    N_PIECES,
    NO_CELL,
    PHOTO,
    STATION,
    Cell,
    Grid,
    Layout,
    PieceShape,
    Pose,
    advance,
    collision,
    place,
    same_pose,
)
from rctai.simulation._hazards cimport Findings, examine
from rctai.search.core._joins cimport MAX_RUN, Join, Joins
from rctai.model._lstm cimport NO_TOKEN, Context, Network, advance_context
from rctai.search.core._plan cimport Draft, Plan
from rctai.simulation._ratings cimport Ratings
from rctai.simulation._ride cimport COMPLETED, Simulator, Trial
from rctai.search.core._site cimport has_room

cdef enum:
    MAX_WALK = 6  # new pieces before the join
    MAX_CARRY = 16  # old pieces that an edit moves as they are
    MAX_EDIT = MAX_WALK + MAX_CARRY + MAX_RUN
    REACH = 12  # old pieces that a join may skip
    ECHO = 4  # pieces after an edit whose likelihood is weighed with it
    NEW = -1
    N_BESTS = 8
    MAX_UNPROVED = 40  # edits in a row
    RUN_WORK = 3  # for each piece, of one run in the full simulation
    PROOF_WORK = 30  # and of a proof, which is about ten runs

cdef float FAULT_PENALTY = 40, OVERSHOOT_PENALTY = 1.5, WORST_SURPRISE = 12


cdef struct Step:
    uint16_t piece
    uint8_t flags
    int16_t origin  # its place in the track that the annealing began with, or NEW


cdef struct Stop:  # the track before one of its steps
    Draft draft
    Context context
    int32_t n_cells, n_faults
    float surprise  # of all the steps so far


cdef struct Edit:  # puts `steps` in place of the track's from `start` up to `end`
    int start, end, n_steps
    Step steps[MAX_EDIT]


cdef struct Schedule:  # field for field, rctai.search.refining.Schedule
    int64_t work
    float hot, cold
    int max_changes, n_trains, max_intensity, max_nausea, tolerated
    bint scatter_chain, keep_loops, lenient, has_blocks


@cython.final
cdef class Annealer:
    cdef Plan plan
    cdef Network network
    cdef Joins joins
    cdef Simulator simulator
    cdef tuple stand_ins  # Simulators of other trains that must get round too
    cdef void** stand_in  # the same, for use without the GIL
    cdef int n_stand_ins
    cdef Layout layout
    cdef Arena arena
    cdef Schedule schedule
    cdef uint64_t rng
    cdef int64_t work  # in pieces ridden, or the like
    cdef int n_steps, n_original, capacity
    cdef Step* steps
    cdef Step* trial
    cdef Stop* stops
    cdef Grid* grids
    cdef Cell* cells
    cdef float* states  # the network's at each stop, then two spare
    cdef float* logits
    cdef float score  # of the current track, without its likelihood
    cdef float best, last_proved
    cdef Ratings bias  # what the simulation last added to the estimate
    cdef Step* safe  # the last track that was proved
    cdef float safe_score
    cdef int n_safe, n_unproved, n_refused
    cdef Step* bests  # a ring of the last few
    cdef int best_sizes[N_BESTS]
    cdef int n_bests

    def __cinit__(self, Plan plan not None, Joins joins not None, Simulator simulator not None,
                  pieces, schedule, uint64_t seed, tuple stand_ins not None):
        cdef Arena arena = Arena()
        cdef Pose pose = plan.start.pose
        cdef int i, piece, room = plan.limits.max_pieces
        if (joins.catalogue is not plan.estimator.catalogue or not 0 < len(pieces) <= room
                or room + plan.site.standing.n_pieces > MAX_PIECES):
            raise ValueError("the track does not suit the plan")
        self.plan, self.network, self.joins, self.simulator = plan, plan.network, joins, simulator
        self.stand_ins, self.n_stand_ins = stand_ins, len(stand_ins)
        self.stand_in = <void**>arena.take((self.n_stand_ins + 1) * sizeof(void*))
        for i in range(self.n_stand_ins):
            self.stand_in[i] = <void*><Simulator?>stand_ins[i]
        # On bare land the game lifts a design just clear of the ground, whatever the plot's was.
        land = None if plan.site.plot.land.is_bare else plan.site.land
        self.layout = Layout(joins.catalogue, land)
        self.arena, self.rng = arena, seed
        self.schedule, self.capacity = schedule._asdict(), room
        self.steps = <Step*>arena.take(room * sizeof(Step))
        self.trial = <Step*>arena.take(room * sizeof(Step))
        self.safe = <Step*>arena.take(room * sizeof(Step))
        self.bests = <Step*>arena.take(N_BESTS * room * sizeof(Step))
        self.stops = <Stop*>arena.take((room + 1) * sizeof(Stop))
        self.grids = <Grid*>arena.take((room + 2) * sizeof(Grid))
        self.cells = <Cell*>arena.take(
            (2 * room * MAX_BLOCKS + plan.site.standing.n_cells) * sizeof(Cell))
        self.states = <float*>arena.take((room + 3) * self.network.state_size * sizeof(float))
        self.logits = <float*>arena.take((room + 3) * self.network.logit_size * sizeof(float))
        self.n_steps = self.n_original = len(pieces)
        for i in range(self.n_steps):
            piece, flags = pieces[i]
            if not 0 <= piece < N_PIECES or plan.shapes[piece].start_joint != pose.joint:
                raise ValueError(f"piece {i} does not join")
            self.steps[i] = Step(piece, flags, i)
            pose = advance(pose, &plan.shapes[piece])
        if not same_pose(pose, plan.site.goal):
            raise ValueError("the track does not reach the goal")

    cdef bint run(self) noexcept nogil:
        cdef const Schedule* schedule = &self.schedule
        cdef Edit edit
        cdef float temperature
        self.stops[0].draft = self.plan.start
        self.stops[0].n_cells = self.plan.site.standing.n_cells
        self.stops[0].n_faults, self.stops[0].surprise = 0, 0
        self.grids[0] = self.plan.site.standing.grid
        memcpy(self.cells, self.plan.site.standing.cells, self.stops[0].n_cells * sizeof(Cell))
        self.plan.prime(&self.stops[0].context, self.states, self.state_at(1), self.logits)
        self.best = self.last_proved = -INFINITY
        edit.start = edit.end = edit.n_steps = 0
        if not self.refresh(0):
            return False
        self.score = -1e6
        self.consider(&edit, 0)
        while self.work < schedule.work:
            self.work += 3
            if self.propose(&edit):
                temperature = schedule.hot * powf(schedule.cold / schedule.hot,
                                                  <float>self.work / schedule.work)
                self.consider(&edit, temperature * logf(random_unit(&self.rng)))
        return True

    cdef inline float* state_at(self, int row) noexcept nogil:
        return self.states + row * self.network.state_size

    cdef inline bint is_fixed(self, int at) noexcept nogil:
        """Stations and blocks stay, and so do the lifts and fittings of somebody's own track."""
        cdef Step step = self.steps[at]
        cdef uint32_t traits = self.plan.shapes[step.piece].traits
        return (traits & STATION != 0 or step.piece == BLOCK_BRAKES
                or self.schedule.keep_loops and step.origin != NEW and traits & INVERSION != 0
                or self.schedule.lenient and step.flags & CHAIN_FLAG != 0
                or self.schedule.lenient and step.origin != NEW
                and step.piece in (BRAKES, PHOTO) and not self.plan.barred[step.piece])

    cdef bint propose(self, Edit* edit) noexcept nogil:
        """A few random pieces, perhaps some old ones carried along, and a join back to the rest."""
        cdef const PieceShape* shapes = self.plan.shapes
        cdef const Join* join = NULL
        cdef uint64_t* rng = &self.rng
        cdef int i, at = random_below(rng, self.n_steps), reach, offset, _
        cdef Pose pose = self.stops[at].draft.pose
        edit.start, edit.n_steps = at, 0
        if self.schedule.scatter_chain and random_below(rng, 64) == 0:
            edit.end, edit.n_steps, edit.steps[0] = at + 1, 1, self.steps[at]
            edit.steps[0].flags ^= CHAIN_FLAG
            return can_carry_chain(&shapes[self.steps[at].piece])
        if self.is_fixed(at) and at and self.is_fixed(at - 1):
            return False

        for _ in range(<int>random_below(rng, 1 + random_below(rng, MAX_WALK + 1))):
            if not self.add(edit, &pose, self.random_step(edit, pose)):
                return False
        if random_below(rng, 3) == 0:
            at += random_below(rng, 4)
            while at < self.n_steps and shapes[self.steps[at].piece].start_joint != pose.joint:
                at += 1
            if at > edit.start + REACH:
                return False
            for _ in range(1 + <int>random_below(rng, MAX_CARRY)):
                if at >= self.n_steps or not self.add(edit, &pose, self.steps[at]):
                    return False
                at += 1

        reach = min(REACH + edit.n_steps // 2, self.n_steps + 1 - at)
        offset = random_below(rng, reach)
        for i in range(reach):
            edit.end = at + (offset + i) % reach
            join = self.joins.between(pose, self.stops[edit.end].draft.pose, rng)
            if join != NULL:
                break
        else:
            return False
        for i in range(join.n_pieces):
            if not self.add(edit, &pose, Step(join.pieces[i], 0, NEW)):
                return False
        for i in range(edit.start, edit.end):
            if self.is_fixed(i):
                return False
        if self.schedule.lenient:
            self.keep_unchanged_ends(edit)
        return self.is_clear(edit) and not self.is_idle(edit)

    cdef void keep_unchanged_ends(self, Edit* edit) noexcept nogil:
        """A piece that an edit puts back as it was is not a change."""
        cdef int i = 0, j = 1, n = min(edit.n_steps, edit.end - edit.start)
        while i < n and is_alike(edit.steps[i], self.steps[edit.start + i]):
            edit.steps[i] = self.steps[edit.start + i]
            i += 1
        while j <= n - i and is_alike(edit.steps[edit.n_steps - j], self.steps[edit.end - j]):
            edit.steps[edit.n_steps - j] = self.steps[edit.end - j]
            j += 1

    cdef inline Step random_step(self, const Edit* edit, Pose pose) noexcept nogil:
        """Half the time, a piece that the track has somewhere already: it suits this coaster."""
        cdef int i, _, piece = self.stops[edit.start].draft.piece
        if random_below(&self.rng, 2):
            for _ in range(6):
                i = random_below(&self.rng, self.n_steps)
                if (self.plan.shapes[self.steps[i].piece].start_joint == pose.joint
                        and not self.is_fixed(i)):
                    return Step(self.steps[i].piece, self.steps[i].flags, NEW)
        if edit.n_steps:
            piece = edit.steps[edit.n_steps - 1].piece
        i = self.network.first_token[piece]
        piece = self.network.token_piece[
            i + random_below(&self.rng, self.network.end_token[piece] - i)]
        return Step(piece, self.plan.flags_for(piece, False), NEW)

    cdef inline bint add(self, Edit* edit, Pose* pose, Step step) noexcept nogil:
        cdef const PieceShape* shape = &self.plan.shapes[step.piece]
        if (shape.traits & STATION or step.piece == BLOCK_BRAKES or self.plan.barred[step.piece]
                or not has_room(&self.plan.site.plot, shape, pose[0])):
            return False
        edit.steps[edit.n_steps] = step
        edit.n_steps += 1
        pose[0] = advance(pose[0], shape)
        return True

    cdef bint is_clear(self, const Edit* edit) noexcept nogil:
        """A quick look for collisions with the track that stays. The ride makes sure."""
        cdef Pose pose = self.stops[edit.start].draft.pose
        cdef const PieceShape* shape
        cdef int32_t i, hit
        for i in range(edit.n_steps):
            shape = &self.plan.shapes[edit.steps[i].piece]
            hit = collision(&self.grids[self.n_steps], self.cells, shape, pose)
            if hit != NO_CELL and not (self.stops[edit.start].n_cells <= hit
                                       < self.stops[edit.end].n_cells):
                return False
            pose = advance(pose, shape)
        return True

    cdef bint is_idle(self, const Edit* edit) noexcept nogil:
        cdef int i
        if edit.n_steps != edit.end - edit.start:
            return False
        for i in range(edit.n_steps):
            if edit.steps[i].piece != self.steps[edit.start + i].piece:
                return False
        return True

    cdef void consider(self, const Edit* edit, float allowed_loss) noexcept nogil:
        """Makes the edit if it scores no worse than `allowed_loss`, cheapest test first."""
        cdef int n = self.n_steps + edit.n_steps - (edit.end - edit.start)
        cdef int kept = edit.start + edit.n_steps
        if not 0 < n <= self.capacity:
            return
        memcpy(self.trial, self.steps, edit.start * sizeof(Step))
        memcpy(self.trial + edit.start, edit.steps, edit.n_steps * sizeof(Step))
        memcpy(self.trial + kept, self.steps + edit.end, (n - kept) * sizeof(Step))
        if count_changes(self.trial, n, self.n_original) > self.schedule.max_changes:
            return

        # 1. What the looks would gain if the new pieces were no surprise at all.
        cdef float weight = self.plan.scoring.likelihood, looks = 0
        cdef int echo = min(ECHO, n - kept)
        if weight:
            looks = weight * (
                self.stops[edit.end + echo].surprise - self.stops[edit.start].surprise
                + (n - self.n_steps) * self.plan.scoring.usual_surprise)

        # 2. The coarse ride.
        cdef Stop stop = self.stops[edit.start]
        cdef Grid* grid = &self.grids[self.capacity + 1]
        cdef Ratings ratings, expected
        cdef int i
        grid[0], stop.n_cells = self.grids[edit.start], self.stops[self.n_steps].n_cells
        for i in range(edit.start, n):
            self.work += 1
            if not self.take(&stop, grid, self.trial[i], i >= kept):
                return
        if not self.plan.ride_home(&stop.draft, &ratings):
            return
        expected = ratings
        expected.intensity += self.bias.intensity
        expected.nausea += self.bias.nausea
        cdef float trouble = (FAULT_PENALTY * stop.n_faults
                              + OVERSHOOT_PENALTY * self.plan.overshoot(&stop.draft, expected))
        cdef float score = self.plan.merit(&stop.draft, ratings) - trouble
        if score + looks - self.score < allowed_loss:
            return

        # 3. The model's opinion of the new pieces.
        cdef int row = edit.start, spare
        for i in range(edit.start, kept + echo if weight else 0):
            spare = self.capacity + 1 + (i & 1)
            looks -= weight * self.read(&stop.context, row, spare, self.trial[i])
            if score + looks - self.score < allowed_loss:
                return
            row = spare

        # 4. The proof: if this could be the best yet, and now and then so as not to drift far.
        cdef float total = score + looks + self.looks_now()
        self.n_unproved += 1
        if not trouble and (total > self.last_proved + 1 or self.n_unproved > MAX_UNPROVED):
            if self.prove(n, ratings, total - ratings.excitement):
                self.last_proved = max(self.last_proved, total)
                self.n_safe, self.safe_score, self.n_unproved, self.n_refused = n, score, 0, 0
                memcpy(self.safe, self.trial, n * sizeof(Step))
            elif self.n_safe:
                self.n_refused += 1
                if self.n_refused > 2:  # the fault is older than this edit
                    self.go_back()
                return
        self.steps, self.trial, self.n_steps, self.score = self.trial, self.steps, n, score
        self.refresh(edit.start)

    cdef void go_back(self) noexcept nogil:
        memcpy(self.steps, self.safe, self.n_safe * sizeof(Step))
        self.n_steps, self.score = self.n_safe, self.safe_score
        self.n_unproved = self.n_refused = 0
        self.refresh(0)

    cdef inline float looks_now(self) noexcept nogil:
        return self.plan.scoring.likelihood * (self.n_steps * self.plan.scoring.usual_surprise
                                               - self.stops[self.n_steps].surprise)

    cdef inline bint take(self, Stop* stop, Grid* grid, Step step, bint is_old) noexcept nogil:
        """Rides one more piece. Being lenient, it counts an old one that breaks a rule."""
        cdef Pose pose = stop.draft.pose
        if (not self.plan.shapes[step.piece].traits & STATION
                and not self.plan.allows(&stop.draft, step.piece, step.flags)):
            if not (is_old and self.schedule.lenient):
                return False
            stop.n_faults += 1
        if not self.plan.extend(&stop.draft, grid, self.cells, step.piece, step.flags):
            return False
        stop.n_cells = place(grid, self.cells, stop.n_cells, self.plan.shapes, step.piece, pose,
                             stop.draft.n_added - 1)
        return True

    cdef inline float read(self, Context* context, int row, int to, Step step) noexcept nogil:
        """Moves the network from one row of states to another, and returns its surprise."""
        cdef int32_t parent = 0
        cdef bint chain = step.flags & CHAIN_FLAG != 0
        cdef int token = self.network.token_of[step.piece][chain], size = self.network.logit_size
        cdef float surprise = WORST_SURPRISE
        if token != NO_TOKEN:
            surprise = min(surprise, -self.logits[row * size + token])
        advance_context(context, &self.plan.shapes[step.piece], step.piece, chain)
        self.network.step(1, context, &parent, self.state_at(row), self.state_at(to),
                          self.logits + to * size)
        self.work += 7
        return surprise

    cdef bint refresh(self, int start) noexcept nogil:
        """Brings the caches up to date. Only the first track can turn out not to ride."""
        cdef Stop* stop
        cdef int i
        for i in range(start, self.n_steps):
            stop = &self.stops[i + 1]
            stop[0], self.grids[i + 1] = self.stops[i], self.grids[i]
            if not self.take(stop, &self.grids[i + 1], self.steps[i], True):
                return False
            if self.plan.scoring.likelihood:
                stop.surprise += self.read(&stop.context, i, i + 1, self.steps[i])
            self.work += 2
        return True

    cdef bint stand_ins_get_round(self) noexcept nogil:
        """One run each, which catches most of what their proofs would."""
        cdef Trial trial = Trial(False, True, False, True, 0, 0, NULL, 0, False)  # wary, impatient
        cdef void* other
        for other in self.stand_in[:self.n_stand_ins]:
            self.work += RUN_WORK * self.layout.n_pieces
            if (<Simulator>other).ride(self.layout, 0, &trial).outcome != COMPLETED:
                return False
        return True

    cdef bint stand_ins_are_proved(self) noexcept nogil:
        """As at sign-off. The bests are so alike that one fault there would sink them all."""
        cdef void* other
        for other in self.stand_in[:self.n_stand_ins]:
            self.work += PROOF_WORK * self.layout.n_pieces
            if (<Simulator>other).prove(self.layout, False).outcome != COMPLETED:
                return False
        return True

    cdef bint prove(self, int n, Ratings estimate, float extra) noexcept nogil:
        """Runs the trial track in the full simulation, and keeps it if it is the best."""
        cdef int i, station = self.plan.station, slot = self.n_bests % N_BESTS
        self.layout.reset(self.plan.site.standing.poses[station])
        for i in range(station, self.plan.site.standing.n_pieces):
            self.layout.append(self.plan.site.standing.pieces[i], self.plan.site.standing.flags[i])
        for i in range(n):
            self.layout.append(self.trial[i].piece, self.trial[i].flags)
        for i in range(station):
            self.layout.append(self.plan.site.standing.pieces[i], self.plan.site.standing.flags[i])
        if not self.stand_ins_get_round():
            return False
        cdef Findings proof = examine(self.simulator, self.layout, self.schedule.n_trains,
                                      self.schedule.has_blocks, self.schedule.tolerated)
        self.work += PROOF_WORK * n * (2 if self.schedule.tolerated else 1)
        if proof.hazards & ~self.schedule.tolerated:
            return False
        self.bias.intensity += (proof.highest.intensity - estimate.intensity
                                - self.bias.intensity) // 4
        self.bias.nausea += (proof.highest.nausea - estimate.nausea - self.bias.nausea) // 4
        if (proof.highest.intensity > self.schedule.max_intensity
                or proof.highest.nausea > self.schedule.max_nausea):
            return False
        if proof.ratings.excitement + extra > self.best:
            if not self.stand_ins_are_proved():
                return False
            self.best, self.best_sizes[slot] = proof.ratings.excitement + extra, n
            memcpy(self.bests + slot * self.capacity, self.trial, n * sizeof(Step))
            self.n_bests += 1
        return True


cdef inline bint is_alike(Step a, Step b) noexcept nogil:
    return a.piece == b.piece and not (a.flags ^ b.flags) & CHAIN_FLAG


cdef inline bint can_carry_chain(const PieceShape* shape) noexcept nogil:
    """Straight and not steep: where the game draws a chain."""
    return shape.traits & CHAIN_ALLOWED != 0 and shape.turn == 0 and 0 <= shape.dz <= 2


cdef int count_changes(const Step* steps, int n_steps, int n_original) noexcept nogil:
    """An upper bound on the edit distance from the first track."""
    cdef int i, total = 0, n_new = 0, expected = 0
    for i in range(n_steps):
        if steps[i].origin < expected:  # new, or a second copy
            n_new += 1
        else:
            total += max(n_new, steps[i].origin - expected)
            n_new, expected = 0, steps[i].origin + 1
    return total + max(n_new, n_original - expected)


def anneal(Plan plan not None, Joins joins not None, Simulator simulator not None, pieces, schedule,
           uint64_t seed, stand_ins=()):
    """Edits the (id, flags) that lead from a plan's standing track to its goal.

    Returns the last few tracks that were each the best so far, best first, or None if the coarse
    ride rejects the first.
    """
    cdef Annealer annealer = Annealer(plan, joins, simulator, pieces, schedule, seed,
                                      tuple(stand_ins))
    cdef Step* steps
    cdef int i, slot
    cdef bint rides
    with nogil:
        rides = annealer.run()
    if not rides:
        return None
    found = []
    for i in range(annealer.n_bests - 1, max(annealer.n_bests - N_BESTS, 0) - 1, -1):
        slot = i % N_BESTS
        steps = annealer.bests + slot * annealer.capacity
        found.append([(step.piece, step.flags) for step in steps[:annealer.best_sizes[slot]]])
    return found
