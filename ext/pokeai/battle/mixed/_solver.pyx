"""The root of the search: one tree for each guess at what the foe hides, tied by one mix of ours.

It runs in rounds. `plan` shares out visits among the roots' outcomes, `work` makes them, on as
many threads as there are, and `settle` solves the roots' game again. No two outcomes share a
node or a seed, so the number of threads changes no result.
"""

cimport cython
from libc.math cimport expf
from libc.stdint cimport int64_t, uint64_t
from libc.stdlib cimport calloc, free

from pokeai.battle.core._position cimport Position
from pokeai.battle.core._state cimport State
from pokeai.battle.mixed._matrix cimport WIDTH, Column, Game, solve_game
from pokeai.battle.mixed._tree cimport (
    Choices, Node, Outcome, Walk, deepen, free_node, is_proven, new_node, select, total, try_plan,
    weigh)
from pokeai.battle.mixed._value cimport Scorer, choose_score
from rng cimport random_bits

cdef enum:
    MAX_VISITS = 1024  # in a round
    HUNCHES = 8

cdef float VAGUENESS = 0.05  # a plan that is worse by this much is e times rarer in a hunch
VISITS_LIMIT = MAX_VISITS

cdef struct World:
    Scorer scorer
    Walk walk
    Node* root
    float hunch[WIDTH]  # the foe's mix, if it only judges roughly

cdef struct Job:
    World* world
    Outcome* outcome
    int ours, theirs, visits, thread
    uint64_t seed
    int64_t n_nodes
    int deepest
    bint out_of_memory


cdef void form_hunch(World* world) noexcept nogil:
    """A few steps of fictitious play, in which both sides prefer better plans only softly."""
    cdef Node* root = world.root
    cdef Choices* own
    cdef float[WIDTH] shares
    cdef float most, whole
    cdef int step, side, i
    for side in range(2):
        for i in range(root.sides[side].n):
            root.sides[side].mix[i] = 1.0 / root.sides[side].n
    for step in range(HUNCHES):
        for side in range(2):
            own = &root.sides[side]
            weigh(root, side)
            most, whole = -2, 0
            for i in range(own.n):
                most = max(most, own.worth[i])
            for i in range(own.n):
                shares[i] = expf((own.worth[i] - most) / VAGUENESS)
                whole += shares[i]
            for i in range(own.n):
                own.mix[i] += (shares[i] / whole - own.mix[i]) * 2 / (step + 2)
    world.hunch = root.sides[1].mix


@cython.final
cdef class Solver:
    """The positions must be singles with no bag, and the plans open to us in all of them."""

    cdef object positions, score
    cdef World* worlds
    cdef Game game
    cdef Job jobs[MAX_VISITS]
    cdef int n_jobs, n_visits
    cdef float slips
    cdef uint64_t seed
    cdef readonly int64_t n_nodes
    cdef readonly int deepest

    def __cinit__(self, list positions not None, list plans not None, score, float slips,
                  uint64_t seed):
        cdef int n = len(positions), w, i
        cdef State state
        cdef World* world
        cdef Position position
        self.positions, self.score, self.slips, self.seed = tuple(positions), score, slips, seed
        self.worlds = <World*>calloc(n, sizeof(World))
        self.game.columns = <Column*>calloc(n * WIDTH, sizeof(Column))
        self.game.tableau = <double*>calloc((n * WIDTH + 2) * (WIDTH + n + 1), sizeof(double))
        self.game.labels = <int*>calloc(n * WIDTH + 1 + WIDTH + n, sizeof(int))
        if not (self.worlds and self.game.columns and self.game.tableau and self.game.labels):
            raise MemoryError
        self.game.n_worlds, self.game.n_rows = n, len(plans)
        for w, position in enumerate(positions):
            world = &self.worlds[w]
            position.lend(&world.walk.turn, &state)
            choose_score(&world.scorer, score, &world.walk.turn)
            world.walk.scorer, world.walk.seed = &world.scorer, random_bits(&self.seed)
            world.root = new_node(&world.walk, &state, 0)
            if not world.root:
                raise MemoryError
            world.root.sides[0].n = len(plans)
            for i in range(len(plans)):
                world.root.sides[0].plans[i] = plans[i]
                try_plan(&world.walk, world.root, 0, i)
            if world.walk.out_of_memory:
                raise MemoryError
            self.n_nodes += world.walk.n_nodes
        self.deepest = 1
        self.settle()

    def __dealloc__(self):
        cdef int w
        for w in range(self.game.n_worlds):
            free_node(self.worlds[w].root)
        free(self.worlds)
        free(self.game.columns)
        free(self.game.tableau)
        free(self.game.labels)

    def plan(self, int visits, int n_threads):
        """Returns whether anything is left to find out."""
        cdef World* world
        cdef Outcome* outcome
        cdef int ours, theirs, k, thread
        loads = [0] * n_threads
        unproven = [k for k in range(self.game.n_worlds) if not is_proven(self.worlds[k].root)]
        if not unproven:
            return False
        for _ in range(min(visits, MAX_VISITS - self.n_jobs)):
            k = unproven[self.n_visits % len(unproven)]
            world = &self.worlds[k]
            self.n_visits += 1
            outcome = select(&world.walk, world.root, &ours, &theirs)
            k = 0
            while k < self.n_jobs and self.jobs[k].outcome != outcome:
                k += 1
            if k == self.n_jobs:
                self.jobs[k] = Job(world, outcome, ours, theirs, 0, 0, random_bits(&self.seed),
                                   0, 0, False)
                self.n_jobs += 1
            self.jobs[k].visits += 1
        if n_threads > 1:
            for _, k in sorted([(-self.jobs[k].visits, k) for k in range(self.n_jobs)]):
                self.jobs[k].thread = thread = loads.index(min(loads))
                loads[thread] += self.jobs[k].visits
        return True

    def work(self, int thread):
        cdef Job* job
        cdef Walk walk
        cdef int k
        with nogil:
            for k in range(self.n_jobs):
                job = &self.jobs[k]
                if job.thread == thread:
                    walk = job.world.walk
                    walk.seed, walk.n_nodes = job.seed, 0
                    for _ in range(job.visits):
                        deepen(&walk, job.world.root, job.ours, job.theirs, job.outcome)
                    job.n_nodes, job.deepest = walk.n_nodes, walk.deepest
                    job.out_of_memory = walk.out_of_memory

    def settle(self):
        cdef Job* job
        cdef int k
        for k in range(self.n_jobs):
            job = &self.jobs[k]
            if job.out_of_memory:
                raise MemoryError
            total(job.world.root, &job.world.root.cells[job.ours][job.theirs])
            self.n_nodes += job.n_nodes
            self.deepest = max(self.deepest, job.deepest)
        self.n_jobs = 0
        with nogil:
            self.solve()

    cdef void solve(self) noexcept nogil:
        """The foe follows its hunch for a share of the time, and else makes the best reply."""
        cdef Game* game = &self.game
        cdef Column* column = game.columns
        cdef Node* root
        cdef float[WIDTH] worth
        cdef int w, i, j
        for i in range(WIDTH):
            game.bonus[i] = worth[i] = 0
        for w in range(game.n_worlds):
            root = self.worlds[w].root
            form_hunch(&self.worlds[w])
            for j in range(root.sides[1].n):
                column.world = w
                for i in range(game.n_rows):
                    column.payoffs[i] = root.cells[i][j].value
                    game.bonus[i] += (self.slips / (1 - self.slips) * self.worlds[w].hunch[j]
                                      * (1 + column.payoffs[i]))
                column += 1
        game.n_columns = column - game.columns
        solve_game(game)
        column = game.columns
        for w in range(game.n_worlds):
            root = self.worlds[w].root
            root.sides[0].mix = game.mix
            for j in range(root.sides[1].n):
                root.sides[1].mix[j] = (self.slips * self.worlds[w].hunch[j]
                                        + (1 - self.slips) * column.share)
                column += 1
            weigh(root, 0)
            weigh(root, 1)
            for i in range(game.n_rows):
                worth[i] += root.sides[0].worth[i] / game.n_worlds
        for w in range(game.n_worlds):
            self.worlds[w].root.sides[0].worth = worth

    def choices(self, int world, bint side):
        """Each plan's share of the side's mix, and its value to that side."""
        if not 0 <= world < self.game.n_worlds:
            raise IndexError("no such world")
        cdef const Choices* own = &self.worlds[world].root.sides[side]
        return {own.plans[i]: (own.mix[i], own.worth[i]) for i in range(own.n)}
