# The two-layer LSTM that scores the next piece.
#
# A track is fed from its first station piece, which lies at (0, 0, 0) facing direction 0. For each
# piece: advance_context, then step. What comes out is a row of scores indexed by token, a token
# being a piece with or without a chain. Tokens are sorted by the joint that they start with, so
# those that can follow a piece are one range, and only that range is computed.

cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t, uint16_t

from rctai.track._geometry cimport N_PIECES, PieceShape, Pose

cdef enum:
    FEATURES = 32
    MAX_TOKENS = 2 * N_PIECES
    NO_PARENT = -1  # the state before the first piece
    NO_TOKEN = -1


cdef struct Context:  # what the network is told of the track so far; copy it to fork a track
    Pose pose
    uint16_t piece  # the last one
    uint8_t chain
    int16_t n_pieces, n_repeats, n_brakes
    int16_t lowest, highest, lifted
    int16_t slope_run  # height gained or lost since the track was last level
    float head  # the train's speed, roughly, as the height that it could still climb


cdef void start_context(Context* context) noexcept nogil
cdef void advance_context(Context* context, const PieceShape* shape, int piece,
                          bint chain) noexcept nogil
cdef void write_features(const Context* c, float* features) noexcept nogil


cdef struct Weights:
    int n_hidden
    const float* by_piece  # the first layer's bias, for each last piece
    const float* first
    const float* second_bias
    const float* second
    const float* output_bias  # for each last piece
    const float* output
    int32_t bias_at[N_PIECES]  # where each last piece's share of those two begins
    int32_t output_at[N_PIECES]


@cython.final
cdef class Network:  # read-only once made, so threads may share one
    cdef readonly int n_tokens
    cdef readonly int state_size, logit_size  # floats in a row of states and in a row of logits
    cdef uint16_t token_piece[MAX_TOKENS]
    cdef uint8_t token_chain[MAX_TOKENS]
    cdef int16_t token_of[N_PIECES][2]  # by piece and chain; NO_TOKEN if it is never predicted
    cdef int16_t first_token[N_PIECES]  # range(first_token[p], end_token[p]) join onto piece p
    cdef int16_t end_token[N_PIECES]
    cdef Weights weights
    cdef list arrays  # owns what `weights` points into
    cdef int kernel

    # Row i continues row parents[i] of old_states (or NO_PARENT) with the piece that contexts[i]
    # was last advanced by, which may be any piece. It writes row i of new_states, which must not
    # overlap old_states, and row i of logits: log-probabilities for the tokens that join, and
    # nothing of meaning elsewhere. A row's result does not depend on the other rows.
    cdef void step(self, int n_rows, const Context* contexts, const int32_t* parents,
                   const float* old_states, float* new_states, float* logits) noexcept nogil
