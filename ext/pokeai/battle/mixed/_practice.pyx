"""Self-play for training: both sides see everything, and look one turn ahead."""

from libc.stdint cimport uint64_t

import numpy as np

from pokeai.battle.core._position cimport Position
from pokeai.battle.core._state cimport TEAM, Rolls, State
from pokeai.battle.core._turn cimport advance
from pokeai.battle.mixed._features cimport N_CONDITIONS, N_FORTUNES, N_TRAITS, Features, describe
from pokeai.battle.mixed._tree cimport Node, Walk, draw, free_node, new_node, settle
from pokeai.battle.mixed._value cimport Scorer, choose_score, refresh, score_of
from rng cimport random_below, random_unit


def practise(Position position not None, score, uint64_t seed, float whim, int max_steps):
    """Plays a game, in which a share `whim` of the choices are made at random.

    For each decision it gives the members' traits and fortunes, the sides' conditions, the score,
    and the value a turn ahead.
    """
    cdef Scorer scorer
    cdef Walk walk
    cdef State state
    cdef Features[2] sides
    cdef Node* node
    cdef int n = 0, b, i, k
    cdef int[2] plans
    arrays = [np.empty((max_steps, *shape), np.float32)
              for shape in ((2, TEAM, N_TRAITS + N_FORTUNES), (2, N_CONDITIONS), (), ())]
    cdef float[:, :, :, ::1] members = arrays[0]
    cdef float[:, :, ::1] conditions = arrays[1]
    cdef float[::1] scores = arrays[2], values = arrays[3]
    position.lend(&walk.turn, &state)
    choose_score(&scorer, score, &walk.turn)
    walk.scorer, walk.n_nodes, walk.deepest, walk.out_of_memory = &scorer, 0, 0, False
    with nogil:
        while n < max_steps and not state.result:
            refresh(&scorer, &walk.turn)
            describe(&scorer.matchups, &walk.turn, sides)
            for b in range(2):
                for i in range(TEAM):
                    for k in range(N_TRAITS):
                        members[n, b, i, k] = scorer.matchups.traits[TEAM * b + i][k]
                    for k in range(N_FORTUNES):
                        members[n, b, i, N_TRAITS + k] = sides[b].fortunes[k][i]
                for k in range(N_CONDITIONS):
                    conditions[n, b, k] = sides[b].conditions[k]
            scores[n] = score_of(&scorer, &walk.turn)
            node = new_node(&walk, &state, 0)
            if not node:
                break
            settle(&walk, node)
            values[n] = node.value
            for b in range(2):
                i = draw(&node.sides[b], &seed)
                if random_unit(&seed) < whim:
                    i = random_below(&seed, node.sides[b].n)
                plans[b] = node.sides[b].plans[i]
            free_node(node)
            walk.turn.state, walk.turn.rolls, walk.turn.dice.seed = &state, Rolls.ALL, &seed
            advance(&walk.turn, plans[0], plans[1])
            n += 1
    if walk.out_of_memory:
        raise MemoryError
    return [array[:n] for array in arrays]
