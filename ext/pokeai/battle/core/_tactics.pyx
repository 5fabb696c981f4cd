"""The moves that do no direct damage."""

from libc.string cimport memcpy, memset

from pokeai.battle.core._attack cimport connects
from pokeai.battle.core._damage cimport Strike, aim, is_immune
from pokeai.battle.core._dice cimport chance, one_of
from pokeai.battle.core._field cimport (
    announce, can_charm, can_suffer, cure, gain_ability, heal, hurt, inflict, is_trapped, link,
    send_out, set_weather, shift, shift_all, unlink, use_held_cure)
from pokeai.battle.core._state cimport (
    HIDDEN, N_STAGES, N_TYPES, TEAM, Ability, Active, Ailment, Effect, Health, Moment, Result, Side,
    Stage, Trait, Type, Volatile, Weather, active_of, bench_of, first_foe, has_type, health_of,
    member_of, pp_of, share, side_of, side_suffers, slot_of, stands, timer)


cdef int one_bit_of(Turn* t, int bits) noexcept nogil:
    cdef int[32] places
    cdef int place, n = 0
    for place in range(N_TYPES):
        places[n] = place
        n += bits >> place & 1
    return places[one_of(&t.dice, n)]


cdef bint breaks_sleep_clause(const Turn* t, int target) noexcept nogil:
    return t.setup.sleep_clause and side_suffers(t, target, Ailment.ASLEEP)


cdef void afflict(Turn* t, int user, int target, const Move* move) noexcept nogil:
    cdef Strike strike
    cdef bint stages = move.traits & Trait.STAGES_TARGET
    cdef bint ails = (move.ailment and not side_of(t, target).safeguard
                      and can_suffer(t, target, move.ailment))
    if move.effect == Effect.THUNDER_WAVE:
        aim(t, user, target, move, &strike)
        ails = ails and not is_immune(t, &strike)
    if move.ailment == Ailment.ASLEEP and breaks_sleep_clause(t, target):
        return
    if (ails or stages) and connects(t, user, target, move):
        if stages:
            shift_all(t, target, move.stages, True)
        if ails:
            inflict(t, target, move.ailment, user)


cdef void blow_away(Turn* t, int user, int target) noexcept nogil:
    cdef const Active* foe = active_of(t, target)
    cdef int own = member_of(t, user).level, other = member_of(t, target).level, draw, n_wins = 0
    if foe.ability == Ability.SUCTION_CUPS or foe.volatiles & Volatile.ROOTED:
        return
    if t.setup.wild:
        for draw in range(256):
            n_wins += own >= other or (draw * (own + other) >> 8) + 1 > other // 4
        if chance(&t.dice, n_wins, 256):
            t.state.result = Result.ESCAPED
    elif bench_of(t, target):
        send_out(t, target, one_bit_of(t, bench_of(t, target)))
        announce(t, target)


cdef void transform(Turn* t, int user, int target) noexcept nogil:
    cdef Active* own = active_of(t, user)
    cdef const Active* foe = active_of(t, target)
    cdef int slot
    own.volatiles |= Volatile.TRANSFORMED
    own.form = foe.form
    own.disable = own.disabled_slot = own.encore = own.choice_move = 0
    memcpy(own.types, foe.types, sizeof(own.types))
    memcpy(own.stages, foe.stages, sizeof(own.stages))
    for slot in range(4):
        own.moves[slot] = foe.moves[slot]
        own.borrowed_pp[slot] = min(5, t.tables.moves[foe.moves[slot]].pp)
    gain_ability(t, user, foe.ability)


cdef void curse(Turn* t, int user, int target) noexcept nogil:
    cdef Active* foe = active_of(t, target)
    if not has_type(active_of(t, user), Type.GHOST):
        shift(t, user, Stage.SPEED, -1, False)
        shift(t, user, Stage.ATTACK, 1, False)
        shift(t, user, Stage.DEFENSE, 1, False)
        use_held_cure(t, user)
    elif not foe.substitute and not foe.volatiles & (Volatile.CURSED | HIDDEN):
        foe.volatiles |= Volatile.CURSED
        hurt(t, user, share(t, user, 2))


cdef void meddle(Turn* t, int user, int target, const Move* move) noexcept nogil:
    """The moves that act on the target's last move."""
    cdef Active* own = active_of(t, user)
    cdef Active* foe = active_of(t, target)
    cdef int slot = slot_of(foe, foe.last_move), effect = move.effect
    cdef int last_effect = t.tables.moves[foe.last_move].effect
    if slot < 0:
        return
    cdef int pp = pp_of(t, target)[slot]
    if effect == Effect.DISABLE and pp and not foe.disable:
        foe.disable, foe.disabled_slot = timer(2, 5), slot
    elif effect == Effect.ENCORE and pp and not foe.encore:
        if last_effect != Effect.ENCORE and last_effect != Effect.MIRROR_MOVE:
            foe.encore = timer(3, 6)
    elif effect == Effect.SPITE and pp > 1:
        pp_of(t, target)[slot] = max(0, pp - 2 - one_of(&t.dice, 4))
    elif effect == Effect.MIMIC and slot_of(own, foe.last_move) < 0:
        slot = slot_of(own, move.number)
        if slot >= 0 and last_effect != Effect.MIMIC and last_effect != Effect.METRONOME:
            own.moves[slot] = foe.last_move


cdef void use_on_foe(Turn* t, int user, int target, const Move* move) noexcept nogil:
    cdef Active* own = active_of(t, user)
    cdef Active* foe = active_of(t, target)
    cdef Health* mine = health_of(t, user)
    cdef Health* theirs = health_of(t, target)
    cdef int effect = move.effect, mean, ability = own.ability
    cdef bint screened = foe.substitute and not move.traits & Trait.PASSES_SUBSTITUTE
    if effect == Effect.CURSE:
        curse(t, user, target)
    elif effect == Effect.MEMENTO:
        if not screened and not foe.moment & Moment.PROTECTED:
            shift_all(t, target, move.stages, True)
        hurt(t, user, mine.hp)
    elif effect == Effect.PSYCH_UP:
        memcpy(own.stages, foe.stages, sizeof(own.stages))
    elif screened:
        return
    elif effect == Effect.AFFLICT or effect == Effect.THUNDER_WAVE:
        afflict(t, user, target, move)
    elif effect == Effect.LEECH_SEED:
        if not foe.volatiles & Volatile.SEEDED and not has_type(foe, Type.GRASS):
            if connects(t, user, target, move):
                link(t, target, Volatile.SEEDED, user)
    elif not connects(t, user, target, move):
        return
    elif effect in (Effect.DISABLE, Effect.ENCORE, Effect.SPITE, Effect.MIMIC):
        meddle(t, user, target, move)
    elif effect == Effect.ROAR:
        blow_away(t, user, target)
    elif effect == Effect.ATTRACT and can_charm(t, target, user):
        link(t, target, Volatile.INFATUATED, user)
        use_held_cure(t, target)
    elif effect == Effect.FORESIGHT:
        foe.volatiles |= Volatile.IDENTIFIED
    elif effect == Effect.LOCK_ON:
        link(t, target, Volatile.MARKED, user)
        foe.lock_on = 2
    elif effect == Effect.MEAN_LOOK and not foe.volatiles & Volatile.TRAPPED:
        link(t, target, Volatile.TRAPPED, user)
    elif effect == Effect.NIGHTMARE and theirs.status == Ailment.ASLEEP:
        foe.volatiles |= Volatile.HAUNTED
    elif effect == Effect.PAIN_SPLIT:
        mean = (mine.hp + theirs.hp) >> 1
        mine.hp = min(mean, member_of(t, user).max_hp)
        theirs.hp = min(mean, member_of(t, target).max_hp)
    elif effect == Effect.TAUNT and not foe.taunt:
        foe.taunt = 2
    elif effect == Effect.TORMENT:
        foe.volatiles |= Volatile.TORMENTED
    elif effect == Effect.TRANSFORM and not foe.volatiles & Volatile.TRANSFORMED:
        transform(t, user, target)
    elif effect == Effect.TRICK and foe.ability != Ability.STICKY_HOLD:
        mine.item, theirs.item = theirs.item, mine.item
        own.choice_move = foe.choice_move = 0
        use_held_cure(t, user)
        use_held_cure(t, target)
    elif effect == Effect.YAWN and not foe.yawn and not side_of(t, target).safeguard:
        if can_suffer(t, target, Ailment.ASLEEP) and not breaks_sleep_clause(t, target):
            foe.yawn = 2
    elif foe.ability == Ability.WONDER_GUARD:
        return
    elif effect == Effect.ROLE_PLAY:
        gain_ability(t, user, foe.ability)
    elif effect == Effect.SKILL_SWAP and ability != Ability.WONDER_GUARD:
        gain_ability(t, user, foe.ability)
        gain_ability(t, target, ability)


cdef void brace(Turn* t, int user, int moment) noexcept nogil:
    """Protect and Endure fail for the last to move, and grow less likely with each use."""
    cdef Active* own = active_of(t, user)
    cdef int b, waiting = 0
    for b in range(t.setup.n_battlers):
        waiting |= t.state.choices[b]
    if waiting and chance(&t.dice, 1, 1 << own.protects):
        own.moment |= moment
        own.protects = min(own.protects + 1, 3)
    else:
        own.protects = 0


cdef void convert(Turn* t, int user, int effect) noexcept nogil:
    cdef Active* own = active_of(t, user)
    cdef int options = 0, i
    if effect == Effect.CAMOUFLAGE:
        options = 1 << t.setup.terrain_type
    elif effect == Effect.CONVERSION:
        for i in range(4):
            options |= (own.moves[i] != 0) << t.tables.moves[own.moves[i]].type
    elif own.last_received:
        for i in range(N_TYPES):
            options |= (t.tables.halves[t.tables.moves[own.last_received].type][i] < 2) << i
    options &= ~(1 << own.types[0] | 1 << own.types[1] | 1 << Type.TYPELESS)
    if options:
        own.types[0] = own.types[1] = one_bit_of(t, options)


cdef void ring_bell(Turn* t, int user, bint is_sound) noexcept nogil:
    cdef int member, b
    for member in range(TEAM * (user & 1), TEAM * (user & 1) + TEAM):
        if not is_sound or t.setup.members[member].ability != Ability.SOUNDPROOF:
            t.state.health[member].status = t.state.health[member].sleep = 0
    for b in range(t.setup.n_battlers):
        if not health_of(t, b).status:
            cure(t, b)


cdef void use_on_side(Turn* t, int user, const Move* move) noexcept nogil:
    cdef Side* side = side_of(t, user)
    cdef int effect = move.effect, b
    if effect == Effect.REFLECT:
        side.reflect = side.reflect or 5
    elif effect == Effect.LIGHT_SCREEN:
        side.light_screen = side.light_screen or 5
    elif effect == Effect.SAFEGUARD:
        side.safeguard = side.safeguard or 5
    elif effect == Effect.MIST:
        side.mist = side.mist or 5
    elif effect == Effect.WISH:
        side.wish[user >> 1] = side.wish[user >> 1] or 2
    elif effect == Effect.SPIKES:
        side_of(t, user ^ 1).spikes = min(3, side_of(t, user ^ 1).spikes + 1)
    elif effect == Effect.HEAL_BELL:
        ring_bell(t, user, move.traits & Trait.SOUND)
    elif effect == Effect.HELPING_HAND and stands(t, user ^ 2):
        active_of(t, user ^ 2).moment |= Moment.HELPED
    elif effect == Effect.RAIN_DANCE:
        set_weather(t, Weather.RAIN, 5)
    elif effect == Effect.SUNNY_DAY:
        set_weather(t, Weather.SUN, 5)
    elif effect == Effect.SANDSTORM:
        set_weather(t, Weather.SAND, 5)
    elif effect == Effect.HAIL:
        set_weather(t, Weather.HAILSTORM, 5)
    elif effect == Effect.HAZE:
        for b in range(t.setup.n_battlers):
            memset(active_of(t, b).stages, 0, N_STAGES)
    elif effect == Effect.PERISH_SONG:
        for b in range(t.setup.n_battlers):
            if stands(t, b) and active_of(t, b).ability != Ability.SOUNDPROOF:
                active_of(t, b).perish = active_of(t, b).perish or 4
    elif effect == Effect.TELEPORT and t.setup.wild and not is_trapped(t, user):
        t.state.result = Result.ESCAPED


cdef void rest(Turn* t, int user) noexcept nogil:
    cdef Health* health = health_of(t, user)
    cdef int status = health.status, max_hp = member_of(t, user).max_hp
    if status == Ailment.ASLEEP or health.hp == max_hp:
        return
    health.status = Ailment.HEALTHY
    if not can_suffer(t, user, Ailment.ASLEEP):
        health.status = status
        return
    cure(t, user)
    health.hp, health.status, health.sleep = max_hp, Ailment.ASLEEP, timer(3, 3)
    use_held_cure(t, user)


cdef void imprison(Turn* t, int user) noexcept nogil:
    """It fails unless a foe shares a move."""
    cdef int foe, slot
    for foe in range(first_foe(user), t.setup.n_battlers, 2):
        for slot in range(4):
            if slot_of(active_of(t, foe), active_of(t, user).moves[slot]) >= 0:
                active_of(t, user).volatiles |= Volatile.IMPRISONING


cdef inline int volatile_of(int effect) noexcept nogil:
    return (Volatile.CURLED if effect == Effect.DEFENSE_CURL
            else Volatile.MINIMIZED if effect == Effect.MINIMIZE
            else Volatile.BONDED if effect == Effect.DESTINY_BOND
            else Volatile.FOCUSED if effect == Effect.FOCUS_ENERGY
            else Volatile.GRUDGING if effect == Effect.GRUDGE
            else Volatile.ROOTED if effect == Effect.INGRAIN
            else Volatile.MUDDY if effect == Effect.MUD_SPORT
            else Volatile.SOAKED if effect == Effect.WATER_SPORT else 0)


cdef void use_on_self(Turn* t, int user, const Move* move) noexcept nogil:
    cdef Active* own = active_of(t, user)
    cdef Health* health = health_of(t, user)
    cdef int effect = move.effect, sky = t.state.sky
    if effect == Effect.BOOST or volatile_of(effect):
        own.volatiles |= volatile_of(effect)
        shift_all(t, user, move.stages, False)
    elif effect == Effect.RECOVER or effect == Effect.SYNTHESIS and sky == Weather.CLEAR:
        heal(t, user, share(t, user, 2))
    elif effect == Effect.SYNTHESIS and sky == Weather.SUN:
        heal(t, user, 2 * member_of(t, user).max_hp // 3)
    elif effect == Effect.SYNTHESIS:
        heal(t, user, share(t, user, 4))
    elif effect == Effect.REST:
        rest(t, user)
    elif effect == Effect.PROTECT or effect == Effect.ENDURE:
        brace(t, user, Moment.PROTECTED if effect == Effect.PROTECT else Moment.ENDURING)
    elif effect == Effect.SUBSTITUTE:
        if not own.substitute and health.hp > share(t, user, 4):
            own.substitute = hurt(t, user, share(t, user, 4))
            unlink(t, user, Volatile.WRAPPED)
    elif effect == Effect.BELLY_DRUM:
        if own.stages[<int>Stage.ATTACK] < 6 and health.hp > share(t, user, 2):
            hurt(t, user, share(t, user, 2))
            own.stages[<int>Stage.ATTACK] = 6
    elif effect == Effect.BATON_PASS:
        if bench_of(t, user):
            own.volatiles |= Volatile.PASSING
    elif effect == Effect.REFRESH:
        if health.status != Ailment.ASLEEP and health.status != Ailment.FROZEN:
            cure(t, user)
    elif effect == Effect.STOCKPILE:
        own.stockpile = min(3, own.stockpile + 1)
    elif effect == Effect.SWALLOW:
        if own.stockpile:
            heal(t, user, share(t, user, 8 >> own.stockpile))
        own.stockpile = 0
    elif effect == Effect.IMPRISON:
        imprison(t, user)
    elif effect == Effect.CHARGE:
        own.charge = 2
    elif effect == Effect.RECYCLE:
        if not health.item:
            health.item, health.used_item = health.used_item, 0
    elif effect == Effect.FOLLOW_ME:
        own.moment |= Moment.CENTRE
    elif effect == Effect.MAGIC_COAT:
        own.moment |= Moment.COATED
    elif effect == Effect.SNATCH:
        own.moment |= Moment.SNATCHING
    elif effect in (Effect.CAMOUFLAGE, Effect.CONVERSION, Effect.CONVERSION_2):
        convert(t, user, effect)
    else:
        use_on_side(t, user, move)
