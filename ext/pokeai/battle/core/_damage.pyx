"""Damage, in the cartridge's order of integer operations."""

from pokeai.battle.core._dice cimport chance
from pokeai.battle.core._state cimport (
    HIDDEN, Ability, Active, Ailment, Effect, Item, Member, Moment, Rolls, Stage, Target, Trait,
    Type, Use, Volatile, Weather, active_of, form_of, has_type, health_of, item_of, member_of,
    on_field, side_of, staged, stands, type_of_sky)

cdef enum:  # National Pokédex numbers
    PIKACHU = 25
    FARFETCHD = 83
    CUBONE = 104
    MAROWAK = 105
    CHANSEY = 113
    DITTO = 132
    CLAMPERL = 366
    LATIAS = 380
    LATIOS = 381

cdef int[5] CRITICAL_ODDS = [16, 8, 4, 3, 2]


cdef inline int flail_power(int hp, int max_hp) noexcept nogil:
    cdef int bar = hp * 48 // max_hp
    return (200 if bar <= 1 else 150 if bar <= 4 else 100 if bar <= 9 else 80 if bar <= 16
            else 40 if bar <= 32 else 20)


cdef inline int low_kick_power(int weight) noexcept nogil:
    return (20 if weight < 100 else 40 if weight < 250 else 60 if weight < 500
            else 80 if weight < 1000 else 100 if weight < 2000 else 120)


cdef void aim(const Turn* t, int user, int target, const Move* move, Strike* strike) noexcept nogil:
    """Works out a move's type and power. A power that is left to chance gets its likeliest."""
    cdef const Active* own = active_of(t, user)
    cdef const Active* foe = active_of(t, target)
    cdef const Member* member = member_of(t, user)
    cdef int effect = move.effect, status
    cdef bint doubled = move.traits & Trait.PUNISHES_HIDING and move.traits & foe.volatiles & HIDDEN
    strike[0] = Strike(move, user, target, move.type, move.power, 1, own.member)
    if effect == Effect.HIT:
        pass
    elif effect == Effect.HIDDEN_POWER:
        strike.type = form_of(t, user).hidden_type
        strike.power = form_of(t, user).hidden_power
    elif effect == Effect.RETURN:
        strike.power = max(1, member.friendship * 10 // 25)
    elif effect == Effect.FRUSTRATION:
        strike.power = max(1, (255 - member.friendship) * 10 // 25)
    elif effect == Effect.FLAIL:
        strike.power = flail_power(health_of(t, user).hp, member.max_hp)
    elif effect == Effect.ERUPTION:
        strike.power = max(1, move.power * health_of(t, user).hp // member.max_hp)
    elif effect == Effect.LOW_KICK:
        strike.power = low_kick_power(form_of(t, target).weight)
    elif effect == Effect.MAGNITUDE:
        strike.power = 70
    elif effect == Effect.PRESENT:
        strike.power = 40
    elif effect == Effect.FURY_CUTTER:
        strike.power <<= min(own.streak, 4)
    elif effect == Effect.ROLLOUT:
        if own.locked_move == move.number and own.lock:
            strike.power <<= max(0, 5 - (own.lock & 15))
        if own.volatiles & Volatile.CURLED:
            strike.power *= 2
    elif effect == Effect.STRUGGLE or effect == Effect.FUTURE_SIGHT or effect == Effect.BEAT_UP:
        strike.type = Type.TYPELESS
    elif effect == Effect.WEATHER_BALL:
        strike.type = type_of_sky(t.state.sky)
        doubled = t.state.sky != Weather.CLEAR
    elif effect == Effect.STOMP:
        doubled = foe.volatiles & Volatile.MINIMIZED
    elif effect == Effect.FACADE:
        status = health_of(t, user).status
        doubled = status and status != Ailment.ASLEEP and status != Ailment.FROZEN
    elif effect == Effect.SMELLING_SALTS:
        doubled = health_of(t, target).status == Ailment.PARALYSED and not foe.substitute
    elif effect == Effect.REVENGE:
        doubled = (own.moment & (Moment.HIT_PHYSICALLY | Moment.HIT_SPECIALLY)
                   and (own.moment & Moment.HIT_BY_SECOND != 0) == target >> 1)
    elif effect == Effect.SPIT_UP:
        strike.multiplier = own.stockpile
    if doubled:
        strike.multiplier = 2


cdef inline int halves_against(const Turn* t, const Strike* strike, int which) noexcept nogil:
    """Twice the chart's factor for the target's first or second type."""
    cdef const Active* foe = active_of(t, strike.target)
    cdef int type = foe.types[which]
    cdef int halves = t.tables.halves[strike.type][type]
    if which and type == foe.types[0]:
        return 2
    if not halves and type == Type.GHOST and foe.volatiles & Volatile.IDENTIFIED:
        return 2
    return halves


cdef bint is_immune(const Turn* t, const Strike* strike) noexcept nogil:
    cdef int ability = active_of(t, strike.target).ability
    cdef int quarters = halves_against(t, strike, 0) * halves_against(t, strike, 1)
    if ability == Ability.LEVITATE and strike.type == Type.GROUND:
        return True
    if ability == Ability.WONDER_GUARD and strike.move.effect < Effect.AFFLICT:
        return quarters <= 4 and strike.type != Type.TYPELESS
    return quarters == 0


cdef bint absorbs(const Turn* t, const Strike* strike) noexcept nogil:
    cdef int ability = active_of(t, strike.target).ability
    if ability == Ability.FLASH_FIRE:
        return strike.type == Type.FIRE and health_of(t, strike.target).status != Ailment.FROZEN
    return (ability == Ability.VOLT_ABSORB and strike.type == Type.ELECTRIC
            or ability == Ability.WATER_ABSORB and strike.type == Type.WATER)


cdef inline int attack_stat(const Turn* t, const Strike* strike, int type) noexcept nogil:
    cdef int user = strike.user, ability = active_of(t, user).ability
    cdef bint physical = type < Type.FIRE
    cdef int stage = Stage.ATTACK if physical else Stage.SP_ATTACK
    cdef int stat = form_of(t, user).stats[stage], species = form_of(t, user).species
    cdef const Item* item = item_of(t, user)
    if physical and (ability == Ability.HUGE_POWER or ability == Ability.PURE_POWER):
        stat *= 2
    if t.setup.badges[user & 1] >> stage & 1:
        stat = stat * 110 // 100
    if item.use == Use.BOOSTER and item.detail == type:
        stat = stat * (100 + item.amount) // 100
    if physical:
        if item.use == Use.CHOICE_BAND:
            stat += stat >> 1
        elif item.use == Use.THICK_CLUB and (species == CUBONE or species == MAROWAK):
            stat *= 2
        if ability == Ability.HUSTLE or ability == Ability.GUTS and health_of(t, user).status:
            stat += stat >> 1
        return stat
    if item.use == Use.SOUL_DEW and (species == LATIAS or species == LATIOS):
        stat += stat >> 1
    elif (item.use == Use.DEEP_SEA_TOOTH and species == CLAMPERL
          or item.use == Use.LIGHT_BALL and species == PIKACHU):
        stat *= 2
    if active_of(t, strike.target).ability == Ability.THICK_FAT:
        stat >>= type == Type.FIRE or type == Type.ICE
    if (ability == Ability.PLUS and on_field(t, Ability.MINUS)
            or ability == Ability.MINUS and on_field(t, Ability.PLUS)):
        stat += stat >> 1
    return stat


cdef inline int defense_stat(const Turn* t, const Strike* strike, int stage) noexcept nogil:
    cdef int target = strike.target, use = item_of(t, target).use
    cdef int stat = form_of(t, target).stats[stage], species = form_of(t, target).species
    if t.setup.badges[target & 1] >> stage & 1:
        stat = stat * 110 // 100
    if stage == Stage.SP_DEFENSE:
        if use == Use.SOUL_DEW and (species == LATIAS or species == LATIOS):
            stat += stat >> 1
        return stat * 2 if use == Use.DEEP_SEA_SCALE and species == CLAMPERL else stat
    if use == Use.METAL_POWDER and species == DITTO:
        stat *= 2
    if active_of(t, target).ability == Ability.MARVEL_SCALE and health_of(t, target).status:
        stat += stat >> 1
    return stat >> (strike.move.effect == Effect.EXPLOSION)


cdef inline int move_power(const Turn* t, const Strike* strike, int type) noexcept nogil:
    cdef int power = strike.power, ability = active_of(t, strike.user).ability, b, sports = 0
    if type == Type.ELECTRIC or type == Type.FIRE:
        for b in range(t.setup.n_battlers):
            sports |= active_of(t, b).volatiles
        if sports & (Volatile.SOAKED if type == Type.FIRE else Volatile.MUDDY):
            power >>= 1
    if (ability == Ability.OVERGROW and type == Type.GRASS
            or ability == Ability.BLAZE and type == Type.FIRE
            or ability == Ability.TORRENT and type == Type.WATER
            or ability == Ability.SWARM and type == Type.BUG):
        if 3 * health_of(t, strike.user).hp <= member_of(t, strike.user).max_hp:
            power += power >> 1
    return power


cdef inline int in_weather(const Turn* t, const Strike* strike, int damage) noexcept nogil:
    cdef int sky = t.state.sky
    if sky != Weather.SUN and strike.move.effect == Effect.SOLAR_BEAM:
        return damage >> 1
    if sky > Weather.SUN or strike.type != Type.FIRE and strike.type != Type.WATER:
        return damage
    return damage + (damage >> 1) if strike.type == type_of_sky(sky) else damage >> 1


cdef int base_damage(const Turn* t, const Strike* strike, bint critical) noexcept nogil:
    """Before the critical hit's doubling, same-type bonus, type chart and roll."""
    cdef const Active* own = active_of(t, strike.user)
    cdef int target = strike.target
    cdef int type = strike.move.type if strike.type == Type.TYPELESS else strike.type
    cdef bint physical = type < Type.FIRE
    cdef int guard = Stage.DEFENSE if physical else Stage.SP_DEFENSE
    cdef int up = own.stages[guard - 1], down = active_of(t, target).stages[guard]
    cdef bint crowded = stands(t, target ^ 2) or t.fallen >> (target ^ 2) & 1
    if critical:
        up, down = max(up, 0), min(down, 0)
    cdef unsigned attack = staged(attack_stat(t, strike, type), up)
    cdef unsigned defense = max(1, staged(defense_stat(t, strike, guard), down))
    cdef unsigned level = 2 * member_of(t, strike.user).level // 5 + 2
    cdef int damage = attack * <unsigned>move_power(t, strike, type) * level // defense // 50u
    if physical and health_of(t, strike.user).status == Ailment.BURNED:
        damage >>= own.ability != Ability.GUTS
    if not critical and target != strike.user and strike.move.effect != Effect.BRICK_BREAK:
        if side_of(t, target).reflect if physical else side_of(t, target).light_screen:
            damage = 2 * (damage // 3) if crowded else damage >> 1
    if crowded and strike.move.target == Target.FOES:
        damage >>= 1
    if physical:
        return max(damage, 1) + 2
    if t.state.sky:
        damage = in_weather(t, strike, damage)
    if type == Type.FIRE and own.volatiles & Volatile.FIRED_UP:
        damage += damage >> 1
    return damage + 2


cdef int top_damage(const Turn* t, const Strike* strike, bint critical) noexcept nogil:
    """The highest roll, on a target that is not immune."""
    cdef const Active* own = active_of(t, strike.user)
    cdef const Active* foe = active_of(t, strike.target)
    cdef const Member* helper
    cdef int damage, first
    if strike.move.effect == Effect.BEAT_UP:
        helper = &t.setup.members[strike.helper]
        damage = helper.base_attack * strike.power * (helper.level * 2 // 5 + 2)
        damage = damage // form_of(t, strike.target).base_defense // 50 + 2
    else:
        damage = base_damage(t, strike, critical)
    # Far past any HP, and small enough that what follows cannot overflow.
    damage = min(damage, 1 << 16) * strike.multiplier << critical
    if own.charge and strike.move.type == Type.ELECTRIC:
        damage *= 2
    if own.moment & Moment.HELPED:
        damage += damage >> 1
    if strike.type == Type.TYPELESS:
        return damage
    if has_type(own, strike.type):
        damage += damage >> 1
    first = t.tables.order[strike.type][foe.types[1]] < t.tables.order[strike.type][foe.types[0]]
    damage = max(1, damage * halves_against(t, strike, first) >> 1)
    return max(1, damage * halves_against(t, strike, 1 - first) >> 1)


cdef int set_damage(const Turn* t, const Strike* strike, int psywave) noexcept nogil:
    """For a move that skips the formula; 0 if it fails. Psywave's draw is from 0 to 10."""
    cdef const Active* own = active_of(t, strike.user)
    cdef int effect = strike.move.effect, hp = health_of(t, strike.target).hp
    cdef int level = member_of(t, strike.user).level
    if effect == Effect.LEVEL_DAMAGE:
        return level
    if effect == Effect.SONIC_BOOM:
        return 20
    if effect == Effect.DRAGON_RAGE:
        return 40
    if effect == Effect.PSYWAVE:
        return max(1, level * (5 + psywave) // 10)
    if effect == Effect.SUPER_FANG:
        return max(1, hp >> 1)
    if effect == Effect.ENDEAVOR:
        return max(0, hp - health_of(t, strike.user).hp)
    if effect == Effect.COUNTER:
        return 2 * own.taken if own.moment & Moment.HIT_PHYSICALLY else 0
    if effect == Effect.MIRROR_COAT:
        return 2 * own.taken if own.moment & Moment.HIT_SPECIALLY else 0
    if effect == Effect.BIDE:
        return 2 * own.bide
    if active_of(t, strike.target).ability == Ability.STURDY:
        return 0
    return hp if level >= member_of(t, strike.target).level else 0


cdef int critical_odds(const Turn* t, const Strike* strike) noexcept nogil:
    """One hit in how many is critical; 0 for none."""
    cdef int ability = active_of(t, strike.target).ability, effect = strike.move.effect
    cdef int use = item_of(t, strike.user).use, species = form_of(t, strike.user).species
    cdef int stage = (strike.move.traits & Trait.HIGH_CRITICAL != 0) + (use == Use.SCOPE_LENS)
    if (ability == Ability.BATTLE_ARMOR or ability == Ability.SHELL_ARMOR
            or effect == Effect.SPIT_UP or effect == Effect.FUTURE_SIGHT):
        return 0
    if active_of(t, strike.user).volatiles & Volatile.FOCUSED:
        stage += 2
    if use == Use.LUCKY_PUNCH and species == CHANSEY or use == Use.STICK and species == FARFETCHD:
        stage += 2
    return CRITICAL_ODDS[min(stage, 4)]


cdef inline int rolled(int top, int step) noexcept nogil:
    return max(1, top * (85 + step) // 100)


cdef inline int n_short(int top, int hp) noexcept nogil:
    """How many of the 16 rolls fall short of hp."""
    return 0 if hp <= 1 else max(0, min(16, (100 * hp + top - 1) // top - 85))


cdef inline int mean_of_lowest(int top, int n_rolls) noexcept nogil:
    return max(1, top * (169 + n_rolls) // 200)


cdef int roll(Turn* t, int top, int top_critical, int odds, int hp) noexcept nogil:
    """Throws for the critical hit and the roll, as finely as t.rolls asks."""
    cdef int short, short_critical, n_survived, step = 0, stop
    if t.rolls == Rolls.AVERAGE:
        return mean_of_lowest(top, 16)
    if not odds:
        top_critical, odds = top, 1
    if t.rolls == Rolls.GROUPED:
        short, short_critical = n_short(top, hp), n_short(top_critical, hp)
        n_survived = (odds - 1) * short + short_critical
        if not chance(&t.dice, n_survived, 16 * odds):
            return hp
        if chance(&t.dice, (odds - 1) * short, n_survived):
            return mean_of_lowest(top, short)
        return mean_of_lowest(top_critical, short_critical)
    if not chance(&t.dice, odds - 1, odds):
        top = top_critical
    while True:  # one branch for each distinct result
        stop = step + 1
        while stop < 16 and min(rolled(top, stop), hp) == min(rolled(top, step), hp):
            stop += 1
        if chance(&t.dice, stop - step, 16 - step):
            return rolled(top, step)
        step = stop


cdef int damage_at(const Turn* t, const Strike* strike, bint critical, int step) noexcept nogil:
    """What a hit does at one of the 16 rolls, without playing it."""
    cdef const Move* move = strike.move
    cdef int top
    if move.effect >= Effect.AFFLICT or is_immune(t, strike) or absorbs(t, strike):
        return 0
    if move.traits & Trait.SOUND and active_of(t, strike.target).ability == Ability.SOUNDPROOF:
        return 0
    if move.effect >= Effect.SONIC_BOOM:
        return set_damage(t, strike, step * 11 // 16)
    if not strike.multiplier:
        return 0
    top = top_damage(t, strike, critical and critical_odds(t, strike) != 0)
    return top if move.effect == Effect.SPIT_UP else rolled(top, step)
