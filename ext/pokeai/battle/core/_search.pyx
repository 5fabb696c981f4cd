"""Expectiminimax over simultaneous turns.

A node is a position that awaits a decision. We choose a plan (value), the foe answers it (answer),
and chance settles what follows (expect). All three are fail-soft: a result at or below alpha is an
upper bound, one at or above beta is a lower bound, and one between them is exact. Depth is counted
in turns; choosing a replacement costs none.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport monotonic
from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.stdlib cimport calloc, free, malloc, realloc
from libc.string cimport memcpy, memset

from pokeai.battle.core._dice cimport first_outcome, next_outcome
from pokeai.battle.core._judge cimport (
    MAX_REPLIES, Judge, Model, Weights, appraise, predict, prepare,
)
from pokeai.battle.core._position cimport Position
from pokeai.battle.core._state cimport TEAM, Active, Result, Rolls, State, Turn
from pokeai.battle.core._turn cimport MAX_CHOICES, MAX_PLANS, advance, list_plans
from rng cimport random_unit, scramble

cdef enum:
    MAX_DEPTH = 24
    MAX_PLY = 5 * MAX_DEPTH + 2 * TEAM  # four Baton Passes a turn, and every member replaced
    FIRST_ENTRIES = 1 << 9
    CLOCK_EVERY = 1 << 10  # nodes
    SIGNALS_EVERY = 1 << 8  # looks at the clock
    MAX_TURNS = 300  # in one playout

cdef enum Bound:
    AT_LEAST = 1
    AT_MOST = 2

DEPTH_LIMIT = MAX_DEPTH
# Within one turn, an outcome rarer than this is folded into a likelier one.
SINGLES_FLOOR, DOUBLES_FLOOR = 1.0 / 256, 1.0 / 32

cdef struct Entry:
    uint64_t key
    double value
    uint32_t plan
    uint8_t depth, bound


cdef inline uint64_t hash_of(const State* state, int n_bytes) noexcept nogil:
    """Four lanes, so that the multiplications overlap."""
    cdef uint64_t[4] lanes = [1, 2, 3, 4]
    cdef uint64_t word
    cdef int i
    for i in range(n_bytes // 8):
        memcpy(&word, <const char*>state + 8 * i, 8)
        word = (lanes[i & 3] ^ word) * 0x9E3779B97F4A7C15ULL
        lanes[i & 3] = word ^ word >> 29
    return scramble(scramble(scramble(scramble(lanes[0]) ^ lanes[1]) ^ lanes[2]) ^ lanes[3])


cdef inline void promote(uint32_t* plans, int n, uint32_t plan) noexcept nogil:
    """Moves a plan to the front, if it is there."""
    cdef int i = 0
    while i < n and plans[i] != plan:
        i += 1
    if i < n:
        while i:
            plans[i] = plans[i - 1]
            i -= 1
        plans[0] = plan


cdef inline double on_its_side(double value, double inner, double low, double high, double alpha,
                               double beta) noexcept nogil:
    """Keeps a bound outside the window, however a change of scale rounded it."""
    return min(value, alpha) if inner <= low else max(value, beta) if inner >= high else value


cdef struct Node:
    const State* state
    int depth, ply
    uint32_t* replies  # all of the foe's plans, the most telling first
    int n_replies, n_likely
    uint32_t likely[MAX_REPLIES]  # those that the model expects
    double odds[MAX_REPLIES]
    double best_share  # how much the best reply counts
    uint32_t reply  # the one that counted most in the latest answer


@cython.final
cdef class Tree:
    """The search of one position. One thread at a time may use it."""

    cdef Position position
    cdef Turn context  # for listing plans; it throws no dice
    cdef Judge judge
    cdef Model model
    cdef double floor, deadline
    cdef int n_bytes, roll_depth, rolls_above, max_plans, n_looks
    cdef int64_t max_nodes, next_look, n_stored, max_entries
    cdef readonly int64_t n_nodes, n_entries
    cdef bint stopped
    cdef object interruption
    cdef readonly bint cut_short  # some line was still undecided at the horizon
    cdef Entry* table
    cdef uint32_t* plans  # two lists for each ply
    cdef uint32_t favourite[2][TEAM][TEAM]  # the latest best plan, by side and by who faces whom

    def __cinit__(self, Position position not None, Weights weights, Model model, int roll_depth,
                  int64_t table_bytes):
        cdef State state
        cdef bint singles = position.setup.n_battlers == 2
        self.position, self.model, self.roll_depth = position, model, roll_depth
        position.lend(&self.context, &state)
        prepare(&self.judge, &weights, &position.setup)
        self.floor = SINGLES_FLOOR if singles else DOUBLES_FLOOR
        self.n_bytes = sizeof(State) - 2 * singles * sizeof(Active)
        self.max_plans = MAX_CHOICES if singles else MAX_PLANS
        self.max_entries = table_bytes // <int64_t>sizeof(Entry)
        self.n_entries = FIRST_ENTRIES
        self.table = <Entry*>calloc(self.n_entries, sizeof(Entry))
        self.plans = <uint32_t*>malloc(2 * (MAX_PLY + 1) * self.max_plans * sizeof(uint32_t))
        if not self.table or not self.plans:
            raise MemoryError

    def __dealloc__(self):
        free(self.table)
        free(self.plans)

    cdef void grow_table(self) noexcept nogil:
        """Between passes. A small table stays in cache, and its pages cost little to touch."""
        cdef Entry* grown
        while self.n_entries < 16 * self.n_stored and 2 * self.n_entries <= self.max_entries:
            grown = <Entry*>realloc(self.table, 2 * self.n_entries * sizeof(Entry))
            if not grown:
                break
            # Each entry belongs in one half or the other, and is harmless in the wrong one.
            memcpy(grown + self.n_entries, grown, self.n_entries * sizeof(Entry))
            self.table = grown
            self.n_entries *= 2
        self.n_stored = 0

    cdef void check_budget(self) noexcept nogil:
        self.next_look = min(self.n_nodes + CLOCK_EVERY, self.max_nodes)
        self.n_looks += 1
        if self.n_nodes >= self.max_nodes or monotonic() > self.deadline:
            self.stopped = True
        elif self.n_looks % SIGNALS_EVERY == 0:
            with gil:
                try:
                    PyErr_CheckSignals()
                except BaseException as error:
                    self.interruption = error
                    self.stopped = True

    cdef inline double worth(self, const State* state) noexcept nogil:
        return appraise(&self.judge, self.context.setup, state)

    cdef inline bint is_leaf(self, const State* state, int depth) noexcept nogil:
        """At the horizon, a turn that still has moves to come is played to its end."""
        if state.result:
            return True
        if depth or state.choices[0] | state.choices[1] | state.choices[2] | state.choices[3]:
            return False
        self.cut_short = True
        return True

    cdef inline void step(self, Turn* t, const Node* node, uint32_t ours,
                          uint32_t theirs) noexcept nogil:
        if self.n_bytes == sizeof(State):
            t.state[0] = node.state[0]
        else:
            memcpy(t.state, node.state, sizeof(State) - 2 * sizeof(Active))
        advance(t, ours, theirs)
        self.n_nodes += 1
        if self.n_nodes >= self.next_look:
            self.check_budget()

    cdef double expect(self, const Node* node, uint32_t ours, uint32_t theirs, double alpha,
                       double beta) noexcept nogil:
        """The mean over outcomes.

        To show that the mean is at most alpha, it is enough to show that each outcome is at most
        its share, where the shares average to alpha. They are set apart as the outcomes' static
        worths are, and what one outcome leaves unused passes to the rest. Likewise for beta. Only
        if that proves nothing is every outcome searched exactly.
        """
        cdef Turn t
        cdef State child
        cdef int depth = node.depth - (not node.state.vacant), ply = node.ply + 1
        cdef double mean = 0, total = 0, left = 1, p, worth, low, high, value
        cdef bint all_leaves = True, capped = False, floored = False
        t.tables, t.setup, t.state = self.context.tables, self.context.setup, &child
        t.rolls = Rolls.GROUPED if depth >= self.rolls_above else Rolls.AVERAGE
        first_outcome(&t.dice, self.floor)
        while True:
            self.step(&t, node, ours, theirs)
            worth = self.worth(&child)
            if not self.is_leaf(&child, depth):
                if not t.dice.n_thrown:
                    return self.value(&child, worth, depth, ply, alpha, beta)
                all_leaves = False
            mean += t.dice.probability * worth
            if not next_outcome(&t.dice):
                break
        if all_leaves:
            return mean
        while not self.stopped:
            self.step(&t, node, ours, theirs)
            p, worth = t.dice.probability, self.worth(&child)
            low = -INFINITY if floored else worth + (alpha - total - mean) / left
            high = INFINITY if capped else worth + (beta - total - mean) / left
            value = worth
            if not self.is_leaf(&child, depth):
                value = self.value(&child, worth, depth, ply, low, high)
                capped |= value <= low
                floored |= value >= high
            total += p * value
            mean -= p * worth
            left -= p
            if next_outcome(&t.dice):
                continue
            if (not capped or total <= alpha) and (not floored or total >= beta):
                break
            alpha, beta, capped, floored = -INFINITY, INFINITY, False, False
            total, mean, left = 0, 0, 1
        return total

    cdef double answer(self, Node* node, uint32_t ours, double alpha, double beta) noexcept nogil:
        """What a plan of ours is worth against the foe's reply."""
        cdef double expected = 0, least = INFINITY, value, share = node.best_share, likeliest = 0
        cdef int i
        if not share and node.n_likely == 1:
            node.reply = node.likely[0]
            return self.expect(node, ours, node.reply, alpha, beta)
        for i in range(node.n_likely):
            value = self.expect(node, ours, node.likely[i], -INFINITY, INFINITY)
            expected += (1 - share) * node.odds[i] * value
            if node.odds[i] > likeliest:
                likeliest, node.reply = node.odds[i], node.likely[i]
        if not share:
            return expected
        cdef double low = (alpha - expected) / share, high = (beta - expected) / share
        cdef uint32_t best = node.replies[0]
        for i in range(node.n_replies):
            value = self.expect(node, ours, node.replies[i], low, min(high, least))
            if value < least:
                least, best = value, node.replies[i]
            if least <= low or self.stopped:
                break
        promote(node.replies, node.n_replies, best)
        self.favourite_in(node.state, 1)[0] = best
        if share >= 0.5:
            node.reply = best
        return on_its_side(expected + share * least, least, low, high, alpha, beta)

    cdef inline uint32_t* favourite_in(self, const State* state, int side) noexcept nogil:
        return &self.favourite[side][state.active[0].member][state.active[1].member - TEAM]

    cdef inline int open(self, Node* node, const State* state, int depth, int ply) noexcept nogil:
        """Lists both sides' plans, and returns how many we have."""
        node.state, node.depth, node.ply = state, depth, ply
        node.replies = self.plans + (2 * ply + 1) * self.max_plans
        node.best_share = 1 if state.vacant else self.model.best
        node.n_replies = node.n_likely = 0
        self.context.state, self.context.fallen = <State*>state, 0
        if node.best_share:
            node.n_replies = list_plans(&self.context, 1, node.replies)
            promote(node.replies, node.n_replies, self.favourite_in(state, 1)[0])
        if node.best_share < 1:
            node.n_likely = predict(&self.context, &self.model, node.likely, node.odds)
        return list_plans(&self.context, 0, self.plans + 2 * ply * self.max_plans)

    cdef double value(self, const State* state, double worth, int depth, int ply, double alpha,
                      double beta) noexcept nogil:
        """A blend of the static worth and the best plan's, so that sooner beats later."""
        cdef uint64_t key = hash_of(state, self.n_bytes)
        cdef Entry* entry = &self.table[key & (self.n_entries - 1)]
        cdef bint known = entry.key == key
        if known and entry.depth == depth and (entry.bound & AT_LEAST or entry.value <= alpha):
            if entry.bound & AT_MOST or entry.value >= beta:
                return entry.value
        cdef Node node
        cdef uint32_t* plans = self.plans + 2 * ply * self.max_plans
        cdef int n = self.open(&node, state, depth, ply), i
        cdef double patience = 1 if state.vacant else self.judge.weights.patience
        cdef double banked = (1 - patience) * worth, most = -INFINITY, value
        cdef double low = (alpha - banked) / patience, high = (beta - banked) / patience
        promote(plans, n, self.favourite_in(state, 0)[0])
        if known:
            promote(plans, n, entry.plan)
        cdef uint32_t best = plans[0]
        for i in range(n):
            value = self.answer(&node, plans[i], max(low, most), high)
            if self.stopped:
                return 0
            if value > most:
                most, best = value, plans[i]
            if most >= high:
                break
        if most > low:
            self.favourite_in(state, 0)[0] = best
        value = on_its_side(banked + patience * most, most, low, high, alpha, beta)
        entry[0] = Entry(key, value, best, depth, AT_LEAST * (most > low) | AT_MOST * (most < high))
        self.n_stored += 1
        return value

    cdef void begin_pass(self, int depth, int64_t max_nodes, double seconds) noexcept nogil:
        self.grow_table()
        self.rolls_above = depth - self.roll_depth
        self.max_nodes, self.deadline = max_nodes, monotonic() + seconds
        self.next_look = self.n_nodes
        self.stopped = self.cut_short = False

    cdef int rethrow(self) except -1:
        if self.interruption is not None:
            error, self.interruption = self.interruption, None
            raise error
        return 0

    def rank(self, int depth, int64_t max_nodes, double seconds):
        """Each plan's exact gain and the reply to it, or None if the budget ran out first."""
        cdef Node node
        cdef const State* state = &self.position.state
        cdef double value
        cdef int i
        if not 1 <= depth <= MAX_DEPTH or state.result:
            raise ValueError("nothing to search")
        self.begin_pass(depth, max_nodes, seconds)
        ranked = {}
        for i in range(self.open(&node, state, depth, 0)):
            with nogil:
                value = self.answer(&node, self.plans[i], -INFINITY, INFINITY)
            if self.stopped:
                self.rethrow()
                return None
            ranked[self.plans[i]] = value - self.worth(state), node.reply
        return ranked

    cdef void decide(self, const State* state, int64_t n_nodes, uint64_t* seed, uint32_t* ours,
                     uint32_t* theirs) noexcept nogil:
        """Both sides' plans for one step of a playout."""
        cdef Node node
        cdef Model model = self.model
        cdef int64_t stop = self.n_nodes + n_nodes, before
        cdef int depth, i, n
        cdef uint32_t best, reply
        cdef double most, value, draw = random_unit(seed)
        memset(self.table, 0, self.n_entries * sizeof(Entry))
        # Planning against one mind, and only its likeliest reply, is many times cheaper.
        self.model = Model(1, 0, 0) if draw < model.best else Model(0, 1, 0)
        for depth in range(1, MAX_DEPTH + 1):
            before = self.n_nodes
            self.begin_pass(depth, stop if depth > 1 else <int64_t>1 << 62, INFINITY)
            n = self.open(&node, state, depth, 0)
            promote(self.plans, n, ours[0])
            most, best, reply = -INFINITY, self.plans[0], 0
            for i in range(n):
                value = self.answer(&node, self.plans[i], most, INFINITY)
                if self.stopped:
                    break
                if value > most:
                    most, best, reply = value, self.plans[i], node.reply
            if self.stopped:
                break
            ours[0], theirs[0] = best, reply
            if not self.cut_short or self.n_nodes + n * (self.n_nodes - before) > stop:
                break
        self.model = model
        self.open(&node, state, 1, 0)
        for i in range(node.n_likely):
            if draw >= model.best:
                theirs[0] = node.likely[i]
            draw -= (1 - model.best) * node.odds[i]

    def play_out(self, uint64_t seed, int64_t nodes_a_turn):
        """One battle to its end: the result, the turns taken and our members' HP."""
        cdef Turn t
        cdef State state
        cdef uint32_t ours = 0, theirs = 0
        cdef uint64_t dice = scramble(seed)
        self.position.lend(&t, &state)
        cdef int first = state.turn
        t.dice.seed = &dice
        memset(self.favourite, 0, sizeof(self.favourite))
        while state.result == Result.UNDECIDED and state.turn < first + MAX_TURNS:
            with nogil:
                self.decide(&state, nodes_a_turn, &dice, &ours, &theirs)
            self.rethrow()
            advance(&t, ours, theirs)
        hp = [state.health[i].hp for i in range(self.position.setup.team_size[0])]
        return state.result, state.turn - first + state.mid_turn, hp

    @property
    def static_worth(self):
        return self.worth(&self.position.state)
