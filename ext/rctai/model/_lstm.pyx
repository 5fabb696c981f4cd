# A step works on rows of inputs laid out as [features | first layer's h | second layer's h]. The
# first layer reads the first two parts, the second layer the last two, and the output all three.
# A row of states is [first h | second h | first c | second c].
#
# A layer's weights are cut into panels of LANES units by four gates, each stored as one block, so
# that a tile of rows keeps its sums in registers while a panel streams past. The code is written
# once, for any width of vector; each instruction set gets an inlined copy in which the tile's size
# is a constant. Every sum runs in one order whatever the tile, so batching changes no result.

cimport cython
from libc.math cimport expf, fabsf, logf
from libc.stdint cimport int16_t, int32_t, uint32_t
from libc.stdlib cimport abs
from libc.string cimport memcpy, memset

import numpy as np

from rctai.track._geometry cimport (
    BLOCK_BRAKES,
    BRAKES,
    CHAIN_FLAG,
    MAX_PIECES,
    N_PIECES,
    STATION,
    Catalogue,
    Layout,
    PieceShape,
    advance,
    check_piece,
)


cdef extern from *:
    """
    #ifdef __GNUC__
    #define VECTOR(n) __attribute__((vector_size(4 * n), aligned(4), may_alias))
    #else
    #define VECTOR(n)
    #endif
    typedef float Float4 VECTOR(4), Float8 VECTOR(8), Float16 VECTOR(16);

    #if defined(__x86_64__) && defined(__GNUC__)
    #define KERNEL(name, isa) static void name(void*) __attribute__((target(isa), flatten))
    KERNEL(lstm_avx2, "avx2,fma");
    KERNEL(lstm_avx512, "avx512f,avx512vl,avx512dq,fma");
    #define HAS_AVX2 (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
    #define HAS_AVX512 (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq"))
    #else
    #define HAS_AVX2 0
    #define HAS_AVX512 0
    #endif
    """
    const bint HAS_AVX2, HAS_AVX512
    # Cython needs only to tell these apart, and to allow arithmetic on them.
    ctypedef float Float4
    ctypedef double Float8
    ctypedef long double Float16

ctypedef fused Vector:
    Float4
    Float8
    Float16

cdef enum:
    LANES = 16
    PANEL = 4 * LANES
    HIDDEN_LIMIT = 256
    ROW = FEATURES + 2 * HIDDEN_LIMIT
    BLOCK = 24  # rows taken through the whole network together
    TALLEST_TILE = 6

cdef enum:
    PORTABLE, AVX2, AVX512

N_FEATURES, HIDDEN_STEP, MAX_HIDDEN = FEATURES, LANES, HIDDEN_LIMIT
KERNELS = ("portable", "avx2", "avx512")[:1 + bool(HAS_AVX2) + bool(HAS_AVX2 and HAS_AVX512)]


# What the network is told. Stored models depend on all of it: a change needs a new file version.

cdef void start_context(Context* context) noexcept nogil:
    memset(context, 0, sizeof(Context))
    context.piece = 256  # one that no track starts with


cdef void advance_context(Context* context, const PieceShape* shape, int piece,
                          bint chain) noexcept nogil:
    cdef float length = <float>0.3 + <float>0.7 * shape.n_blocks
    cdef float head = context.head
    head -= shape.dz + length * (<float>0.04 + <float>0.004 * head)
    if piece == BRAKES or piece == BLOCK_BRAKES:
        head = min(head, <float>3)
        context.n_brakes += 1
    if shape.traits & STATION:
        head = 1
    context.head = max(head, <float>(0.5 if chain else 0))

    context.pose = advance(context.pose, shape)
    context.lowest = min(context.lowest, context.pose.z)
    context.highest = max(context.highest, context.pose.z)
    context.lifted += max(shape.dz, 0) if chain else 0
    context.slope_run = shape.dz + (context.slope_run if context.slope_run * shape.dz > 0 else 0)
    context.n_repeats = context.n_repeats + 1 if piece == context.piece else 0
    context.n_pieces += 1
    context.piece, context.chain = piece, chain


cdef float[FEATURES] SCALES = [
    1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 12, 2, 12, 2, 12, 2,
    12, 2, 16, 2, 12, 16, 24, 3, 24, 10, 100, 4, 20, 6, 2, 12,
]


cdef void write_features(const Context* c, float* features) noexcept nogil:
    cdef int x = c.pose.x, y = c.pose.y, z = c.pose.z, direction = c.pose.direction, i
    cdef int sign = -1 if direction & 2 else 1
    cdef int ahead = sign * (-y if direction & 1 else x)  # where the station is, from the train
    cdef int right = sign * (-x if direction & 1 else -y)
    cdef float[FEATURES] raw = [
        c.chain, direction == 0, direction == 1, direction == 2, direction == 3,
        z == 0, y == 0, right == 0, x == 0 and y == 0 and z == 0 and direction == 0,
        ahead, ahead, right, right, x, x, y, y, z, z,
        z - c.lowest, z - c.lowest, c.highest - z, c.highest,
        c.head, c.head, c.n_pieces, c.n_pieces, c.n_repeats, c.lifted,
        abs(x) + abs(y), c.n_brakes, c.slope_run,
    ]
    for i in range(FEATURES):  # squashed into (-2, 2), and 1 at its scale
        features[i] = <float>2 * raw[i] / (SCALES[i] + fabsf(raw[i]))


# The arithmetic.

cdef union Bits:
    float real
    uint32_t whole


cdef inline float exponential(float x) noexcept nogil:
    """exp(x), to three parts in a million, with x held within 30 of zero. It has no branches."""
    cdef Bits held, rounded, power
    held.real = x
    held.whole = (held.whole & 0x80000000U) | min(held.whole & 0x7FFFFFFFU, 0x41F00000U)
    rounded.real = held.real * <float>1.44269504 + <float>12582912  # 1.5 * 2**23 rounds to whole
    x = held.real - (rounded.real - <float>12582912) * <float>0.69314718
    power.real = <float>(1 / 24.) + x * <float>(1 / 120.)
    power.real = <float>0.5 + x * (<float>(1 / 6.) + x * power.real)
    power.real = <float>1 + x * (<float>1 + x * power.real)
    power.whole += rounded.whole << 23
    return power.real


cdef inline float gated_tanh(float gate, float x) noexcept nogil:
    """sigmoid(gate) * tanh(x), with one division."""
    cdef float one = 1, decay = exponential(<float>-2 * x)
    return (one - decay) / ((one + decay) * (one + exponential(-gate)))


cdef inline void multiply_tile(int n_rows, int n_vectors, int column, int depth,
                               const float* inputs, const float** biases, int bias_at,
                               const Vector* panel, float* gates) noexcept nogil:
    """Fills n_vectors of a panel's columns, from `column` on, in gates[gate][row][lane]."""
    cdef Py_ssize_t width = sizeof(Vector) // sizeof(float), row, i, k, at
    cdef Vector sums[TALLEST_TILE][PANEL]
    for row in range(n_rows):
        for i in range(n_vectors):
            sums[row][i] = (<const Vector*>(biases[row] + bias_at + column))[i]
    panel += column // width
    for k in range(depth):
        for row in range(n_rows):
            for i in range(n_vectors):
                sums[row][i] += panel[i] * inputs[row * ROW + k]
        panel += PANEL // width
    for row in range(n_rows):
        for i in range(n_vectors):
            at = column + i * width
            (<Vector*>(gates + (at // LANES * BLOCK + row) * LANES + at % LANES))[0] = sums[row][i]


cdef inline int multiply_rows(int tile_rows, int n_vectors, int row, int n_rows, int depth,
                              const float* inputs, const float** biases, int bias_at,
                              const Vector* panel, float* gates) noexcept nogil:
    """Does as many whole tiles as fit from `row` on, and returns the first row left over."""
    cdef int part, tile_width = n_vectors * sizeof(Vector) // sizeof(float)
    while row + tile_rows <= n_rows:
        for part in range(PANEL // tile_width):
            multiply_tile(tile_rows, n_vectors, part * tile_width, depth, inputs + row * ROW,
                          biases + row, bias_at, panel, gates + row * LANES)
        row += tile_rows
    return row


cdef struct Job:
    Py_ssize_t n_rows
    const Weights* weights
    const int16_t* first_token
    const int16_t* end_token
    Py_ssize_t logit_size
    const Context* contexts
    const int32_t* parents
    const float* old_states
    float* new_states
    float* logits


cdef inline void run_layer(int n_rows, int n_hidden, int depth, const float* inputs,
                           const Vector* panel, const float** biases, float* states) noexcept nogil:
    """Writes h at the start of each row of `states`, and updates c two layers' widths later."""
    cdef float gates[4][BLOCK * LANES]  # in Keras's order: input, forget, cell, output
    cdef float c[BLOCK * LANES]
    cdef float h[BLOCK * LANES]
    cdef int width = sizeof(Vector) // sizeof(float), unit = 0, row, i
    while unit < n_hidden:
        # The largest tiles whose sums fit in the registers, then smaller ones for what is left.
        row = multiply_rows(TALLEST_TILE, 4 if width == 16 else 2, 0, n_rows, depth, inputs,
                            biases, 4 * unit, panel, gates[0])
        row = multiply_rows(2, 4, row, n_rows, depth, inputs, biases, 4 * unit, panel, gates[0])
        multiply_rows(1, 4 if width == 16 else 8, row, n_rows, depth, inputs, biases, 4 * unit,
                      panel, gates[0])
        for row in range(n_rows):
            memcpy(c + row * LANES, states + (4 * row + 2) * n_hidden + unit, LANES * sizeof(float))
        for i in range(n_rows * LANES):
            c[i] = (c[i] / (<float>1 + exponential(-gates[1][i]))
                    + gated_tanh(gates[0][i], gates[2][i]))
        for i in range(n_rows * LANES):
            h[i] = gated_tanh(gates[3][i], c[i])
        for row in range(n_rows):
            memcpy(states + 4 * row * n_hidden + unit, h + row * LANES, LANES * sizeof(float))
            memcpy(states + (4 * row + 2) * n_hidden + unit, c + row * LANES, LANES * sizeof(float))
        panel += depth * PANEL // width
        unit += LANES


cdef inline void score_tokens(int n_tokens, int depth, const float* inputs, const Vector* weights,
                              const float* bias, float* logits) noexcept nogil:
    """Log-probabilities, LANES tokens at a time; it may write that far past the last one."""
    cdef Py_ssize_t n_vectors = LANES * sizeof(float) // sizeof(Vector), chunk, k, part, i
    cdef Vector sums[4][LANES]  # four running sums hide the latency of each
    cdef float powers[MAX_TOKENS]
    cdef float best, total = 0
    for chunk in range((n_tokens + LANES - 1) // LANES):
        for part in range(4):
            for i in range(n_vectors):
                sums[part][i] = weights[part * n_vectors + i] * inputs[part]
        for k in range(1, depth // 4):
            for part in range(4):
                for i in range(n_vectors):
                    sums[part][i] += weights[(4 * k + part) * n_vectors + i] * inputs[4 * k + part]
        for i in range(n_vectors):
            (<Vector*>logits)[chunk * n_vectors + i] = (
                (<const Vector*>bias)[chunk * n_vectors + i]
                + (sums[0][i] + sums[1][i]) + (sums[2][i] + sums[3][i]))
        weights += depth * n_vectors
    best = logits[0]
    for i in range(n_tokens):
        best = max(best, logits[i])
    for i in range((n_tokens + LANES - 1) & -LANES):
        powers[i] = exponential(logits[i] - best)
    for i in range(n_tokens):
        total += powers[i]
    best += logf(total)
    for i in range((n_tokens + LANES - 1) & -LANES):
        logits[i] -= best


cdef inline void run_job(const Job* job, const Vector* _width) noexcept nogil:
    cdef const Weights* weights = job.weights
    cdef float inputs[BLOCK][ROW]
    cdef const float* biases[BLOCK]
    cdef Py_ssize_t n = weights.n_hidden, start = 0, n_rows, row, layer, piece
    cdef const float* old
    cdef float* states
    while start < job.n_rows:
        n_rows = min(job.n_rows - start, BLOCK)
        states = job.new_states + start * 4 * n
        for row in range(n_rows):
            write_features(&job.contexts[start + row], inputs[row])
            biases[row] = weights.by_piece + job.contexts[start + row].piece * 4 * n
            if job.parents[start + row] == NO_PARENT:
                memset(&inputs[row][<int>FEATURES], 0, 2 * n * sizeof(float))
                memset(states + (4 * row + 2) * n, 0, 2 * n * sizeof(float))
            else:
                old = job.old_states + job.parents[start + row] * 4 * n
                memcpy(&inputs[row][<int>FEATURES], old, 2 * n * sizeof(float))
                memcpy(states + (4 * row + 2) * n, old + 2 * n, 2 * n * sizeof(float))
        for layer in range(2):
            run_layer(n_rows, n, 2 * n if layer else FEATURES + n, &inputs[0][layer * FEATURES],
                      <const Vector*>(weights.second if layer else weights.first),
                      biases, states + layer * n)
            for row in range(n_rows):
                memcpy(&inputs[row][FEATURES + layer * n], states + (4 * row + layer) * n,
                       n * sizeof(float))
                biases[row] = weights.second_bias
        for row in range(n_rows):
            piece = job.contexts[start + row].piece
            score_tokens(job.end_token[piece] - job.first_token[piece], FEATURES + 2 * n,
                         inputs[row], <const Vector*>(weights.output + weights.output_at[piece]),
                         weights.output_bias + weights.bias_at[piece],
                         job.logits + (start + row) * job.logit_size + job.first_token[piece])
        start += n_rows


cdef void run_portable(void* job) noexcept nogil:
    run_job[Float4](<Job*>job, NULL)


cdef void run_avx2 "lstm_avx2"(void* job) noexcept nogil:
    run_job[Float8](<Job*>job, NULL)


cdef void run_avx512 "lstm_avx512"(void* job) noexcept nogil:
    run_job[Float16](<Job*>job, NULL)


# The Python side.

cdef object checked(array, dtype, tuple shape):
    """A private copy, so that no other thread can change it between the check and its use."""
    array = np.array(array, dtype, order="C")
    if array.shape != shape:
        raise ValueError(f"expected an array of shape {shape}, not {array.shape}")
    return array


cdef object as_panels(matrix):
    depth, n_gates = matrix.shape
    return matrix.reshape(depth, 4, n_gates // PANEL, LANES).transpose(2, 0, 1, 3)


cdef object widened(matrix):
    return np.pad(matrix, [(0, 0), (0, -matrix.shape[1] % LANES)])


cdef const float* keep(list arrays, array) except NULL:
    """Copies an array to a cache line's start, which vector loads are much faster from."""
    room = np.zeros(array.size + LANES + 1, np.float32)
    cdef float[::1] kept = room[-room.ctypes.data % 64 // 4:]
    np.asarray(kept)[:array.size] = array.ravel()
    arrays.append(room)
    return &kept[0]


@cython.final
cdef class Network:
    def __cinit__(self, tokens, joins, by_piece, first, second_bias, second, output_bias, output,
                  kernel=None):
        cdef int n = len(second_bias) // 4, piece, token
        cdef Weights* weights = &self.weights
        self.kernel = KERNELS.index(kernel or KERNELS[len(KERNELS) - 1])
        if not (0 < n <= HIDDEN_LIMIT and n % LANES == 0 and 0 < len(tokens) <= MAX_TOKENS - LANES):
            raise ValueError("the network's size is out of range")
        self.n_tokens = len(tokens)
        self.state_size, self.logit_size = 4 * n, (self.n_tokens + 2 * LANES - 1) & -LANES
        tokens = checked(tokens, np.int64, (self.n_tokens, 2))
        joins = checked(joins, np.int64, (N_PIECES, 2))
        if (tokens < 0).any() or (tokens >= (N_PIECES, 2)).any():
            raise ValueError("a token is not a piece and a chain flag")
        if (np.diff(joins, prepend=0, append=self.n_tokens) < 0).any():
            raise ValueError("the tokens that join onto a piece are out of range")

        memset(self.token_of, NO_TOKEN, sizeof(self.token_of))
        for token in range(self.n_tokens):
            self.token_piece[token], self.token_chain[token] = tokens[token]
            self.token_of[self.token_piece[token]][self.token_chain[token]] = token

        self.arrays = arrays = []
        weights.n_hidden = n
        by_piece = checked(by_piece, np.float32, (N_PIECES, 4 * n))
        weights.by_piece = keep(arrays, as_panels(by_piece).transpose(1, 0, 2, 3))
        weights.first = keep(arrays, as_panels(checked(first, np.float32, (FEATURES + n, 4 * n))))
        second_bias = checked(second_bias, np.float32, (4 * n,))
        weights.second_bias = keep(arrays, as_panels(second_bias[None]))
        weights.second = keep(arrays, as_panels(checked(second, np.float32, (2 * n, 4 * n))))

        output_bias = checked(output_bias, np.float32, (N_PIECES, self.n_tokens))
        output = checked(output, np.float32, (FEATURES + 2 * n, self.n_tokens))
        cdef int n_outputs = 0, n_biases = 0
        blocks, biases = [], []
        for start, end in sorted(set(map(tuple, joins.tolist()))):
            pieces = np.flatnonzero((joins == (start, end)).all(axis=1))
            block, bias = widened(output[:, start:end]), widened(output_bias[pieces, start:end])
            for piece in pieces:
                self.first_token[piece], self.end_token[piece] = start, end
                weights.output_at[piece], weights.bias_at[piece] = n_outputs, n_biases
                n_biases += bias.shape[1]
            n_outputs += block.size
            blocks.append(block.reshape(len(block), -1, LANES).transpose(1, 0, 2).ravel())
            biases.append(bias.ravel())
        weights.output = keep(arrays, np.concatenate(blocks))
        weights.output_bias = keep(arrays, np.concatenate(biases))

    cdef void step(self, int n_rows, const Context* contexts, const int32_t* parents,
                   const float* old_states, float* new_states, float* logits) noexcept nogil:
        cdef Job job = Job(n_rows, &self.weights, &self.first_token[0], &self.end_token[0],
                           self.logit_size, contexts, parents, old_states, new_states, logits)
        if self.kernel == AVX512:
            run_avx512(&job)
        elif self.kernel == AVX2:
            run_avx2(&job)
        else:
            run_portable(&job)


def features(Catalogue catalogue not None, pieces, chains):
    """What the network is told after each piece of a track, as an array with a row for each."""
    cdef Context context
    cdef Py_ssize_t i, n_pieces = len(pieces)
    cdef int piece
    result = np.empty((n_pieces, FEATURES), np.float32)
    cdef float[:, ::1] rows = result
    start_context(&context)
    for i in range(n_pieces):
        piece = check_piece(pieces[i])
        advance_context(&context, &catalogue.shapes[piece], piece, bool(chains[i]))
        write_features(&context, &rows[i, 0])
    return result


@cython.final
cdef class Batch:
    """Tracks that grow together, a piece at a time: `Network.step` for Python callers."""

    cdef Network network
    cdef Catalogue catalogue
    cdef Py_ssize_t capacity, n_rows
    cdef bint side  # which half of `contexts` and `states` is current
    cdef bint busy
    cdef unsigned char[:, ::1] contexts
    cdef float[:, ::1] states
    cdef float[:, ::1] logits
    cdef int32_t[::1] parents

    def __cinit__(self, Network network not None, Catalogue catalogue not None, int capacity):
        if not 0 < capacity <= 1 << 16:
            raise ValueError("a batch holds from 1 to 65,536 tracks")
        self.network, self.catalogue, self.capacity = network, catalogue, capacity
        self.contexts = np.empty((2, capacity * sizeof(Context)), np.uint8)
        self.states = np.empty((2, capacity * network.state_size), np.float32)
        self.logits = np.zeros((capacity, network.logit_size), np.float32)
        self.parents = np.empty(capacity, np.int32)

    def push(self, list parents not None, list pieces not None, list chains not None):
        """Makes row i the last push's row parents[i] (-1 for no track) with one more piece."""
        if self.busy:
            raise RuntimeError("another thread is using this batch")
        self.busy = True
        try:
            self.grow(tuple(parents), tuple(pieces), tuple(chains))
        finally:
            self.busy = False

    cdef int grow(self, tuple parents, tuple pieces, tuple chains) except -1:
        cdef Py_ssize_t n_rows = len(pieces), row
        cdef int parent, piece
        cdef Context* old = <Context*>&self.contexts[self.side, 0]
        cdef Context* new = <Context*>&self.contexts[not self.side, 0]
        if n_rows > self.capacity or len(parents) != n_rows or len(chains) != n_rows:
            raise ValueError(f"expected three lists of one length, at most {self.capacity}")
        for row in range(n_rows):
            parent, piece = parents[row], check_piece(pieces[row])
            if not NO_PARENT <= parent < self.n_rows:
                raise ValueError(f"there is no row {parent} to continue")
            if parent == NO_PARENT:
                start_context(&new[row])
            else:
                new[row] = old[parent]
            advance_context(&new[row], &self.catalogue.shapes[piece], piece, bool(chains[row]))
            self.parents[row] = parent
        with nogil:
            self.network.step(n_rows, new, &self.parents[0], &self.states[self.side, 0],
                              &self.states[not self.side, 0], &self.logits[0, 0])
        self.n_rows, self.side = n_rows, not self.side
        return 0

    def log_probabilities(self):
        """A row for each track and a column for each token; -inf where a token cannot join."""
        cdef Py_ssize_t n_rows = self.n_rows, row, token, piece
        result = np.full((n_rows, self.network.n_tokens), -np.inf, np.float32)
        cdef float[:, ::1] rows = result
        if self.busy or n_rows != self.n_rows:
            raise RuntimeError("another thread is using this batch")
        for row in range(n_rows):
            piece = (<Context*>&self.contexts[self.side, 0])[row].piece
            for token in range(self.network.first_token[piece], self.network.end_token[piece]):
                rows[row, token] = self.logits[row, token]
        return result


def read_track(Network network not None, Catalogue catalogue not None, pieces, chains):
    """The log-probabilities after each piece of one track; -inf where a token cannot join."""
    cdef Py_ssize_t n_pieces = len(pieces), i, token
    cdef int32_t parent
    cdef int piece
    cdef bint chain
    cdef Context context
    cdef float states[2][4 * HIDDEN_LIMIT]
    cdef float logits[MAX_TOKENS + 2 * LANES]
    result = np.full((n_pieces, network.n_tokens), -np.inf, np.float32)
    cdef float[:, ::1] rows = result
    start_context(&context)
    for i in range(n_pieces):
        piece, chain, parent = check_piece(pieces[i]), bool(chains[i]), 0 if i else NO_PARENT
        with nogil:
            advance_context(&context, &catalogue.shapes[piece], piece, chain)
            network.step(1, &context, &parent, states[i & 1], states[~i & 1], logits)
            for token in range(network.first_token[piece], network.end_token[piece]):
                rows[i, token] = logits[token]
    return result


@cython.final
cdef class Reader:
    """Remembers the last track that it read, so that one more piece costs one more step.

    It holds the GIL while it does, so threads may share it.
    """

    cdef Network network
    cdef int n_pieces
    cdef Context contexts[MAX_PIECES + 1]  # contexts[i] comes before piece i
    cdef float[:, ::1] states  # row i comes after piece i
    cdef float goes_on[MAX_PIECES]  # the odds that a run of like pieces lasts beyond piece i

    def __cinit__(self, Network network not None):
        self.network = network
        self.states = np.empty((MAX_PIECES, network.state_size), np.float32)
        start_context(&self.contexts[0])

    def rank(self, Layout layout not None):
        """(probability, piece, whether a chain is likelier) for all that join, likeliest first;
        and the odds that the run of like pieces at the end, once begun, would get any longer.
        """
        cdef Network network = self.network
        cdef float logits[MAX_TOKENS + 2 * LANES]
        cdef int n_pieces = layout.n_pieces, known = 0, last = 0, piece, i, token
        cdef int32_t parent
        if n_pieces == 0:
            return [], 0.0
        while (known < min(self.n_pieces, n_pieces - 1)
               and self.contexts[known + 1].piece == layout.pieces[known]
               and self.contexts[known + 1].chain == (layout.flags[known] & CHAIN_FLAG != 0)):
            known += 1
        for i in range(known, n_pieces):
            last, parent = layout.pieces[i], i - 1
            self.contexts[i + 1] = self.contexts[i]
            advance_context(&self.contexts[i + 1], &layout.catalogue.shapes[last], last,
                            layout.flags[i] & CHAIN_FLAG != 0)
            network.step(1, &self.contexts[i + 1], &parent, &self.states[0, 0], &self.states[i, 0],
                         logits)
            self.goes_on[i] = self.odds(logits, last, last, 0) + self.odds(logits, last, last, 1)
            if i and layout.pieces[i - 1] == last:
                self.goes_on[i] *= self.goes_on[i - 1]
        self.n_pieces = n_pieces

        cdef float plain, chained
        ranked = []
        for token in range(network.first_token[last], network.end_token[last]):
            if not network.token_chain[token]:
                piece = network.token_piece[token]
                plain = self.odds(logits, last, piece, 0)
                chained = self.odds(logits, last, piece, 1)
                ranked.append((plain + chained, piece, chained > plain))
        ranked.sort(reverse=True)
        return ranked, self.goes_on[n_pieces - 1]

    cdef inline float odds(self, const float* logits, int last, int piece, int chain) noexcept:
        cdef int token = self.network.token_of[piece][chain]
        if self.network.first_token[last] <= token < self.network.end_token[last]:
            return expf(logits[token])
        return 0
