"""The game's rating formula. Weights are in 65536ths, and each product is rounded down alone."""

from libc.stdint cimport INT32_MAX, INT32_MIN, int64_t
from libc.string cimport memset

from rctai.track._geometry cimport (
    DOWN,
    HELIX,
    INVERSION,
    TURN_BANKED,
    TURN_LEFT,
    TURN_RIGHT,
    TURN_SLOPED,
    UP,
    WATER_SPLASH,
)
from rctai.simulation._surroundings cimport scenery_score, shelter_score, surroundings_score

cdef enum:
    SPLASH_SPEED = 11 << 16  # any slower and the splash does not count
    HARSH_LATERAL_G = 280
    BRUTAL_LATERAL_G = 310
    EXCITING_AIR_TICKS = 200  # any more add only nausea
    BEARABLE_AIR_TICKS = 96  # in a train that dislikes them
    FIRST_CHANNEL = 68  # these pieces hold water on a water coaster, and no other has them
    LAST_CHANNEL = 86
    LEFT_REVERSER = 211
    RIGHT_REVERSER = 212
    WAIVED = 1 << NEEDS_DROP_HEIGHT | 1 << NEEDS_DROPS | 1 << NEEDS_NEGATIVE_G
    N_REQUIREMENTS = FOR_LENGTH  # they come first among the modifiers

cdef int32_t[5] TOO_INTENSE = [1000, 1100, 1200, 1320, 1450]  # each costs a quarter of the fun

# The limits that hold for every ride type, in the player's units.
HARSH_G = HARSH_LATERAL_G / 100.0
MAX_INTENSITY = (TOO_INTENSE[0] - 1) / 100.0

MODIFIERS = {
    "requirement_drop_height": NEEDS_DROP_HEIGHT,
    "requirement_max_speed": NEEDS_SPEED,
    "requirement_negative_gs": NEEDS_NEGATIVE_G,
    "requirement_length": NEEDS_LENGTH,
    "requirement_num_drops": NEEDS_DROPS,
    "requirement_lateral_gs": NEEDS_LATERAL_G,
    "requirement_inversions": NEEDS_INVERSIONS,
    "requirement_reversals": NEEDS_REVERSERS,
    "requirement_splashdown": NEEDS_WATER,
    "bonus_reversals": FOR_REVERSERS,
    "bonus_synchronisation": FOR_SYNCHRONY,
    "bonus_length": FOR_LENGTH,
    "bonus_train_length": FOR_CARS,
    "bonus_max_speed": FOR_TOP_SPEED,
    "bonus_average_speed": FOR_AVERAGE_SPEED,
    "bonus_duration": FOR_DURATION,
    "bonus_proximity": FOR_PROXIMITY,
    "bonus_gforces": FOR_G_FORCES,
    "bonus_turns": FOR_TURNS,
    "bonus_drops": FOR_DROPS,
    "penalty_lateral_gs": AGAINST_LATERAL_G,
    "bonus_scenery": FOR_SCENERY,
    "bonus_sheltered": FOR_SHELTER,
}
# These earn nothing on a ride that stands alone and runs forwards.
IDLE = {"bonus_reversed_trains"}


cdef RatingRules rating_rules(rules, train) except *:
    """Flattens a rides.Rules and a rides.Train. A modifier that the type lacks has no effect."""
    cdef RatingRules flat
    cdef int kind
    memset(&flat, 0, sizeof(flat))
    for kind in range(N_REQUIREMENTS):
        flat.modifiers[kind].threshold = INT32_MAX if kind == NEEDS_NEGATIVE_G else INT32_MIN
    flat.base = triple(rules.rating_base)
    flat.train = triple(train.rating_multipliers)
    flat.inversions_waive, flat.dislikes_air_time = rules.inversions_waive, train.dislikes_air_time
    for name, (threshold, *weights) in rules.rating_modifiers.items():
        if name in MODIFIERS:
            kind = MODIFIERS[name]
            flat.modifiers[kind].threshold = threshold
            flat.modifiers[kind].weights = triple(weights)
        elif name not in IDLE:
            raise ValueError(f"the rating modifier {name} is not modelled")
    return flat


cdef Ratings triple(numbers) except *:
    excitement, intensity, nausea = numbers
    return Ratings(excitement, intensity, nausea)


cdef void start_measures(Measures* measures) noexcept nogil:
    memset(measures, 0, sizeof(Measures))
    measures.max_vertical_g = measures.min_vertical_g = 100


cdef inline void tally(uint8_t* count, int most) noexcept nogil:
    count[0] += count[0] < most


cdef void enter_piece(Measures* measures, uint32_t traits, int piece, int z,
                      int32_t velocity) noexcept nogil:
    """Counts the piece that the front car has reached.

    `z` is the car's height just inside the piece, rounded down: one step under the joint if that
    slopes downwards. A turn or a drop counts in full only once the piece after it is entered.
    """
    cdef int size
    if measures.turn_side & traits:
        tally(&measures.turn_length, 4)
    elif measures.turn_side:  # GLITCH: the piece that ends a turn cannot begin the next
        size = min(measures.turn_length, 4 if measures.turn_kind == SLOPED_TURN else 3)
        tally(&measures.turns[measures.turn_kind][size - 1], 7 if size == 2 or size == 3 else 31)
        measures.turn_side = 0
    elif traits & (TURN_LEFT | TURN_RIGHT):
        measures.turn_side = traits & (TURN_LEFT | TURN_RIGHT)
        measures.turn_length = 1
        measures.turn_kind = (BANKED_TURN if traits & TURN_BANKED
                              else SLOPED_TURN if traits & TURN_SLOPED else FLAT_TURN)

    cdef int falling = traits & (DOWN if velocity >= 0 else UP)
    if measures.dropping != falling:
        if measures.dropping:
            measures.highest_drop = max(measures.highest_drop, measures.drop_top - z)
        if falling:
            measures.drop_top = z
            tally(&measures.n_drops, 255)
        measures.dropping = falling

    if traits & INVERSION:
        tally(&measures.n_inversions, 255)
    if traits & HELIX:
        tally(&measures.n_helices, 255)
    if piece == WATER_SPLASH:
        measures.splash_speed = max(measures.splash_speed, velocity)
    elif FIRST_CHANNEL <= piece <= LAST_CHANNEL:
        measures.splash_speed = 2 * SPLASH_SPEED  # it counts at any speed
    elif piece == LEFT_REVERSER or piece == RIGHT_REVERSER:
        tally(&measures.n_reversers, 255)


cdef inline int32_t scaled(int64_t value, int64_t weight) noexcept nogil:
    return value * weight >> 16


cdef inline void add(Ratings* total, int32_t value, int32_t excitement, int32_t intensity,
                     int32_t nausea) noexcept nogil:
    total.excitement += scaled(value, excitement)
    total.intensity += scaled(value, intensity)
    total.nausea += scaled(value, nausea)


cdef inline void add_value(Ratings* total, int32_t value, Ratings weights) noexcept nogil:
    add(total, value, weights.excitement, weights.intensity, weights.nausea)


cdef inline void add_score(Ratings* total, Ratings score, Ratings weights) noexcept nogil:
    total.excitement += scaled(score.excitement, weights.excitement)
    total.intensity += scaled(score.intensity, weights.intensity)
    total.nausea += scaled(score.nausea, weights.nausea)


cdef inline Ratings g_score(const Measures* measures) noexcept nogil:
    cdef Ratings score = Ratings(0, 0, 0)
    add(&score, measures.max_vertical_g, 5242, 52428, 17039)
    add(&score, min(max(-measures.min_vertical_g, 0), 250), 15728, 0, 0)
    add(&score, 100 - measures.min_vertical_g, 0, 52428, 14563)
    add(&score, min(measures.max_lateral_g, 150), 26214, 0, 0)
    add(&score, measures.max_lateral_g, 0, 65536, 21845)
    return score


cdef inline Ratings drop_score(const Measures* measures) noexcept nogil:
    cdef Ratings score = Ratings(0, 0, 0)
    add(&score, min(measures.n_drops, 9), 728177, 0, 0)
    add(&score, measures.n_drops, 0, 928426, 655360)
    add(&score, 2 * measures.highest_drop, 16000, 32000, 10240)
    return score


cdef inline Ratings turn_score(const Measures* measures) noexcept nogil:
    cdef Ratings score = Ratings(0, 0, 0)
    cdef const uint8_t* flat = measures.turns[<int>FLAT_TURN]
    cdef const uint8_t* banked = measures.turns[<int>BANKED_TURN]
    cdef const uint8_t* sloped = measures.turns[<int>SLOPED_TURN]
    if measures.splash_speed >= SPLASH_SPEED:
        score = Ratings(50, 30, 20)
    add(&score, flat[0], 63421, 21140, 42281)
    add(&score, flat[1], 196608, 49152, 204800)
    add(&score, flat[2], 163840, 81920, 327680)
    add(&score, banked[0], 73992, 21140, 48623)
    add(&score, banked[1], 245760, 49152, 204800)
    add(&score, banked[2], 245760, 81920, 327680)
    add(&score, min(sloped[0], 7), 187245, 0, 0)
    add(&score, min(sloped[1], 6), 240298, 0, 0)
    add(&score, min(sloped[2], 6), 273066, 0, 0)
    add(&score, min(sloped[3], 4), 491520, 0, 0)
    add(&score, min(sloped[3], 8), 0, 0, 491520)
    add(&score, min(measures.n_inversions, 6), 1747626, 0, 0)
    add(&score, measures.n_inversions, 0, 3276800, 1419946)
    add(&score, min(measures.n_helices, 9), 254862, 0, 0)
    add(&score, min(measures.n_helices, 11), 0, 148945, 0)
    add(&score, min(max(measures.n_helices - 5, 0), 10), 0, 0, 1310720)
    return score


cdef inline int32_t proximity_score(const Proximity* counts) noexcept nogil:
    cdef int32_t score = 50 + scaled(min(counts.on_ground, 70), 112347) + 6 * min(counts.close, 5)
    if counts.around.has_station:
        score += surroundings_score(&counts.around)
    if counts.touching:
        score += scaled(min(counts.touching + 10, 15), 218453)
    if counts.through_loop:
        score += 20 * min(counts.through_loop + 4, 6)
    if counts.under_loop:
        score += 10 * min(counts.under_loop + 4, 6)
    return (score + 55 * (counts.touching_station > 0) + 25 * (counts.close_to_station > 0)
            + 100 * (counts.loop_through_loop > 0))


cdef Ratings raw_ratings(const RatingRules* rules, const Measures* measures,
                         const Proximity* proximity, int n_cars) noexcept nogil:
    """The base plus every bonus."""
    cdef Ratings total = rules.base
    cdef const Modifier* bonus = &rules.modifiers[0]
    add_value(&total, min(measures.length >> 16, bonus[FOR_LENGTH].threshold),
              bonus[FOR_LENGTH].weights)
    if measures.n_reversers or measures.is_synchronised:  # whose weights are whole hundredths
        add_value(&total, min(measures.n_reversers, bonus[FOR_REVERSERS].threshold) << 16,
                  bonus[FOR_REVERSERS].weights)
        add_value(&total, measures.is_synchronised << 16, bonus[FOR_SYNCHRONY].weights)
    add_value(&total, n_cars - 1, bonus[FOR_CARS].weights)
    add_value(&total, measures.top_speed >> 16, bonus[FOR_TOP_SPEED].weights)
    add_value(&total, measures.average_speed >> 16, bonus[FOR_AVERAGE_SPEED].weights)
    add_value(&total, min(measures.seconds, bonus[FOR_DURATION].threshold),
              bonus[FOR_DURATION].weights)
    add_value(&total, proximity_score(proximity), bonus[FOR_PROXIMITY].weights)
    add_score(&total, g_score(measures), bonus[FOR_G_FORCES].weights)
    add_score(&total, turn_score(measures), bonus[FOR_TURNS].weights)
    add_score(&total, drop_score(measures), bonus[FOR_DROPS].weights)
    if proximity.around.has_station:  # only land that is not bare is looked at
        add(&total, scenery_score(&proximity.around), bonus[FOR_SCENERY].weights.excitement, 0, 0)
        add_score(&total, shelter_score(&proximity.around), bonus[FOR_SHELTER].weights)
    return total


cdef inline int shortfall_bits(const RatingRules* rules, const Measures* measures) noexcept nogil:
    cdef const Modifier* needs = &rules.modifiers[0]
    cdef int bits = (
        (measures.highest_drop < needs[NEEDS_DROP_HEIGHT].threshold) << NEEDS_DROP_HEIGHT
        | (measures.top_speed < needs[NEEDS_SPEED].threshold) << NEEDS_SPEED
        | (measures.min_vertical_g >= needs[NEEDS_NEGATIVE_G].threshold) << NEEDS_NEGATIVE_G
        | (measures.first_length < needs[NEEDS_LENGTH].threshold) << NEEDS_LENGTH
        | (measures.n_drops < needs[NEEDS_DROPS].threshold) << NEEDS_DROPS
        | (measures.max_lateral_g < needs[NEEDS_LATERAL_G].threshold) << NEEDS_LATERAL_G
        | (measures.n_inversions < needs[NEEDS_INVERSIONS].threshold) << NEEDS_INVERSIONS
        | (measures.n_reversers < needs[NEEDS_REVERSERS].threshold) << NEEDS_REVERSERS
        | ((measures.splash_speed >= SPLASH_SPEED) < needs[NEEDS_WATER].threshold) << NEEDS_WATER)
    return bits & ~WAIVED if rules.inversions_waive and measures.n_inversions else bits


cdef int count_shortfalls(const RatingRules* rules, const Measures* measures) noexcept nogil:
    """How many of its type's requirements the ride misses."""
    cdef int count = 0, bits = shortfall_bits(rules, measures)
    while bits:
        count, bits = count + 1, bits & bits - 1
    return count


cdef Ratings final_ratings(const RatingRules* rules, const Measures* measures, Ratings raw,
                           int n_halvings) noexcept nogil:
    """Applies the halvings, the penalties, the train's multipliers and the air time."""
    cdef Ratings total = Ratings(raw.excitement >> n_halvings, raw.intensity >> n_halvings,
                                 raw.nausea >> n_halvings)
    cdef Ratings penalty = rules.modifiers[AGAINST_LATERAL_G].weights
    cdef int32_t bound
    if measures.max_lateral_g > BRUTAL_LATERAL_G:
        add_score(&total, Ratings(-(g_score(measures).excitement // 2), 1225, 600), penalty)
        total.excitement = max(total.excitement, 0)
    elif measures.max_lateral_g > HARSH_LATERAL_G:
        add_score(&total, Ratings(0, 375, 200), penalty)
    for bound in TOO_INTENSE:
        if total.intensity >= bound:
            total.excitement -= total.excitement >> 2
    total.excitement += total.excitement * rules.train.excitement >> 7
    total.intensity += total.intensity * rules.train.intensity >> 7
    total.nausea += total.nausea * rules.train.nausea >> 7
    cdef int32_t air_ticks = measures.air_ticks
    if rules.dislikes_air_time:
        air_ticks = max(air_ticks - BEARABLE_AIR_TICKS, 0)
        total.excitement = max(total.excitement - (min(air_ticks, EXCITING_AIR_TICKS) >> 3), 0)
    else:
        total.excitement += min(air_ticks, EXCITING_AIR_TICKS) >> 3
    total.nausea += air_ticks >> 4
    return total


cdef Ratings rate(const RatingRules* rules, const Measures* measures, const Proximity* proximity,
                  int n_cars) noexcept nogil:
    cdef Ratings divisors, total = raw_ratings(rules, measures, proximity, n_cars)
    cdef int kind, missed = shortfall_bits(rules, measures)
    for kind in range(N_REQUIREMENTS):
        if missed >> kind & 1:
            divisors = rules.modifiers[kind].weights
            total.excitement //= divisors.excitement
            total.intensity //= divisors.intensity
            total.nausea //= divisors.nausea
    return final_ratings(rules, measures, total, 0)


def missed_requirements(rules, train, Measures measures):
    """The names of the requirements that a run's measures miss."""
    cdef RatingRules flat = rating_rules(rules, train)
    cdef int bits = shortfall_bits(&flat, &measures)
    return [name for name, kind in MODIFIERS.items() if bits >> kind & 1]


def rate_measures(rules, train, int n_cars, Measures measures, Proximity proximity):
    """Rates measures from elsewhere, such as the game's own, given as dicts of every field."""
    cdef RatingRules flat = rating_rules(rules, train)
    cdef Ratings ratings = rate(&flat, &measures, &proximity, n_cars)
    return ratings.excitement, ratings.intensity, ratings.nausea
