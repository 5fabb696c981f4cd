# distutils: extra_compile_args = -fno-trapping-math -ffinite-math-only -fno-signed-zeros
"""What the evaluator is told of a singles position. A change here needs a new file version.

Nothing names a species or a move. A member is described by the kinds of move that it has (traits),
and by how it would fare against each foe that is left, one against one (fortunes).
"""

from libc.string cimport memcpy, memset

from pokeai.battle.core._damage cimport Strike, aim, damage_at
from pokeai.battle.core._field cimport is_trapped, speed_of
from pokeai.battle.core._state cimport (
    Ability, Active, Ailment, Effect, Health, Member, Move, Side, Stage, State, Trait, Type, Use,
    Volatile, Weather, has_type, pp_of)


cdef extern from *:
    """
    #if defined(__x86_64__) && defined(__GNUC__)
    static void describe_avx2(void*, void*, void*) __attribute__((target("avx2"), flatten));
    #endif
    """

cdef enum Role:
    HEALS, RESTS, TALKS, RAISES_ATTACK, RAISES_SP_ATTACK, RAISES_SPEED, RAISES_GUARD, HIDES, PASSES
    CLEARS, LULLS, PARALYSES, POISONS, SEEDS, MARTYRS, CURES, SCATTERS, SPINS, COUNTERS, JUMPS
    ENCORES, PROTECTS, HAS_LEFTOVERS, HAS_BAND, HAS_PINCH, HAS_CURE, SHEDS, THRIVES, TRAPS
    INTIMIDATES, SURGES, PHYSICALITY

cdef float[13] STAGED = [2 / 8.0, 2 / 7.0, 2 / 6.0, 2 / 5.0, 2 / 4.0, 2 / 3.0, 1,
                         1.5, 2, 2.5, 3, 3.5, 4]
cdef float[7] BLEEDING = [0, 0, 0.125, 0.125, 0, 0, 0.15]  # by status
cdef float ZERO = 0, HALF = 0.5, ONE = 1  # so that the arithmetic stays in single precision


cdef struct Team:
    float hp[LANES]
    float speed[LANES]
    float delay[LANES]  # turns before it can strike
    float shield[LANES]  # hits that a Substitute takes
    float drain[LANES]  # the share of its HP that it loses each turn, net
    float deals[LANES][LANES]  # by member, then foe
    float margins[LANES][LANES]
    int alive, out


cdef void note_move(float* traits, const Move* move) noexcept nogil:
    cdef int effect = move.effect, role = -1
    if effect == Effect.BOOST or move.traits & Trait.STAGES_USER and move.chance == 100:
        traits[<int>RAISES_ATTACK] += max(0, move.stages[<int>Stage.ATTACK]) / 2.0
        traits[<int>RAISES_SP_ATTACK] += max(0, move.stages[<int>Stage.SP_ATTACK]) / 2.0
        traits[<int>RAISES_SPEED] += max(0, move.stages[<int>Stage.SPEED]) / 2.0
        traits[<int>RAISES_GUARD] += max(0, move.stages[<int>Stage.DEFENSE]
                                         + move.stages[<int>Stage.SP_DEFENSE]) / 2.0
    elif effect == Effect.AFFLICT or effect == Effect.THUNDER_WAVE:
        if Ailment.HEALTHY < move.ailment <= Ailment.TOXIC:
            role = (LULLS if move.ailment == Ailment.ASLEEP
                    else PARALYSES if move.ailment == Ailment.PARALYSED else POISONS)
    elif effect in (Effect.RECOVER, Effect.SYNTHESIS, Effect.WISH):
        role = HEALS
    elif effect in (Effect.CURSE, Effect.BELLY_DRUM):
        role = RAISES_ATTACK
    elif effect in (Effect.ROAR, Effect.HAZE, Effect.PERISH_SONG):
        role = CLEARS
    elif effect in (Effect.EXPLOSION, Effect.DESTINY_BOND):
        role = MARTYRS
    elif effect in (Effect.HEAL_BELL, Effect.REFRESH):
        role = CURES
    elif effect in (Effect.COUNTER, Effect.MIRROR_COAT):
        role = COUNTERS
    elif effect in (Effect.RAIN_DANCE, Effect.SUNNY_DAY):
        role = SURGES
    elif effect < Effect.AFFLICT and move.priority > 0:
        role = JUMPS
    else:
        role = (RESTS if effect == Effect.REST else TALKS if effect == Effect.SLEEP_TALK
                else HIDES if effect == Effect.SUBSTITUTE else PASSES if effect == Effect.BATON_PASS
                else SEEDS if effect == Effect.LEECH_SEED else SCATTERS if effect == Effect.SPIKES
                else SPINS if effect == Effect.RAPID_SPIN else ENCORES if effect == Effect.ENCORE
                else PROTECTS if effect == Effect.PROTECT else LULLS if effect == Effect.YAWN
                else -1)
    if role >= 0:
        traits[role] += (move.accuracy or 100) / 100.0


cdef void note_member(float* traits, const Member* member, int use) noexcept nogil:
    cdef int ability = member.ability
    traits[<int>HAS_LEFTOVERS] = use == Use.LEFTOVERS
    traits[<int>HAS_BAND] = use == Use.CHOICE_BAND
    traits[<int>HAS_PINCH] = use == Use.PINCH_BERRY
    traits[<int>HAS_CURE] = use == Use.BERRY
    traits[<int>SHEDS] = ability in (Ability.NATURAL_CURE, Ability.SHED_SKIN)
    traits[<int>THRIVES] = ability in (Ability.GUTS, Ability.MARVEL_SCALE)
    traits[<int>TRAPS] = ability in (Ability.SHADOW_TAG, Ability.ARENA_TRAP)
    traits[<int>INTIMIDATES] = ability == Ability.INTIMIDATE
    traits[<int>RAISES_SPEED] += ability == Ability.SPEED_BOOST
    traits[<int>PHYSICALITY] = member.physical_share / 100.0


cdef float pace(const Move* move) noexcept nogil:
    """How many of its hits land in a turn, if it is used again and again."""
    cdef int effect = move.effect
    cdef float hits = 1
    if effect in (Effect.EXPLOSION, Effect.DREAM_EATER, Effect.SNORE, Effect.FAKE_OUT,
                  Effect.FUTURE_SIGHT, Effect.ENDEAVOR):
        hits = 0.15
    elif effect in (Effect.FOCUS_PUNCH, Effect.RECHARGE, Effect.SUPER_FANG):
        hits = 0.55
    elif Effect.TWO_TURN <= effect <= Effect.DIVE:
        hits = 0.5
    elif effect in (Effect.MULTI_HIT, Effect.DOUBLE_HIT):
        hits = 3 if effect == Effect.MULTI_HIT else 2
    return hits * (move.accuracy or 100) / 100


cdef void stand_in(Turn* t, int m) noexcept nogil:
    cdef Active* active = &t.state.active[m // TEAM]
    active.member = active.form = m
    active.ability = t.setup.members[m].ability
    memcpy(active.types, t.setup.members[m].types, sizeof(active.types))


cdef void study_move(Matchups* matchups, Turn* t, int m, int slot) noexcept nogil:
    cdef const Move* move = &t.tables.moves[t.setup.members[m].moves[slot]]
    cdef int side = m // TEAM, j, foe, sky, blow
    cdef float* harm = matchups.harm[m][slot]
    cdef float* best
    cdef Strike strike
    aim(t, side, 1 - side, move, &strike)
    blow = (FIXED if move.effect >= Effect.SONIC_BOOM
            else PHYSICAL if strike.type < Type.FIRE else SPECIAL)
    matchups.blow[m][slot] = blow
    for j in range(TEAM):
        foe = TEAM * (1 - side) + j
        if t.state.alive >> foe & 1:
            stand_in(t, foe)
            aim(t, side, 1 - side, move, &strike)
            harm[j] = pace(move) * damage_at(t, &strike, False, 8) / t.setup.members[foe].max_hp
    for sky in range(3):
        matchups.by_sky[sky][m][slot] = (
            2 if sky == Weather.SUN and move.effect == Effect.SOLAR_BEAM
            else 1 if not sky or strike.type != Type.FIRE and strike.type != Type.WATER
            else 1.5 if (sky == Weather.SUN) == (strike.type == Type.FIRE) else 0.5)
        best = matchups.best[sky][m][blow]
        for j in range(LANES):
            best[j] = max(best[j], harm[j] * matchups.by_sky[sky][m][slot])


cdef void study(Matchups* matchups, const Turn* root) noexcept nogil:
    cdef State plain = root.state[0]
    cdef Turn t = root[0]
    cdef const Move* move
    cdef float* traits
    cdef int m, slot
    t.state, t.fallen = &plain, 0
    memset(matchups, 0, sizeof(Matchups))
    memset(plain.active, 0, sizeof(plain.active))
    memset(plain.sides, 0, sizeof(plain.sides))
    plain.sky = Weather.CLEAR
    for m in range(2 * TEAM):
        plain.health[m].status = Ailment.HEALTHY
    for m in range(2 * TEAM):
        if not plain.alive >> m & 1:
            continue
        traits = matchups.traits[m]
        stand_in(&t, m)
        note_member(traits, &t.setup.members[m], t.tables.items[plain.health[m].item].use)
        for slot in range(4):
            move = &t.tables.moves[t.setup.members[m].moves[slot]]
            if move.number and plain.health[m].pp[slot]:
                note_move(traits, move)
                if move.effect < Effect.AFFLICT:
                    study_move(matchups, &t, m, slot)
        matchups.mending[m] = (traits[<int>HAS_LEFTOVERS] / 16
                               + max(0.15 * traits[<int>HEALS], 0.08 * traits[<int>RESTS]))


cdef inline bint is_open(const Turn* t, int side, int slot) noexcept nogil:
    cdef const Active* own = &t.state.active[side]
    cdef int only = own.last_move if own.encore else own.locked_move or own.choice_move
    return pp_of(t, side)[slot] and (not only or own.moves[slot] == only)


cdef inline void muster(const Matchups* matchups, const Turn* t, int side, Team* team,
                        Features* features) noexcept nogil:
    """Each member's own state, and what it deals to each foe."""
    cdef const State* state = t.state
    cdef const Active* own = &state.active[side]
    cdef const Active* foe = &state.active[1 - side]
    cdef const Member* member
    cdef const Health* health
    cdef const float* harm
    cdef int sky = state.sky if state.sky <= Weather.SUN else 0, i, j, m, k, status
    cdef int facing = foe.member - TEAM * (1 - side)
    cdef float[3] force
    cdef float[3][LANES] guard
    cdef float[LANES] deals
    cdef float factor, sleep
    for j in range(LANES):
        guard[<int>PHYSICAL][j] = HALF if state.sides[1 - side].reflect > 1 else ONE
        guard[<int>SPECIAL][j] = HALF if state.sides[1 - side].light_screen > 1 else ONE
        guard[<int>FIXED][j] = 1
    guard[<int>PHYSICAL][facing] /= STAGED[6 + foe.stages[<int>Stage.DEFENSE]]
    guard[<int>SPECIAL][facing] /= STAGED[6 + foe.stages[<int>Stage.SP_DEFENSE]]
    team.alive, team.out = state.alive >> TEAM * side & 63, own.member - TEAM * side
    for i in range(TEAM):
        if not team.alive >> i & 1:
            continue
        m = TEAM * side + i
        member, health = &t.setup.members[m], &state.health[m]
        status = health.status
        sleep = ((health.sleep & 15) + (health.sleep >> 4)) * HALF
        team.hp[i] = <float>health.hp / member.max_hp
        team.drain[i] = BLEEDING[status] - matchups.mending[m]
        team.speed[i] = member.stats[<int>Stage.SPEED] >> 2 * (status == Ailment.PARALYSED)
        if status == Ailment.ASLEEP:
            team.delay[i] = (sleep - 1) * (ONE - HALF * matchups.traits[m][<int>TALKS])
        else:
            team.delay[i] = (4 if status == Ailment.FROZEN
                             else HALF if status == Ailment.PARALYSED else 0)
        team.delay[i] += HALF * (member.ability == Ability.TRUANT)
        force[0] = force[1] = force[2] = 1
        if status and member.ability == Ability.GUTS:
            force[<int>PHYSICAL] = 1.5
        elif status == Ailment.BURNED:
            force[<int>PHYSICAL] = 0.5
        features.fortunes[0][i] = 1
        features.fortunes[1][i] = team.hp[i]
        if status:
            features.fortunes[2 + status][i] = sleep / 3 if status == Ailment.ASLEEP else 1
        memset(deals, 0, sizeof(deals))
        if i == team.out:
            force[<int>PHYSICAL] *= STAGED[6 + own.stages[<int>Stage.ATTACK]]
            force[<int>SPECIAL] *= STAGED[6 + own.stages[<int>Stage.SP_ATTACK]]
            for k in range(4):
                if is_open(t, side, k):
                    factor = force[matchups.blow[m][k]] * matchups.by_sky[sky][m][k]
                    harm = guard[matchups.blow[m][k]]
                    for j in range(LANES):
                        deals[j] = max(deals[j], factor * matchups.harm[m][k][j] * harm[j])
            features.fortunes[2][i] = 1
            team.speed[i] = speed_of(t, side)
            team.shield[i] = own.substitute != 0
            team.drain[i] += 0.125 * (own.volatiles & Volatile.SEEDED != 0) + 0.05 * own.toxic
            team.delay[i] += own.volatiles & (Volatile.RECHARGING | Volatile.LOAFING) != 0
        else:
            for k in range(3):
                for j in range(LANES):
                    deals[j] = max(deals[j], force[k] * matchups.best[sky][m][k][j] * guard[k][j])
        memcpy(team.deals[i], deals, sizeof(deals))


cdef inline float turns_to_fell(float hp, float blow, float drain) noexcept nogil:
    cdef float left = max(ZERO, hp - blow)
    return ONE + min(HALF, 10 * left) + min(<float>8, left / max(<float>0.01, blow + drain))


cdef inline void duel(Team* us, const Team* them, Features* features) noexcept nogil:
    """Every member against each foe in turn. A margin runs from -1 to 1."""
    cdef float[14][LANES] sums
    cdef float[LANES] deals
    cdef float mine, theirs, first, margin, dealt, taken, takes, facing, n_foes = 0
    cdef int i, j, k
    memset(sums, 0, sizeof(sums))
    for i in range(LANES):
        sums[1][i] = 1
    for j in range(TEAM):
        if not them.alive >> j & 1:
            continue
        n_foes += 1
        facing = j == them.out
        for i in range(LANES):
            deals[i] = us.deals[i][j]
        for i in range(LANES):
            takes = them.deals[j][i]
            mine = turns_to_fell(them.hp[j], deals[i], them.drain[j]) + us.delay[i] + them.shield[j]
            theirs = turns_to_fell(us.hp[i], takes, us.drain[i]) + them.delay[j] + us.shield[i]
            first = max(ZERO, min(ONE, HALF + us.speed[i] - them.speed[j]))
            margin = (theirs - mine + <float>1.6 * (first - HALF)) / (theirs + mine)
            dealt = min(ONE, deals[i] / them.hp[j])
            taken = min(ONE, takes / max(us.hp[i], <float>0.001))
            us.margins[j][i] = margin
            sums[0][i] += margin
            sums[1][i] = min(sums[1][i], margin)
            sums[2][i] += dealt
            sums[3][i] += taken
            sums[4][i] += first
            sums[5][i] += first * max(ZERO, 2 - mine)
            sums[6][i] += (ONE - first) * max(ZERO, 2 - theirs)
            sums[7][i] += min(ONE, takes)
            sums[8][i] += max(ZERO, ONE - 3 * takes)
            sums[9][i] += min(ONE, deals[i])
            sums[10][i] += facing * margin
            sums[11][i] += facing * taken
            sums[12][i] += facing * dealt
            sums[13][i] += facing * first
    for k in range(14):
        facing = ONE / n_foes if k != 1 and k < 10 else ONE
        for i in range(LANES):
            features.fortunes[9 + k][i] = sums[k][i] * facing


cdef inline void find_answers(const Team* us, const Team* them, Features* ours,
                              const Features* theirs) noexcept nogil:
    """Credits the member that does best against each foe, and more if the foe is a threat."""
    cdef int i, j
    cdef float best, threat
    for j in range(TEAM):
        if them.alive >> j & 1:
            best, threat = -theirs.fortunes[10][j], max(ZERO, HALF + theirs.fortunes[9][j])
            for i in range(LANES):
                ours.fortunes[23][i] += threat * max(ZERO, ONE - 5 * (best - us.margins[j][i]))


cdef inline void survey(const Turn* t, int b, const Team* us, Features* features) noexcept nogil:
    cdef const State* state = t.state
    cdef const Active* own = &state.active[b]
    cdef const Member* member = &t.setup.members[own.member]
    cdef const Side* side = &state.sides[b]
    cdef int volatiles = own.volatiles, i, n = 0, pp = 0, sleeper = 0
    cdef float answer = -1, safest = 1
    for i in range(TEAM):
        if us.alive >> i & 1:
            n += 1
            sleeper |= state.health[TEAM * b + i].status == Ailment.ASLEEP
            if i != us.out:
                answer = max(answer, features.fortunes[19][i])
                safest = min(safest, features.fortunes[20][i])
    for i in range(4):
        pp += min(8, pp_of(t, b)[i])
    cdef float[N_CONDITIONS] conditions = [
        own.stages[0] * HALF, own.stages[1] * HALF, own.stages[2] * HALF, own.stages[3] * HALF,
        own.stages[4] * HALF, own.stages[5] * HALF, own.stages[6] * HALF,
        own.stages[0] * member.physical_share * <float>0.005,
        own.stages[2] * member.special_share * <float>0.005,
        own.substitute != 0, <float>4 * own.substitute / member.max_hp, own.confusion != 0,
        volatiles & Volatile.SEEDED != 0,
        volatiles & (Volatile.CURSED | Volatile.HAUNTED | Volatile.INFATUATED) != 0,
        own.yawn != 0, (5 - own.perish) * <float>0.25 if own.perish else 0,
        own.encore != 0, own.taunt != 0 or own.disable != 0, own.choice_move != 0,
        own.locked_move != 0, volatiles & (Volatile.RECHARGING | Volatile.LOAFING) != 0,
        own.toxic * <float>0.25, is_trapped(t, b), own.protects != 0,
        volatiles & Volatile.TRANSFORMED != 0, volatiles & Volatile.FIRED_UP != 0,
        volatiles & Volatile.BONDED != 0, volatiles & Volatile.PASSING != 0,
        not us.alive >> us.out & 1, state.choices[b] != 0, state.health[own.member].item != 0,
        side.reflect * <float>0.25, side.light_screen * <float>0.25, side.spikes * HALF,
        side.spikes * (n - 1) * <float>0.1, side.wish[0] != 0, side.future_sight[0] != 0,
        state.sky == Weather.RAIN, state.sky == Weather.SUN, state.sky >= Weather.SAND,
        state.sky == Weather.SAND and (has_type(own, Type.ROCK) or has_type(own, Type.GROUND)
                                       or has_type(own, Type.STEEL)),
        state.weather_turns * <float>0.25, n * <float>0.25, n == 1,
        sleeper and t.setup.sleep_clause, pp * <float>(1 / 32.0), answer, safest,
    ]
    memcpy(features.conditions, conditions, sizeof(conditions))


cdef inline void describe_both(const Matchups* matchups, const Turn* t,
                               Features* sides) noexcept nogil:
    cdef Team[2] teams
    cdef int b
    memset(teams, 0, sizeof(teams))
    memset(sides, 0, 2 * sizeof(Features))
    for b in range(2):
        muster(matchups, t, b, &teams[b], &sides[b])
    for b in range(2):
        duel(&teams[b], &teams[1 - b], &sides[b])
    for b in range(2):
        find_answers(&teams[b], &teams[1 - b], &sides[b], &sides[1 - b])
        survey(t, b, &teams[b], &sides[b])


cdef void with_avx2 "describe_avx2"(void* matchups, void* t, void* sides) noexcept nogil:
    describe_both(<const Matchups*>matchups, <const Turn*>t, <Features*>sides)


cdef void describe(const Matchups* matchups, const Turn* t, Features* sides) noexcept nogil:
    """Both sides must have someone left."""
    if HAS_AVX2:
        with_avx2(<void*>matchups, <void*>t, sides)
    else:
        describe_both(matchups, t, sides)
