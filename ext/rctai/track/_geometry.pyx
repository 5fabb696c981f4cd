"""Piece shapes, the collision grid and the stack of pieces behind a Track."""

cimport cython
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from rctai.track._land cimport flat_terrain

from rctai.pieces import ANY_BLOCK_BRAKES, ANY_BRAKES, BOOSTERS, PIECES, REVERSERS
from rctai.track._land import turned

PIECE_LIMIT, PLATFORM_LIMIT = MAX_PIECES, MAX_PLATFORM
TRAITS = ("up", "down", "turn_left", "turn_right", "turn_banked", "turn_sloped", "helix",
          "normal_to_inversion", "is_station", "chain_allowed", "starts_at_half_height",
          "chain_needs_steep_lift")
FAULTS = ("wrong_piece", "bad_join", "no_chain", "steep_chain", "collision", "second_photo",
          "station_too_long", "off_land", "in_ground", "obstructed", "too_high", "needs_chain")
MECHANISMS = (None, "brake", "booster", "powered_lift", "linear_motor", "brake_for_drop",
              "transfer", "block_brake", "cable_lift_hill", "reverser", "watersplash", "channel")

cdef enum:
    VERTICAL_CLEARANCE = 3  # the most that a train needs where the track is vertical


cdef int check_piece(long long piece) except -1:
    if not 0 <= piece < N_PIECES:
        raise ValueError(f"there is no piece number {piece}")
    return piece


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


cdef int turned_quarters(int quarters, int direction) noexcept:
    return (quarters << direction | quarters >> 4 - direction) & 15


cdef int mechanism_of(piece, rules) except -1:
    name = ("brake" if piece.id in ANY_BRAKES
            else "block_brake" if piece.id in ANY_BLOCK_BRAKES
            else "booster" if piece.id in BOOSTERS
            else "reverser" if piece.id in REVERSERS
            else "linear_motor" if piece.id == FLAT and rules.flats_push
            else "transfer" if "_transfer_" in piece.name
            else "channel" if piece.name.endswith("_covered")
            else piece.name)
    return MECHANISMS.index(name) if name in MECHANISMS else NO_MECHANISM


cdef uint32_t traits_of(piece, rules) except? 0:
    home, other = rules.sides[0], rules.sides[len(rules.sides) - 1]
    cdef bint offered = piece.id in rules.pieces
    cdef uint32_t traits = sum([1 << i for i, name in enumerate(TRAITS) if name in piece.traits])
    if piece.id in rules.chained:
        traits &= ~NEEDS_STEEP_LIFT
    if piece.id in rules.menu or traits & NEEDS_STEEP_LIFT:
        traits &= ~CHAIN_ALLOWED
    return (traits | OFFERED * offered
            | ENDS_LEVEL * (piece.end.pitch == "level")
            | TAKES_PHOTO * (piece.id == PHOTO)
            | FLIPS * (other is not home and "flips" in piece.traits)
            | OFFERED_UNFLIPPED * (offered and piece.id in home.pieces)
            | OFFERED_FLIPPED * (offered and piece.id in other.pieces)
            | CHAIN_ALLOWED * (piece.id in home.chained)
            | CHAIN_ALLOWED_FLIPPED * (piece.id in other.chained)
            | ALWAYS_CHAINED * (piece.id in rules.always_chained))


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
            shape.traits, shape.mechanism = traits_of(piece, rules), mechanism_of(piece, rules)
            if piece.id in rules.pieces:
                self.n_joints = len(joints)
            shape.price = rules.track_price * piece.price_factor >> 16
            shape.turn, shape.dz, shape.entry_height = piece.turn, piece.dz, piece.entry_height
            shape.roof_gap = rules.car_height >= 8 * rules.clearance
            shape.n_blocks = len(piece.blocks)
            shape.lowest = min([b.z for b in piece.blocks])
            tops = [b.z + b.height + (min(rules.clearance, VERTICAL_CLEARANCE) if b.is_vertical
                                      else rules.clearance) for b in piece.blocks]
            shape.highest = max(tops)
            for direction in range(4):
                facing = &shape.facing[direction]
                facing.dx, facing.dy = turned(piece.dx, piece.dy, direction)
                for i, (x, y, z, _, quarters, raised, _) in enumerate(piece.blocks):
                    block = &facing.blocks[i]
                    block.x, block.y = turned(x, y, direction)
                    block.low, block.high = z, tops[i]
                    block.quarters = turned_quarters(quarters, direction)
                    block.raised = turned_quarters(raised, direction)
        self.max_height, self.support_price = rules.max_height, rules.support_price
        self.has_two_sides, self.starts_inverted = len(rules.sides) > 1, rules.sides[0].is_inverted


@cython.final
cdef class Layout:
    """A stack of placed pieces."""

    def __cinit__(self, Catalogue catalogue not None, Land land=None):
        self.catalogue, self.land = catalogue, land
        # Sized once: untouched pages cost nothing, and a ride in another thread never dangles.
        self.cells = <Cell*>malloc(MAX_PIECES * MAX_BLOCKS * sizeof(Cell))
        if self.cells == NULL:
            raise MemoryError
        self.reset(Pose(0, 0, 0, 0, LEVEL, False))

    def __dealloc__(self):
        free(self.cells)

    cdef void reset(self, Pose start) noexcept nogil:
        self.n_pieces = self.n_cells = self.n_photos = 0
        self.poses[0] = start
        self.bottoms[0] = self.tops[0] = start.z
        clear_grid(&self.grid)

    cdef void append(self, int piece, int flags) noexcept nogil:
        cdef int n = self.n_pieces
        cdef const PieceShape* shapes = self.catalogue.shapes
        if n == 0:
            self.poses[0].joint = shapes[piece].start_joint
            self.poses[0].flipped = (
                self.catalogue.has_two_sides and not shapes[piece].traits & STATION
                and (flags & INVERTED_FLAG != 0) != self.catalogue.starts_inverted)
        self.pieces[n], self.flags[n] = piece, flags
        self.n_cells = place(&self.grid, self.cells, self.n_cells, shapes, piece, self.poses[n], n)
        self.poses[n + 1] = advance(self.poses[n], &shapes[piece])
        self.bottoms[n + 1] = min(self.bottoms[n], self.poses[n].z + shapes[piece].lowest)
        self.tops[n + 1] = max(self.tops[n], self.poses[n].z + shapes[piece].highest)
        self.n_photos += piece == PHOTO
        self.n_pieces = n + 1

    cdef void remove_last(self) noexcept nogil:
        self.n_pieces -= 1
        self.n_photos -= self.pieces[self.n_pieces] == PHOTO
        self.n_cells = unplace(&self.grid, self.cells, self.n_cells,
                               self.catalogue.shapes[self.pieces[self.n_pieces]].n_blocks)
        if self.n_pieces == 0:
            self.poses[0].joint, self.poses[0].flipped = LEVEL, False

    cdef int faults_of(self, int piece, bint chain) noexcept nogil:
        """faults() at the open end, and those that take the whole track to see."""
        cdef const PieceShape* shapes = self.catalogue.shapes
        cdef const PieceShape* shape = &shapes[piece]
        cdef const Terrain* land = NULL if self.land is None else &self.land.terrain
        cdef int n = self.n_pieces, n_tiles = 0, headroom = self.catalogue.max_height, ground
        cdef Pose pose = self.poses[n]
        cdef int found = faults(shape, pose, chain, self.n_photos, land, headroom, &self.grid,
                                self.cells)
        if shape.traits & STATION:
            while n_tiles < n and shapes[self.pieces[n - 1 - n_tiles]].traits & STATION:
                n_tiles += 1
            if n_tiles >= MAX_PLATFORM:
                found |= LONG_STATION
        if land == NULL:  # going lower lifts the whole ride
            ground = self.ground_below(min(self.bottoms[n], pose.z + shape.lowest))
            if max(self.tops[n], pose.z + shape.highest) - ground > headroom:
                found |= TOO_HIGH
        return found

    cdef int ground_below(self, int bottom) noexcept nogil:
        """The game lifts a design clear of flat land, then until its first piece is on a level."""
        cdef const PieceShape* first = &self.catalogue.shapes[self.pieces[0]]
        if self.n_pieces == 0:
            return bottom
        return bottom - ((self.poses[0].z - bottom - first.entry_height
                          + ((first.traits & HALF_HEIGHT) != 0)) & 1)

    cdef Terrain terrain(self) noexcept nogil:
        if self.land is None:
            return flat_terrain(self.ground_below(self.bottoms[self.n_pieces]))
        return self.land.terrain

    cdef int32_t total_cost(self) noexcept nogil:
        cdef Terrain land = self.terrain()
        cdef int32_t cost = 0
        cdef int i
        for i in range(self.n_pieces):
            cost += piece_cost(&land, &self.catalogue.shapes[self.pieces[i]], self.poses[i],
                               self.catalogue.support_price)
        return cost

    cdef Proximity count_proximity(self) noexcept nogil:
        cdef Proximity counts
        cdef const Cell* cell
        cdef int32_t at, other
        cdef Terrain land = self.terrain()
        cdef int i
        memset(&counts, 0, sizeof(counts))
        for i in range(self.n_pieces):
            look_at_land(&counts, &land, &self.catalogue.shapes[self.pieces[i]], self.pieces[i],
                         self.poses[i])
        for at in range(self.n_cells):
            cell = &self.cells[at]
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

    def side(self, int index):
        """Which of the ride type's sides piece `index` starts on."""
        self.pose(index)
        return self.poses[index].flipped

    def is_closed(self):
        return self.n_pieces > 0 and same_pose(self.poses[0], self.poses[self.n_pieces])

    def faults(self, int piece, bint chain=False):
        """The names, from FAULTS, of the rules that this piece would break at the open end."""
        cdef int i, found = self.faults_of(check_piece(piece), chain)
        return [name for i, name in enumerate(FAULTS) if found >> i & 1] if found else []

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
        """The height of the lowest ground."""
        return self.terrain().lowest

    def summit(self):
        """(steps above its ground, x, y, index) of the top of the highest block, or None."""
        cdef Terrain land = self.terrain()
        cdef int height, best = 0
        found = None
        for cell in self.cells[:self.n_cells]:
            height = cell.high - ground_at(&land, cell.x, cell.y)
            if found is None or height > best:
                best, found = height, (height, cell.x, cell.y, cell.index)
        return found

    def cost(self):
        """In tenths of a pound."""
        return self.total_cost()

    def proximity(self):
        return self.count_proximity()
