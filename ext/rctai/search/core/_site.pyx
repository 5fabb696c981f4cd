"""A plot with track standing on it, and the distance home from every pose in it."""

cimport cython
from libc.stdlib cimport calloc, free, malloc
from libc.string cimport memset

from rctai.track._geometry cimport N_PIECES, NO_CELL, OFFERED, Block, Cell, Grid, slot_of
from rctai.track._land cimport (
    NO_THING,
    NO_TILE,
    REMOVABLE,
    Thing,
    Tile,
    highest_fit,
    lowest_fit,
    lowest_right,
)

cdef extern from *:
    int lowest_bit "__builtin_ctzll"(unsigned long long) noexcept nogil

cdef enum:
    RING = 16  # more than the longest piece, in tiles
    MAX_SIDE = 200

SIDE_LIMIT = MAX_SIDE


cdef inline uint64_t shifted(uint64_t bits, int up) noexcept nogil:
    return bits << up if up >= 0 else bits >> -up


cdef inline uint64_t levels(int low, int high) noexcept nogil:
    """The bits from `low` up to but not including `high`."""
    low, high = max(low, 0), min(high, N_LEVELS)
    if low >= high:
        return 0
    return (~<uint64_t>0 >> (N_LEVELS - high + low)) << low


cdef inline uint64_t levels_meeting(const Plot* plot, const Block* block, int low,
                                    int high) noexcept nogil:
    """The heights at which a piece would start, for its block to overlap `low` to `high`."""
    return levels(low - block.high + 1 - plot.floor, high - block.low - plot.floor)


cdef inline uint64_t free_levels(const Plot* plot, const Grid* grid, const Cell* cells,
                                 const PieceShape* shape, int x, int y,
                                 int direction) noexcept nogil:
    """land_fault() and collision() for all heights at once: those where a piece can start."""
    cdef const Terrain* land = &plot.land
    cdef const Block* block
    cdef const Thing* thing
    cdef const Tile* here
    cdef uint64_t blocked = 0
    cdef int i, at, tile, low = 0, high = N_LEVELS
    for i in range(shape.n_blocks):
        block = &shape.facing[direction].blocks[i]
        tile = tile_at(land, x + block.x, y + block.y)
        if tile == NO_TILE:
            return 0
        here = &land.tiles[tile]
        low = max(low, lowest_fit(here, block.quarters, block.raised) - block.low - plot.floor,
                  lowest_right(here) + shape.entry_height - plot.floor)
        high = min(high, highest_fit(land, here, plot.headroom) - block.high + 1 - plot.floor)
        if low >= high:
            return 0
        at = here.thing
        while at != NO_THING:
            thing, at = &land.things[at], land.things[at].next
            if thing.quarters & block.quarters and not thing.flags & REMOVABLE:
                blocked |= levels_meeting(plot, block, thing.low, thing.high)
        at = grid.slots[slot_of(x + block.x, y + block.y)]
        while at != NO_CELL:
            if (cells[at].quarters & block.quarters
                    and cells[at].x == x + block.x and cells[at].y == y + block.y):
                blocked |= levels_meeting(plot, block, cells[at].low, cells[at].high)
            at = cells[at].next
    return levels(low, high) & ~blocked


@cython.final
cdef class Site:
    """New track keeps to `land`, and within `headroom` steps of its ground, train included.

    `lengths[piece]` is a piece's length in tiles, or 0 if the way home may not use it.
    """

    def __cinit__(self, Layout standing not None, Land land not None, int headroom,
                  bytes lengths not None):
        cdef Plot* plot = &self.plot
        cdef uint64_t* scratch
        cdef const uint8_t* piece_lengths = lengths
        cdef int i
        if max(land.terrain.size_x, land.terrain.size_y) > MAX_SIDE:
            raise ValueError(f"a plot is 1 to {MAX_SIDE} tiles a side")
        if len(lengths) != N_PIECES or max(lengths) >= RING:
            raise ValueError(f"lengths has one number under {RING} for each piece")
        if not 0 < headroom < 2000 or standing.n_pieces == 0:
            raise ValueError("a site needs some track, and room above the ground")

        self.standing = Layout(standing.catalogue)  # a copy, which nobody else can change
        for i in range(standing.n_pieces):
            self.standing.append(standing.pieces[i], standing.flags[i])
        self.goal = self.standing.poses[0]
        self.land, plot.land = land, land.terrain
        plot.floor = max(plot.land.lowest, self.goal.z - MAX_DEPTH)
        plot.headroom, plot.n_joints = headroom, standing.catalogue.n_joints

        cdef size_t n_tiles = plot.land.size_x * plot.land.size_y
        cdef size_t n_spots = n_tiles * 4 * plot.n_joints
        plot.n_spots = n_spots
        plot.distances = <uint8_t*>malloc(n_spots * N_LEVELS)
        if plot.distances == NULL:
            raise MemoryError
        scratch = <uint64_t*>calloc((RING + 1) * n_spots + 4 * n_tiles * N_PIECES, sizeof(uint64_t))
        if scratch == NULL:
            raise MemoryError
        with nogil:
            self.find_ways_home(piece_lengths, scratch)
        free(scratch)

    def __dealloc__(self):
        free(self.plot.distances)

    cdef void find_ways_home(self, const uint8_t* lengths, uint64_t* scratch) noexcept nogil:
        """Dial's shortest paths, backward from the goal."""
        cdef const Plot* plot = &self.plot
        cdef const PieceShape* shapes = self.standing.catalogue.shapes
        cdef const PieceShape* shape
        cdef const Terrain* land = &plot.land
        cdef int n_joints = plot.n_joints, n_tiles = land.size_x * land.size_y
        cdef int n_spots = plot.n_spots, n_usable = 0
        cdef uint64_t* due = scratch  # [distance % RING][spot]: heights reached at that distance
        cdef uint64_t* settled = due + RING * n_spots
        cdef uint64_t* open_ = settled + n_spots  # [end tile][end direction][usable piece]
        cdef int usable[N_PIECES]  # grouped by the joint that they end with
        cdef int first[N_PIECES]
        cdef int spot_offset[4][N_PIECES]  # from a piece's end tile to the spot that it starts at
        cdef int i, k, x, y, tile, direction, start, joint, spot, distance, last_due = 0
        cdef uint64_t bits, reach
        cdef uint64_t* now

        # 1. For each piece ending at each tile, find the heights where it fits.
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
                        (start - 4 * (x * land.size_y + y)) * n_joints + shape.start_joint)
                    x, y = land.x0 + tile // land.size_y - x, land.y0 + tile % land.size_y - y
                    if tile_at(land, x, y) >= 0:
                        open_[(tile * 4 + direction) * n_usable + k] = free_levels(
                            plot, &self.standing.grid, self.standing.cells, shape, x, y, start)

        # 2. Spread out from the goal.
        memset(plot.distances, NO_WAY, <size_t>n_spots * N_LEVELS)
        tile, i = tile_at(land, self.goal.x, self.goal.y), self.goal.z - plot.floor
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
