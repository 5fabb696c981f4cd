"""A position that Python can question. It never changes, so threads may share one.

The numbers in it must be in range: pokeai.battle checks them before they get here.
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from pokeai.battle.core._bag cimport catch_chance
from pokeai.battle.core._damage cimport Strike, aim, damage_at
from pokeai.battle.core._dice cimport MAX_THROWS, first_outcome, next_outcome
from pokeai.battle.core._field cimport speed_of
from pokeai.battle.core._state cimport Rolls
from pokeai.battle.core._turn cimport MAX_PLANS, advance, list_plans, open_battle, take_stock


@cython.final
cdef class Position:
    def __cinit__(self, Rules rules not None, Setup setup, State state):
        cdef Turn t
        self.rules, self.setup, self.state = rules, setup, state
        self.lend(&t, &self.state)
        take_stock(&t)

    cdef void lend(self, Turn* t, State* copy) noexcept nogil:
        """Points a Turn at a copy of the state."""
        copy[0] = self.state
        t.tables, t.setup, t.state = &self.rules.c, &self.setup, copy
        t.rolls, t.fallen = Rolls.ALL, 0
        first_outcome(&t.dice, 0)

    cdef int check(self, uint32_t ours, uint32_t theirs) except -1:
        if ours not in self.plans(0) or theirs not in self.plans(1):
            raise ValueError("not a legal pair of plans")
        return 0

    @property
    def current(self):
        return self.state

    def plans(self, bint side):
        cdef Turn t
        cdef State state
        cdef uint32_t[MAX_PLANS] plans
        self.lend(&t, &state)
        return [] if state.result else [plan for plan in plans[:list_plans(&t, side, plans)]]

    def damage(self, int user, int target, int move, bint critical, int power):
        cdef Turn t
        cdef State state
        cdef Strike strike
        self.lend(&t, &state)
        aim(&t, user, target, &t.tables.moves[move], &strike)
        strike.power = power or strike.power
        return tuple([damage_at(&t, &strike, critical, step) for step in range(16)])

    def speed(self, bint side):
        cdef Turn t
        cdef State state
        self.lend(&t, &state)
        return speed_of(&t, side)

    def catch_chance(self, unsigned char ball):
        cdef Turn t
        cdef State state
        self.lend(&t, &state)
        return catch_chance(&t, &t.tables.items[ball])

    def opened(self, uint64_t seed):
        """The state once the leads' abilities have acted."""
        cdef Turn t
        cdef State state
        self.lend(&t, &state)
        t.dice.seed = &seed
        open_battle(&t)
        return state

    def play(self, uint32_t ours, uint32_t theirs, uint64_t seed):
        cdef Turn t
        cdef State state
        self.check(ours, theirs)
        self.lend(&t, &state)
        t.dice.seed = &seed
        advance(&t, ours, theirs)
        return state

    def follow(self, uint32_t ours, uint32_t theirs, bytes throws not None):
        """The outcome in which each throw shows its first face or second: its key, and how many."""
        cdef Turn t
        cdef State state
        cdef int i
        self.check(ours, theirs)
        self.lend(&t, &state)
        t.dice.n_set = min(len(throws), MAX_THROWS)
        for i in range(t.dice.n_set):
            t.dice.face[i] = throws[i] != 0
        advance(&t, ours, theirs)
        return (<char*>&state)[:sizeof(State)], t.dice.n_thrown

    def outcomes(self, uint32_t ours, uint32_t theirs, int rolls, double floor, long max_paths):
        """The probability of each state, keyed by its bytes; None if there are too many paths."""
        cdef Turn t
        cdef State state
        cdef dict found = {}
        self.check(ours, theirs)
        self.lend(&t, &state)
        t.rolls, t.dice.floor = rolls, floor
        for _ in range(max_paths):
            state = self.state
            advance(&t, ours, theirs)
            key = (<char*>&state)[:sizeof(State)]
            found[key] = found.get(key, 0.0) + t.dice.probability
            if not next_outcome(&t.dice):
                return found
        return None


def unpack(bytes key not None):
    """The state that a key of Position.outcomes stands for."""
    cdef State state
    if len(key) != sizeof(State):
        raise ValueError("not a state")
    memcpy(&state, <char*>key, sizeof(State))
    return state
