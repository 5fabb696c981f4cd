"""A plot with track standing on it, and the distance home from every pose in it."""

cimport cython
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memset

from rctai.track._geometry cimport N_PIECES, OFFERED, Cell

cdef extern from *:
    int lowest_bit "__builtin_ctzll"(unsigned long long) noexcept nogil

cdef enum:
    RING = 16  # more than the longest piece, in tiles
    MAX_SIDE = 200

SIDE_LIMIT = MAX_SIDE


cdef inline uint64_t shifted(uint64_t bits, int up) noexcept nogil:
    return bits << up if up >= 0 else bits >> -up


cdef uint64_t free_levels(const Plot* plot, const uint64_t* taken, const PieceShape* shape, int x,
                          int y, int direction) noexcept nogil:
    """The heights at which a piece can start on a tile."""
    cdef uint64_t open_ = levels(-shape.lowest, plot.ceiling - plot.ground - shape.highest + 1)
    cdef const Block* block = &shape.facing[direction].blocks[0]
    cdef uint64_t bits
    cdef int i, tile, quarter, z
    for i in range(shape.n_blocks):
        tile = tile_at(plot, x + block[i].x, y + block[i].y)
        if tile < 0:
            return 0
        bits = plot.reserved[tile]
        for quarter in range(4):
            if block[i].quarters >> quarter & 1:
                bits |= taken[4 * tile + quarter]
        if bits:
            for z in range(block[i].low, block[i].high):
                open_ &= ~shifted(bits, -z)
    return open_


@cython.final
cdef class Site:
    """`bounds` is (x0, y0, x1, y1), ends included, and `reserved` holds (x, y, low, high).

    `lengths[piece]` is a piece's length in tiles, or 0 if the way home may not use it.
    """

    def __cinit__(self, Layout standing not None, bounds, int ground, int ceiling, reserved,
                  bytes lengths not None):
        cdef Plot* plot = &self.plot
        cdef uint64_t* scratch
        cdef const uint8_t* piece_lengths = lengths
        cdef int i, tile
        x0, y0, x1, y1 = bounds
        if not (0 <= x1 - x0 < MAX_SIDE and 0 <= y1 - y0 < MAX_SIDE):
            raise ValueError(f"a plot is 1 to {MAX_SIDE} tiles a side")
        if len(lengths) != N_PIECES or max(lengths) >= RING:
            raise ValueError(f"lengths has one number under {RING} for each piece")
        if not -1000 < ground < ceiling < 1000 or standing.n_pieces == 0:
            raise ValueError("a site needs some track, and room above the ground")

        self.standing = Layout(standing.catalogue)  # a copy, which nobody else can change
        for i in range(standing.n_pieces):
            self.standing.append(standing.pieces[i], standing.flags[i])
        self.goal = self.standing.poses[0]
        plot.x0, plot.y0, plot.size_x, plot.size_y = x0, y0, x1 - x0 + 1, y1 - y0 + 1
        plot.ground, plot.ceiling, plot.n_joints = ground, ceiling, standing.catalogue.n_joints

        cdef size_t n_tiles = plot.size_x * plot.size_y, n_spots = n_tiles * 4 * plot.n_joints
        plot.n_spots = n_spots
        plot.reserved = <uint64_t*>calloc(n_tiles, sizeof(uint64_t))
        plot.distances = <uint8_t*>malloc(n_spots * N_LEVELS)
        if plot.reserved == NULL or plot.distances == NULL:
            raise MemoryError
        for x, y, low, high in reserved:
            tile = tile_at(plot, x, y)
            if tile >= 0:
                plot.reserved[tile] |= levels(low - ground, high - ground)
        scratch = <uint64_t*>calloc((RING + 1) * n_spots + 4 * n_tiles * (1 + N_PIECES),
                                    sizeof(uint64_t))
        if scratch == NULL:
            raise MemoryError
        with nogil:
            self.find_ways_home(piece_lengths, scratch)
        free(scratch)

    def __dealloc__(self):
        free(self.plot.reserved)
        free(self.plot.distances)

    cdef void find_ways_home(self, const uint8_t* lengths, uint64_t* scratch) noexcept nogil:
        """Dial's shortest paths, backward from the goal."""
        cdef const Plot* plot = &self.plot
        cdef const PieceShape* shapes = self.standing.catalogue.shapes
        cdef const PieceShape* shape
        cdef const Cell* cell
        cdef int n_joints = plot.n_joints, n_tiles = plot.size_x * plot.size_y
        cdef int n_spots = plot.n_spots, n_usable = 0
        cdef uint64_t* due = scratch  # [distance % RING][spot]: heights reached at that distance
        cdef uint64_t* settled = due + RING * n_spots
        cdef uint64_t* taken = settled + n_spots  # [tile][quarter]
        cdef uint64_t* open_ = taken + 4 * n_tiles  # [end tile][end direction][usable piece]
        cdef int usable[N_PIECES]  # grouped by the joint that they end with
        cdef int first[N_PIECES]
        cdef int spot_offset[4][N_PIECES]  # from a piece's end tile to the spot that it starts at
        cdef int i, k, x, y, tile, direction, start, joint, spot, distance, last_due = 0
        cdef uint64_t bits, reach
        cdef uint64_t* now

        # 1. Mark the standing track.
        for i in range(self.standing.n_cells):
            cell = &self.standing.cells[i]
            tile = tile_at(plot, cell.x, cell.y)
            for k in range(4):
                if tile >= 0 and cell.quarters >> k & 1:
                    taken[4 * tile + k] |= levels(cell.low - plot.ground, cell.high - plot.ground)

        # 2. For each piece ending at each tile, find the heights where it fits.
        for joint in range(n_joints):
            first[joint] = n_usable
            for i in range(N_PIECES):
                if lengths[i] and shapes[i].traits & OFFERED and shapes[i].end_joint == joint:
                    usable[n_usable] = i
                    n_usable += 1
        first[n_joints] = n_usable
        for tile in range(n_tiles):
            for direction in range(4):
                for k in range(n_usable):
                    shape = &shapes[usable[k]]
                    start = (direction - shape.turn) & 3
                    x, y = shape.facing[start].dx, shape.facing[start].dy
                    spot_offset[direction][k] = (
                        (start - 4 * (x * plot.size_y + y)) * n_joints + shape.start_joint)
                    x, y = plot.x0 + tile // plot.size_y - x, plot.y0 + tile % plot.size_y - y
                    if tile_at(plot, x, y) >= 0:
                        open_[(tile * 4 + direction) * n_usable + k] = free_levels(
                            plot, taken, shape, x, y, start)

        # 3. Spread out from the goal.
        memset(plot.distances, NO_WAY, <size_t>n_spots * N_LEVELS)
        tile, i = tile_at(plot, self.goal.x, self.goal.y), self.goal.z - plot.ground
        if tile < 0 or self.goal.joint >= n_joints:
            return
        due[(tile * 4 + self.goal.direction) * n_joints + self.goal.joint] = levels(i, i + 1)
        for distance in range(NO_WAY):
            if distance > last_due:
                break
            now = due + distance % RING * n_spots
            for spot in range(n_spots):
                if not now[spot]:
                    continue
                bits = now[spot] & ~settled[spot]
                now[spot] = 0
                if not bits:
                    continue
                settled[spot] |= bits
                last_due = distance + RING
                i, joint = spot // n_joints, spot % n_joints
                for k in range(first[joint], first[joint + 1]):
                    reach = shifted(bits, -shapes[usable[k]].dz) & open_[i * n_usable + k]
                    if reach:
                        due[(distance + lengths[usable[k]]) % RING * n_spots
                            + (i & ~3) * n_joints + spot_offset[i & 3][k]] |= reach
                while bits:
                    plot.distances[lowest_bit(bits) * n_spots + spot] = distance
                    bits &= bits - 1

    def distance_from(self, Layout track not None):
        """Tiles from the open end of a track to the goal, or None if there is no way."""
        cdef int distance = distance_home(&self.plot, track.poses[track.n_pieces])
        return None if distance == NO_WAY else distance
