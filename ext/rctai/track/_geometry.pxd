# Where pieces lie and what they touch. Tiles across, steps up; direction 0 faces -x.
#
# A Grid finds the track on a tile. Its slots head singly linked lists of Cells, which live in an
# arena that several grids may share: adding a piece only prepends, so copying the slots forks a
# track (the beam search does), and undoing the prepends pops a piece (a Layout does).

cimport cython
from libc.stdint cimport int8_t, int16_t, int32_t, uint8_t, uint16_t, uint32_t

from rctai.track._land cimport (
    NO_TILE,
    Land,
    Surroundings,
    Terrain,
    Tile,
    clearing_price,
    ground_at,
    highest_fit,
    is_obstructed,
    is_sheltered,
    look_beside,
    look_over,
    look_through_loop,
    lowest_fit,
    lowest_right,
    note,
    tile_at,
)

cdef enum:
    N_PIECES = 351
    MAX_BLOCKS = 16
    MAX_PIECES = 4096  # in one track; at six tiles a piece, coordinates stay within int16
    MAX_PLATFORM = 32  # tiles
    N_SLOTS = 1024
    NO_CELL = -1
    CHAIN_FLAG = 0x80  # in an element's flags, whose low four bits are half a brake's speed
    INVERTED_FLAG = 0x40
    LEVEL = 0  # the joint of flat, unbanked, orthogonal track

cdef enum:  # piece ids
    FLAT = 0
    END_STATION = 1
    BEGIN_STATION = 2
    MIDDLE_STATION = 3
    LEFT_LOOP = 40
    RIGHT_LOOP = 41
    BRAKES = 99
    PHOTO = 114
    WATER_SPLASH = 117
    BLOCK_BRAKES = 216

cdef enum:  # PieceShape.traits, in the order of TRAITS in _geometry.pyx
    UP = 1 << 0
    DOWN = 1 << 1
    TURN_LEFT = 1 << 2
    TURN_RIGHT = 1 << 3
    TURN_BANKED = 1 << 4
    TURN_SLOPED = 1 << 5
    HELIX = 1 << 6
    INVERSION = 1 << 7
    STATION = 1 << 8
    CHAIN_ALLOWED = 1 << 9
    HALF_HEIGHT = 1 << 10
    NEEDS_STEEP_LIFT = 1 << 11
    OFFERED = 1 << 12  # the ride type has this piece
    ENDS_LEVEL = 1 << 13  # in pitch
    TAKES_PHOTO = 1 << 14
    ALWAYS_CHAINED = 1 << 15
    FLIPS = 1 << 16  # it leads to the track's other side
    OFFERED_UNFLIPPED = 1 << 17
    OFFERED_FLIPPED = 1 << 18
    CHAIN_ALLOWED_FLIPPED = 1 << 19

cdef enum:  # PieceShape.mechanism, in the order of MECHANISMS in _geometry.pyx
    NO_MECHANISM
    BRAKE, BOOSTER, POWERED_LIFT, LINEAR_MOTOR, HOLDING_BRAKE, TRANSFER  # these act on each car
    BLOCK_BRAKE, CABLE_TOP, REVERSER, SPLASH, WATER_CHANNEL  # and these on the front one

cdef enum:  # why a piece may not come next, in the order of FAULTS in _geometry.pyx
    WRONG_PIECE = 1 << 0
    BAD_JOIN = 1 << 1
    NO_CHAIN = 1 << 2
    STEEP_CHAIN = 1 << 3
    COLLIDES = 1 << 4
    SECOND_PHOTO = 1 << 5
    LONG_STATION = 1 << 6
    OFF_LAND = 1 << 7
    IN_GROUND = 1 << 8
    OBSTRUCTED = 1 << 9
    TOO_HIGH = 1 << 10
    NEEDS_CHAIN = 1 << 11
    NO_ROOM = OFF_LAND | IN_GROUND | OBSTRUCTED | TOO_HIGH


cdef struct Pose:  # where the next piece starts
    int16_t x, y, z
    uint8_t direction
    uint8_t joint  # pitch, roll and diagonal, numbered; pieces join where these are equal
    uint8_t flipped  # 1 on the side of a flying coaster's track that its station is not on


cdef struct Block:  # the room taken on one tile, from the piece's pose, train included
    int8_t x, y, low, high
    uint8_t quarters
    uint8_t raised  # the quarters that a slope of the land may rise into


cdef struct Facing:  # a piece turned to one direction
    int8_t dx, dy
    Block blocks[MAX_BLOCKS]


cdef struct PieceShape:
    uint32_t traits
    int32_t price  # tenths of a pound, without supports
    uint8_t start_joint, end_joint, turn, n_blocks, mechanism
    int8_t dz, entry_height
    int8_t lowest, highest  # over all blocks
    int8_t roof_gap  # 1 where the car rides so high that a roof on its block is no shelter
    Facing facing[4]


cdef struct Cell:  # a placed block
    int32_t next
    int16_t x, y, low, high
    int16_t index  # of its piece in the track
    uint16_t piece
    uint8_t quarters, block, direction


cdef struct Grid:
    int32_t slots[N_SLOTS]


cdef struct Proximity:  # the game's counts of track passing close to track
    int16_t on_ground  # depends on the land, so count_neighbours() leaves it alone
    int16_t touching, close
    int16_t touching_station, close_to_station
    int16_t through_loop, loop_through_loop, under_loop
    Surroundings around  # depends on the land too


cdef inline Pose advance(Pose pose, const PieceShape* shape) noexcept nogil:
    pose.x += shape.facing[pose.direction].dx
    pose.y += shape.facing[pose.direction].dy
    pose.z += shape.dz
    pose.direction = (pose.direction + shape.turn) & 3
    pose.joint = shape.end_joint
    pose.flipped ^= shape.traits & FLIPS != 0
    return pose


cdef inline bint same_pose(Pose a, Pose b) noexcept nogil:
    return (a.x == b.x and a.y == b.y and a.z == b.z
            and a.direction == b.direction and a.joint == b.joint and a.flipped == b.flipped)


cdef inline int slot_of(int x, int y) noexcept nogil:
    return (x & 31) << 5 | y & 31


cdef inline int32_t cell_in_the_way(const Grid* grid, const Cell* cells, int x, int y, int low,
                                    int high, int quarters) noexcept nogil:
    """The game's rule: the same tile, a shared quarter and overlapping heights."""
    cdef int32_t at = grid.slots[slot_of(x, y)]
    cdef const Cell* cell
    while at != NO_CELL:
        cell = &cells[at]
        if (low < cell.high and cell.low < high and cell.quarters & quarters
                and cell.x == x and cell.y == y):
            return at
        at = cell.next
    return NO_CELL


cdef inline int32_t collision(const Grid* grid, const Cell* cells, const PieceShape* shape,
                              Pose pose) noexcept nogil:
    """The first cell that the piece would run into, or NO_CELL."""
    cdef const Block* block = &shape.facing[pose.direction].blocks[0]
    cdef int32_t at
    cdef int i
    for i in range(shape.n_blocks):
        at = cell_in_the_way(grid, cells, pose.x + block[i].x, pose.y + block[i].y,
                             pose.z + block[i].low, pose.z + block[i].high, block[i].quarters)
        if at != NO_CELL:
            return at
    return NO_CELL


cdef inline int block_fault(const Terrain* land, int headroom, const Block* block, Pose pose,
                            int base) noexcept nogil:
    """What the land has against one block of something whose base is at `base`, or 0."""
    cdef int at = tile_at(land, pose.x + block.x, pose.y + block.y)
    cdef int low = pose.z + block.low, high = pose.z + block.high
    if at == NO_TILE or base < lowest_right(&land.tiles[at]):
        return OFF_LAND
    cdef const Tile* tile = &land.tiles[at]
    if low < tile.dry_top and low < lowest_fit(tile, block.quarters, block.raised):
        return IN_GROUND
    if is_obstructed(land, tile, low, high, block.quarters):
        return OBSTRUCTED
    return TOO_HIGH if high > highest_fit(land, tile, headroom) else 0


cdef inline int land_fault(const Terrain* land, int headroom, const PieceShape* shape,
                           Pose pose) noexcept nogil:
    """What the land has against a piece that may reach `headroom` above the ground, or 0."""
    cdef const Block* block = &shape.facing[pose.direction].blocks[0]
    cdef int i, fault
    for i in range(shape.n_blocks):
        fault = block_fault(land, headroom, &block[i], pose, pose.z - shape.entry_height)
        if fault:
            return fault
    return 0


cdef inline int faults(const PieceShape* shape, Pose pose, bint chain, bint has_photo,
                       const Terrain* land, int headroom, const Grid* grid,
                       const Cell* cells) noexcept nogil:
    """The game's reasons why a piece may not come next, as bits; 0 if it may.

    A caller that has no land, or that leaves collisions until later, passes NULL for that.
    """
    cdef int found = 0
    if not shape.traits & OFFERED_UNFLIPPED << pose.flipped:
        found |= WRONG_PIECE
    if shape.start_joint != pose.joint:
        found |= BAD_JOIN
    if not chain:
        found |= NEEDS_CHAIN if shape.traits & ALWAYS_CHAINED else 0
    elif not shape.traits & (CHAIN_ALLOWED_FLIPPED if pose.flipped else CHAIN_ALLOWED):
        found |= STEEP_CHAIN if shape.traits & NEEDS_STEEP_LIFT else NO_CHAIN
    if has_photo and shape.traits & TAKES_PHOTO:
        found |= SECOND_PHOTO
    if land != NULL:
        found |= land_fault(land, headroom, shape, pose)
    if grid != NULL and collision(grid, cells, shape, pose) != NO_CELL:
        found |= COLLIDES
    return found


cdef inline int32_t piece_cost(const Terrain* land, const PieceShape* shape, Pose pose,
                               int support_price) noexcept nogil:
    """The price of a piece with its supports, and of clearing the way for each block."""
    cdef const Block* block = &shape.facing[pose.direction].blocks[0]
    cdef int i, ground, land_levels = 0, clearing = 0
    for i in range(shape.n_blocks):
        ground = ground_at(land, pose.x + block[i].x, pose.y + block[i].y)
        land_levels += (pose.z + block[i].low - ground) >> 1
    for i in range(0 if land.is_bare else shape.n_blocks):
        clearing += clearing_price(land, pose.x + block[i].x, pose.y + block[i].y,
                                   pose.z + block[i].low, pose.z + block[i].high, block[i].quarters)
    return shape.price + land_levels * support_price + clearing


cdef inline bint rests_on_ground(const Terrain* land, const PieceShape* shape,
                                 Pose pose) noexcept nogil:
    cdef const Block* block = &shape.facing[pose.direction].blocks[0]
    return pose.z + block.low == ground_at(land, pose.x + block.x, pose.y + block.y)


cdef inline void look_at_land(Proximity* counts, const Terrain* land, const PieceShape* shape,
                              int piece, Pose pose) noexcept nogil:
    """Adds what the rating sees of the land from a piece's first block, and its shelter.

    The game looks for shelter from the train, each tick. Here each block stands for its share.
    """
    cdef const Block* block = &shape.facing[pose.direction].blocks[0]
    cdef Surroundings* seen = &counts.around
    cdef int x = pose.x + block.x, y = pose.y + block.y, low = pose.z + block.low, i
    counts.on_ground += rests_on_ground(land, shape, pose)
    cdef int tile = NO_TILE if land.is_bare else tile_at(land, x, y)
    if tile == NO_TILE:
        return
    cdef int side = pose.direction & 1
    look_over(seen, land, &land.tiles[tile], low, pose.z + block.high)
    look_beside(seen, land, x + side, y + 1 - side, low, pose.z + block.high)
    look_beside(seen, land, x - side, y - 1 + side, low, pose.z + block.high)
    for i in range(2 if piece == LEFT_LOOP or piece == RIGHT_LOOP else 0):
        look_through_loop(seen, land, pose.x + block[i].x, pose.y + block[i].y, low)
    if piece == END_STATION and not seen.has_station:
        seen.has_station, seen.scenery = True, land.tiles[tile].scenery_near
    for i in range(shape.n_blocks):
        if not block[i].quarters & block[i].quarters - 1:  # a corner, which the car may never enter
            continue
        if not is_sheltered(land, pose.x + block[i].x, pose.y + block[i].y,
                            pose.z + block[i].high + shape.roof_gap):
            seen.is_sheltered = False
            continue
        seen.sheltered_quarters += 4
        if not seen.is_sheltered:
            seen.is_sheltered = True
            note(&seen.n_shelters, True)
            if i or shape.start_joint != LEVEL:
                note(&seen.sheltered_pitched, shape.dz != 0 and not shape.traits & HELIX)
                note(&seen.sheltered_banked, shape.traits & TURN_BANKED != 0)


cdef int check_piece(long long piece) except -1
cdef void clear_grid(Grid* grid) noexcept nogil
cdef int32_t place(Grid* grid, Cell* cells, int32_t n_cells, const PieceShape* shapes, int piece,
                   Pose pose, int index) noexcept nogil
cdef int32_t unplace(Grid* grid, const Cell* cells, int32_t n_cells, int n_blocks) noexcept nogil
cdef void count_neighbours(Proximity* counts, const Grid* grid, const Cell* cells,
                           const PieceShape* shapes, int piece, Pose pose) noexcept nogil


@cython.final
cdef class Catalogue:
    cdef PieceShape shapes[N_PIECES]
    cdef readonly int n_joints, max_height, support_price
    cdef bint has_two_sides, starts_inverted


@cython.final
cdef class Layout:
    # A stack of placed pieces. It takes anything: a caller that cares asks faults_of() first.
    cdef readonly Catalogue catalogue
    cdef readonly Land land  # or None: flat land without edges, as high as the track allows
    cdef int n_pieces, n_photos
    cdef uint16_t pieces[MAX_PIECES]
    cdef uint8_t flags[MAX_PIECES]
    cdef Pose poses[MAX_PIECES + 1]  # poses[i] is where piece i starts
    cdef int bottoms[MAX_PIECES + 1]  # the heights that the pieces before i span
    cdef int tops[MAX_PIECES + 1]
    cdef Grid grid
    cdef Cell* cells
    cdef int32_t n_cells

    cdef void reset(self, Pose start) noexcept nogil
    cdef void append(self, int piece, int flags) noexcept nogil
    cdef void remove_last(self) noexcept nogil
    cdef int faults_of(self, int piece, bint chain) noexcept nogil
    cdef int ground_below(self, int bottom) noexcept nogil
    cdef Terrain terrain(self) noexcept nogil
    cdef int32_t total_cost(self) noexcept nogil
    cdef Proximity count_proximity(self) noexcept nogil
