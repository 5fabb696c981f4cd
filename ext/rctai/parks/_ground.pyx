"""Tries boxes on a park's land, many places at once, and finds a footpath's way across it.

A box is a row (x, y, low, high, quarters), and a pose a row (x, y, z, direction).
"""

cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t, uint64_t
from libc.stdlib cimport abs
from libc.string cimport memset

from rctai.search.core._arena cimport Arena
from rctai.track._geometry cimport Block, Pose, block_fault
from rctai.track._land cimport (
    DOOR,
    NO_THING,
    NO_TILE,
    PATH,
    QUEUE,
    REACHED,
    RIDE,
    SLOPED,
    Land,
    Terrain,
    Thing,
    clearing_price,
    ground_at,
    tile_at,
)

cdef enum:
    PATH_HEIGHT = 4
    PATH_PRICE = 120  # tenths of a pound
    SUPPORT_PRICE = 50  # for each two steps
    TURN_PRICE = 25  # not the game's: it keeps a path straight where that costs no more
    UPHILL_QUARTERS = 0b1100  # of a path that climbs in direction 0
    ANY_HEIGHT = 1000
    MAX_NODES = 60000
    MEMORY = 10  # tiles back along a route, that it may not touch again
    FAR = 9999

cdef enum Touch:  # what a path tile would join by itself
    NOTHING
    GOAL
    TROUBLE

cdef int[4] AHEAD_X = [-1, 0, 1, 0]
cdef int[4] AHEAD_Y = [0, 1, 0, -1]


cdef inline Pose spot(int x, int y, int z) noexcept nogil:
    cdef Pose pose
    memset(&pose, 0, sizeof(pose))
    pose.x, pose.y, pose.z = x, y, z
    return pose


cdef inline Block whole_tile(int height) noexcept nogil:
    cdef Block block
    memset(&block, 0, sizeof(block))
    block.high, block.quarters = height, 15
    return block


cdef inline bint fits(const Terrain* land, int headroom, const int* box, int x, int y, int z,
                      int turn) noexcept nogil:
    cdef Block block = whole_tile(box[3] - box[2])
    block.quarters = (box[4] << turn | box[4] >> 4 - turn) & 15
    x += -box[0] * AHEAD_X[turn] + box[1] * AHEAD_Y[turn]
    y += -box[0] * AHEAD_Y[turn] - box[1] * AHEAD_X[turn]
    return not block_fault(land, headroom, &block, spot(x, y, z + box[2]), z + box[2])


def settle(Land land not None, int headroom, const int[:, ::1] boxes not None,
           int[:, ::1] poses not None, int most):
    """Raises each pose by up to `most` steps, two at a time, until every box fits. Or z is -1."""
    cdef int i, k, z
    check_shapes(boxes, poses)
    with nogil:
        for i in range(poses.shape[0]):
            z, k = poses[i, 2], 0
            while k < boxes.shape[0] and z <= poses[i, 2] + most:
                if fits(&land.terrain, headroom, &boxes[k, 0], poses[i, 0], poses[i, 1], z,
                        poses[i, 3] & 3):
                    k += 1
                else:
                    z, k = z + 2, 0
            poses[i, 2] = z if k == boxes.shape[0] else -1


def fitting(Land land not None, int headroom, const int[:, ::1] boxes not None,
            const int[:, ::1] poses not None):
    """Whether each box fits at each pose, as an array [pose][box]."""
    import numpy as np

    check_shapes(boxes, poses)
    found = np.zeros((poses.shape[0], boxes.shape[0]), np.uint8)
    cdef uint8_t[:, ::1] table = found
    cdef int i, k
    with nogil:
        for i in range(poses.shape[0]):
            for k in range(boxes.shape[0]):
                table[i, k] = fits(&land.terrain, headroom, &boxes[k, 0], poses[i, 0], poses[i, 1],
                                   poses[i, 2], poses[i, 3] & 3)
    return found.view(bool)


cdef void check_shapes(const int[:, ::1] boxes, const int[:, ::1] poses) except *:
    if boxes.shape[1] != 5 or poses.shape[1] != 4:
        raise ValueError("a box has five columns, and a pose four")


cdef struct Node:  # a tile of path
    int32_t parent, price, rank
    int16_t x, y, z, length  # z is its low end
    int16_t heading, slope  # slope is 1 up, 0 or -1 down
    int16_t joins  # the direction of the park's path from here, or -1


cdef inline int end_of(const Node* node) noexcept nogil:
    return node.z + 2 * (node.slope > 0)


cdef inline int base_price(const Terrain* land, int x, int y, int z) noexcept nogil:
    return PATH_PRICE + SUPPORT_PRICE * (z - ground_at(land, x, y) >> 1)


cdef inline bint leads_onto(const Thing* path, int z, int heading) noexcept nogil:
    if not path.flags & SLOPED:
        return path.low == z
    return (path.direction == heading and path.low == z
            or path.direction == heading ^ 2 and path.low == z - 2)


@cython.final
cdef class Router:
    """A* over tiles, heights and headings. The game joins paths that touch, so a route ends at
    the first of the park's that it meets, and keeps away from all else that it could join."""

    cdef Land land
    cdef Arena arena
    cdef bint is_queue
    cdef int least, floor, n_nodes, n_open
    cdef Node* nodes
    cdef int32_t* heap
    cdef uint64_t* settled  # [tile][heading]: a bit for each two steps above the floor
    cdef int16_t* distances  # in tiles, to the park's paths

    def __cinit__(self, Land land not None, bint is_queue, int least):
        cdef size_t n_tiles = land.terrain.size_x * land.terrain.size_y
        self.land, self.is_queue, self.least, self.arena = land, is_queue, least, Arena()
        self.nodes = <Node*>self.arena.take(MAX_NODES * sizeof(Node))
        self.heap = <int32_t*>self.arena.take(MAX_NODES * sizeof(int32_t))
        self.settled = <uint64_t*>self.arena.take(4 * n_tiles * sizeof(uint64_t))
        self.distances = <int16_t*>self.arena.take(n_tiles * sizeof(int16_t))

    cdef void measure_distances(self) noexcept nogil:
        cdef const Terrain* land = &self.land.terrain
        cdef int16_t* distances = self.distances
        cdef int tile, at, width = land.size_y, n_tiles = land.size_x * land.size_y
        for tile in range(n_tiles):
            at = land.tiles[tile].thing
            while at != NO_THING and not land.things[at].flags & REACHED:
                at = land.things[at].next
            distances[tile] = 0 if at != NO_THING else 1 + min(
                distances[tile - width] if tile >= width else FAR,
                distances[tile - 1] if tile % width else FAR)
            for at in range(4):
                self.settled[4 * tile + at] = 0
        for tile in range(n_tiles - 1, -1, -1):
            distances[tile] = min(distances[tile], 1 + min(
                distances[tile + width] if tile + width < n_tiles else FAR,
                distances[tile + 1] if (tile + 1) % width else FAR))

    cdef int run(self, int x, int y, int z, int heading) noexcept nogil:
        """The last node of a route from a door, or -1."""
        cdef const Node* node
        cdef uint64_t* settled
        cdef int at, way, level
        self.floor = z - 64
        self.measure_distances()
        self.nodes[0], self.n_nodes = Node(-1, 0, 0, x, y, z, 0, heading, 0, -1), 1
        self.step(0, heading)
        while self.n_open and self.n_nodes < MAX_NODES - 12:
            at = self.pop()
            node = &self.nodes[at]
            if node.joins >= 0:
                return at
            # A route that is still too short to end is not the same state as a longer one.
            level = end_of(node) - self.floor >> 1
            settled = &self.settled[4 * tile_at(&self.land.terrain, node.x, node.y) + node.heading]
            if not 0 <= level < 64 or settled[0] >> level & 1:
                continue
            settled[0] |= <uint64_t>(node.length >= self.least) << level
            for way in range(4):
                if way == node.heading or not node.slope and way != node.heading ^ 2:
                    self.step(at, way)
        return -1

    cdef void step(self, int parent, int heading) noexcept nogil:
        cdef const Terrain* land = &self.land.terrain
        cdef const Node* last = &self.nodes[parent]
        cdef Node node
        cdef Block block
        cdef int slope, uphill, x = last.x + AHEAD_X[heading], y = last.y + AHEAD_Y[heading]
        for slope in range(-1, 2):
            node = Node(parent, 0, 0, x, y, end_of(last) - 2 * (slope < 0), last.length + 1,
                        heading, slope, -1)
            uphill = heading if slope > 0 else heading ^ 2
            block = whole_tile(PATH_HEIGHT + 2 * abs(slope))
            if slope:
                block.raised = (UPHILL_QUARTERS << uphill | UPHILL_QUARTERS >> 4 - uphill) & 15
            if (block_fault(land, ANY_HEIGHT, &block, spot(x, y, node.z), node.z)
                    or self.doubles_back(&node) or not self.may_join(&node)):
                continue
            node.price = (last.price + base_price(land, x, y, node.z)
                          + max(0, clearing_price(land, x, y, node.z, node.z + block.high, 15))
                          + TURN_PRICE * (heading != last.heading or slope != last.slope))
            node.rank = node.price + 2 * PATH_PRICE * max(
                self.distances[tile_at(land, x, y)] - 1, self.least - node.length)
            self.push(node)

    cdef bint doubles_back(self, const Node* node) noexcept nogil:
        cdef const Node* other
        cdef int gap, _, at = self.nodes[node.parent].parent
        for _ in range(MEMORY):
            if at < 0:
                break
            other = &self.nodes[at]
            gap = abs(other.x - node.x) + abs(other.y - node.y)
            if at and gap <= 1 and abs(other.z - node.z) < (4 if gap else 6):
                return True
            at = other.parent
        return False

    cdef bint may_join(self, Node* node) noexcept nogil:
        """Whether all that the tile would join is in order. Notes if that ends the route."""
        cdef Touch touch
        cdef int way
        for way in range(4):
            if way == node.heading or not node.slope and way != node.heading ^ 2:
                touch = self.touch(node.x + AHEAD_X[way], node.y + AHEAD_Y[way], end_of(node), way)
                if touch == TROUBLE:
                    return False
                if touch == GOAL:
                    node.joins = way
        return node.joins < 0 or node.length >= self.least

    cdef Touch touch(self, int x, int y, int z, int heading) noexcept nogil:
        cdef const Terrain* land = &self.land.terrain
        cdef const Thing* thing
        cdef int tile = tile_at(land, x, y)
        cdef int32_t at = NO_THING if tile == NO_TILE else land.tiles[tile].thing
        while at != NO_THING:
            thing, at = &land.things[at], land.things[at].next
            if PATH <= thing.kind <= QUEUE and leads_onto(thing, z, heading):
                return GOAL if thing.flags & REACHED else TROUBLE
            if thing.low == z and (thing.kind == DOOR and not (thing.direction ^ heading) & 1
                                   or thing.kind == RIDE and self.is_queue):  # perhaps a stall
                return TROUBLE
        return NOTHING

    cdef void push(self, Node node) noexcept nogil:
        cdef int at = self.n_open
        while at and self.nodes[self.heap[at - 1 >> 1]].rank > node.rank:
            self.heap[at], at = self.heap[at - 1 >> 1], at - 1 >> 1
        self.nodes[self.n_nodes], self.heap[at] = node, self.n_nodes
        self.n_nodes, self.n_open = self.n_nodes + 1, self.n_open + 1

    cdef int pop(self) noexcept nogil:
        self.n_open -= 1
        cdef int best = self.heap[0], moving = self.heap[self.n_open], at = 0, child = 1
        while child < self.n_open:
            child += (child + 1 < self.n_open
                      and self.nodes[self.heap[child + 1]].rank < self.nodes[self.heap[child]].rank)
            if self.nodes[self.heap[child]].rank >= self.nodes[moving].rank:
                break
            self.heap[at], at, child = self.heap[child], child, 2 * child + 1
        self.heap[at] = moving
        return best


def route(Land land not None, door, bint is_queue, int least):
    """A cheap way of at least `least` tiles from a door to a path that guests can reach, or None.

    The door is (x, y, z, the way out). The result is the tiles, as (x, y, z, heading, slope), and
    the direction of the park's path from the last.
    """
    cdef Router router = Router(land, is_queue, least)
    cdef int x, y, z, heading, at
    x, y, z, heading = door
    with nogil:
        at = router.run(x, y, z, heading & 3)
    if at < 0:
        return None
    tiles, joins = [], router.nodes[at].joins
    while at:
        node = router.nodes[at]
        tiles.append((node.x, node.y, node.z, node.heading, node.slope))
        at = node.parent
    return tiles[::-1], joins


def path_price(Land land not None, int x, int y, int z):
    """Of one tile with its supports, in tenths of a pound."""
    return base_price(&land.terrain, x, y, z)
