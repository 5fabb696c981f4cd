from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from pokeai.battle.core._state cimport State, Turn
from pokeai.battle.mixed._matrix cimport WIDTH
from pokeai.battle.mixed._value cimport Scorer

cdef struct Outcome:
    float probability, value
    int visits
    bint proven  # to the end of the battle
    Node* child  # NULL while the value is only the score's

cdef struct Cell:  # a pair of plans
    float value
    uint16_t first, n_outcomes  # in the node's list; none until it is worked out
    bint proven

cdef struct Choices:  # one side's
    int n
    uint32_t plans[WIDTH]
    float mix[WIDTH]
    float worth[WIDTH]  # to this side, against the other's mix
    int visits[WIDTH]
    int tried  # as bits: the plans that have been worked out against all of the other's

cdef struct Node:
    State state
    Choices sides[2]
    Cell cells[WIDTH][WIDTH]
    Outcome* outcomes
    int n_outcomes, room, visits, ply
    float score, value

cdef struct Walk:  # one thread's work in one world
    Turn turn
    const Scorer* scorer
    uint64_t seed
    int64_t n_nodes
    int deepest
    bint out_of_memory

cdef Node* new_node(Walk* walk, const State* state, int ply) noexcept nogil
cdef void free_node(Node* node) noexcept nogil
cdef void try_plan(Walk* walk, Node* node, int side, int plan) noexcept nogil
cdef void settle(Walk* walk, Node* node) noexcept nogil
cdef void weigh(Node* node, int side) noexcept nogil
cdef void total(Node* node, Cell* cell) noexcept nogil
cdef bint is_proven(const Node* node) noexcept nogil
cdef int draw(const Choices* choices, uint64_t* seed) noexcept nogil
cdef Outcome* select(Walk* walk, Node* node, int* ours, int* theirs) noexcept nogil
cdef void deepen(Walk* walk, const Node* node, int ours, int theirs,
                 Outcome* outcome) noexcept nogil
