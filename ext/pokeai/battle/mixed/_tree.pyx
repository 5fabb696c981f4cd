"""A tree of matrix games, grown where it matters most.

A node's cell holds every outcome of a pair of plans, with its odds. The node is solved by the
double oracle: only the rows and columns of plans that have been a best reply are worked out, which
is enough to prove the equilibrium. A visit walks down to an outcome that has only been scored,
makes it a node, and solves each node again on the way back. What is proven to the end of the battle
gets no more visits. Values are ours, from -1 to 1.
"""

from libc.math cimport sqrtf
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memset

from pokeai.battle.core._dice cimport first_outcome, next_outcome
from pokeai.battle.core._state cimport Rolls
from pokeai.battle.core._turn cimport advance, list_plans
from pokeai.battle.mixed._matrix cimport Column, Game, solve_game
from pokeai.battle.mixed._value cimport score_of
from rng cimport random_below, random_unit

cdef enum:
    MAX_PLY = 64
    MAX_OUTCOMES = 64  # of a cell: one over the lowest floor

# An outcome rarer than this is folded into a likelier one: at the root, and below it.
cdef double[2] FLOORS = [1.0 / MAX_OUTCOMES, 0.11]
cdef float CURIOSITY = 0.1  # how much worse a plan may look, and still be tried for being new
cdef float TRUST = 0.3  # a node's own score counts as this many visits
cdef float HASTE = 0.998  # so that a win comes sooner and a loss later
cdef float TOLERANCE = 1e-4
ROOT_FLOOR = FLOORS[0]


cdef Node* new_node(Walk* walk, const State* state, int ply) noexcept nogil:
    cdef Node* node = <Node*>calloc(1, sizeof(Node))
    cdef int side
    if not node:
        walk.out_of_memory = True
        return NULL
    node.state, node.ply = state[0], ply
    walk.turn.state, walk.turn.fallen = &node.state, 0
    walk.deepest = max(walk.deepest, ply + 1)
    for side in range(2):
        node.sides[side].n = list_plans(&walk.turn, side, node.sides[side].plans)
    return node


cdef void free_node(Node* node) noexcept nogil:
    cdef int i
    if node:
        for i in range(node.n_outcomes):
            free_node(node.outcomes[i].child)
        free(node.outcomes)
        free(node)


cdef inline void begin(Walk* walk, const Node* node, State* child) noexcept nogil:
    walk.turn.state, walk.turn.rolls = child, Rolls.GROUPED
    first_outcome(&walk.turn.dice, FLOORS[node.ply > 0])


cdef inline void step(Walk* walk, const Node* node, int ours, int theirs) noexcept nogil:
    walk.turn.state[0] = node.state
    advance(&walk.turn, node.sides[0].plans[ours], node.sides[1].plans[theirs])


cdef void total(Node* node, Cell* cell) noexcept nogil:
    cdef int k
    cell.value, cell.proven = 0, True
    for k in range(cell.first, cell.first + cell.n_outcomes):
        cell.value += node.outcomes[k].probability * node.outcomes[k].value
        cell.proven &= node.outcomes[k].proven


cdef void work_out(Walk* walk, Node* node, int ours, int theirs) noexcept nogil:
    cdef Cell* cell = &node.cells[ours][theirs]
    cdef State child
    cdef Outcome* grown
    cell.first = node.n_outcomes
    begin(walk, node, &child)
    while True:
        if node.n_outcomes == node.room:
            grown = <Outcome*>realloc(node.outcomes, (2 * node.room + 32) * sizeof(Outcome))
            if not grown:
                walk.out_of_memory = True
                return
            node.outcomes, node.room = grown, 2 * node.room + 32
        step(walk, node, ours, theirs)
        node.outcomes[node.n_outcomes] = Outcome(
            walk.turn.dice.probability, score_of(walk.scorer, &walk.turn), 0,
            child.result or node.ply == MAX_PLY, NULL)
        node.n_outcomes += 1
        cell.n_outcomes += 1
        walk.n_nodes += 1
        if not next_outcome(&walk.turn.dice):
            break
    total(node, cell)


cdef void try_plan(Walk* walk, Node* node, int side, int plan) noexcept nogil:
    cdef int other
    node.sides[side].tried |= 1 << plan
    for other in range(node.sides[1 - side].n):
        if not node.sides[1 - side].tried >> other & 1:
            work_out(walk, node, other if side else plan, plan if side else other)


cdef void weigh(Node* node, int side) noexcept nogil:
    """Each of a side's plans against the other's mix."""
    cdef Choices* own = &node.sides[side]
    cdef const Choices* foe = &node.sides[1 - side]
    cdef int i, j
    memset(own.worth, 0, sizeof(own.worth))
    for j in range(foe.n):
        for i in range(own.n if foe.mix[j] else 0):
            own.worth[i] += foe.mix[j] * (-node.cells[j][i].value if side
                                          else node.cells[i][j].value)


cdef inline int best_of(const Choices* choices) noexcept nogil:
    cdef int i, best = 0
    for i in range(1, choices.n):
        if choices.worth[i] > choices.worth[best]:
            best = i
    return best


cdef void solve_tried(Node* node) noexcept nogil:
    cdef Column[WIDTH] columns
    cdef double[(WIDTH + 2) * (WIDTH + 2)] tableau
    cdef int[2 * WIDTH + 2] labels
    cdef int[2][WIDTH] places
    cdef int[2] n = [0, 0]
    cdef int side, i, j
    cdef Game game
    for side in range(2):
        for i in range(node.sides[side].n):
            node.sides[side].mix[i] = 0
            if node.sides[side].tried >> i & 1:
                places[side][n[side]] = i
                n[side] += 1
    game.n_rows, game.n_columns, game.n_worlds = n[0], n[1], 1
    game.columns, game.tableau, game.labels = columns, tableau, labels
    memset(game.bonus, 0, sizeof(game.bonus))
    for j in range(n[1]):
        columns[j].world = 0
        for i in range(n[0]):
            columns[j].payoffs[i] = node.cells[places[0][i]][places[1][j]].value
    solve_game(&game)
    for i in range(n[0]):
        node.sides[0].mix[places[0][i]] = game.mix[i]
    for j in range(n[1]):
        node.sides[1].mix[places[1][j]] = columns[j].share


cdef void settle(Walk* walk, Node* node) noexcept nogil:
    """Finds the node's equilibrium, and its value."""
    cdef Choices* own
    cdef int side, best, i
    cdef bint settled = False
    if not node.sides[1].tried:
        try_plan(walk, node, 1, 0)
        node.sides[1].mix[0] = 1
        weigh(node, 0)
        try_plan(walk, node, 0, best_of(&node.sides[0]))
    while not settled:
        solve_tried(node)
        weigh(node, 0)
        weigh(node, 1)
        node.value = 0
        for i in range(node.sides[0].n):
            node.value += node.sides[0].mix[i] * node.sides[0].worth[i]
        settled = True
        for side in range(2):
            own = &node.sides[side]
            best = best_of(own)
            if (settled and not own.tried >> best & 1
                    and own.worth[best] > (1 - 2 * side) * node.value + TOLERANCE):
                try_plan(walk, node, side, best)
                settled = False


cdef int draw(const Choices* choices, uint64_t* seed) noexcept nogil:
    cdef float left = random_unit(seed)
    cdef int i, drawn = 0
    for i in range(choices.n):
        if choices.mix[i] > 0 and left > 0:
            drawn = i
            left -= choices.mix[i]
    return drawn


cdef inline int probe(const Node* node, int side, int kept) noexcept nogil:
    """The side's plan that is most worth a visit against one of the other's; -1 if none is."""
    cdef const Choices* own = &node.sides[side]
    cdef float most = -1e9, appeal, doubt = CURIOSITY * sqrtf(1 + node.visits)
    cdef int i, probed = -1
    for i in range(own.n):
        appeal = own.worth[i] + doubt / (1 + own.visits[i])
        if appeal > most and not (node.cells[kept][i].proven if side
                                  else node.cells[i][kept].proven):
            most, probed = appeal, i
    return probed


cdef inline int unproven_plan(const Node* node) noexcept nogil:
    """One in either mix that is not yet proven against every reply: 2 * plan + side, or -1."""
    cdef int side, i
    for side in range(2):
        for i in range(node.sides[side].n):
            if node.sides[side].mix[i] > 0 and probe(node, 1 - side, i) >= 0:
                return 2 * i + side
    return -1


cdef bint is_proven(const Node* node) noexcept nogil:
    return unproven_plan(node) < 0


cdef Outcome* select(Walk* walk, Node* node, int* ours, int* theirs) noexcept nogil:
    """One side keeps to its mix, while the other tries a plan that is good or little known.

    The node must not be proven.
    """
    cdef int side = random_below(&walk.seed, 2), i
    if node.sides[side].n == 1:
        side = 1 - side
    cdef int kept = draw(&node.sides[1 - side], &walk.seed), probed = probe(node, side, kept)
    if probed < 0:
        i = unproven_plan(node)
        side, kept = 1 - (i & 1), i >> 1
        probed = probe(node, side, kept)
    node.sides[side].visits[probed] += 1
    node.sides[1 - side].visits[kept] += 1
    node.visits += 1
    ours[0], theirs[0] = (kept, probed) if side else (probed, kept)
    cdef const Cell* cell = &node.cells[ours[0]][theirs[0]]
    cdef Outcome* chosen = NULL
    cdef Outcome* each
    for i in range(cell.first, cell.first + cell.n_outcomes):
        each = node.outcomes + i
        if not each.proven and (not chosen or each.probability * (1 + chosen.visits)
                                > chosen.probability * (1 + each.visits)):
            chosen = each
    chosen.visits += 1
    return chosen


cdef void deepen(Walk* walk, const Node* node, int ours, int theirs,
                 Outcome* outcome) noexcept nogil:
    """One visit to an outcome. It changes nothing above it, so threads may share the node."""
    cdef Node* child = outcome.child
    cdef State state
    cdef Outcome* below
    cdef float doubt
    if outcome.proven or walk.out_of_memory:
        return
    walk.n_nodes += 1
    if child:
        below = select(walk, child, &ours, &theirs)
        deepen(walk, child, ours, theirs, below)
        total(child, &child.cells[ours][theirs])
    else:
        begin(walk, node, &state)
        step(walk, node, ours, theirs)
        for _ in range(outcome - node.outcomes - node.cells[ours][theirs].first):
            next_outcome(&walk.turn.dice)
            step(walk, node, ours, theirs)
        child = outcome.child = new_node(walk, &state, node.ply + 1)
        if not child:
            return
        child.score = outcome.value
    settle(walk, child)
    outcome.proven = not walk.out_of_memory and is_proven(child)
    doubt = 0 if outcome.proven else TRUST / (TRUST + 1 + child.visits)
    outcome.value = HASTE * (child.value + doubt * (child.score - child.value))
