"""What can befall a battler, whichever move, ability or item is the cause."""

from libc.string cimport memcpy, memset

from pokeai.battle.core._dice cimport one_of
from pokeai.battle.core._state cimport (
    HIDDEN, N_STAGES, Ability, Active, Ailment, Effect, Health, Item, Member, Moment, Stage, State,
    Type, Use, Volatile, Weather, active_of, first_foe, form_of, has_type, health_of, is_grounded,
    item_of, member_of, on_field, share, side_of, side_suffers, staged, stands, timer, type_of_sky)

cdef int CASTFORM = 351
cdef int BATON_PASSED = (Volatile.SEEDED | Volatile.TRAPPED | Volatile.MARKED | Volatile.FOCUSED
                         | Volatile.CURSED | Volatile.ROOTED | Volatile.MUDDY | Volatile.SOAKED)


cdef int speed_of(const Turn* t, int b) noexcept nogil:
    cdef const Active* active = active_of(t, b)
    cdef int speed = form_of(t, b).stats[<int>Stage.SPEED]
    if (t.state.sky == Weather.RAIN and active.ability == Ability.SWIFT_SWIM
            or t.state.sky == Weather.SUN and active.ability == Ability.CHLOROPHYLL):
        speed *= 2
    speed = staged(speed, active.stages[<int>Stage.SPEED])
    if t.setup.badges[b & 1] >> Stage.SPEED & 1:
        speed = speed * 110 // 100
    speed >>= item_of(t, b).use == Use.MACHO_BRACE
    return speed >> 2 if health_of(t, b).status == Ailment.PARALYSED else speed


cdef void read_sky(Turn* t) noexcept nogil:
    """Call when the weather or an ability on the field changes."""
    cdef State* state = t.state
    cdef int b
    state.sky = state.weather
    if state.weather and (on_field(t, Ability.CLOUD_NINE) or on_field(t, Ability.AIR_LOCK)):
        state.sky = Weather.CLEAR
    for b in range(t.setup.n_battlers):
        if state.active[b].ability == Ability.FORECAST and member_of(t, b).species == CASTFORM:
            state.active[b].types[0] = state.active[b].types[1] = (
                Type.NORMAL if state.sky == Weather.SAND else type_of_sky(state.sky))


cdef void set_weather(Turn* t, int weather, int turns) noexcept nogil:
    """With 0 turns, it lasts."""
    if t.state.weather != weather or not turns:
        t.state.weather, t.state.weather_turns = weather, turns
        read_sky(t)


cdef void interrupt(Turn* t, int b) noexcept nogil:
    """Ends any move that spans turns."""
    cdef Active* active = active_of(t, b)
    active.locked_move = active.lock = active.streak = active.bide = 0
    active.volatiles &= ~HIDDEN


cdef void link(Turn* t, int b, int volatile, int source) noexcept nogil:
    cdef Active* active = active_of(t, b)
    active.volatiles |= volatile
    active.by_second = active.by_second & ~volatile | (volatile if source >> 1 else 0)


cdef void unlink(Turn* t, int b, int volatiles) noexcept nogil:
    cdef Active* active = active_of(t, b)
    active.volatiles &= ~volatiles
    active.by_second &= ~volatiles
    if volatiles & Volatile.WRAPPED:
        active.wrap = 0
    if volatiles & Volatile.MARKED:
        active.lock_on = 0


cdef void release_foes(Turn* t, int b, bint passing) noexcept nogil:
    cdef int held = Volatile.INFATUATED | Volatile.WRAPPED, foe = first_foe(b), by_second
    if not passing:
        held |= Volatile.TRAPPED | Volatile.MARKED
    while foe < t.setup.n_battlers:
        active_of(t, foe).last_received = 0
        if active_of(t, foe).volatiles & held:
            by_second = active_of(t, foe).by_second
            unlink(t, foe, held & (by_second if b >> 1 else ~by_second))
        foe += 2


cdef void reset(Turn* t, int b, int member) noexcept nogil:
    cdef Active* active = active_of(t, b)
    cdef const Member* built = &t.setup.members[member]
    memset(active, 0, sizeof(Active))
    active.member = active.form = member
    active.ability = built.ability
    memcpy(active.types, built.types, sizeof(active.types))
    memcpy(active.moves, built.moves, sizeof(active.moves))
    t.state.choices[b] = 0


cdef int hurt(Turn* t, int b, int damage) noexcept nogil:
    """Returns the HP lost."""
    cdef Health* health = health_of(t, b)
    if damage < health.hp:
        health.hp -= damage
        return damage
    damage = health.hp
    if damage:
        health.hp = health.status = health.sleep = 0
        t.state.alive &= ~(1 << active_of(t, b).member)
        t.fallen |= 1 << b
        release_foes(t, b, False)
        reset(t, b, active_of(t, b).member)
        if t.state.weather:
            read_sky(t)
    return damage


cdef void heal(Turn* t, int b, int amount) noexcept nogil:
    cdef Health* health = health_of(t, b)
    if health.hp:
        health.hp = min(health.hp + amount, member_of(t, b).max_hp)


cdef void cure(Turn* t, int b) noexcept nogil:
    health_of(t, b).status = health_of(t, b).sleep = active_of(t, b).toxic = 0
    active_of(t, b).volatiles &= ~Volatile.HAUNTED


cdef bint remedies(int remedy, int ailment) noexcept nogil:
    return ailment and (remedy == ailment or remedy == Ailment.ANY
                        or remedy == Ailment.POISONED and ailment == Ailment.TOXIC)


cdef bint in_uproar(const Turn* t, int b) noexcept nogil:
    cdef int other
    for other in range(t.setup.n_battlers):
        if t.tables.moves[active_of(t, other).locked_move].effect == Effect.UPROAR:
            return active_of(t, b).ability != Ability.SOUNDPROOF
    return False


cdef inline int warded_by(int ability) noexcept nogil:
    if ability == Ability.INSOMNIA or ability == Ability.VITAL_SPIRIT:
        return Ailment.ASLEEP
    if ability == Ability.IMMUNITY:
        return Ailment.POISONED
    if ability == Ability.WATER_VEIL:
        return Ailment.BURNED
    if ability == Ability.MAGMA_ARMOR:
        return Ailment.FROZEN
    if ability == Ability.LIMBER:
        return Ailment.PARALYSED
    if ability == Ability.OWN_TEMPO:
        return Ailment.CONFUSED
    return Ailment.FLINCHING if ability == Ability.INNER_FOCUS else Ailment.HEALTHY


cdef bint can_suffer(const Turn* t, int b, int ailment) noexcept nogil:
    cdef const Active* active = active_of(t, b)
    if not health_of(t, b).hp or remedies(warded_by(active.ability), ailment):
        return False
    if ailment == Ailment.FLINCHING:
        return t.state.choices[b] != 0
    if ailment == Ailment.CONFUSED:
        return not active.confusion
    if health_of(t, b).status:
        return False
    if ailment == Ailment.ASLEEP:
        return not in_uproar(t, b)
    if ailment == Ailment.BURNED:
        return not has_type(active, Type.FIRE)
    if ailment == Ailment.FROZEN:
        if t.setup.freeze_clause and side_suffers(t, b, ailment):
            return False
        return not has_type(active, Type.ICE) and t.state.sky != Weather.SUN
    if ailment == Ailment.PARALYSED:
        return True
    return not has_type(active, Type.POISON) and not has_type(active, Type.STEEL)


cdef void inflict(Turn* t, int b, int ailment, int source) noexcept nogil:
    cdef Active* active = active_of(t, b)
    if not can_suffer(t, b, ailment):
        return
    if ailment == Ailment.FLINCHING:
        active.moment |= Moment.FLINCHED
    elif ailment == Ailment.CONFUSED:
        active.confusion = timer(2, 5)
    else:
        health_of(t, b).status = ailment
        if ailment == Ailment.ASLEEP:
            health_of(t, b).sleep = timer(2, 5)
        if ailment == Ailment.ASLEEP or ailment == Ailment.FROZEN:
            interrupt(t, b)
        elif active.ability == Ability.SYNCHRONIZE and source != NOBODY:
            inflict(t, source, Ailment.POISONED if ailment == Ailment.TOXIC else ailment, NOBODY)
    use_held_cure(t, b)


cdef bint can_charm(const Turn* t, int b, int source) noexcept nogil:
    """Genders are 1 and 2, or 0 for none."""
    cdef const Active* active = active_of(t, b)
    return (member_of(t, b).gender + member_of(t, source).gender == 3 and stands(t, source)
            and active.ability != Ability.OBLIVIOUS and not active.volatiles & Volatile.INFATUATED)


cdef void shift(Turn* t, int b, int stage, int by, bint by_foe) noexcept nogil:
    cdef Active* active = active_of(t, b)
    cdef int ability = active.ability
    if by < 0 and by_foe and (
            side_of(t, b).mist or ability == Ability.CLEAR_BODY or ability == Ability.WHITE_SMOKE
            or ability == Ability.KEEN_EYE and stage == Stage.ACCURACY
            or ability == Ability.HYPER_CUTTER and stage == Stage.ATTACK):
        return
    if health_of(t, b).hp:
        active.stages[stage] = max(-6, min(6, active.stages[stage] + by))


cdef void shift_all(Turn* t, int b, const int8_t* stages, bint by_foe) noexcept nogil:
    cdef int stage
    for stage in range(N_STAGES):
        if stages[stage]:
            shift(t, b, stage, stages[stage], by_foe)
    use_held_cure(t, b)


cdef void consume(Turn* t, int b) noexcept nogil:
    cdef Health* health = health_of(t, b)
    health.used_item, health.item = health.item, 0


cdef void use_held_cure(Turn* t, int b) noexcept nogil:
    """The held items that act at once, not at the end of the turn."""
    cdef const Item* item = item_of(t, b)
    cdef Active* active = active_of(t, b)
    cdef bint used = False
    cdef int stage
    if item.use == Use.BERRY:
        if remedies(item.detail, health_of(t, b).status):
            cure(t, b)
            used = True
        if active.confusion and remedies(item.detail, Ailment.CONFUSED):
            active.confusion = 0
            used = True
    elif item.use == Use.WHITE_HERB:
        for stage in range(N_STAGES):
            if active.stages[stage] < 0:
                active.stages[stage] = 0
                used = True
    elif item.use == Use.MENTAL_HERB and active.volatiles & Volatile.INFATUATED:
        unlink(t, b, Volatile.INFATUATED)
        used = True
    if used:
        consume(t, b)


cdef void gain_ability(Turn* t, int b, int ability) noexcept nogil:
    active_of(t, b).ability = ability
    if remedies(warded_by(ability), health_of(t, b).status):
        cure(t, b)
    elif ability == Ability.OWN_TEMPO:
        active_of(t, b).confusion = 0
    elif ability == Ability.OBLIVIOUS:
        unlink(t, b, Volatile.INFATUATED)
    read_sky(t)


cdef bint is_trapped(const Turn* t, int b) noexcept nogil:
    cdef const Active* active = active_of(t, b)
    cdef int other, ability
    if active.volatiles & (Volatile.TRAPPED | Volatile.WRAPPED | Volatile.ROOTED):
        return True
    for other in range(t.setup.n_battlers):
        ability = active_of(t, other).ability
        if (ability == Ability.MAGNET_PULL and other != b and has_type(active, Type.STEEL)
                or (other ^ b) & 1 and (ability == Ability.SHADOW_TAG
                                        or ability == Ability.ARENA_TRAP and is_grounded(active))):
            if stands(t, other):
                return True
    return False


cdef void send_out(Turn* t, int b, int member) noexcept nogil:
    """Swaps a battler for a member of its team, who lands on any Spikes."""
    cdef Active* active = active_of(t, b)
    cdef Active old = active[0]
    cdef int spikes = side_of(t, b).spikes
    if old.ability == Ability.NATURAL_CURE:
        cure(t, b)
    release_foes(t, b, old.volatiles & Volatile.PASSING)
    reset(t, b, member)
    if old.volatiles & Volatile.PASSING:
        memcpy(active.stages, old.stages, sizeof(old.stages))
        active.volatiles = old.volatiles & BATON_PASSED
        active.by_second = old.by_second & BATON_PASSED
        active.substitute, active.perish, active.lock_on = old.substitute, old.perish, old.lock_on
        active.confusion = 0 if active.ability == Ability.OWN_TEMPO else old.confusion
    active.volatiles |= Volatile.NEW
    if active.ability == Ability.TRUANT:
        active.volatiles |= Volatile.LOAFING  # until the end of this turn flips it
    if spikes and is_grounded(active):
        hurt(t, b, share(t, b, 10 - 2 * spikes))
    if t.state.weather:
        read_sky(t)


cdef void announce(Turn* t, int b) noexcept nogil:
    """The abilities that act on arrival."""
    cdef int ability = active_of(t, b).ability, foe = first_foe(b)
    if not stands(t, b):
        return
    if ability == Ability.INTIMIDATE:
        while foe < t.setup.n_battlers:
            if not active_of(t, foe).substitute:
                shift(t, foe, Stage.ATTACK, -1, True)
                use_held_cure(t, foe)
            foe += 2
    elif ability == Ability.TRACE:
        if stands(t, foe + 2) and (not stands(t, foe) or one_of(&t.dice, 2)):
            foe += 2
        if stands(t, foe):
            gain_ability(t, b, active_of(t, foe).ability)
    elif ability == Ability.DRIZZLE:
        set_weather(t, Weather.RAIN, 0)
    elif ability == Ability.DROUGHT:
        set_weather(t, Weather.SUN, 0)
    elif ability == Ability.SAND_STREAM:
        set_weather(t, Weather.SAND, 0)
