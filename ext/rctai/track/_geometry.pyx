"""Piece shapes, the collision grid and the stack of pieces behind a Track."""

cimport cython
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from rctai.pieces import PIECES

PIECE_LIMIT = MAX_PIECES
TRAITS = ("up", "down", "turn_left", "turn_right", "turn_banked", "turn_sloped", "helix",
          "normal_to_inversion", "is_station", "chain_allowed", "starts_at_half_height")


cdef void clear_grid(Grid* grid) noexcept nogil:
    memset(grid, 0xFF, sizeof(Grid))


cdef int32_t place(Grid* grid, Cell* cells, int32_t n_cells, const PieceShape* shapes, int piece,
                   Pose pose, int index) noexcept nogil:
    """Adds the piece's blocks to the arena, which must have room, and returns its new size."""
    cdef const Block* block = &shapes[piece].facing[pose.direction].blocks[0]
    cdef Cell* cell
    cdef int i, slot
    for i in range(shapes[piece].n_blocks):
        cell = &cells[n_cells]
        cell.x, cell.y = pose.x + block[i].x, pose.y + block[i].y
        cell.low, cell.high = pose.z + block[i].low, pose.z + block[i].high
        cell.quarters, cell.direction = block[i].quarters, pose.direction
        cell.index, cell.piece, cell.block = index, piece, i
        slot = slot_of(cell.x, cell.y)
        cell.next = grid.slots[slot]
        grid.slots[slot] = n_cells
        n_cells += 1
    return n_cells


cdef int32_t unplace(Grid* grid, const Cell* cells, int32_t n_cells, int n_blocks) noexcept nogil:
    """Takes back the blocks placed last and returns the arena's new size."""
    cdef int32_t at
    for at in range(n_cells - 1, n_cells - 1 - n_blocks, -1):
        grid.slots[slot_of(cells[at].x, cells[at].y)] = cells[at].next
    return n_cells - n_blocks


cdef inline bint is_loop(int piece) noexcept nogil:
    return piece == LEFT_LOOP or piece == RIGHT_LOOP


cdef inline void look_from(Proximity* counts, const PieceShape* shapes, const Cell* here,
                           const Cell* other) noexcept nogil:
    """What the game notes about `other` when its tour of the track reaches `here`."""
    cdef int gap, base
    cdef bint station
    cdef const Block* loop
    if here.block == 0:
        gap = max(here.low - other.high, other.low - here.high)
        station = (shapes[other.piece].traits & STATION) != 0
        if gap == 0:
            counts.touching += 1
            counts.touching_station += station
        elif 2 <= gap <= 10:
            counts.close += 1
            counts.close_to_station += station
        if is_loop(other.piece) and other.block in (3, 6) and other.low - here.high <= 10:
            counts.under_loop += 1
    if is_loop(here.piece) and here.block <= 1 and (here.direction ^ other.direction) & 1:
        loop = &shapes[here.piece].facing[0].blocks[0]
        base = here.low - loop[here.block].low + loop[0].low
        if 0 <= other.low - base <= 16:
            counts.through_loop += 1
            counts.loop_through_loop += is_loop(other.piece)


cdef void count_neighbours(Proximity* counts, const Grid* grid, const Cell* cells,
                           const PieceShape* shapes, int piece, Pose pose) noexcept nogil:
    """Adds what a piece that is not yet in the grid and the pieces in it score off each other."""
    cdef const Block* block = &shapes[piece].facing[pose.direction].blocks[0]
    cdef Cell new
    cdef int32_t at
    cdef int i
    new.piece, new.direction = piece, pose.direction
    counts.close += is_loop(piece)  # the only piece that passes over its own first tile
    for i in range(shapes[piece].n_blocks):
        new.x, new.y, new.block = pose.x + block[i].x, pose.y + block[i].y, i
        new.low, new.high = pose.z + block[i].low, pose.z + block[i].high
        at = grid.slots[slot_of(new.x, new.y)]
        while at != NO_CELL:
            if cells[at].x == new.x and cells[at].y == new.y:
                look_from(counts, shapes, &new, &cells[at])
                look_from(counts, shapes, &cells[at], &new)
            at = cells[at].next


cdef int32_t piece_cost(const PieceShape* shape, int height, int support_price) noexcept nogil:
    """The price of a piece starting `height` above the ground, with its supports."""
    cdef int i, land_levels = 0
    for i in range(shape.n_blocks):
        land_levels += (height + shape.facing[0].blocks[i].low) >> 1
    return shape.price + land_levels * support_price


def turned(int x, int y, int direction):
    """An offset given for direction 0, as it lies in another direction."""
    return ((x, y), (y, -x), (-x, -y), (-y, x))[direction & 3]


@cython.final
cdef class Catalogue:
    """Every piece in every direction, with one ride type's clearance and prices."""

    def __cinit__(self, rules):
        cdef PieceShape* shape
        cdef Facing* facing
        cdef Block* block
        cdef int direction, i
        joints = {PIECES[FLAT].start: LEVEL}
        # The ride type's own joints come first, so that a search can size tables by n_joints.
        for piece in sorted(PIECES, key=lambda piece: piece.id not in rules.pieces):
            shape = &self.shapes[<int>piece.id]
            shape.start_joint = joints.setdefault(piece.start, len(joints))
            shape.end_joint = joints.setdefault(piece.end, len(joints))
            shape.traits = sum([1 << i for i, name in enumerate(TRAITS) if name in piece.traits])
            if piece.end.pitch == "level":
                shape.traits |= ENDS_LEVEL
            if piece.id in rules.pieces:
                shape.traits |= OFFERED
                self.n_joints = len(joints)
            shape.price = rules.track_price * piece.price_factor >> 16
            shape.turn, shape.dz, shape.entry_height = piece.turn, piece.dz, piece.entry_height
            shape.n_blocks = len(piece.blocks)
            shape.lowest = min([b.z for b in piece.blocks])
            shape.highest = max([b.z + b.height for b in piece.blocks]) + rules.clearance
            for direction in range(4):
                facing = &shape.facing[direction]
                facing.dx, facing.dy = turned(piece.dx, piece.dy, direction)
                for i, (x, y, z, height, quarters) in enumerate(piece.blocks):
                    block = &facing.blocks[i]
                    block.x, block.y = turned(x, y, direction)
                    block.low, block.high = z, z + height + rules.clearance
                    block.quarters = (quarters << direction | quarters >> 4 - direction) & 15
        self.max_height, self.support_price = rules.max_height, rules.support_price


@cython.final
cdef class Layout:
    """A stack of placed pieces."""

    def __cinit__(self, Catalogue catalogue not None):
        self.catalogue = catalogue
        # Sized once: untouched pages cost nothing, and a ride in another thread never dangles.
        self.cells = <Cell*>malloc(MAX_PIECES * MAX_BLOCKS * sizeof(Cell))
        if self.cells == NULL:
            raise MemoryError
        self.reset(Pose(0, 0, 0, 0, LEVEL))

    def __dealloc__(self):
        free(self.cells)

    cdef void reset(self, Pose start) noexcept nogil:
        self.n_pieces = self.n_cells = 0
        self.poses[0] = start
        clear_grid(&self.grid)

    cdef void append(self, int piece, int flags) noexcept nogil:
        cdef int n = self.n_pieces
        cdef const PieceShape* shapes = self.catalogue.shapes
        if n == 0:
            self.poses[0].joint = shapes[piece].start_joint
        self.pieces[n], self.flags[n] = piece, flags
        self.n_cells = place(&self.grid, self.cells, self.n_cells, shapes, piece, self.poses[n], n)
        self.poses[n + 1] = advance(self.poses[n], &shapes[piece])
        self.n_pieces = n + 1

    cdef void remove_last(self) noexcept nogil:
        self.n_pieces -= 1
        self.n_cells = unplace(&self.grid, self.cells, self.n_cells,
                               self.catalogue.shapes[self.pieces[self.n_pieces]].n_blocks)
        if self.n_pieces == 0:
            self.poses[0].joint = LEVEL

    cdef int ground_level(self) noexcept nogil:
        """The game lifts a design clear of the land, then until its first piece sits on a level."""
        cdef const PieceShape* first = &self.catalogue.shapes[self.pieces[0]]
        cdef int32_t at
        cdef int ground = self.poses[0].z
        if self.n_pieces == 0:
            return ground
        for at in range(self.n_cells):
            ground = min(ground, self.cells[at].low)
        return ground - ((self.poses[0].z - ground - first.entry_height
                          + ((first.traits & HALF_HEIGHT) != 0)) & 1)

    cdef int32_t total_cost(self) noexcept nogil:
        cdef int i, ground = self.ground_level()
        cdef int32_t cost = 0
        for i in range(self.n_pieces):
            cost += piece_cost(&self.catalogue.shapes[self.pieces[i]], self.poses[i].z - ground,
                               self.catalogue.support_price)
        return cost

    cdef Proximity count_proximity(self) noexcept nogil:
        cdef Proximity counts
        cdef const Cell* cell
        cdef int32_t at, other
        cdef int ground = self.ground_level()
        memset(&counts, 0, sizeof(counts))
        for at in range(self.n_cells):
            cell = &self.cells[at]
            counts.on_ground += cell.block == 0 and cell.low == ground
            other = cell.next
            while other != NO_CELL:
                if self.cells[other].x == cell.x and self.cells[other].y == cell.y:
                    look_from(&counts, self.catalogue.shapes, cell, &self.cells[other])
                    look_from(&counts, self.catalogue.shapes, &self.cells[other], cell)
                other = self.cells[other].next
        return counts

    def __len__(self):
        return self.n_pieces

    def push(self, int piece, uint8_t flags=0):
        check_piece(piece)
        if self.n_pieces == MAX_PIECES:
            raise OverflowError(f"a track holds at most {MAX_PIECES} pieces")
        self.append(piece, flags)

    def pop(self):
        if self.n_pieces == 0:
            raise IndexError("the track is empty")
        self.remove_last()

    def pose(self, int index):
        """(x, y, z, direction) where piece `index` starts; `len(self)` gives the open end."""
        if not 0 <= index <= self.n_pieces:
            raise IndexError(f"there is no piece {index}")
        cdef Pose pose = self.poses[index]
        return pose.x, pose.y, pose.z, pose.direction

    def is_closed(self):
        return self.n_pieces > 0 and same_pose(self.poses[0], self.poses[self.n_pieces])

    def in_the_way(self, int piece):
        """(index, x, y) of a piece that this one would hit at the open end, or None."""
        check_piece(piece)
        cdef int32_t at = collision(&self.grid, self.cells, &self.catalogue.shapes[piece],
                                    self.poses[self.n_pieces])
        if at != NO_CELL:
            return self.cells[at].index, self.cells[at].x, self.cells[at].y

    def occupant(self, int x, int y, int low, int high):
        """The index of a piece anywhere on the tile between two heights, or None."""
        cdef int32_t at = cell_in_the_way(&self.grid, self.cells, x, y, low, high, 15)
        if at != NO_CELL:
            return self.cells[at].index

    def blocks(self):
        """(x, y, low, high, quarters, index) of the room that each piece takes on each tile."""
        return [(cell.x, cell.y, cell.low, cell.high, cell.quarters, cell.index)
                for cell in self.cells[:self.n_cells]]

    def bounds(self):
        """(min x, min y, max x, max y, top) over all blocks."""
        cdef int x0 = 0, y0 = 0, x1 = 0, y1 = 0, top = 0
        for cell in self.cells[:self.n_cells]:
            x0, y0, x1, y1 = min(x0, cell.x), min(y0, cell.y), max(x1, cell.x), max(y1, cell.y)
            top = max(top, cell.high)
        return x0, y0, x1, y1, top

    def ground(self):
        return self.ground_level()

    def cost(self):
        """In tenths of a pound, on flat land."""
        return self.total_cost()

    def proximity(self):
        return self.count_proximity()


cdef int check_piece(int piece) except -1:
    if not 0 <= piece < N_PIECES:
        raise ValueError(f"there is no piece number {piece}")
    return 0
