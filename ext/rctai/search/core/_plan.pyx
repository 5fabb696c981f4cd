"""The rules and scoring that the searches share."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport uint32_t
from libc.string cimport memcpy, memset

from rctai.search.core._estimate cimport head_of
from rctai.track._geometry cimport (
    ALWAYS_CHAINED,
    BLOCK_BRAKES,
    BOOSTER,
    BRAKE,
    CABLE_TOP,
    CHAIN_ALLOWED,
    CHAIN_FLAG,
    ENDS_LEVEL,
    FLAT,
    HELIX,
    INVERSION,
    NO_CELL,
    OFFERED,
    PHOTO,
    STATION,
    UP,
    Block,
    Layout,
    advance,
    cell_in_the_way,
    check_piece,
    collision,
    count_neighbours,
    faults,
    look_at_land,
    piece_cost,
)
from rctai.track._land cimport Terrain
from rctai.model._lstm cimport NO_PARENT, advance_context, start_context
from rctai.simulation._ratings cimport Measures, count_shortfalls, final_ratings, rate, raw_ratings
from rctai.search.core._site cimport NO_WAY, distance_home

cdef extern from *:
    int lowest_bit "__builtin_ctz"(unsigned int) noexcept nogil

cdef enum:
    FLIP_TILES = 8  # that it takes to roll back the way up that the station is
    LEAST_LIFT = 6  # steps, for one that comes later in the ride
    APPROACH = 3  # tiles before the goal that stay clear until the track is nearly home
    BLOCK_LENGTH = 14  # pieces from one block to the next, enough to hold a train

cdef float TILES_PER_PIECE = 1.5
cdef float QUOTA_BONUS = 90, SHORTFALL_PENALTY = 25  # in hundredths of excitement


@cython.final
cdef class Plan:
    """`quotas` holds (pieces, at least, at most), counting the standing track too.

    `figure` is a run of pieces that a beam is coaxed into building once: one that pays only at
    its end, and is too long to find by luck.
    """

    def __cinit__(self, Site site not None, Estimator estimator not None,
                  Network network not None, limits, scoring, quotas, figure=()):
        cdef Layout standing = site.standing
        cdef Draft* draft = &self.start
        cdef int i, piece
        if standing.catalogue is not estimator.catalogue:
            raise ValueError("the site and the train are of different ride types")
        if len(quotas) > MAX_QUOTAS or standing.catalogue.n_joints > MAX_JOINTS:
            raise ValueError(f"a plan has at most {MAX_QUOTAS} quotas and {MAX_JOINTS} joints")
        self.site, self.estimator, self.network = site, estimator, network
        self.shapes = standing.catalogue.shapes
        self.limits, self.scoring = limits._asdict(), scoring._asdict()
        if not 0 < self.limits.max_pieces <= 1000:
            raise ValueError("a search adds 1 to 1000 pieces")
        if len(figure) > MAX_FIGURE or not set(figure) <= set(range(N_PIECES)):
            raise ValueError(f"a figure is at most {MAX_FIGURE} piece numbers")
        for i, piece in enumerate([*figure, NO_PIECE]):
            self.figure[i] = piece
        for i, (pieces, at_least, at_most) in enumerate(quotas):
            self.at_least[i], self.at_most[i] = at_least, at_most
            self.wanted |= <uint32_t>(at_least > 0) << i
            for piece in pieces:
                self.quotas_of[check_piece(piece)] |= <uint32_t>1 << i
                self.barred[piece] |= at_most == 0
            self.needs_blocks |= at_least > 0 and BLOCK_BRAKES in pieces
        for i in range(len(quotas)):
            find_detours(self, i)
        for piece in range(N_PIECES):
            if self.shapes[piece].traits & OFFERED and not self.barred[piece]:
                self.lifts_steeply |= (self.shapes[piece].traits & CHAIN_ALLOWED
                                       and self.shapes[piece].dz > 2)

        # The ride starts at a station; what stands before that is the end of the lap.
        while not self.shapes[standing.pieces[self.station]].traits & STATION:
            self.station += 1
            if self.station == standing.n_pieces:
                raise ValueError("the standing track has no station")
        draft.proximity = standing.count_proximity()
        draft.proximity.on_ground = 0
        estimator.depart(&draft.coast, self.limits.drive == BY_CABLE)
        draft.coast.may_be_held = self.needs_blocks
        self.limits.min_speed = min(self.limits.min_speed, estimator.lift_speed - 0.3)
        cdef bint departed = False
        for i in range(standing.n_pieces):
            piece, draft.pose = standing.pieces[i], standing.poses[i]
            departed |= i > self.station and not self.shapes[piece].traits & STATION
            if departed:
                estimator.ride(&draft.coast, piece, standing.flags[i], draft.pose.z)
            self.record(draft, piece, standing.flags[i] if departed else 0)
            if not departed:
                draft.n_lifts = draft.lifting = draft.climbing = 0
        draft.n_added = draft.since_lift = draft.n_figured = draft.section_start = 0
        if draft.n_lifts and not draft.climbing or self.limits.drive in (BY_LAUNCH, BY_MOTOR):
            draft.topped = True

    cdef void prime(self, Context* context, float* state, float* spare,
                    float* logits) noexcept nogil:
        """Feeds the standing track to the network, from the station on."""
        cdef int32_t parent = NO_PARENT
        cdef int i, piece
        start_context(context)
        for i in range(self.station, self.site.standing.n_pieces):
            piece = self.site.standing.pieces[i]
            advance_context(context, &self.shapes[piece], piece,
                            self.site.standing.flags[i] & CHAIN_FLAG != 0)
            self.network.step(1, context, &parent, state, spare, logits)
            memcpy(state, spare, self.network.state_size * sizeof(float))
            parent = 0

    cdef int flags_for(self, int piece, bint chain) noexcept nogil:
        """The flags with which a search lays a piece."""
        return (CHAIN_FLAG * (chain or self.shapes[piece].traits & ALWAYS_CHAINED != 0)
                | TRIM_BRAKES * (self.shapes[piece].mechanism == BRAKE)
                | self.limits.boost * (self.shapes[piece].mechanism == BOOSTER))

    cdef bint leads_home(self, const Draft* draft, int piece, int flags) noexcept nogil:
        """Whether a track that is still open could be closed after this piece."""
        cdef const PieceShape* shape = &self.shapes[piece]
        if self.barred[piece]:
            return False
        cdef Pose end = advance(draft.pose, shape)
        cdef int distance = distance_home(&self.site.plot, end)
        if distance == NO_WAY:
            return False
        if distance > 3 * APPROACH and crosses_approach(self, shape, draft.pose):
            return False
        return not flags & CHAIN_FLAG or draft.topped or lift_fits(self, draft, piece, end)

    cdef bint allows(self, const Draft* draft, int piece, int flags) noexcept nogil:
        """The rules of the game, the quotas and the style. Collisions wait for extend()."""
        cdef const PieceShape* shape = &self.shapes[piece]
        cdef const Limits* limits = &self.limits
        cdef bint chain = flags & CHAIN_FLAG != 0
        cdef uint32_t quotas = self.quotas_of[piece]
        cdef int top = draft.pose.z + shape.dz
        if draft.n_added >= limits.max_pieces or faults(
                shape, draft.pose, chain, draft.has_photo, &self.site.plot.land,
                self.site.plot.headroom, NULL, NULL):
            return False
        while quotas:
            if draft.counts[lowest_bit(quotas)] >= self.at_most[lowest_bit(quotas)]:
                return False
            quotas &= quotas - 1
        if piece == BLOCK_BRAKES and draft.chain:
            return False
        if shape.mechanism == CABLE_TOP:
            return draft.coast.on_cable and (not limits.tidy or draft.pose.z + 1 >= limits.lift_top)
        if draft.coast.on_cable and (chain or not is_under_cable(piece)):
            return False
        if not limits.tidy:
            return True

        if shape.traits & HELIX and draft.n_helices_running >= limits.max_helices_running:
            return False
        if piece == BLOCK_BRAKES and (draft.since_block < BLOCK_LENGTH
                                      or draft.coast.speed_squared > 64 or not draft.topped):
            return False  # any faster, and a train that had waited here would ride differently
        if not is_lifting(self, draft, piece, flags):
            return not draft.climbing and (draft.topped or shape.mechanism != BRAKE
                                           and draft.since_lift < limits.max_before_lift)

        # A lift is an unbroken climb that runs over its top.
        if not draft.climbing and (draft.lifting or draft.n_lifts >= limits.max_lifts
                                   or draft.topped and draft.coast.speed_squared > 49):
            return False
        if goes_on_until_topped(self, piece):
            return True
        if shape.turn or not shape.traits & UP or draft.coast.on_cable and crests(self, piece):
            return False
        if not crests(self, piece):
            return top < limits.lift_top + 1
        if draft.topped:
            return draft.climbing and top >= draft.lift_foot + LEAST_LIFT
        return top >= limits.lift_top or draft.n_lifts + (not draft.climbing) < limits.n_stages

    cdef bint extend(self, Draft* draft, const Grid* grid, const Cell* cells, int piece,
                     int flags) noexcept nogil:
        """Adds a piece. If it collides or the train cannot take it, the draft is spoilt."""
        cdef float lateral_g = max(self.limits.max_lateral_g, draft.coast.lateral_g)
        if not keeps_to_figure(self, draft, grid, cells, piece):
            return False
        if draft.section_start and brushes_earlier_section(self, draft, grid, cells, piece):
            return False
        if (collision(grid, cells, &self.shapes[piece], draft.pose) != NO_CELL
                or self.estimator.ride(&draft.coast, piece, flags, draft.pose.z)
                < self.limits.min_speed or draft.coast.lateral_g > lateral_g):
            return False
        count_neighbours(&draft.proximity, grid, cells, self.shapes, piece, draft.pose)
        self.record(draft, piece, flags)
        return True

    cdef void record(self, Draft* draft, int piece, int flags) noexcept nogil:
        """The book-keeping for a piece, apart from the ride and the neighbours."""
        cdef const PieceShape* shape = &self.shapes[piece]
        cdef const Terrain* land = &self.site.plot.land
        cdef uint32_t quotas = self.quotas_of[piece]
        cdef bint chain = flags & CHAIN_FLAG != 0, lifting = is_lifting(self, draft, piece, flags)
        cdef float reach = draft.pose.z + max(shape.dz, 1)
        while quotas:
            draft.counts[lowest_bit(quotas)] += draft.counts[lowest_bit(quotas)] < 255
            quotas &= quotas - 1
        draft.cost += piece_cost(land, shape, draft.pose, self.estimator.catalogue.support_price)
        look_at_land(&draft.proximity, land, shape, piece, draft.pose)
        draft.has_photo |= piece == PHOTO
        if lifting and not draft.lifting:
            draft.n_lifts, draft.lift_foot = draft.n_lifts + 1, draft.pose.z
        draft.pose = advance(draft.pose, shape)
        if shape.mechanism == BOOSTER:
            reach += head_of(&draft.coast)
        if not lifting or shape.mechanism == CABLE_TOP:
            draft.climbing = False
        elif goes_on_until_topped(self, piece):
            draft.climbing = reach < self.limits.lift_top
        else:
            draft.climbing = draft.coast.on_cable or shape.traits & (UP | ENDS_LEVEL) == UP
        if draft.topped and draft.coast.may_be_held and self.limits.tidy and (
                piece == BLOCK_BRAKES or lifting and not draft.climbing):
            draft.section_start = draft.n_added + 1
        draft.topped |= lifting and not draft.climbing and reach >= self.limits.lift_top
        draft.n_added += 1
        draft.since_lift = 0 if lifting else draft.since_lift + 1
        draft.since_block = 0 if lifting or piece == BLOCK_BRAKES else draft.since_block + 1
        draft.n_helices_running = draft.n_helices_running + 1 if shape.traits & HELIX else 0
        draft.n_figured += piece == self.figure[draft.n_figured]
        draft.piece, draft.chain, draft.lifting = piece, chain, lifting

    cdef int unmet_quota(self, const Draft* draft) noexcept nogil:
        """The first quota that wants more pieces, or -1."""
        cdef uint32_t wanted = self.wanted
        while wanted:
            if draft.counts[lowest_bit(wanted)] < self.at_least[lowest_bit(wanted)]:
                return lowest_bit(wanted)
            wanted &= wanted - 1
        return -1

    cdef float promise(self, const Draft* draft) noexcept nogil:
        """How good a coaster an open track is on course for, in hundredths of excitement."""
        cdef const Limits* limits = &self.limits
        cdef const Scoring* scoring = &self.scoring
        cdef const Coast* coast = &draft.coast
        cdef int i, distance = distance_home(&self.site.plot, draft.pose)
        cdef float friction = self.estimator.friction
        if draft.pose.flipped:
            distance += FLIP_TILES

        # 1. How many more tiles of track the tightest budget allows.
        cdef float head = head_of(coast) + draft.pose.z - self.site.goal.z
        cdef float to_go = min(TILES_PER_PIECE * (limits.max_pieces - draft.n_added),
                               limits.max_tiles - coast.tiles)
        to_go = min(to_go, (limits.max_cost - draft.cost) * (coast.tiles + 10) / draft.cost)
        if limits.drive == BY_MOTOR:
            head = 0  # height is free, and so worth nothing
        elif draft.topped and draft.n_lifts >= limits.max_lifts:
            to_go = min(to_go, head / friction)
        if (distance > 3 * to_go + 8 or coast.tiles + distance > limits.max_tiles
                or draft.cost > limits.max_cost):
            return -INFINITY
        cdef float share_left = to_go / (to_go + coast.tiles + 1) if to_go > 0 else 0

        # 2. The ratings so far, keeping back intensity and nausea for the track to come.
        cdef Ratings ratings = final_ratings(
            &self.estimator.rating, &coast.measures,
            raw_ratings(&self.estimator.rating, &coast.measures, &draft.proximity,
                        self.estimator.n_cars), limits.n_halvings)
        if ratings.intensity > limits.max_intensity + 40 or ratings.nausea > limits.max_nausea:
            return -INFINITY
        cdef float kept = scoring.reserve * share_left
        cdef Ratings base = self.estimator.rating.base
        cdef float value = self.merit(draft, ratings) - scoring.excess * (
            overdrawn(ratings.intensity, base.intensity + 140 >> limits.n_halvings,
                      limits.max_intensity, kept)
            + overdrawn(ratings.nausea, base.nausea + 50 >> limits.n_halvings,
                        limits.max_nausea, kept))
        value *= 1 << limits.n_halvings
        value -= SHORTFALL_PENALTY * count_shortfalls(&self.estimator.rating, &coast.measures)

        # 3. What it takes to finish: energy, the required pieces, and a way home.
        if draft.topped:
            value += QUOTA_BONUS * count_lacking(self, &self.start)
            value += scoring.head * head * share_left + scoring.figure * draft.n_figured
            if limits.min_tiles:
                value += min(coast.tiles + head / friction, <float>1.3 * limits.min_tiles)
                value += min(coast.tiles, limits.min_tiles) / 2
            value -= QUOTA_BONUS * count_lacking(self, draft)
            i = self.unmet_quota(draft)
            if i >= 0:
                value -= QUOTA_BONUS / 6 * (1 - share_left) * self.detour[i][draft.pose.joint]
        return value - scoring.homing * max(0, distance - scoring.directness * to_go)

    cdef bint ride_home(self, Draft* draft, Ratings* ratings) noexcept nogil:
        """Takes a draft that has reached the goal on into the station, and rates the lap."""
        cdef int i, piece
        if draft.chain and (self.limits.tidy or self.site.standing.pieces[0] == BLOCK_BRAKES):
            return False
        if draft.coast.on_cable:
            return False
        if self.limits.tidy and draft.since_block < BLOCK_LENGTH and self.needs_blocks:
            return False
        for i in range(self.site.standing.n_pieces):
            piece = self.site.standing.pieces[i]
            if i > self.station and not self.shapes[piece].traits & STATION:
                break
            if self.estimator.ride(&draft.coast, piece, self.site.standing.flags[i],
                                   self.site.standing.poses[i].z) < min(self.limits.min_speed, 1):
                return False
        ratings[0] = rate(&self.estimator.rating, &draft.coast.measures, &draft.proximity,
                          self.estimator.n_cars)
        return True

    cdef float overshoot(self, const Draft* draft, Ratings ratings) noexcept nogil:
        """How far a lap is from meeting the limits, on the scale of a rating; 0 if it does."""
        cdef const Limits* limits = &self.limits
        cdef float total = (
            max(0, ratings.intensity - limits.max_intensity)
            + max(0, ratings.nausea - limits.max_nausea)
            + 3 * max(0, draft.coast.tiles - limits.max_tiles, limits.min_tiles - draft.coast.tiles)
            + max(0, draft.cost - limits.max_cost) / 200)
        cdef int i = count_shortfalls(&self.estimator.rating, &draft.coast.measures)
        total += SHORTFALL_PENALTY * max(0, i - limits.max_halvings)
        return total + QUOTA_BONUS * count_lacking(self, draft)

    cdef float merit(self, const Draft* draft, Ratings ratings) noexcept nogil:
        cdef const Measures* measures = &draft.coast.measures
        cdef int drop = measures.highest_drop
        if measures.dropping:
            drop = max(drop, measures.drop_top - draft.pose.z)
        cdef int n_lone_loops = 0
        if not draft.proximity.loop_through_loop:
            n_lone_loops = max(0, measures.n_inversions - 1)
        return (ratings.excitement - self.scoring.intensity * ratings.intensity
                + self.scoring.big_drop * drop - self.scoring.lone_loop * n_lone_loops)


cdef inline float overdrawn(int rating, int least, int cap, float kept) noexcept nogil:
    """How far a rating is into the share of its range that is `kept` for the track to come."""
    return max(0, rating + kept * (cap - least) - cap)


cdef inline int count_lacking(Plan plan, const Draft* draft) noexcept nogil:
    """The pieces that the quotas still want."""
    cdef uint32_t wanted = plan.wanted
    cdef int total = 0
    while wanted:
        total += max(0, plan.at_least[lowest_bit(wanted)] - draft.counts[lowest_bit(wanted)])
        wanted &= wanted - 1
    return total


cdef inline bint is_lifting(Plan plan, const Draft* draft, int piece, int flags) noexcept nogil:
    cdef int mechanism = plan.shapes[piece].mechanism
    return (flags & CHAIN_FLAG or draft.coast.on_cable or mechanism == CABLE_TOP
            or mechanism == BOOSTER and plan.limits.drive == BY_BOOSTERS)


cdef inline bint is_under_cable(int piece) noexcept nogil:
    """The game wants only straight, unbanked climbs between a station and a cable's top."""
    return piece in (FLAT, 4, 5, 6, 7, 8, 9, 118)


cdef inline bint goes_on_until_topped(Plan plan, int piece) noexcept nogil:
    """Boosters and curved lifts are level at both ends, so any one of them could be the last."""
    cdef const PieceShape* shape = &plan.shapes[piece]
    return shape.mechanism == BOOSTER or shape.traits & ALWAYS_CHAINED and shape.turn


cdef inline bint crests(Plan plan, int piece) noexcept nogil:
    return plan.shapes[piece].traits & ENDS_LEVEL != 0


cdef inline bint crosses_approach(Plan plan, const PieceShape* shape, Pose pose) noexcept nogil:
    """The goal faces -x, so the way in lies on the tiles at greater x."""
    cdef int i, x
    if pose.z + shape.lowest >= plan.site.goal.z + 3 or pose.z + shape.highest <= plan.site.goal.z:
        return False
    for i in range(shape.n_blocks):
        x = pose.x + shape.facing[pose.direction].blocks[i].x - plan.site.goal.x
        if (1 <= x <= APPROACH
                and pose.y + shape.facing[pose.direction].blocks[i].y == plan.site.goal.y):
            return True
    return False


cdef inline bint brushes_earlier_section(Plan plan, const Draft* draft, const Grid* grid,
                                         const Cell* cells, int piece) noexcept nogil:
    """The game lets a train bump one that passes just over or under it."""
    cdef const Block* block = &plan.shapes[piece].facing[draft.pose.direction].blocks[0]
    cdef int i, at
    for i in range(plan.shapes[piece].n_blocks):
        at = cell_in_the_way(grid, cells, draft.pose.x + block[i].x, draft.pose.y + block[i].y,
                             draft.pose.z + block[i].low - 1, draft.pose.z + block[i].high + 1, 15)
        if (at != NO_CELL and cells[at].index < draft.section_start - 1
                and not plan.shapes[cells[at].piece].traits & STATION):
            return True
    return False


cdef inline bint lift_fits(Plan plan, const Draft* draft, int piece, Pose end) noexcept nogil:
    """Whether the last lift that a plan allows can go straight on to its top, and off it."""
    cdef const PieceShape* shape = &plan.shapes[piece]
    if (crests(plan, piece) or plan.lifts_steeply
            or draft.n_lifts + (not draft.lifting) < plan.limits.n_stages):
        return True
    cdef int n_tiles = max(0, (plan.limits.lift_top - end.z) // 2)
    end.x += n_tiles * shape.facing[end.direction].dx
    end.y += n_tiles * shape.facing[end.direction].dy
    end.z += n_tiles * 2
    return distance_home(&plan.site.plot, end) != NO_WAY


cdef inline bint keeps_to_figure(Plan plan, const Draft* draft, const Grid* grid, const Cell* cells,
                                 int piece) noexcept nogil:
    """A figure is begun only where it fits, and then seen through. No other loop comes first."""
    cdef const PieceShape* shape
    cdef Pose pose = draft.pose
    cdef int i = 0, due = plan.figure[draft.n_figured]
    if due == NO_PIECE or draft.n_figured:
        return due == NO_PIECE or due == piece
    if piece != due:
        return not plan.shapes[piece].traits & INVERSION
    while plan.figure[i] != NO_PIECE:
        shape = &plan.shapes[plan.figure[i]]
        if faults(shape, pose, False, draft.has_photo, &plan.site.plot.land,
                  plan.site.plot.headroom, grid, cells):
            return False
        pose = advance(pose, shape)
        i += 1
    return distance_home(&plan.site.plot, pose) != NO_WAY


cdef void find_detours(Plan plan, int quota) noexcept:
    cdef uint8_t* detour = plan.detour[quota]
    cdef const PieceShape* shape
    cdef int piece, _
    memset(detour, 6, MAX_JOINTS)
    for _ in range(6 if plan.at_least[quota] else 0):
        for piece in range(N_PIECES):
            shape = &plan.shapes[piece]
            if shape.traits & OFFERED and not plan.barred[piece]:
                detour[shape.start_joint] = min(
                    detour[shape.start_joint],
                    0 if plan.quotas_of[piece] >> quota & 1 else detour[shape.end_joint] + 1)
