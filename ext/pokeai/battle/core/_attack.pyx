"""One damaging move on one target: accuracy, the hits, and all that follows from them."""

from pokeai.battle.core._damage cimport (
    Strike, absorbs, aim, critical_odds, is_immune, roll, set_damage, top_damage)
from pokeai.battle.core._dice cimport chance, one_of
from pokeai.battle.core._field cimport (
    NOBODY, can_charm, can_suffer, cure, heal, hurt, inflict, interrupt, link, shift, shift_all,
    unlink, use_held_cure)
from pokeai.battle.core._state cimport (
    HIDDEN, TEAM, Ability, Active, Ailment, Effect, Health, Item, Moment, Rolls, Stage, Trait, Type,
    Use, Volatile, Weather, active_of, has_type, health_of, item_of, member_of, pp_of, share,
    side_of, slot_of, source_of, stands, timer)

cdef int[13] ACCURACY_PERCENT = [33, 36, 43, 50, 60, 75, 100, 133, 166, 200, 233, 266, 300]


cdef inline bint gets_through(Turn* t, int user, int target, const Move* move) noexcept nogil:
    """Whether a move gets past Protect, a hiding place and the accuracy check."""
    cdef const Active* own = active_of(t, user)
    cdef const Active* foe = active_of(t, target)
    cdef const Item* item = item_of(t, target)
    cdef int percent = move.accuracy, stage = own.stages[<int>Stage.ACCURACY], sky = t.state.sky
    if foe.moment & Moment.PROTECTED and move.traits & Trait.BLOCKABLE:
        return False
    if foe.lock_on and source_of(t, target, Volatile.MARKED) == user:
        return True
    if foe.volatiles & HIDDEN & ~move.traits:
        return False
    if move.effect == Effect.ONE_HIT_KO:
        percent += member_of(t, user).level - member_of(t, target).level - 1
        return chance(&t.dice, percent, 100)
    if move.effect == Effect.THUNDER:
        percent = 0 if sky == Weather.RAIN else 50 if sky == Weather.SUN else percent
    if not percent:
        return True
    if not foe.volatiles & Volatile.IDENTIFIED:
        stage -= foe.stages[<int>Stage.EVASION]
    if stage:
        percent = percent * ACCURACY_PERCENT[max(-6, min(6, stage)) + 6] // 100
    if own.ability == Ability.COMPOUND_EYES:
        percent = percent * 130 // 100
    if sky == Weather.SAND and foe.ability == Ability.SAND_VEIL:
        percent = percent * 80 // 100
    if own.ability == Ability.HUSTLE and move.type < Type.TYPELESS:
        percent = percent * 80 // 100
    if item.use == Use.BRIGHT_POWDER:
        percent = percent * (100 - item.amount) // 100
    return chance(&t.dice, percent, 100)


cdef bint connects(Turn* t, int user, int target, const Move* move) noexcept nogil:
    if not gets_through(t, user, target, move):
        return False
    if move.traits & Trait.BLOCKABLE:
        active_of(t, target).last_received = move.number
    return True


cdef int land(Turn* t, int target, int damage, bint spares) noexcept nogil:
    """Deals a move's damage to the target or its substitute, and returns how much was taken."""
    cdef Active* foe = active_of(t, target)
    cdef const Item* item = item_of(t, target)
    cdef int hp = health_of(t, target).hp
    if foe.substitute:
        damage = min(damage, foe.substitute)
        foe.substitute -= damage
        return damage
    if damage >= hp and (spares or foe.moment & Moment.ENDURING
                         or item.use == Use.FOCUS_BAND and chance(&t.dice, item.amount, 100)):
        damage = hp - 1
    return hurt(t, target, damage)


cdef inline int throw_damage(Turn* t, const Strike* strike) noexcept nogil:
    cdef int effect = strike.move.effect, odds = 0, top
    cdef int hp = active_of(t, strike.target).substitute or health_of(t, strike.target).hp
    if effect >= Effect.SONIC_BOOM:
        return set_damage(t, strike, one_of(&t.dice, 11) if effect == Effect.PSYWAVE else 0)
    top = top_damage(t, strike, False)
    if effect == Effect.SPIT_UP:
        return top
    if t.rolls != Rolls.AVERAGE:
        odds = critical_odds(t, strike)
    return roll(t, top, top_damage(t, strike, True) if odds else 0, odds, hp)


cdef inline void remember(Turn* t, const Strike* strike, int dealt) noexcept nogil:
    """For Counter, Mirror Coat, Revenge, Focus Punch and Bide."""
    cdef Active* foe = active_of(t, strike.target)
    foe.moment &= ~(Moment.HIT_PHYSICALLY | Moment.HIT_SPECIALLY | Moment.HIT_BY_SECOND)
    # By the listed type, so Hidden Power is always physical here.
    foe.moment |= Moment.HIT_PHYSICALLY if strike.move.type < Type.FIRE else Moment.HIT_SPECIALLY
    if strike.user >> 1:
        foe.moment |= Moment.HIT_BY_SECOND
    foe.taken = dealt
    if t.tables.moves[foe.locked_move].effect == Effect.BIDE:
        foe.bide = min(9999, foe.bide + dealt)


cdef inline void catch_by_touch(Turn* t, const Strike* strike, int ailment) noexcept nogil:
    if can_suffer(t, strike.user, ailment) and chance(&t.dice, 1, 3):
        inflict(t, strike.user, ailment, strike.target)


cdef void react(Turn* t, const Strike* strike, int ability) noexcept nogil:
    """The target's answer to a hit that reached it. Its ability acts even as it faints."""
    cdef int user = strike.user, target = strike.target, spore
    cdef Active* foe = active_of(t, target)
    if foe.volatiles & Volatile.RAGING:
        shift(t, target, Stage.ATTACK, 1, False)
    if strike.move.type == Type.FIRE and health_of(t, target).status == Ailment.FROZEN:
        cure(t, target)
    if ability == Ability.COLOR_CHANGE:
        if stands(t, target) and strike.type != Type.TYPELESS and not has_type(foe, strike.type):
            foe.types[0] = foe.types[1] = strike.type
    elif not strike.move.traits & Trait.CONTACT or not stands(t, user):
        return
    elif ability == Ability.ROUGH_SKIN:
        hurt(t, user, share(t, user, 16))
    elif ability == Ability.STATIC:
        catch_by_touch(t, strike, Ailment.PARALYSED)
    elif ability == Ability.POISON_POINT:
        catch_by_touch(t, strike, Ailment.POISONED)
    elif ability == Ability.FLAME_BODY:
        catch_by_touch(t, strike, Ailment.BURNED)
    elif ability == Ability.EFFECT_SPORE:
        if not health_of(t, user).status and chance(&t.dice, 1, 10):
            spore = Ailment.ASLEEP + one_of(&t.dice, 3)  # or poisoned, or in place of a burn:
            inflict(t, user, Ailment.PARALYSED if spore == Ailment.BURNED else spore, target)
    elif ability == Ability.CUTE_CHARM:
        if can_charm(t, user, target) and chance(&t.dice, 1, 3):
            link(t, user, Volatile.INFATUATED, target)
            use_held_cure(t, user)


cdef inline void add_rider(Turn* t, const Strike* strike, bint reached) noexcept nogil:
    """A move's chance of an ailment or of stages."""
    cdef const Move* move = strike.move
    cdef int user = strike.user, target = strike.target, ailment = move.ailment
    cdef int percent = move.chance << (active_of(t, user).ability == Ability.SERENE_GRACE)
    if move.traits & Trait.STAGES_USER:
        if stands(t, user) and chance(&t.dice, percent, 100):
            shift_all(t, user, move.stages, False)
    elif not reached or not stands(t, target):
        return
    elif active_of(t, target).ability == Ability.SHIELD_DUST:
        return
    elif move.traits & Trait.STAGES_TARGET:
        if chance(&t.dice, percent, 100):
            shift_all(t, target, move.stages, True)
    elif side_of(t, target).safeguard and ailment != Ailment.FLINCHING:
        return
    elif move.effect == Effect.TRI_ATTACK:
        if not health_of(t, target).status and chance(&t.dice, percent, 100):
            inflict(t, target, Ailment.BURNED + one_of(&t.dice, 3), user)  # or frozen, or paralysed
    elif can_suffer(t, target, ailment) and chance(&t.dice, percent, 100):
        inflict(t, target, ailment, user)


cdef void follow_through(Turn* t, const Strike* strike, int dealt, bint reached,
                         int ability) noexcept nogil:
    """What a move does besides damage. The ability is the target's when it was hit."""
    cdef int user = strike.user, target = strike.target, effect = strike.move.effect
    cdef Active* own = active_of(t, user)
    cdef Health* mine = health_of(t, user)
    cdef Health* theirs = health_of(t, target)
    if effect == Effect.DRAIN and ability == Ability.LIQUID_OOZE:
        hurt(t, user, max(1, dealt >> 1))
    elif effect == Effect.DRAIN or effect == Effect.DREAM_EATER:
        heal(t, user, max(1, dealt >> 1))
    elif effect == Effect.RECOIL or effect == Effect.DOUBLE_EDGE or effect == Effect.STRUGGLE:
        if own.ability != Ability.ROCK_HEAD or effect == Effect.STRUGGLE:
            hurt(t, user, max(1, dealt // 3 if effect == Effect.DOUBLE_EDGE else dealt >> 2))
    elif effect == Effect.RECHARGE:
        own.volatiles |= Volatile.RECHARGING
    elif effect == Effect.RAGE:
        own.volatiles |= Volatile.RAGING
    elif effect == Effect.FURY_CUTTER:
        own.streak = min(own.streak + 1, 4)
    elif effect == Effect.RAMPAGE or effect == Effect.UPROAR:
        if not own.locked_move:
            own.locked_move = strike.move.number
            own.lock = timer(2, 3 if effect == Effect.RAMPAGE else 5)
    elif effect == Effect.ROLLOUT:
        own.lock = max(0, own.lock - timer(1, 1)) if own.locked_move else timer(4, 4)
        own.locked_move = strike.move.number if own.lock else 0
    elif effect == Effect.RAPID_SPIN:
        unlink(t, user, Volatile.WRAPPED | Volatile.SEEDED)
        side_of(t, user).spikes = 0
    elif not reached:
        return
    elif effect == Effect.THIEF:
        # In the story, foes cannot steal; that is left out, as link battles allow it.
        if theirs.item and not mine.item and ability != Ability.STICKY_HOLD:
            mine.item, theirs.item = theirs.item, 0
            active_of(t, target).choice_move = 0
            use_held_cure(t, user)
    elif not theirs.hp:
        return
    elif effect == Effect.WRAP and not active_of(t, target).wrap:
        link(t, target, Volatile.WRAPPED, user)
        active_of(t, target).wrap = timer(3, 6)
    elif effect == Effect.KNOCK_OFF and ability != Ability.STICKY_HOLD:
        theirs.item = active_of(t, target).choice_move = 0
    elif effect == Effect.SMELLING_SALTS and theirs.status == Ailment.PARALYSED:
        cure(t, target)


cdef inline int count_hits(Turn* t, int effect) noexcept nogil:
    if effect == Effect.MULTI_HIT:
        return (2 if chance(&t.dice, 3, 4) else 4) + one_of(&t.dice, 2)
    if effect == Effect.DOUBLE_HIT:
        return 2
    return 3 if effect == Effect.TRIPLE_KICK else TEAM if effect == Effect.BEAT_UP else 1


cdef inline int throw_magnitude(Turn* t) noexcept nogil:
    if chance(&t.dice, 30, 100):
        return 70
    cdef int step = 1 if chance(&t.dice, 4, 7) else 2 if chance(&t.dice, 2, 3) else 3
    if one_of(&t.dice, 2):
        return 70 - 20 * step
    return 150 if step == 3 else 70 + 20 * step


cdef inline bint is_futile(const Turn* t, const Strike* strike) noexcept nogil:
    cdef const Active* own = active_of(t, strike.user)
    cdef int effect = strike.move.effect
    if effect == Effect.DREAM_EATER:
        return (health_of(t, strike.target).status != Ailment.ASLEEP
                or active_of(t, strike.target).substitute)
    if effect == Effect.FAKE_OUT:
        return not own.moment & Moment.FIRST_TURN
    if effect == Effect.FOCUS_PUNCH:
        return own.moment & (Moment.HIT_PHYSICALLY | Moment.HIT_SPECIALLY)
    if effect == Effect.SNORE:
        return health_of(t, strike.user).status != Ailment.ASLEEP
    if effect >= Effect.SONIC_BOOM:
        return not set_damage(t, strike, 0)
    return not strike.multiplier


cdef void deal_hits(Turn* t, Strike* strike) noexcept nogil:
    cdef const Move* move = strike.move
    cdef int user = strike.user, target = strike.target, effect = move.effect
    cdef Active* foe = active_of(t, target)
    cdef const Item* item = item_of(t, user)
    cdef int ability = foe.ability, last_wishes = foe.volatiles, slot
    cdef int n_hits = count_hits(t, effect), hit, dealt = 0, total = 0
    cdef bint reached = False, was_asleep = health_of(t, user).status == Ailment.ASLEEP
    for hit in range(n_hits):
        if effect == Effect.BEAT_UP:
            strike.helper = TEAM * (user & 1) + hit
            if not t.state.health[strike.helper].hp or t.state.health[strike.helper].status:
                continue
        elif effect == Effect.TRIPLE_KICK:
            strike.power = move.power * (hit + 1)
            if hit and not connects(t, user, target, move):
                break
        if reached:  # by the hit before
            react(t, strike, ability)
            reached = False
            if not stands(t, user) or (health_of(t, user).status == Ailment.ASLEEP) > was_asleep:
                break
        reached = not foe.substitute
        dealt = land(t, target, throw_damage(t, strike), effect == Effect.FALSE_SWIPE)
        total += dealt
        if not stands(t, target):
            break
        if reached:
            remember(t, strike, dealt)
    if effect != Effect.HIT and stands(t, user):
        follow_through(t, strike, dealt, reached, ability)
    if move.chance:
        add_rider(t, strike, reached)
    if not stands(t, target) and (user ^ target) & 1:
        slot = slot_of(active_of(t, user), move.number)
        if last_wishes & Volatile.GRUDGING and slot >= 0:
            pp_of(t, user)[slot] = 0
        if last_wishes & Volatile.BONDED:
            hurt(t, user, health_of(t, user).hp)
    if reached:
        react(t, strike, ability)
    if item.use == Use.SHELL_BELL and total:
        heal(t, user, max(1, total // item.amount))
    elif item.use == Use.KINGS_ROCK and reached and not move.chance:
        if can_suffer(t, target, Ailment.FLINCHING) and chance(&t.dice, item.amount, 100):
            inflict(t, target, Ailment.FLINCHING, NOBODY)


cdef void attack(Turn* t, int user, int target, const Move* move, bint pursuing) noexcept nogil:
    cdef Strike strike
    cdef int effect = move.effect, crash
    cdef Active* foe = active_of(t, target)
    aim(t, user, target, move, &strike)
    if effect != Effect.HIT and is_futile(t, &strike):
        return
    cdef bint immune = is_immune(t, &strike)
    if immune and effect != Effect.BRICK_BREAK:
        interrupt(t, user)
        return
    if pursuing:
        strike.multiplier = 2
    elif not connects(t, user, target, move):
        if effect == Effect.JUMP_KICK:
            crash = min(throw_damage(t, &strike) >> 1, member_of(t, target).max_hp >> 1)
            hurt(t, user, max(1, crash))
        elif effect == Effect.ROLLOUT or effect == Effect.FURY_CUTTER:
            interrupt(t, user)
        elif foe.moment & Moment.PROTECTED:
            interrupt(t, user)
        return
    if effect == Effect.BRICK_BREAK:
        side_of(t, target).reflect = side_of(t, target).light_screen = 0
        if immune:
            return
    elif effect == Effect.MAGNITUDE:
        strike.power = throw_magnitude(t)
    elif effect == Effect.PRESENT:
        if chance(&t.dice, 52, 256):
            heal(t, target, share(t, target, 4))
            return
        strike.power = 40 if chance(&t.dice, 102, 204) else 80 if chance(&t.dice, 76, 102) else 120
    if not absorbs(t, &strike):
        deal_hits(t, &strike)
    elif foe.ability == Ability.FLASH_FIRE:
        foe.volatiles |= Volatile.FIRED_UP
    else:
        heal(t, target, share(t, target, 4))
