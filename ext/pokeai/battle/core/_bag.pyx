"""What a trainer can do besides fight: use an item, throw a ball, run."""

from libc.math cimport sqrt

from pokeai.battle.core._dice cimport chance
from pokeai.battle.core._field cimport NOBODY, cure, is_trapped, remedies, shift
from pokeai.battle.core._state cimport (
    Ability, Active, Ailment, Health, Result, Side, Stage, Type, Use, Volatile, active_of, form_of,
    has_type, health_of, item_of, member_of, side_of)

cdef enum:
    PLAYER = 0
    WILD = 1
    FINE = 1 << 30  # steps in a throw of the dice for a catch


cdef int ball_tenths(const Turn* t, const Item* ball) noexcept nogil:
    cdef const Active* wild = active_of(t, WILD)
    if ball.use == Use.NET_BALL:
        return 30 if has_type(wild, Type.WATER) or has_type(wild, Type.BUG) else 10
    if ball.use == Use.DIVE_BALL:
        return 35 if t.setup.underwater else 10
    if ball.use == Use.NEST_BALL:
        return max(10, 40 - member_of(t, WILD).level)
    if ball.use == Use.REPEAT_BALL:
        return 30 if t.setup.caught_before else 10
    if ball.use == Use.TIMER_BALL:
        return min(40, 10 + t.state.turn)
    return ball.amount


cdef double catch_chance(const Turn* t, const Item* ball) noexcept nogil:
    cdef int full = 3 * member_of(t, WILD).max_hp, status = health_of(t, WILD).status
    cdef int odds = t.setup.catch_rate * ball_tenths(t, ball) // 10
    cdef double shake
    odds = odds * (full - 2 * health_of(t, WILD).hp) // full
    if status == Ailment.ASLEEP or status == Ailment.FROZEN:
        odds *= 2
    elif status:
        odds += odds >> 1
    if ball.use == Use.MASTER_BALL or odds > 254:
        return 1
    if not odds:
        return 0
    shake = 1048560 // <int>sqrt(<int>sqrt(16711680 // odds)) / 65536.0
    return shake * shake * shake * shake


cdef inline bint always_escapes(const Turn* t) noexcept nogil:
    return (item_of(t, PLAYER).use == Use.SMOKE_BALL
            or active_of(t, PLAYER).ability == Ability.RUN_AWAY)


cdef bint can_run(const Turn* t) noexcept nogil:
    return t.setup.wild and (always_escapes(t) or not is_trapped(t, PLAYER))


cdef void run(Turn* t) noexcept nogil:
    cdef int own = form_of(t, PLAYER).stats[<int>Stage.SPEED]
    cdef int other = form_of(t, WILD).stats[<int>Stage.SPEED]
    # The cartridge keeps these odds in one byte, so they wrap.
    cdef int odds = (own * 128 // other + 30 * t.state.run_attempts) & 255
    if always_escapes(t) or own >= other or chance(&t.dice, odds, 256):
        t.state.result = Result.ESCAPED
    else:
        t.state.run_attempts += 1


cdef inline int battler_of(const Turn* t, int member) noexcept nogil:
    """Where a member stands, or NOBODY if it is on the bench."""
    cdef int b
    for b in range(t.setup.n_battlers):
        if active_of(t, b).member == member:
            return b
    return NOBODY


cdef bint would_mend(const Turn* t, const Item* item, int member) noexcept nogil:
    cdef const Health* health = &t.state.health[member]
    cdef int b = battler_of(t, member)
    cdef bint is_confused = b != NOBODY and active_of(t, b).confusion
    if not health.hp:
        return False
    return (item.amount and health.hp < t.setup.members[member].max_hp
            or remedies(item.detail, health.status)
            or is_confused and remedies(item.detail, Ailment.CONFUSED))


cdef void mend(Turn* t, const Item* item, int member) noexcept nogil:
    cdef Health* health = &t.state.health[member]
    cdef int b = battler_of(t, member)
    health.hp = min(health.hp + item.amount, t.setup.members[member].max_hp)
    if remedies(item.detail, health.status):
        if b == NOBODY:
            health.status = health.sleep = 0
        else:
            cure(t, b)
    if b != NOBODY and remedies(item.detail, Ailment.CONFUSED):
        active_of(t, b).confusion = 0


cdef bint would_help(const Turn* t, int b, const Item* item, int member) noexcept nogil:
    """Whether the game lets an item be used on a member. Only medicine goes to another."""
    cdef const Active* active = active_of(t, b)
    if item.use == Use.REVIVE:
        return not t.state.health[member].hp
    if item.use == Use.MEDICINE or item.use == Use.BERRY:
        return would_mend(t, item, member)
    if member != active.member:
        return False
    if item.use == Use.X_ITEM:
        return active.stages[item.detail] < 6
    if item.use == Use.GUARD_SPEC:
        return not side_of(t, b).mist
    if item.use == Use.DIRE_HIT:
        return not active.volatiles & Volatile.FOCUSED
    return item.use >= Use.DOLL and t.setup.wild and b == PLAYER


cdef void use_item(Turn* t, int b, int pocket, int member) noexcept nogil:
    cdef const Item* item = &t.tables.items[t.setup.bag[b & 1][pocket]]
    cdef Side* side = side_of(t, b)
    if not side.bag[pocket] or not would_help(t, b, item, member):
        return
    side.bag[pocket] -= 1
    side.items_used += 1
    if item.use == Use.REVIVE:
        t.state.health[member].hp = max(1, t.setup.members[member].max_hp * item.amount // 100)
        t.state.alive |= 1 << member
    elif item.use == Use.X_ITEM:
        shift(t, b, item.detail, 1, False)
    elif item.use == Use.GUARD_SPEC:
        side.mist = 5
    elif item.use == Use.DIRE_HIT:
        active_of(t, b).volatiles |= Volatile.FOCUSED
    elif item.use == Use.DOLL:
        t.state.result = Result.ESCAPED
    elif item.use >= Use.BALL:
        if chance(&t.dice, <int>(catch_chance(t, item) * FINE), FINE):
            t.state.result = Result.CAUGHT
    else:
        mend(t, item, member)
