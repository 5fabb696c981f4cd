"""Judgement without looking ahead: what a position is worth, and what a simple foe will do."""

from libc.stdint cimport uint16_t

from pokeai.battle.core._bag cimport would_help
from pokeai.battle.core._damage cimport Strike, aim, damage_at
from pokeai.battle.core._moves cimport move_in
from pokeai.battle.core._state cimport (
    Ability, Active, Ailment, Effect, Health, Item, Kind, Member, Move, Result, Side, Stage, Target,
    Use, Volatile, active_of, choice, health_of, index_of, is_committed, kind_of, member_of,
    side_of, stands, target_of)
from pokeai.battle.core._turn cimport list_moves

# What a run of stages is worth, in first stages: the later ones add less.
cdef float[13] STAGE_WORTH = [-3.3, -3.15, -3, -2.6, -2, -1, 0, 1, 2, 2.6, 3, 3.15, 3.3]
cdef int HINDRANCES = Volatile.SEEDED | Volatile.CURSED | Volatile.INFATUATED


cdef void prepare(Judge* judge, const Weights* weights, const Setup* setup) noexcept nogil:
    cdef const Member* member
    cdef int m, i
    cdef double sign, life, physical
    cdef double[8] costs = [0, weights.sleep, weights.poison, weights.burn, weights.freeze,
                            weights.paralysis, weights.toxic, 0]
    judge.weights = weights[0]
    for m in range(2 * TEAM):
        member = &setup.members[m]
        sign = weights.importance[m] if m < TEAM else -1
        life = weights.fainting if m < TEAM else weights.knock_out
        judge.per_hp[m] = sign * (weights.damage_taken if m < TEAM else weights.damage_dealt)
        judge.per_hp[m] /= max(1, member.max_hp)
        for i in range(8):
            judge.per_life[m][i] = sign * (life - costs[i])
        if member.ability == Ability.NATURAL_CURE:
            for i in range(8):
                judge.per_life[m][i] = sign * (life - costs[i] / 2)
        physical = member.physical_share / 100.0
        judge.per_life[m][<int>Ailment.BURNED] = sign * (
            life - weights.poison - physical * (weights.burn - weights.poison))
        for i in range(N_STAGES):
            judge.per_stage[m][i] = sign * weights.stage / 2
        judge.per_stage[m][<int>Stage.ATTACK] *= 2 * physical
        judge.per_stage[m][<int>Stage.SP_ATTACK] *= 2 * member.special_share / 100.0
    judge.per_result[<int>Result.UNDECIDED] = 0
    judge.per_result[<int>Result.WON] = weights.victory
    judge.per_result[<int>Result.LOST] = judge.per_result[<int>Result.DRAWN] = -weights.defeat
    judge.per_result[<int>Result.ESCAPED] = weights.escape
    judge.per_result[<int>Result.CAUGHT] = weights.catch


cdef inline double footing(const Judge* judge, const Active* active) noexcept nogil:
    """Unsigned, unlike the stages."""
    cdef int n_hindrances = ((active.volatiles & HINDRANCES != 0) + (active.confusion != 0)
                             + (active.yawn != 0) + (5 - active.perish if active.perish else 0))
    return (judge.weights.substitute * (active.substitute != 0)
            - judge.weights.hindrance * n_hindrances)


cdef double appraise(const Judge* judge, const Setup* setup, const State* state) noexcept nogil:
    cdef const Health* health
    cdef const Active* active
    cdef const Side* ours = &state.sides[0]
    cdef const Side* theirs = &state.sides[1]
    cdef float[2] teams = [0, 0]
    cdef int side, m, b, i
    for side in range(2):
        for m in range(TEAM * side, TEAM * side + setup.team_size[side]):
            health = &state.health[m]
            if health.hp:
                teams[side] += health.hp * judge.per_hp[m] + judge.per_life[m][health.status]
    cdef double worth = teams[0] + teams[1]
    worth -= judge.weights.item * (ours.items_used - theirs.items_used)
    if state.result:
        return worth + judge.per_result[state.result]
    for b in range(setup.n_battlers):
        active = &state.active[b]
        worth += -footing(judge, active) if b & 1 else footing(judge, active)
        for i in range(N_STAGES):
            if active.stages[i]:
                worth += judge.per_stage[active.member][i] * STAGE_WORTH[active.stages[i] + 6]
    worth += judge.weights.screen * (ours.reflect + ours.light_screen
                                     - theirs.reflect - theirs.light_screen)
    if ours.spikes or theirs.spikes:
        for m in range(2 * TEAM):
            if state.alive >> m & 1:
                worth += judge.weights.spikes * (-ours.spikes if m < TEAM else theirs.spikes)
    return worth


cdef inline double harm(const Turn* t, int b, uint16_t chosen) noexcept nogil:
    """The share of its target's HP that a move is expected to take, with a bonus for all of it."""
    cdef const Move* move = move_in(t, b, index_of(chosen))
    cdef int target = 2 * target_of(chosen), hp = health_of(t, target).hp, damage
    cdef Strike strike
    if move.effect >= Effect.AFFLICT or not hp:
        return 0
    aim(t, b, target, move, &strike)
    damage = damage_at(t, &strike, False, 8)
    damage *= 3 if move.effect == Effect.MULTI_HIT else 2 if move.effect == Effect.DOUBLE_HIT else 1
    cdef double taken = 2 + move.priority / 8.0 if damage >= hp else <double>damage / hp
    if move.target == Target.FOES and stands(t, target ^ 2):
        taken *= 2
    if move.effect == Effect.EXPLOSION:
        taken *= 1 - <double>health_of(t, b).hp / member_of(t, b).max_hp
    return taken * (move.accuracy or 100)


cdef inline bint calls_for(const Turn* t, int b, const Item* item) noexcept nogil:
    """When the cartridge's trainers reach for medicine."""
    cdef int hp = health_of(t, b).hp, max_hp = member_of(t, b).max_hp
    if item.use != Use.MEDICINE or not would_help(t, b, item, active_of(t, b).member):
        return False
    return not item.amount or hp < max_hp // 4 or max_hp - hp > item.amount


cdef int predict_one(const Turn* t, int b, const Model* model, bint has_bag, uint16_t* choices,
                     double* odds) noexcept nogil:
    cdef int n, i, strongest = 0
    cdef double most = 0, each, greed = model.greedy / (model.greedy + model.random)
    choices[0], odds[0] = choice(Kind.PASS, 0, 0), 1
    if not stands(t, b):
        return 1
    for i in range(t.setup.bag_size[1] if has_bag and not is_committed(active_of(t, b)) else 0):
        if side_of(t, b).bag[i] and calls_for(t, b, &t.tables.items[t.setup.bag[1][i]]):
            choices[0] = choice(Kind.ITEM, i, active_of(t, b).member - TEAM)
            return 1
    n = list_moves(t, b, choices)
    for i in range(n):
        odds[i] = (1 - greed) / n
        each = harm(t, b, choices[i]) if greed and n > 1 else 0
        if each > most:
            most, strongest = each, i
    odds[strongest] += greed
    if greed == 1:
        choices[0], odds[0] = choices[strongest], 1
        return 1
    return n


cdef int predict(const Turn* t, const Model* model, uint32_t* plans, double* odds) noexcept nogil:
    """The plans of a foe that never switches. In doubles, the first to want an item gets it."""
    cdef uint16_t[8] first, second
    cdef double[8] first_odds, second_odds
    cdef int n_first = predict_one(t, 1, model, True, first, first_odds), i, j
    cdef bint has_bag = kind_of(first[0]) != Kind.ITEM
    cdef int n_second = predict_one(t, 3, model, has_bag, second, second_odds)
    for i in range(n_first):
        for j in range(n_second):
            plans[i * n_second + j] = first[i] | <uint32_t>second[j] << 16
            odds[i * n_second + j] = first_odds[i] * second_odds[j]
    return n_first * n_second
