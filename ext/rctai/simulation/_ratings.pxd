# Excitement, intensity and nausea from what a test run measured, and from what the track passes.
#
# Speeds are in 65536ths of 2.25 mph, lengths in 65536ths of a metre, heights in steps, and G forces
# and ratings in hundredths. A search may fill Measures with estimates and rate half a track.

from libc.stdint cimport int16_t, int32_t, uint8_t, uint32_t

from rctai.track._geometry cimport Proximity

cdef enum:  # kinds of turn
    FLAT_TURN
    BANKED_TURN
    SLOPED_TURN

cdef enum:  # kinds of modifier
    NEEDS_DROP_HEIGHT, NEEDS_SPEED, NEEDS_NEGATIVE_G, NEEDS_LENGTH, NEEDS_DROPS
    NEEDS_LATERAL_G, NEEDS_INVERSIONS, NEEDS_REVERSERS, NEEDS_WATER
    FOR_LENGTH, FOR_CARS, FOR_TOP_SPEED, FOR_AVERAGE_SPEED, FOR_DURATION, FOR_PROXIMITY
    FOR_REVERSERS, FOR_SYNCHRONY
    FOR_G_FORCES, FOR_TURNS, FOR_DROPS, AGAINST_LATERAL_G
    FOR_SCENERY, FOR_SHELTER
    N_MODIFIERS


cdef struct Measures:
    # The caller keeps these up to date...
    int32_t top_speed, average_speed
    int32_t seconds  # the game's, of 32 ticks, spent moving
    int32_t length, first_length  # in all, and as far as the first stop
    int32_t air_ticks
    int16_t max_vertical_g, min_vertical_g, max_lateral_g
    uint8_t is_synchronised  # with a station next door
    # ...and enter_piece() the rest.
    int32_t splash_speed  # the fastest entry into a water splash
    int16_t highest_drop
    int16_t drop_top  # where the open drop began
    uint8_t dropping  # DOWN, or UP for a drop that is taken backwards, or 0
    uint8_t n_drops, n_inversions, n_helices, n_reversers
    uint8_t turn_side, turn_kind, turn_length  # the open turn; its side is a trait, or 0
    uint8_t turns[3][4]  # by kind, then by length: 1, 2, 3 and (sloped only) more pieces


cdef struct Ratings:
    int32_t excitement, intensity, nausea


cdef struct Modifier:  # a row of a ride type's table
    int32_t threshold  # the most that earns a bonus, or what a requirement asks for
    Ratings weights  # in 65536ths; a missed requirement divides by its own


cdef struct RatingRules:  # one ride type with one train
    Ratings base
    Ratings train  # in 128ths
    bint inversions_waive, dislikes_air_time
    Modifier modifiers[N_MODIFIERS]


cdef RatingRules rating_rules(rules, train) except *

cdef void start_measures(Measures* measures) noexcept nogil
cdef void enter_piece(Measures* measures, uint32_t traits, int piece, int z,
                      int32_t velocity) noexcept nogil

# rate() in parts, for a search that chooses how many halvings to reckon with.
cdef Ratings raw_ratings(const RatingRules* rules, const Measures* measures,
                         const Proximity* proximity, int n_cars) noexcept nogil
cdef int count_shortfalls(const RatingRules* rules, const Measures* measures) noexcept nogil
cdef Ratings final_ratings(const RatingRules* rules, const Measures* measures, Ratings raw,
                           int n_halvings) noexcept nogil
cdef Ratings rate(const RatingRules* rules, const Measures* measures, const Proximity* proximity,
                  int n_cars) noexcept nogil
