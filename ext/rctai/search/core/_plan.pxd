# What a search may build and what it wants: the rules that veto a piece, and the worth of a track.
# The beam search and the annealer both grow Drafts through a Plan, so they obey the same brief.

cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t, uint32_t

from rctai.search.core._estimate cimport Coast, Estimator
from rctai.track._geometry cimport N_PIECES, Cell, Grid, PieceShape, Pose, Proximity
from rctai.model._lstm cimport Context, Network
from rctai.simulation._ratings cimport Ratings
from rctai.search.core._site cimport Site

cdef enum:
    MAX_QUOTAS = 32
    MAX_JOINTS = 64
    MAX_FIGURE = 8  # pieces
    NO_PIECE = -1
    TRIM_BRAKES = 6  # the flags of brakes along the course: half the speed that they allow

cdef enum:  # value for value, rctai.search.character.Drive
    BY_CHAIN, BY_CABLE, BY_BOOSTERS, BY_LAUNCH, BY_MOTOR


cdef struct Draft:  # a track as far as its open end; the pieces themselves are the search's to keep
    Pose pose
    Coast coast
    Proximity proximity
    int32_t cost
    int16_t n_added, since_lift, since_block
    int16_t section_start  # the first piece after the last block that is out on the course, or 0
    int16_t lift_foot  # the height at which the last lift began
    uint16_t piece  # the last one
    uint8_t chain, n_lifts, n_helices_running, has_photo
    uint8_t lifting  # the last piece is part of a lift, of whatever kind
    uint8_t climbing  # and that lift must go on
    uint8_t topped  # the lift has reached its planned height
    uint8_t n_figured  # pieces of the plan's figure built so far
    uint8_t counts[MAX_QUOTAS]


cdef struct Limits:  # field for field, rctai.search.plans.Limits
    int max_pieces
    float min_tiles, max_tiles, max_cost
    int max_intensity, max_nausea
    int n_halvings, max_halvings
    int drive, max_lifts, n_stages, lift_top, max_before_lift, boost
    int max_helices_running
    float min_speed, max_lateral_g
    bint tidy


cdef struct Scoring:  # field for field, rctai.search.styles.Scoring
    float likelihood, usual_surprise, worst_surprise, noise, opening_noise
    float big_drop, lone_loop, figure, intensity, excess, reserve
    float head, homing, directness


@cython.final
cdef class Plan:  # read-only once made
    cdef Site site
    cdef Estimator estimator
    cdef Network network
    cdef const PieceShape* shapes
    cdef Limits limits
    cdef Scoring scoring
    cdef uint32_t quotas_of[N_PIECES]  # a bit for each quota that the piece counts toward
    cdef uint8_t at_least[MAX_QUOTAS]
    cdef uint8_t at_most[MAX_QUOTAS]
    cdef uint8_t detour[MAX_QUOTAS][MAX_JOINTS]  # pieces from a joint to one that a quota wants
    cdef uint32_t wanted  # the quotas with a minimum
    cdef uint8_t barred[N_PIECES]  # by a quota of none
    cdef bint needs_blocks, lifts_steeply
    cdef int figure[MAX_FIGURE + 1]  # ends with NO_PIECE
    cdef int station  # the standing piece that the ride starts with
    cdef Draft start

    cdef void prime(self, Context* context, float* state, float* spare,
                    float* logits) noexcept nogil
    cdef int flags_for(self, int piece, bint chain) noexcept nogil
    cdef bint leads_home(self, const Draft* draft, int piece, int flags) noexcept nogil
    cdef bint allows(self, const Draft* draft, int piece, int flags) noexcept nogil
    cdef bint extend(self, Draft* draft, const Grid* grid, const Cell* cells, int piece,
                     int flags) noexcept nogil
    cdef void record(self, Draft* draft, int piece, int flags) noexcept nogil
    cdef int unmet_quota(self, const Draft* draft) noexcept nogil
    cdef float promise(self, const Draft* draft) noexcept nogil
    cdef bint ride_home(self, Draft* draft, Ratings* ratings) noexcept nogil
    cdef float overshoot(self, const Draft* draft, Ratings ratings) noexcept nogil
    cdef float merit(self, const Draft* draft, Ratings ratings) noexcept nogil
