"""The end of a turn: weather, held items, poison and every countdown, in the cartridge's order."""

from pokeai.battle.core._attack cimport land
from pokeai.battle.core._damage cimport roll
from pokeai.battle.core._dice cimport chance, one_of
from pokeai.battle.core._field cimport (
    NOBODY, consume, cure, heal, hurt, in_uproar, inflict, interrupt, runs_out, set_weather, shift,
    unlink, use_held_cure)
from pokeai.battle.core._state cimport (
    HIDDEN, Ability, Active, Ailment, Effect, Health, Item, Side, Stage, Type, Use, Volatile,
    Weather, active_of, has_type, health_of, item_of, member_of, pp_of, share, side_of, slot_of,
    source_of, stands, uint8_t)

cdef int FUTURE_SIGHT_ACCURACY = 90


cdef inline bint counts_down(uint8_t* turns) noexcept nogil:
    """Whether a running count has just reached 0."""
    if not turns[0]:
        return False
    turns[0] -= 1
    return not turns[0]


cdef inline bint is_over(const Turn* t) noexcept nogil:
    return t.fallen and (is_wiped_out(t.state, 0) or is_wiped_out(t.state, 1))


cdef inline bint is_weathered(const Active* active, int sky) noexcept nogil:
    if active.volatiles & (Volatile.BURIED | Volatile.SUBMERGED):
        return False
    if sky == Weather.HAILSTORM:
        return not has_type(active, Type.ICE)
    return not (has_type(active, Type.ROCK) or has_type(active, Type.GROUND)
                or has_type(active, Type.STEEL) or active.ability == Ability.SAND_VEIL)


cdef void eat_berry(Turn* t, int b, const Item* item) noexcept nogil:
    cdef Active* active = active_of(t, b)
    cdef int hp = health_of(t, b).hp, max_hp = member_of(t, b).max_hp, i, move, n = 0
    cdef int[5] stages
    if item.use == Use.LEPPA_BERRY:
        for i in range(4):
            move = member_of(t, b).moves[i]
            if move and not health_of(t, b).pp[i]:
                health_of(t, b).pp[i] = min(item.amount, t.tables.moves[move].pp)
                consume(t, b)
                break
        return
    if not item.amount or hp > max_hp // (2 if item.use <= Use.FLAVOUR_BERRY else item.amount):
        return
    consume(t, b)
    if item.use == Use.BERRY:
        heal(t, b, item.amount)
    elif item.use == Use.FLAVOUR_BERRY:
        heal(t, b, share(t, b, item.amount))
        if member_of(t, b).dislikes == item.detail:
            inflict(t, b, Ailment.CONFUSED, NOBODY)
    elif item.use == Use.PINCH_BERRY:
        shift(t, b, item.detail, 1, False)
    elif item.use == Use.LANSAT_BERRY:
        active.volatiles |= Volatile.FOCUSED
    else:
        for i in range(5):
            stages[n] = i
            n += active.stages[i] < 6
        if n:
            shift(t, b, stages[one_of(&t.dice, n)], 2, False)


cdef inline void recover(Turn* t, int b) noexcept nogil:
    cdef Active* active = active_of(t, b)
    cdef const Item* item = item_of(t, b)
    cdef int ability = active.ability
    if active.volatiles & Volatile.ROOTED:
        heal(t, b, share(t, b, 16))
    if ability == Ability.RAIN_DISH and t.state.sky == Weather.RAIN:
        heal(t, b, share(t, b, 16))
    elif ability == Ability.SHED_SKIN and health_of(t, b).status and chance(&t.dice, 1, 3):
        cure(t, b)
    elif ability == Ability.SPEED_BOOST and not active.volatiles & Volatile.NEW:
        shift(t, b, Stage.SPEED, 1, False)
    elif ability == Ability.TRUANT:
        active.volatiles ^= Volatile.LOAFING
    if item.use == Use.LEFTOVERS:
        heal(t, b, share(t, b, 16))
    elif item.use:
        if item.use < Use.LEFTOVERS:
            eat_berry(t, b, item)
        use_held_cure(t, b)


cdef inline void suffer(Turn* t, int b) noexcept nogil:
    """A battler that faints loses its status and volatiles, so the later steps pass it by."""
    cdef Active* active = active_of(t, b)
    cdef Health* health = health_of(t, b)
    cdef int seeder, sap
    cdef bint oozes = active.ability == Ability.LIQUID_OOZE
    if active.volatiles & Volatile.SEEDED:
        seeder = source_of(t, b, Volatile.SEEDED)
        if stands(t, seeder):
            sap = hurt(t, b, share(t, b, 8))
            if oozes:
                hurt(t, seeder, sap)
            else:
                heal(t, seeder, sap)
    if health.status == Ailment.POISONED or health.status == Ailment.BURNED:
        hurt(t, b, share(t, b, 8))
    elif health.status == Ailment.TOXIC:
        active.toxic = min(15, active.toxic + 1)
        hurt(t, b, share(t, b, 16) * active.toxic)
    if active.volatiles & Volatile.HAUNTED:
        hurt(t, b, share(t, b, 4))
    if active.volatiles & Volatile.CURSED:
        hurt(t, b, share(t, b, 4))
    if active.wrap:
        if runs_out(t, &active.wrap):
            unlink(t, b, Volatile.WRAPPED)
        else:
            hurt(t, b, share(t, b, 16))


cdef inline void count_down(Turn* t, int b) noexcept nogil:
    cdef Active* active = active_of(t, b)
    cdef int effect, other, slot
    if active.lock:
        effect = t.tables.moves[active.locked_move].effect
        for other in range(t.setup.n_battlers):
            if health_of(t, other).status == Ailment.ASLEEP and in_uproar(t, other):
                cure(t, other)
        if (effect == Effect.RAMPAGE or effect == Effect.UPROAR) and runs_out(t, &active.lock):
            interrupt(t, b)
            if effect == Effect.RAMPAGE:
                inflict(t, b, Ailment.CONFUSED, NOBODY)
    if active.disable and runs_out(t, &active.disable):
        active.disabled_slot = 0
    if active.encore:
        slot = slot_of(active, active.last_move)
        if slot < 0 or not pp_of(t, b)[slot] or runs_out(t, &active.encore):
            active.encore = 0
    if counts_down(&active.lock_on):
        unlink(t, b, Volatile.MARKED)
    counts_down(&active.charge)
    counts_down(&active.taunt)
    if counts_down(&active.yawn):
        inflict(t, b, Ailment.ASLEEP, NOBODY)


cdef void strike_from_past(Turn* t, int b) noexcept nogil:
    cdef int top = side_of(t, b).future_damage[b >> 1]
    cdef int hp = active_of(t, b).substitute or health_of(t, b).hp
    side_of(t, b).future_damage[b >> 1] = 0
    if top and stands(t, b) and not active_of(t, b).volatiles & HIDDEN:
        if chance(&t.dice, FUTURE_SIGHT_ACCURACY, 100):
            land(t, b, roll(t, top, 0, 0, hp), False)


cdef void end_turn(Turn* t, const int* order) noexcept nogil:
    """The order is the battlers', fastest first."""
    cdef State* state = t.state
    cdef Side* side
    cdef int n = t.setup.n_battlers, i, b
    for i in range(2):
        side = &state.sides[i]
        counts_down(&side.reflect)
        counts_down(&side.light_screen)
        counts_down(&side.mist)
        counts_down(&side.safeguard)
    for b in range(n):
        state.active[b].moment = state.active[b].taken = 0
        if counts_down(&side_of(t, b).wish[b >> 1]):
            heal(t, b, share(t, b, 2))
    if counts_down(&state.weather_turns):
        set_weather(t, Weather.CLEAR, 0)
    for i in range(n if state.sky >= Weather.SAND else 0):
        b = order[i]
        if is_weathered(active_of(t, b), state.sky) and not is_over(t):
            hurt(t, b, share(t, b, 16))
    for i in range(n):
        b = order[i]
        if stands(t, b) and not is_over(t):
            recover(t, b)
            suffer(t, b)
            count_down(t, b)
    for b in range(n):
        if counts_down(&side_of(t, b).future_sight[b >> 1]) and not is_over(t):
            strike_from_past(t, b)
    for b in range(0 if is_over(t) else n):
        if counts_down(&state.active[b].perish):
            hurt(t, b, health_of(t, b).hp)
