"""Building a coaster as a game: each move is a piece, and the score comes when the circuit closes.

The coarse ride calls a stall as soon as it happens. A closed circuit gets the full simulation.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport expf
from libc.stdint cimport int8_t, int32_t, uint64_t
from libc.string cimport memset
from rng cimport random_unit

import numpy as np

from rctai.search.core._estimate cimport Coast, Estimator
from rctai.track._geometry cimport (
    BOOSTER,
    BRAKE,
    CHAIN_FLAG,
    COLLIDES,
    MAX_PIECES,
    NO_ROOM,
    STATION,
    Layout,
    PieceShape,
    Pose,
    advance,
    faults,
    same_pose,
)
from rctai.model._lstm cimport (
    FEATURES,
    MAX_TOKENS,
    NO_PARENT,
    Context,
    Network,
    advance_context,
    start_context,
    write_features,
)
from rctai.simulation._ratings cimport Ratings
from rctai.simulation._ride cimport COMPLETED, Run, Simulator, Trial
from rctai.search.core._site cimport NO_WAY, Site, distance_home

from rctai.pieces import DEFAULT_BRAKE_SPEED

cdef enum Status:
    BUILDING, CLOSED, ILLEGAL, OFF_PLOT, COLLISION, STALL, STUCK, TOO_LONG

cdef enum:
    N_GAUGES = 3  # after the features, and before a 1 among zeros for the last piece

STATUSES = "building", "closed", "illegal", "off_plot", "collision", "stall", "stuck", "too_long"
cdef enum:
    N_OBSERVED = 257  # kinds of piece; the last stands for all that a TD6 cannot hold

OBSERVATION_SIZE = FEATURES + N_GAUGES + N_OBSERVED

cdef double CLOSING_REWARD = 1, FAILURE_REWARD = -1, REWARD_PER_TILE_NEARER = 0.01
cdef float STALLING_SPEED = 0.1
cdef int BRAKE_FLAGS = DEFAULT_BRAKE_SPEED // 2


@cython.final
cdef class Episode:
    """The site's standing track is a station. Actions are the network's tokens.

    Its methods hold the GIL, so that threads cannot tear it.
    """

    cdef Site site
    cdef Estimator estimator
    cdef Simulator simulator
    cdef Network network
    cdef int max_pieces

    cdef Layout layout
    cdef Context context
    cdef Coast coast
    cdef Ratings rated
    cdef Status state
    cdef int distance
    cdef int8_t allowed[MAX_TOKENS]
    cdef object observation_array, mask_array
    cdef float[::1] observation_view
    cdef int8_t[::1] mask_view

    def __cinit__(self, Site site not None, Estimator estimator not None,
                  Simulator simulator not None, Network network not None, int max_pieces):
        if not site.standing.n_pieces < max_pieces <= MAX_PIECES:
            raise ValueError(f"max_pieces is from {site.standing.n_pieces + 1} to {MAX_PIECES}")
        self.site, self.estimator, self.simulator = site, estimator, simulator
        self.network, self.max_pieces = network, max_pieces
        self.layout = Layout(site.standing.catalogue)
        self.observation_view = self.observation_array = np.zeros(OBSERVATION_SIZE, np.float32)
        self.mask_view = self.mask_array = np.zeros(network.n_tokens, np.int8)
        self.restart()

    cdef void restart(self) noexcept nogil:
        cdef int i
        self.layout.reset(self.site.goal)
        start_context(&self.context)
        for i in range(self.site.standing.n_pieces):
            self.lay(self.site.standing.pieces[i], 0)
        self.estimator.depart(&self.coast, False)
        self.state = BUILDING
        self.distance = distance_home(&self.site.plot, self.layout.poses[self.layout.n_pieces])
        self.find_moves()

    cdef inline void lay(self, int piece, int flags) noexcept nogil:
        self.layout.append(piece, flags)
        advance_context(&self.context, &self.layout.catalogue.shapes[piece], piece,
                        flags & CHAIN_FLAG != 0)

    cdef inline Status judge(self, int token) noexcept nogil:
        """BUILDING if the token's piece may go next, else the failure that it would be."""
        cdef int piece = self.network.token_piece[token]
        cdef const PieceShape* shape = &self.layout.catalogue.shapes[piece]
        cdef Pose pose = self.layout.poses[self.layout.n_pieces]
        cdef int found = faults(shape, pose, self.network.token_chain[token], self.layout.n_photos,
                                &self.site.plot.land, self.site.plot.headroom, &self.layout.grid,
                                self.layout.cells)
        if found & ~(NO_ROOM | COLLIDES) or shape.traits & STATION:
            return ILLEGAL
        if found:
            return OFF_PLOT if found & NO_ROOM else COLLISION
        return STUCK if distance_home(&self.site.plot, advance(pose, shape)) == NO_WAY else BUILDING

    cdef void find_moves(self) noexcept nogil:
        cdef int token, last = self.context.piece
        cdef bint any_move = False
        memset(self.allowed, 0, self.network.n_tokens)
        if self.state == BUILDING:
            for token in range(self.network.first_token[last], self.network.end_token[last]):
                self.allowed[token] = self.judge(token) == BUILDING
                any_move |= self.allowed[token]
            if not any_move:
                self.state = STUCK

    cdef double play(self, int token) noexcept nogil:
        cdef int piece = self.network.token_piece[token], before = self.distance
        cdef int flags = CHAIN_FLAG * self.network.token_chain[token]
        cdef float slowest
        flags |= BRAKE_FLAGS * (self.layout.catalogue.shapes[piece].mechanism in (BRAKE, BOOSTER))
        self.state = self.judge(token)
        if self.state == BUILDING:
            slowest = self.estimator.ride(&self.coast, piece, flags, self.context.pose.z)
            self.lay(piece, flags)
            self.distance = distance_home(&self.site.plot, self.layout.poses[self.layout.n_pieces])
            if same_pose(self.layout.poses[self.layout.n_pieces], self.site.goal):
                self.state = self.test_run()
            elif slowest < STALLING_SPEED:
                self.state = STALL
            elif self.layout.n_pieces == self.max_pieces:
                self.state = TOO_LONG
        self.find_moves()
        cdef double reward = REWARD_PER_TILE_NEARER * (before - self.distance)
        if self.state == CLOSED:
            return reward + CLOSING_REWARD + self.rated.excitement / 100.0
        return reward if self.state == BUILDING else reward + FAILURE_REWARD

    cdef Status test_run(self) noexcept nogil:
        cdef Trial trial
        memset(&trial, 0, sizeof(Trial))
        trial.impatient = True
        cdef Run run = self.simulator.ride(self.layout, 0, &trial)
        self.rated = run.ratings
        return CLOSED if run.outcome == COMPLETED else STALL

    cdef double improvise(self, uint64_t* rng, float* states, float* logits) noexcept nogil:
        """Plays a whole game, drawing each move from the network's odds for the allowed ones."""
        cdef int size = self.network.state_size, side = 0, i, token, chosen = 0
        cdef int32_t parent = NO_PARENT
        cdef float total
        cdef double reward = 0
        cdef Context context
        self.restart()
        start_context(&context)
        i = 0
        while self.state == BUILDING:
            while i < self.layout.n_pieces:
                advance_context(&context, &self.layout.catalogue.shapes[self.layout.pieces[i]],
                                self.layout.pieces[i], self.layout.flags[i] & CHAIN_FLAG != 0)
                self.network.step(1, &context, &parent, states + side * size,
                                  states + (1 - side) * size, logits)
                i, side, parent = i + 1, 1 - side, 0
            total = 0
            for token in range(self.network.first_token[context.piece],
                               self.network.end_token[context.piece]):
                if self.allowed[token]:
                    total += expf(logits[token])
            total *= random_unit(rng)
            for token in range(self.network.first_token[context.piece],
                               self.network.end_token[context.piece]):
                if self.allowed[token]:
                    chosen, total = token, total - expf(logits[token])
                    if total < 0:
                        break
            reward += self.play(chosen)
        return reward

    def reset(self):
        self.restart()

    def step(self, int action):
        """Returns the reward."""
        if not 0 <= action < self.network.n_tokens:
            raise ValueError(f"an action is from 0 to {self.network.n_tokens - 1}, not {action}")
        if self.state != BUILDING:
            raise RuntimeError("the episode is over; reset it")
        return self.play(action)

    def observation(self):
        cdef float* values = &self.observation_view[0]
        memset(values, 0, (FEATURES + N_GAUGES + N_OBSERVED) * sizeof(float))
        write_features(&self.context, values)
        values[<int>FEATURES] = min(self.coast.speed_squared / 400, 2)
        values[FEATURES + 1] = self.distance / 128.0
        values[FEATURES + 2] = 1 - <float>self.layout.n_pieces / self.max_pieces
        values[FEATURES + N_GAUGES + min(self.context.piece, N_OBSERVED - 1)] = 1
        return self.observation_array.copy()

    def mask(self):
        cdef int token
        for token in range(self.network.n_tokens):
            self.mask_view[token] = self.allowed[token]
        return self.mask_array.copy()

    def pieces(self):
        """The track so far, station included, as (id, flags)."""
        return [(self.layout.pieces[i], self.layout.flags[i]) for i in range(self.layout.n_pieces)]

    @property
    def status(self):
        return STATUSES[self.state]

    @property
    def ratings(self):
        """Excitement, intensity and nausea, once the circuit has closed."""
        if self.state != CLOSED:
            return None
        return (self.rated.excitement / 100.0, self.rated.intensity / 100.0,
                self.rated.nausea / 100.0)

    def sample(self, int n_games, uint64_t seed):
        """Lets the network play, without search. Lists (reward, ratings, pieces) for each win."""
        cdef Episode game = Episode(self.site, self.estimator, self.simulator, self.network,
                                    self.max_pieces)
        cdef float[::1] states = np.empty(2 * self.network.state_size, np.float32)
        cdef float[::1] logits = np.empty(self.network.logit_size, np.float32)
        cdef double reward
        wins = []
        for _ in range(n_games):
            with nogil:
                reward = game.improvise(&seed, &states[0], &logits[0])
            if game.state == CLOSED:
                wins.append((reward, game.ratings, game.pieces()))
            PyErr_CheckSignals()
        return wins
