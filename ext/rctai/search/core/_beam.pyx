"""Beam search for a closed coaster: the LSTM scores each piece, the Plan's rules veto, and a Guide
may hold it to a sketch of the whole.

All drafts in the beam have the same number of pieces. Each owns a row in the per-draft arrays,
which come in pairs: a step reads one of each pair and writes the other. Pieces are kept as a tree
of Nodes, and their blocks in one arena that every draft's Grid points into.
"""

cimport cython
from libc.math cimport INFINITY, log
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy, memset
from rng cimport random_below, scramble

from rctai.search.core._arena cimport Arena
from rctai.track._geometry cimport (
    MAX_BLOCKS,
    STATION,
    Cell,
    Grid,
    Pose,
    place,
    same_pose,
)
from rctai.model._lstm cimport Context, Network, advance_context
from rctai.search.core._guide cimport Guide, Progress
from rctai.search.core._plan cimport Draft, Plan
from rctai.simulation._ratings cimport Ratings

cdef enum:
    MAX_WIDTH = 2048
    N_ENDINGS = 8
    N_CROWD_SLOTS = 1024
    OPENING = 10  # pieces that get more noise, so that coasters on one site start out apart
    N_QUANTILES = 1024
    NO_NODE = -1

WIDTH_LIMIT = MAX_WIDTH

# Quantiles of the Gumbel distribution less its mean, so that noise favours no length of track.
cdef float[N_QUANTILES] GUMBEL = [-log(-log((i + 0.5) / N_QUANTILES)) - 0.5772
                                  for i in range(N_QUANTILES)]


cdef struct Node:
    int32_t parent
    uint16_t piece
    uint8_t flags


cdef struct Candidate:
    Draft draft
    Progress progress
    Node node
    int32_t row  # of the draft that it extends
    float past  # what its pieces have scored: likelihood and noise, less what the guide charged


cdef struct Rank:
    float score
    int32_t candidate


cdef struct Ending:
    float score
    Node last
    Ratings ratings


cdef struct Rows:
    Draft* drafts
    Progress* progresses
    Grid* grids
    Context* contexts
    float* states
    float* pasts
    int32_t* nodes


cdef inline void sift_down(Rank* heap, int size, int at) noexcept nogil:
    """The worst rank is at the root."""
    cdef Rank moving = heap[at]
    cdef int child = 2 * at + 1
    while child < size:
        child += child + 1 < size and heap[child + 1].score < heap[child].score
        if heap[child].score >= moving.score:
            break
        heap[at] = heap[child]
        at, child = child, 2 * child + 1
    heap[at] = moving


@cython.final
cdef class Beam:
    cdef Plan plan
    cdef Guide guide  # or None
    cdef Network network
    cdef Arena arena
    cdef int width, n_rows, pool_size
    cdef uint64_t rng
    cdef int64_t n_expanded
    cdef Rows now, next
    cdef float* logits
    cdef int32_t* parents
    cdef Candidate* pool  # the best candidates so far, and one spare to try the next in
    cdef Rank* ranks  # a heap over the pool
    cdef Node* nodes
    cdef Cell* cells
    cdef int32_t n_nodes, n_cells
    cdef Ending endings[N_ENDINGS]

    def __cinit__(self, Plan plan not None, int width, uint64_t seed, Guide guide):
        if not 1 <= width <= MAX_WIDTH:
            raise ValueError(f"a beam is 1 to {MAX_WIDTH} wide")
        cdef Arena arena = Arena()
        cdef Rows* rows
        cdef int i
        cdef size_t n_nodes = <size_t>width * (plan.limits.max_pieces + 1)
        self.plan, self.guide, self.network, self.arena = plan, guide, plan.network, arena
        self.width, self.pool_size, self.rng = width, 2 * width + 2, seed
        for i in range(2):
            rows = &self.next if i else &self.now
            rows.drafts = <Draft*>arena.take(width * sizeof(Draft))
            rows.progresses = <Progress*>arena.take(width * sizeof(Progress))
            rows.grids = <Grid*>arena.take(width * sizeof(Grid))
            rows.contexts = <Context*>arena.take(width * sizeof(Context))
            rows.states = <float*>arena.take(width * self.network.state_size * sizeof(float))
            rows.pasts = <float*>arena.take(width * sizeof(float))
            rows.nodes = <int32_t*>arena.take(width * sizeof(int32_t))
        self.logits = <float*>arena.take(width * self.network.logit_size * sizeof(float))
        self.parents = <int32_t*>arena.take(width * sizeof(int32_t))
        self.pool = <Candidate*>arena.take((self.pool_size + 1) * sizeof(Candidate))
        self.ranks = <Rank*>arena.take(self.pool_size * sizeof(Rank))
        self.nodes = <Node*>arena.take(n_nodes * sizeof(Node))
        self.cells = <Cell*>arena.take(
            (n_nodes * MAX_BLOCKS + plan.site.standing.n_cells) * sizeof(Cell))

    cdef void run(self) noexcept nogil:
        cdef int i
        for i in range(N_ENDINGS):
            self.endings[i].score = -INFINITY
        self.n_rows, self.n_cells = 1, self.plan.site.standing.n_cells
        memcpy(self.cells, self.plan.site.standing.cells, self.n_cells * sizeof(Cell))
        self.now.drafts[0], self.now.grids[0] = self.plan.start, self.plan.site.standing.grid
        self.now.pasts[0], self.now.nodes[0] = 0, NO_NODE
        if self.guide is not None:
            self.guide.start(self.now.progresses, self.plan)
        self.plan.prime(self.now.contexts, self.now.states, self.next.states, self.logits)
        while self.n_rows:
            self.rank_candidates()
            self.advance()

    cdef void rank_candidates(self) noexcept nogil:
        """Tries every likely piece on every draft, and leaves the best in `ranks`, best first."""
        cdef Candidate* trial
        cdef const Draft* draft
        cdef float surprise, floor, noise, score, arrears
        cdef int i, row, token, piece, flags, spare = self.pool_size
        for i in range(self.pool_size):
            self.ranks[i] = Rank(-INFINITY, i)
        for row in range(self.n_rows):
            draft = &self.now.drafts[row]
            noise = self.plan.scoring.noise
            if draft.n_added < OPENING:
                noise = self.plan.scoring.opening_noise
            floor = -self.plan.scoring.worst_surprise
            if self.n_rows < self.width or self.plan.unmet_quota(draft) >= 0:
                floor = -INFINITY
            for token in range(self.network.first_token[draft.piece],
                               self.network.end_token[draft.piece]):
                surprise = -self.logits[row * self.network.logit_size + token]
                piece = self.network.token_piece[token]
                flags = self.plan.flags_for(piece, self.network.token_chain[token])
                if (-surprise < floor and piece != self.plan.figure[draft.n_figured]
                        or self.plan.shapes[piece].traits & STATION
                        or not self.plan.leads_home(draft, piece, flags)
                        or not self.plan.allows(draft, piece, flags)):
                    continue
                trial = &self.pool[spare]
                trial.draft = draft[0]
                if not self.plan.extend(&trial.draft, &self.now.grids[row], self.cells, piece,
                                        flags):
                    continue
                self.n_expanded += 1
                trial.node, trial.row = Node(self.now.nodes[row], piece, flags), row
                trial.past = self.now.pasts[row] + self.plan.scoring.likelihood * (
                    self.plan.scoring.usual_surprise - surprise)
                arrears = 0
                if self.guide is not None:
                    trial.progress = self.now.progresses[row]
                    trial.past -= self.guide.follow(&trial.progress, self.plan, &trial.draft,
                                                    &self.now.grids[row], self.cells)
                    arrears = self.guide.arrears(&trial.progress, self.plan, &trial.draft)
                if same_pose(trial.draft.pose, self.plan.site.goal):
                    self.note_ending(trial)
                    continue
                trial.past += noise * GUMBEL[random_below(&self.rng, N_QUANTILES)]
                score = trial.past + self.plan.promise(&trial.draft) - arrears
                if score > self.ranks[0].score:
                    spare, self.ranks[0] = self.ranks[0].candidate, Rank(score, spare)
                    sift_down(self.ranks, self.pool_size, 0)
        for i in range(self.pool_size - 1, 0, -1):
            self.ranks[0], self.ranks[i] = self.ranks[i], self.ranks[0]
            sift_down(self.ranks, i, 0)

    cdef void note_ending(self, Candidate* trial) noexcept nogil:
        cdef Ending ending
        cdef int at = N_ENDINGS - 1
        if (not self.plan.ride_home(&trial.draft, &ending.ratings)
                or self.plan.overshoot(&trial.draft, ending.ratings)):
            return
        ending.last = trial.node
        ending.score = trial.past + self.plan.merit(&trial.draft, ending.ratings)
        if self.guide is not None:
            ending.score -= self.guide.settle(&trial.progress)
        if ending.score > self.endings[at].score:
            while at and ending.score > self.endings[at - 1].score:
                self.endings[at] = self.endings[at - 1]
                at -= 1
            self.endings[at] = ending

    cdef void advance(self) noexcept nogil:
        """Makes the best candidates the new beam, spread out so that one dead end spares most."""
        cdef uint8_t crowds[N_CROWD_SLOTS]
        cdef const Candidate* chosen
        cdef const Draft* parent
        cdef int i, slot, n = 0, max_crowd = 2 + self.width // 48
        cdef bint topped = False
        memset(crowds, 0, sizeof(crowds))
        for i in range(self.pool_size):
            if n == self.width or self.ranks[i].score == -INFINITY:
                break
            chosen = &self.pool[self.ranks[i].candidate]
            # Drafts that are still climbing cannot be compared with those that have dropped, so
            # the leader decides when the lift is over.
            if i == 0:
                topped = chosen.draft.topped
            slot = crowd_slot(chosen.draft.pose)
            if crowds[slot] == max_crowd or topped and not chosen.draft.topped:
                continue
            crowds[slot] += 1
            parent = &self.now.drafts[chosen.row]
            self.parents[n] = chosen.row
            self.next.drafts[n], self.next.pasts[n] = chosen.draft, chosen.past
            self.next.progresses[n] = chosen.progress
            self.next.grids[n] = self.now.grids[chosen.row]
            self.n_cells = place(&self.next.grids[n], self.cells, self.n_cells, self.plan.shapes,
                                 chosen.node.piece, parent.pose, parent.n_added)
            self.next.contexts[n] = self.now.contexts[chosen.row]
            advance_context(&self.next.contexts[n], &self.plan.shapes[chosen.node.piece],
                            chosen.node.piece, chosen.draft.chain)
            self.nodes[self.n_nodes], self.next.nodes[n] = chosen.node, self.n_nodes
            self.n_nodes += 1
            n += 1
        self.network.step(n, self.next.contexts, self.parents, self.now.states, self.next.states,
                          self.logits)
        self.now, self.next, self.n_rows = self.next, self.now, n

    cdef list pieces_of(self, Node node):
        pieces = [(node.piece, node.flags)]
        while node.parent != NO_NODE:
            node = self.nodes[node.parent]
            pieces.append((node.piece, node.flags))
        return pieces[::-1]


cdef inline int crowd_slot(Pose pose) noexcept nogil:
    cdef uint64_t x = pose.x >> 1 & 0xFFF, y = pose.y >> 1 & 0xFFF, z = pose.z >> 2 & 0xFFF
    return scramble(x << 36 | y << 24 | z << 12 | pose.direction) % N_CROWD_SLOTS


def search(Plan plan not None, int width, uint64_t seed, Guide guide=None):
    """Returns the number of drafts tried, and the best endings found, best first.

    An ending is its pieces, as (id, flags), and its estimated ratings in hundredths.
    """
    cdef Beam beam = Beam(plan, width, seed, guide)
    cdef Ending* ending
    cdef int i
    with nogil:
        beam.run()
    endings = []
    for i in range(N_ENDINGS):
        ending = &beam.endings[i]
        if ending.score > -INFINITY:
            endings.append((beam.pieces_of(ending.last), (
                ending.ratings.excitement, ending.ratings.intensity, ending.ratings.nausea)))
    return beam.n_expanded, endings
