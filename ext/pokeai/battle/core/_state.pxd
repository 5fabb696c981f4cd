# A battle as flat values. Rules never change; a Setup lasts one battle; a State is all that a
# turn can alter, and the search copies one per outcome.
#
# Battlers are numbered as on the cartridge: 0 and 2 are ours, 1 and 3 theirs, so b & 1 is the
# side, b ^ 1 the foe opposite and b ^ 2 the ally. Members are numbered 6 * side + team index.
#
# A timer holds the fewest ticks left in its low four bits and the most in its high four. Durations
# that the cartridge draws once are drawn here a tick at a time, with the same odds, so a position
# holds nothing that a player could not know.

from libc.stdint cimport uint16_t, uint32_t

from pokeai.battle.core._dice cimport Dice

# Declared wider than they are, or Cython would turn arrays of them into Python strings.
cdef extern from "<stdint.h>":
    ctypedef unsigned short uint8_t
    ctypedef short int8_t

cdef enum:
    TEAM = 6
    N_MOVES = 355
    N_TYPES = 18
    N_STAGES = 7
    BAG = 16

cpdef enum Type:
    NORMAL, FIGHTING, FLYING, POISON, GROUND, ROCK, BUG, GHOST, STEEL, TYPELESS
    FIRE, WATER, GRASS, ELECTRIC, PSYCHIC, ICE, DRAGON, DARK

cpdef enum Stage:
    ATTACK, DEFENSE, SP_ATTACK, SP_DEFENSE, SPEED, ACCURACY, EVASION

cpdef enum Ailment:  # up to TOXIC, these are the major statuses
    HEALTHY, ASLEEP, POISONED, BURNED, FROZEN, PARALYSED, TOXIC, CONFUSED, FLINCHING, ANY

cpdef enum Weather:
    CLEAR, RAIN, SUN, SAND, HAILSTORM

cpdef enum Result:
    UNDECIDED, WON, LOST, DRAWN, ESCAPED, CAUGHT

cpdef enum Target:
    CHOSEN, RANDOM, FOES, OTHERS, USER

cpdef enum Kind:  # of a choice
    PASS, MOVE, SWITCH, ITEM, RUN

cpdef enum Rolls:  # how damage branches
    AVERAGE, GROUPED, ALL

cpdef enum Ability:
    NO_ABILITY, STENCH, DRIZZLE, SPEED_BOOST, BATTLE_ARMOR, STURDY, DAMP, LIMBER, SAND_VEIL, STATIC
    VOLT_ABSORB, WATER_ABSORB, OBLIVIOUS, CLOUD_NINE, COMPOUND_EYES, INSOMNIA, COLOR_CHANGE
    IMMUNITY, FLASH_FIRE, SHIELD_DUST, OWN_TEMPO, SUCTION_CUPS, INTIMIDATE, SHADOW_TAG, ROUGH_SKIN
    WONDER_GUARD, LEVITATE, EFFECT_SPORE, SYNCHRONIZE, CLEAR_BODY, NATURAL_CURE, LIGHTNING_ROD
    SERENE_GRACE, SWIFT_SWIM, CHLOROPHYLL, ILLUMINATE, TRACE, HUGE_POWER, POISON_POINT, INNER_FOCUS
    MAGMA_ARMOR, WATER_VEIL, MAGNET_PULL, SOUNDPROOF, RAIN_DISH, SAND_STREAM, PRESSURE, THICK_FAT
    EARLY_BIRD, FLAME_BODY, RUN_AWAY, KEEN_EYE, HYPER_CUTTER, PICKUP, TRUANT, HUSTLE, CUTE_CHARM
    PLUS, MINUS, FORECAST, STICKY_HOLD, SHED_SKIN, GUTS, MARVEL_SCALE, LIQUID_OOZE, OVERGROW, BLAZE
    TORRENT, SWARM, ROCK_HEAD, DROUGHT, ARENA_TRAP, VITAL_SPIRIT, WHITE_SMOKE, PURE_POWER
    SHELL_ARMOR, CACOPHONY, AIR_LOCK

cpdef enum Effect:
    # Attacks by the damage formula.
    HIT, MULTI_HIT, DOUBLE_HIT, TRIPLE_KICK, BEAT_UP, WRAP, STOMP, JUMP_KICK, RECOIL, DOUBLE_EDGE
    STRUGGLE, RAMPAGE, UPROAR, ROLLOUT, FURY_CUTTER, RECHARGE, DRAIN, DREAM_EATER, EXPLOSION
    LOW_KICK, FLAIL, ERUPTION, RETURN, FRUSTRATION, PRESENT, MAGNITUDE, HIDDEN_POWER, WEATHER_BALL
    FACADE, SMELLING_SALTS, REVENGE, PURSUIT, SPIT_UP, FALSE_SWIPE, THIEF, KNOCK_OFF, RAPID_SPIN
    BRICK_BREAK, FAKE_OUT, FOCUS_PUNCH, SNORE, RAGE, TRI_ATTACK, THUNDER, FUTURE_SIGHT
    # The same, after a turn's charging.
    TWO_TURN, SKULL_BASH, SOLAR_BEAM, FLY, DIG, DIVE
    # Attacks for a set amount.
    SONIC_BOOM, DRAGON_RAGE, LEVEL_DAMAGE, PSYWAVE, SUPER_FANG, ENDEAVOR, COUNTER, MIRROR_COAT, BIDE
    ONE_HIT_KO
    # Moves that do no damage, aimed at a foe.
    AFFLICT, THUNDER_WAVE, ATTRACT, DISABLE, ENCORE, FORESIGHT, LEECH_SEED, LOCK_ON, MEAN_LOOK
    MEMENTO, MIMIC, NIGHTMARE, PAIN_SPLIT, PSYCH_UP, ROAR, ROLE_PLAY, SKILL_SWAP, SPITE, TAUNT
    TORMENT, TRANSFORM, TRICK, YAWN, CURSE
    # On the user, its side or the field.
    BOOST, BATON_PASS, BELLY_DRUM, CAMOUFLAGE, CHARGE, CONVERSION, CONVERSION_2, DEFENSE_CURL
    DESTINY_BOND, ENDURE, FOCUS_ENERGY, FOLLOW_ME, GRUDGE, HAIL, HAZE, HEAL_BELL, HELPING_HAND
    IMPRISON, INGRAIN, LIGHT_SCREEN, MAGIC_COAT, MINIMIZE, MIST, MUD_SPORT, PERISH_SONG, PROTECT
    RAIN_DANCE, RECOVER, RECYCLE, REFLECT, REFRESH, REST, SAFEGUARD, SANDSTORM, SNATCH, SPIKES
    SPLASH, STOCKPILE, SUBSTITUTE, SUNNY_DAY, SWALLOW, SYNTHESIS, TELEPORT, WATER_SPORT, WISH
    # Moves that call another.
    ASSIST, METRONOME, MIRROR_MOVE, NATURE_POWER, SLEEP_TALK

cpdef enum Trait:
    CONTACT = 1 << 0
    BLOCKABLE = 1 << 1
    SOUND = 1 << 2
    THAWS = 1 << 3
    REFLECTABLE = 1 << 4
    SNATCHABLE = 1 << 5
    CALLABLE = 1 << 6
    HIGH_CRITICAL = 1 << 7
    STAGES_USER = 1 << 8
    STAGES_TARGET = 1 << 9
    PASSES_SUBSTITUTE = 1 << 10
    PUNISHES_HIDING = 1 << 11
    HITS_AIRBORNE = 1 << 12  # these three match the Volatile bits
    HITS_BURIED = 1 << 13
    HITS_SUBMERGED = 1 << 14

cpdef enum Use:
    INERT, BERRY, FLAVOUR_BERRY, PINCH_BERRY, LANSAT_BERRY, STARF_BERRY, LEPPA_BERRY, LEFTOVERS
    BOOSTER, BRIGHT_POWDER, WHITE_HERB, MACHO_BRACE, QUICK_CLAW, MENTAL_HERB, CHOICE_BAND
    KINGS_ROCK, SOUL_DEW, DEEP_SEA_TOOTH, DEEP_SEA_SCALE, SMOKE_BALL, FOCUS_BAND, SCOPE_LENS
    LIGHT_BALL, SHELL_BELL, LUCKY_PUNCH, METAL_POWDER, THICK_CLUB, STICK
    MEDICINE, REVIVE, X_ITEM, GUARD_SPEC, DIRE_HIT, DOLL
    BALL, MASTER_BALL, NET_BALL, DIVE_BALL, NEST_BALL, REPEAT_BALL, TIMER_BALL

cpdef enum Volatile:
    SEEDED = 1 << 0  # the first five come from a foe: see Active.by_second
    TRAPPED = 1 << 1
    INFATUATED = 1 << 2
    WRAPPED = 1 << 3
    MARKED = 1 << 4
    FOCUSED = 1 << 5
    CURSED = 1 << 6
    HAUNTED = 1 << 7
    ROOTED = 1 << 8
    IDENTIFIED = 1 << 9
    MINIMIZED = 1 << 10
    CURLED = 1 << 11
    AIRBORNE = 1 << 12
    BURIED = 1 << 13
    SUBMERGED = 1 << 14
    TORMENTED = 1 << 15
    FIRED_UP = 1 << 16
    MUDDY = 1 << 17
    SOAKED = 1 << 18
    RAGING = 1 << 19
    BONDED = 1 << 20
    GRUDGING = 1 << 21
    IMPRISONING = 1 << 22
    LOAFING = 1 << 23
    NEW = 1 << 24
    RECHARGING = 1 << 25
    TRANSFORMED = 1 << 26
    PASSING = 1 << 27

cdef enum Moment:  # what lasts only until the end of the turn
    PROTECTED = 1 << 0
    ENDURING = 1 << 1
    FLINCHED = 1 << 2
    FIRST_TURN = 1 << 3
    HELPED = 1 << 4
    COATED = 1 << 5
    SNATCHING = 1 << 6
    CENTRE = 1 << 7
    HIT_PHYSICALLY = 1 << 8
    HIT_SPECIALLY = 1 << 9
    HIT_BY_SECOND = 1 << 10

cdef enum:
    HIDDEN = 7 << 12  # airborne, buried or submerged
    STRUGGLE_SLOT = 4
    STRUGGLE_MOVE = 165

cdef struct Move:
    uint16_t number, traits
    uint8_t effect, type, power, accuracy, pp, target, chance, ailment
    int8_t priority
    int8_t stages[N_STAGES]

cdef struct Item:
    uint16_t amount
    uint8_t use, detail

cdef struct Tables:
    Move moves[N_MOVES]
    Item items[256]
    uint8_t halves[N_TYPES][N_TYPES]  # twice the type chart's factor
    uint8_t order[N_TYPES][N_TYPES]  # of the cartridge's rows, which settles rounding

cdef struct Member:
    uint16_t species, weight, max_hp
    uint16_t stats[5]  # by Stage
    uint16_t moves[4]
    uint8_t types[2]
    uint8_t level, ability, gender, friendship, hidden_type, hidden_power
    uint8_t base_attack, base_defense
    uint8_t physical_share, special_share  # in 100, how far it relies on each kind of attack
    uint8_t dislikes  # the Stage that its nature lowers, or N_STAGES

cdef struct Setup:
    Member members[2 * TEAM]
    uint16_t owned[4]  # the members that each battler's trainer may send out, as bits
    uint8_t team_size[2]
    uint8_t badges[2]  # a bit for each Stage that a badge raises
    uint8_t bag[2][BAG]
    uint8_t bag_size[2]
    uint8_t n_battlers, wild, catch_rate, caught_before, underwater, terrain_type
    uint8_t sleep_clause, freeze_clause
    uint16_t terrain_move

# The rest has no padding, because the search hashes it as bytes.
cdef struct Health:
    uint16_t hp
    uint8_t pp[4]
    uint8_t status, sleep, item, used_item

cdef struct Side:
    uint16_t future_damage[2]
    uint8_t future_sight[2]
    uint8_t wish[2]
    uint8_t reflect, light_screen, safeguard, mist, spikes, items_used
    uint8_t bag[BAG]

cdef struct Active:
    uint32_t volatiles
    uint16_t moves[4]
    uint16_t last_move, locked_move, choice_move, last_received, substitute, bide
    uint16_t moment, taken
    int8_t stages[N_STAGES]
    uint8_t member
    uint8_t form  # the member whose stats it has, after Transform
    uint8_t types[2]
    uint8_t ability
    uint8_t borrowed_pp[4]
    uint8_t confusion, wrap, encore, disable, lock  # timers
    uint8_t toxic, disabled_slot, taunt, yawn, perish, stockpile, protects, streak, lock_on, charge
    uint8_t by_second  # which of the first five volatiles the second foe caused

cdef struct State:
    Health health[2 * TEAM]
    Side sides[2]
    uint16_t choices[4]  # not yet carried out
    uint8_t order[4]
    uint16_t turn
    uint16_t alive  # members, as bits
    uint8_t weather, weather_turns
    uint8_t sky  # the weather, unless an ability cancels it
    uint8_t mid_turn, run_attempts, result
    uint8_t vacant  # battlers that must be replaced before play goes on, as bits
    uint8_t spare[5]
    Active active[4]  # last, so that singles can leave two out

cdef struct Turn:
    const Tables* tables
    const Setup* setup
    State* state
    int rolls
    int fallen  # battlers that fainted during this move, as bits
    Dice dice


cdef class Rules:
    cdef Tables c


# A choice is one battler's; a plan is a side's, with the second battler's in the high half.
cdef inline uint16_t choice(int kind, int index, int target) noexcept nogil:
    return kind << 12 | index << 4 | target


cdef inline int kind_of(uint16_t chosen) noexcept nogil:
    return chosen >> 12


cdef inline int index_of(uint16_t chosen) noexcept nogil:
    return chosen >> 4 & 255


cdef inline int target_of(uint16_t chosen) noexcept nogil:
    return chosen & 15


cdef inline uint8_t timer(int fewest, int most) noexcept nogil:
    return fewest | most << 4


cdef inline Active* active_of(const Turn* t, int b) noexcept nogil:
    return &t.state.active[b]


cdef inline Health* health_of(const Turn* t, int b) noexcept nogil:
    return &t.state.health[t.state.active[b].member]


cdef inline Side* side_of(const Turn* t, int b) noexcept nogil:
    return &t.state.sides[b & 1]


cdef inline const Member* member_of(const Turn* t, int b) noexcept nogil:
    return &t.setup.members[t.state.active[b].member]


cdef inline const Member* form_of(const Turn* t, int b) noexcept nogil:
    return &t.setup.members[t.state.active[b].form]


cdef inline const Item* item_of(const Turn* t, int b) noexcept nogil:
    return &t.tables.items[health_of(t, b).item]


cdef inline uint8_t* pp_of(const Turn* t, int b) noexcept nogil:
    if t.state.active[b].volatiles & Volatile.TRANSFORMED:
        return t.state.active[b].borrowed_pp
    return health_of(t, b).pp


cdef inline bint stands(const Turn* t, int b) noexcept nogil:
    return b < t.setup.n_battlers and health_of(t, b).hp > 0


cdef inline bint has_type(const Active* active, int type) noexcept nogil:
    return active.types[0] == type or active.types[1] == type


cdef inline int type_of_sky(int sky) noexcept nogil:
    return (Type.WATER if sky == Weather.RAIN else Type.FIRE if sky == Weather.SUN
            else Type.ROCK if sky == Weather.SAND else Type.ICE if sky else Type.NORMAL)


cdef inline bint is_grounded(const Active* active) noexcept nogil:
    return not has_type(active, Type.FLYING) and active.ability != Ability.LEVITATE


cdef inline bint is_committed(const Active* active) noexcept nogil:
    return active.locked_move or active.volatiles & Volatile.RECHARGING


cdef inline int slot_of(const Active* active, int move) noexcept nogil:
    """Where it keeps a move, or -1."""
    cdef int slot
    for slot in range(4 if move else 0):
        if active.moves[slot] == move:
            return slot
    return -1


cdef inline int first_foe(int b) noexcept nogil:
    return ~b & 1


cdef inline int source_of(const Turn* t, int b, int volatile) noexcept nogil:
    return first_foe(b) + (2 if t.state.active[b].by_second & volatile else 0)


cdef inline bint on_field(const Turn* t, int ability) noexcept nogil:
    cdef int b
    for b in range(t.setup.n_battlers):
        if t.state.active[b].ability == ability and stands(t, b):
            return True
    return False


cdef inline bint side_suffers(const Turn* t, int b, int status) noexcept nogil:
    cdef int member, first = TEAM * (b & 1)
    for member in range(first, first + TEAM):
        if t.state.health[member].status == status:
            return True
    return False


cdef inline int bench_of(const Turn* t, int b) noexcept nogil:
    """The members that could take a battler's place, as bits."""
    cdef int bench = t.state.alive & t.setup.owned[b] & ~(1 << t.state.active[b].member)
    return bench & ~(1 << t.state.active[b ^ 2].member) if t.setup.n_battlers == 4 else bench


cdef inline int staged(int stat, int stage) noexcept nogil:
    return stat * (2 + stage) >> 1 if stage >= 0 else stat * 2 // (2 - stage)


cdef inline int share(const Turn* t, int b, int parts) noexcept nogil:
    """One part of a battler's full HP, and at least 1."""
    return max(1, member_of(t, b).max_hp // parts)
