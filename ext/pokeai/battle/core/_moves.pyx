"""A battler's attempt at a move: what may stop it, its cost in PP, and whom it reaches."""

from libc.stdint cimport uint16_t

from pokeai.battle.core._attack cimport attack
from pokeai.battle.core._damage cimport Strike, aim, base_damage, roll
from pokeai.battle.core._dice cimport chance, one_of
from pokeai.battle.core._field cimport cure, hurt, in_uproar, interrupt, runs_out, shift
from pokeai.battle.core._state cimport (
    HIDDEN, N_MOVES, STRUGGLE_MOVE, STRUGGLE_SLOT, TEAM, Ability, Active, Ailment, Effect, Health,
    Moment, Side, Stage, Target, Trait, Type, Use, Volatile, Weather, active_of, first_foe,
    has_type, health_of, item_of, on_field, pp_of, side_of, slot_of, stands, timer, uint8_t)
from pokeai.battle.core._tactics cimport use_on_foe, use_on_self

cdef int POUND = 1  # confusion hurts like a typeless one


cdef bint is_forbidden(const Turn* t, int b, int slot) noexcept nogil:
    """By Disable, Taunt or Imprison, which also stop a move that is already chosen."""
    cdef const Active* own = active_of(t, b)
    cdef int foe = first_foe(b)
    if own.disable and own.disabled_slot == slot:
        return True
    if own.taunt and t.tables.moves[own.moves[slot]].effect >= Effect.AFFLICT:
        return True
    while foe < t.setup.n_battlers:
        if active_of(t, foe).volatiles & Volatile.IMPRISONING:
            if slot_of(active_of(t, foe), own.moves[slot]) >= 0:
                return True
        foe += 2
    return False


cdef const Move* move_in(const Turn* t, int b, int slot) noexcept nogil:
    cdef const Active* own = active_of(t, b)
    if own.locked_move:
        return &t.tables.moves[own.locked_move]
    return &t.tables.moves[STRUGGLE_MOVE if slot == STRUGGLE_SLOT else own.moves[slot]]


cdef inline bint is_awake(Turn* t, int user, const Move* move) noexcept nogil:
    cdef Health* health = health_of(t, user)
    if (in_uproar(t, user) or runs_out(t, &health.sleep)
            or active_of(t, user).ability == Ability.EARLY_BIRD and runs_out(t, &health.sleep)):
        cure(t, user)
        return True
    return move.effect == Effect.SNORE or move.effect == Effect.SLEEP_TALK


cdef void hurt_itself(Turn* t, int user) noexcept nogil:
    cdef Strike strike
    cdef int hp = health_of(t, user).hp, damage
    aim(t, user, user, &t.tables.moves[POUND], &strike)
    damage = roll(t, base_damage(t, &strike, False), 0, 0, hp)
    hurt(t, user, min(damage, hp - 1) if active_of(t, user).moment & Moment.ENDURING else damage)


cdef inline bint can_act(Turn* t, int user, int slot, const Move* move) noexcept nogil:
    cdef Active* own = active_of(t, user)
    cdef int status = health_of(t, user).status
    cdef bint recharging = own.volatiles & Volatile.RECHARGING
    own.volatiles &= ~(Volatile.BONDED | Volatile.GRUDGING | Volatile.RAGING | Volatile.RECHARGING)
    if status == Ailment.ASLEEP and not is_awake(t, user, move):
        return False
    if status == Ailment.FROZEN:
        if not move.traits & Trait.THAWS and chance(&t.dice, 4, 5):
            return False
        cure(t, user)
    if own.ability == Ability.TRUANT and own.volatiles & Volatile.LOAFING:
        return False
    if recharging or own.moment & Moment.FLINCHED:
        return False
    if slot != STRUGGLE_SLOT and is_forbidden(t, user, slot):
        return False
    if own.confusion and not runs_out(t, &own.confusion) and not chance(&t.dice, 1, 2):
        hurt_itself(t, user)
        return False
    if status == Ailment.PARALYSED and not chance(&t.dice, 3, 4):
        return False
    return not own.volatiles & Volatile.INFATUATED or chance(&t.dice, 1, 2)


cdef inline int either_foe(Turn* t, int foe) noexcept nogil:
    if stands(t, foe) and stands(t, foe ^ 2):
        return foe ^ 2 * one_of(&t.dice, 2)
    return foe


cdef inline int find_target(Turn* t, int user, int target, const Move* move) noexcept nogil:
    """Whom a move for one target reaches, in doubles."""
    cdef int foe
    if move.effect in (Effect.COUNTER, Effect.MIRROR_COAT, Effect.BIDE):
        target = first_foe(user) + (2 if active_of(t, user).moment & Moment.HIT_BY_SECOND else 0)
    elif move.target == Target.RANDOM or move.effect == Effect.STRUGGLE:
        target = either_foe(t, target)
    for foe in range(first_foe(user), 4, 2):
        if active_of(t, foe).moment & Moment.CENTRE:
            return foe
    if move.type == Type.ELECTRIC and active_of(t, target).ability != Ability.LIGHTNING_ROD:
        if active_of(t, target ^ 2).ability == Ability.LIGHTNING_ROD and stands(t, target ^ 2):
            return target ^ 2
    return target if stands(t, target) else target ^ 2


cdef inline bint can_be_called(const Move* move, int caller) noexcept nogil:
    if not move.number or move.effect >= Effect.ASSIST and move.effect != Effect.NATURE_POWER:
        return False
    if caller != Effect.SLEEP_TALK:
        return move.traits & Trait.CALLABLE
    return not (Effect.TWO_TURN <= move.effect <= Effect.DIVE
                or move.effect in (Effect.FOCUS_PUNCH, Effect.UPROAR, Effect.BIDE))


cdef int called_move(Turn* t, int user, int effect) noexcept nogil:
    """0 if the calling move fails."""
    cdef const Active* own = active_of(t, user)
    cdef uint16_t[N_MOVES] options
    cdef int n = 0, i, member
    if effect == Effect.NATURE_POWER:
        return t.setup.terrain_move
    if effect == Effect.MIRROR_MOVE:
        return own.last_received if t.tables.moves[own.last_received].effect < Effect.ASSIST else 0
    if effect == Effect.METRONOME:
        for i in range(N_MOVES):
            options[n] = i
            n += can_be_called(&t.tables.moves[i], effect) != 0
    elif effect == Effect.ASSIST:
        for i in range(4 * t.setup.team_size[user & 1]):
            member = TEAM * (user & 1) + i // 4
            options[n] = t.setup.members[member].moves[i % 4]
            n += member != own.member and can_be_called(&t.tables.moves[options[n]], effect) != 0
    elif health_of(t, user).status == Ailment.ASLEEP:
        for i in range(4):
            options[n] = own.moves[i]
            if can_be_called(&t.tables.moves[own.moves[i]], effect):
                n += not is_forbidden(t, user, i)
    return options[one_of(&t.dice, n)] if n else 0


cdef inline bint is_charging(Turn* t, int user, const Move* move) noexcept nogil:
    """Begins or ends a two-turn move."""
    cdef Active* own = active_of(t, user)
    cdef int effect = move.effect
    if own.locked_move or effect == Effect.SOLAR_BEAM and t.state.sky == Weather.SUN:
        interrupt(t, user)
        return False
    own.locked_move = move.number
    if effect == Effect.SKULL_BASH:
        shift(t, user, Stage.DEFENSE, 1, False)
    elif effect >= Effect.FLY:
        own.volatiles |= (Volatile.AIRBORNE << (effect - Effect.FLY)) & HIDDEN
    return True


cdef void foresee(Turn* t, int user, int target, const Move* move) noexcept nogil:
    cdef Side* side = side_of(t, target)
    cdef Strike strike
    if not side.future_sight[target >> 1]:
        aim(t, user, target, move, &strike)
        side.future_sight[target >> 1] = 3
        side.future_damage[target >> 1] = min(9999, base_damage(t, &strike, False))


cdef inline void reach(Turn* t, int user, int target, const Move* move,
                       bint pursuing) noexcept nogil:
    cdef Active* foe = active_of(t, target)
    if not stands(t, target):
        return
    if move.traits & Trait.SOUND and foe.ability == Ability.SOUNDPROOF:
        return
    if move.effect == Effect.FUTURE_SIGHT:
        foresee(t, user, target, move)
    elif move.effect < Effect.AFFLICT:
        attack(t, user, target, move, pursuing)
    elif move.traits & Trait.REFLECTABLE and foe.moment & Moment.COATED:
        use_on_foe(t, target, user, move)
    else:
        use_on_foe(t, user, target, move)


cdef void perform(Turn* t, int user, int target, const Move* move, bint pursuing) noexcept nogil:
    cdef Active* own = active_of(t, user)
    cdef int effect = move.effect, b, called
    if effect >= Effect.ASSIST:
        called = called_move(t, user, effect)
        if called:
            perform(t, user, either_foe(t, target), &t.tables.moves[called], False)
        return
    if effect >= Effect.BOOST:
        for b in range(t.setup.n_battlers if move.traits & Trait.SNATCHABLE else 0):
            if b != user and active_of(t, b).moment & Moment.SNATCHING:
                active_of(t, b).moment &= ~Moment.SNATCHING
                user = b
                break
        use_on_self(t, user, move)
        return
    if Effect.TWO_TURN <= effect <= Effect.DIVE and is_charging(t, user, move):
        return
    if effect == Effect.BIDE:
        if not own.locked_move:
            own.locked_move, own.lock = move.number, timer(2, 2)
            return
        if own.lock and not runs_out(t, &own.lock):
            return
    elif effect == Effect.EXPLOSION and on_field(t, Ability.DAMP):
        return
    if t.setup.n_battlers == 2 or pursuing:
        reach(t, user, target, move, pursuing)
    elif move.target == Target.FOES or move.target == Target.OTHERS:
        for b in range(4):
            if (b ^ user) & 1 or b != user and move.target == Target.OTHERS:
                reach(t, user, b, move, False)
    else:
        reach(t, user, find_target(t, user, target, move), move, False)
    if effect == Effect.EXPLOSION:
        hurt(t, user, health_of(t, user).hp)
    elif effect == Effect.BIDE:
        interrupt(t, user)
    elif effect == Effect.SPIT_UP:
        own.stockpile = 0


cdef inline int pp_cost(const Turn* t, int user, int target, const Move* move) noexcept nogil:
    cdef int cost = 1, foe = first_foe(user)
    while foe < t.setup.n_battlers:
        if active_of(t, foe).ability == Ability.PRESSURE and stands(t, foe):
            if move.effect == Effect.CURSE:
                cost += has_type(active_of(t, user), Type.GHOST)
            elif move.target == Target.USER:
                cost += move.effect in (Effect.SPIKES, Effect.PERISH_SONG, Effect.IMPRISON)
            else:
                cost += foe == target or move.target >= Target.FOES
        foe += 2
    if move.target == Target.OTHERS and stands(t, user ^ 2):
        cost += active_of(t, user ^ 2).ability == Ability.PRESSURE
    return cost


cdef void use_move(Turn* t, int user, int slot, int target, bint pursuing) noexcept nogil:
    cdef Active* own = active_of(t, user)
    cdef uint8_t* pp = pp_of(t, user)
    if own.encore and slot != STRUGGLE_SLOT and slot_of(own, own.last_move) >= 0:
        slot = slot_of(own, own.last_move)
    cdef const Move* move = move_in(t, user, slot)
    if not can_act(t, user, slot, move):
        own.protects = 0
        interrupt(t, user)
        return
    if not own.locked_move:
        if slot != STRUGGLE_SLOT:
            if not pp[slot]:
                return
            pp[slot] = max(0, pp[slot] - pp_cost(t, user, target, move))
            if item_of(t, user).use == Use.CHOICE_BAND:
                own.choice_move = own.choice_move or move.number
        own.last_move = move.number
    if move.effect != Effect.PROTECT and move.effect != Effect.ENDURE:
        own.protects = 0
    perform(t, user, target, move, pursuing)
