"""A* on a four-connected grid.

A tile is `y << shift | x`. A node is a tile and the level that the walker carries, which matters
only on bridges: `level * n_tiles + tile` there, and the bare tile everywhere else.

The estimate is the distance to the goals' bounding box at the cheapest tile's cost. It never drops
by more than a step costs, so a node's first route is its best, and no table of costs is needed:
one byte per node says how it was reached. A step that leaves the estimated total `f` unchanged
goes straight on a stack. Only detours pay for the heap, which is touched when the stack runs dry.
"""

cimport cython
from cpython.list cimport PyList_New, PyList_SET_ITEM
from cpython.ref cimport Py_INCREF
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t
from libc.stdlib cimport calloc, free, realloc
from libc.string cimport memcpy, memset

from pokeai.errors import PokeaiError

cdef enum:
    DOWN = 0  # sides in the order of pokeai.Side; `side ^ 1` is the opposite one
    UP = 1
    LEFT = 2
    RIGHT = 3
    JUMPS = 4  # a tile's moves: a bit per side for steps, then a bit per side for jumps

    ANY_LEVEL = 0
    BRIDGE = 15
    N_LEVELS = 16

    SIDE_MASK = 3  # a trail byte: the side moved to, two flags, then the level come from
    JUMPED = 4
    CLOSED = 8
    LEVEL_SHIFT = 4

    POCKET = 15  # the side of the square around a goal in which it may be found walled in
    SMALL_GRID = 1024  # tiles: so quickly searched that looking for pockets does not pay

    NOT_FOUND = -1
    NO_MEMORY = -2

cdef int[4] DX = [0, 0, -1, 1], DY = [1, -1, 0, 0]

cdef struct Terrain:
    int width, height, shift
    uint32_t n_tiles
    int offsets[4]
    int cheapest
    bint has_ledges
    uint8_t *moves
    uint16_t *costs
    uint8_t *elevations  # NULL unless there are bridges

cdef struct Layers:  # the caller's arrays, by y * width + x
    const uint16_t *costs
    const uint8_t *elevations
    const uint8_t *walls
    const uint8_t *ledges
    const uint8_t *exits

cdef struct Detour:
    int64_t f
    uint32_t node
    uint8_t trail

cdef struct Search:
    uint32_t start
    int left, right, top, bottom  # the goals' bounding box
    uint8_t *is_goal  # by tile; NULL if the box is the one goal
    uint8_t *trails  # by node; zero until the node is closed
    int64_t *distances  # by y * width + x; set instead of goals
    uint32_t *stack
    Detour *heap
    size_t n_stacked, n_heaped, n_expanded
    size_t capacity  # of each, so that the whole heap can move to the stack

# The search is compiled twice. Plain terrain has one cost, and no ledges or bridges.
cdef struct Plain:
    char unused

cdef struct Rough:
    char unused

ctypedef fused Kind:
    Plain
    Rough


cdef void allow_steps(const Terrain *t, Layers a, int side) noexcept nogil:
    """Has no branches, so that the compiler takes a vector of tiles at a time."""
    cdef Py_ssize_t x, y, here, there, width = t.width, dx = DX[side], dy = DY[side]
    cdef uint8_t way = 1 << side, way_back = 1 << (side ^ 1)
    cdef uint8_t *row
    for y in range(max(0, -dy), t.height - max(0, dy)):
        row = &t.moves[y << t.shift]
        for x in range(max(0, -dx), width - max(0, dx)):
            here, there = y * width + x, (y + dy) * width + x + dx
            row[x] |= way & a.exits[here] & ~a.walls[here] & -(
                (a.costs[there] != 0)
                & (a.ledges[there] == 0)
                & (a.walls[there] & way_back == 0)
                & levels_join(a.elevations[here], a.elevations[there])
            )


cdef void allow_jumps(const Terrain *t, Layers a, int side) noexcept nogil:
    cdef Py_ssize_t x, y, here, ahead = DY[side] * t.width + DX[side]
    for y in range(t.height):
        for x in range(t.width):
            here = y * t.width + x
            if (
                on_grid(t, x + 2 * DX[side], y + 2 * DY[side])
                and (a.exits[here] & a.ledges[here + ahead]) >> side & 1
                and a.costs[here + 2 * ahead]
                and not a.ledges[here + 2 * ahead]
            ):
                t.moves[y << t.shift | x] |= 1 << (JUMPS + side)


cdef inline Search new_search(int left, int right, int top, int bottom) noexcept nogil:
    cdef Search s
    memset(&s, 0, sizeof(s))
    s.left, s.right, s.top, s.bottom = left, right, top, bottom
    return s


cdef inline void push(Search *s, Detour detour) noexcept nogil:
    cdef size_t i = s.n_heaped
    s.n_heaped += 1
    while i and s.heap[(i - 1) >> 1].f > detour.f:
        s.heap[i] = s.heap[(i - 1) >> 1]
        i = (i - 1) >> 1
    s.heap[i] = detour


cdef inline Detour pop(Search *s) noexcept nogil:
    s.n_heaped -= 1
    cdef Detour first = s.heap[0], last = s.heap[s.n_heaped]
    cdef size_t i = 0, child = 1
    while child < s.n_heaped:
        child += s.heap[child + 1].f < s.heap[child].f  # the slot past the end still holds `last`
        if s.heap[child].f >= last.f:
            break
        s.heap[i] = s.heap[child]
        i, child = child, 2 * child + 1
    s.heap[i] = last
    return first


cdef inline bint make_room(Search *s) noexcept nogil:
    """For the four neighbours of one node."""
    if s.n_stacked + s.n_heaped + 4 <= s.capacity:
        return True
    cdef size_t capacity = 4 * s.capacity + 64
    cdef uint32_t *stack = <uint32_t *>realloc(s.stack, capacity * sizeof(uint32_t))
    if not stack:
        return False
    s.stack = stack
    cdef Detour *heap = <Detour *>realloc(s.heap, capacity * sizeof(Detour))
    if not heap:
        return False
    s.heap, s.capacity = heap, capacity
    return True


cdef inline int outside(int value, int low, int high) noexcept nogil:
    return max(low - value, value - high, 0)


cdef inline void offer(Search *s, int64_t f, Detour detour) noexcept nogil:
    if s.trails[detour.node]:
        return
    if detour.f == f:
        s.trails[detour.node] = detour.trail
        s.stack[s.n_stacked] = detour.node
        s.n_stacked += 1
    else:
        push(s, detour)


cdef inline void step(
    const Terrain *t, Search *s, int64_t f, uint32_t tile, int side, bint nearer
) noexcept nogil:
    """A move on plain terrain, where a step away from the goals must also be walked back."""
    if t.moves[tile] >> side & 1:
        offer(s, f, Detour(f if nearer else f + 2, tile + t.offsets[side], CLOSED | side))


cdef inline void move(
    const Terrain *t, Search *s, int64_t f, uint32_t tile, int layer, int side
) noexcept nogil:
    cdef bint jumps = t.moves[tile] >> (JUMPS + side) & 1
    if not (jumps or t.moves[tile] >> side & 1):
        return
    cdef uint32_t target = tile + t.offsets[side]
    cdef int64_t cost = t.costs[target]
    if jumps:
        target += t.offsets[side]
        cost += t.costs[target]
    cost += <int64_t>t.cheapest * (steps_left(t, s, target) - steps_left(t, s, tile))

    cdef int level
    if t.elevations:
        level = layer if t.elevations[tile] == BRIDGE else t.elevations[tile]
        if t.elevations[target] == BRIDGE:
            target += level * t.n_tiles
        elif not (jumps or levels_join(level, t.elevations[target])):
            return
    offer(s, f, Detour(f + cost, target, CLOSED | side | jumps * JUMPED | layer << LEVEL_SHIFT))


cdef inline int steps_left(const Terrain *t, const Search *s, uint32_t tile) noexcept nogil:
    return outside(column(t, tile), s.left, s.right) + outside(tile >> t.shift, s.top, s.bottom)


cdef inline bint on_grid(const Terrain *t, Py_ssize_t x, Py_ssize_t y) noexcept nogil:
    return 0 <= x < t.width and 0 <= y < t.height


cdef inline int column(const Terrain *t, uint32_t tile) noexcept nogil:
    return tile & ((1 << t.shift) - 1)


cdef inline bint levels_join(uint8_t a, uint8_t b) noexcept nogil:
    return (a == b) | (a == ANY_LEVEL) | (b == ANY_LEVEL) | (a == BRIDGE) | (b == BRIDGE)


cdef int64_t explore(Kind *_kind, Terrain t, Search *search) noexcept nogil:
    """Returns the first goal node closed, NOT_FOUND or NO_MEMORY."""
    # Local copies stay in registers, which writes through a byte pointer would otherwise evict.
    cdef Search s = search[0]
    cdef int64_t f = 0, found = NOT_FOUND
    cdef uint32_t node, tile
    cdef int x, y, side, layer = 0
    cdef Detour detour = Detour(0, s.start, CLOSED)

    if not make_room(&s):
        found = NO_MEMORY
    else:
        s.trails[s.start] = 0  # the walker may be listed among the people in the way
        offer(&s, f, detour)

    while found == NOT_FOUND and (s.n_stacked or s.n_heaped):
        if not s.n_stacked:
            f = s.heap[0].f
            while s.n_heaped and s.heap[0].f == f:
                offer(&s, f, pop(&s))
            continue
        if not make_room(&s):
            found = NO_MEMORY
            break

        s.n_stacked -= 1
        s.n_expanded += 1
        node = tile = s.stack[s.n_stacked]
        if Kind is Rough and t.elevations:
            layer, tile = node // t.n_tiles, node % t.n_tiles
        x, y = column(&t, tile), tile >> t.shift

        if Kind is Rough and s.distances:
            if s.distances[y * t.width + x] < 0:
                s.distances[y * t.width + x] = f
        elif s.left <= x <= s.right and s.top <= y <= s.bottom:
            if not s.is_goal or s.is_goal[tile]:
                found = node
                break

        if Kind is Plain:
            step(&t, &s, f, tile, DOWN, y < s.top)
            step(&t, &s, f, tile, UP, y > s.top)
            step(&t, &s, f, tile, LEFT, x > s.left)
            step(&t, &s, f, tile, RIGHT, x < s.left)
        else:
            for side in range(4):
                move(&t, &s, f, tile, layer, side)

    free(s.stack)
    free(s.heap)
    search.n_expanded = s.n_expanded
    return found


cdef bint is_walled_in(const Terrain *t, const Search *s) noexcept nogil:
    """Floods backwards from the one goal, which saves a search of all that the start can reach.

    Going depth first, it gets out of the square within a few steps wherever the land is open.
    """
    cdef uint16_t seen[POCKET]  # a bit per tile of the square
    cdef uint32_t stack[POCKET * POCKET]
    cdef uint32_t tile, source, start = tile_of(t, s.start)
    cdef int way, reach, x, y, n_stacked = 1
    cdef int left = s.left - POCKET // 2, top = s.top - POCKET // 2
    memset(seen, 0, sizeof(seen))
    seen[POCKET // 2] = 1 << POCKET // 2
    stack[0] = s.top << t.shift | s.left
    while n_stacked:
        n_stacked -= 1
        tile = stack[n_stacked]
        if tile == start:
            return False
        for way in range(2 * JUMPS if t.has_ledges else JUMPS):
            reach = 1 + way // JUMPS
            x = column(t, tile) - reach * DX[way % JUMPS]
            y = <int>(tile >> t.shift) - reach * DY[way % JUMPS]
            source = tile - reach * t.offsets[way % JUMPS]
            if not (on_grid(t, x, y) and t.moves[source] >> way & 1):
                continue
            if source != start and (s.trails[source] or not t.costs[source]):
                continue
            x, y = x - left, y - top
            if not (0 <= x < POCKET and 0 <= y < POCKET):
                return False
            if not seen[y] >> x & 1:
                seen[y] |= 1 << x
                stack[n_stacked] = source
                n_stacked += 1
    return True


cdef inline uint32_t previous(const Terrain *t, const Search *s, uint32_t node) noexcept nogil:
    cdef uint8_t trail = s.trails[node]
    cdef int offset = t.offsets[trail & SIDE_MASK] * (2 if trail & JUMPED else 1)
    return tile_of(t, node) - offset + (trail >> LEVEL_SHIFT) * t.n_tiles


cdef inline uint32_t tile_of(const Terrain *t, uint32_t node) noexcept nogil:
    return node if node < t.n_tiles else node % t.n_tiles


@cython.final
cdef class Graph:
    """The moves that a grid allows. It never changes, so threads may search it at once."""

    cdef Terrain terrain
    cdef bint is_plain
    cdef readonly size_t n_expanded  # by the latest search

    def __cinit__(
        self,
        const uint16_t[:, ::1] costs not None,
        const uint8_t[:, ::1] elevations not None,
        const uint8_t[:, ::1] walls not None,
        const uint8_t[:, ::1] ledges not None,
        const uint8_t[:, ::1] exits not None,
    ):
        """Takes arrays of one shape, checked by pokeai.Grid. A cost of zero marks a solid tile."""
        cdef Terrain *t = &self.terrain
        cdef Layers layers = Layers(
            &costs[0, 0], &elevations[0, 0], &walls[0, 0], &ledges[0, 0], &exits[0, 0]
        )
        cdef Py_ssize_t i, y
        cdef int side
        cdef uint16_t below_cheapest = 0xFFFF, dearest = 0  # zero, less one, wraps out of the way
        cdef uint8_t has_bridges = False, has_ledges = False
        t.height, t.width = costs.shape[0], costs.shape[1]
        t.shift = (<object>(t.width - 1)).bit_length()
        t.n_tiles = t.height << t.shift
        t.offsets[:] = [1 << t.shift, -(1 << t.shift), -1, 1]
        t.moves = <uint8_t *>calloc(t.n_tiles, 1)
        t.costs = <uint16_t *>calloc(t.n_tiles, 2)
        t.elevations = <uint8_t *>calloc(t.n_tiles, 1)
        if not (t.moves and t.costs and t.elevations):
            raise MemoryError

        with nogil:
            for y in range(t.height):
                memcpy(&t.costs[y << t.shift], &costs[y, 0], 2 * t.width)
                memcpy(&t.elevations[y << t.shift], &elevations[y, 0], t.width)
            for i in range(t.height * t.width):
                has_bridges |= layers.elevations[i] == BRIDGE
                has_ledges |= layers.ledges[i]
                below_cheapest = min(below_cheapest, <uint16_t>(layers.costs[i] - 1))
                dearest = max(dearest, layers.costs[i])
            for side in range(4):
                allow_steps(t, layers, side)
                if has_ledges:
                    allow_jumps(t, layers, side)

        t.cheapest, t.has_ledges = below_cheapest + 1, has_ledges
        if not has_bridges:
            free(t.elevations)
            t.elevations = NULL
        self.is_plain = dearest <= t.cheapest and not (has_ledges or has_bridges)

    def __dealloc__(self):
        free(self.terrain.moves)
        free(self.terrain.costs)
        free(self.terrain.elevations)

    cdef int64_t tile_at(self, point, bint required) except -2:
        cdef Py_ssize_t x, y
        try:
            x, y = point
        except (TypeError, ValueError, OverflowError):
            raise PokeaiError(f"a tile is two whole numbers, (x, y), not {point!r}") from None
        if on_grid(&self.terrain, x, y):
            return y << self.terrain.shift | x
        if required:
            raise PokeaiError(
                f"({x}, {y}) is off the grid, which is {self.terrain.width} wide "
                f"and {self.terrain.height} high"
            )
        return -1

    cdef int begin(self, Search *s, start, blocked, int level) except -1:
        cdef Terrain *t = &self.terrain
        cdef int layer, n_layers = N_LEVELS if t.elevations else 1
        cdef int64_t tile
        if not 0 <= level < N_LEVELS:
            raise PokeaiError(f"a level is from 0 to {BRIDGE}, not {level}")
        s.start = self.tile_at(start, True)
        if t.elevations and t.elevations[s.start] == BRIDGE:
            s.start += level % BRIDGE * t.n_tiles
        s.trails = <uint8_t *>calloc(t.n_tiles, n_layers)
        if not s.trails:
            raise MemoryError
        for point in blocked:
            tile = self.tile_at(point, False)
            for layer in range(n_layers if tile >= 0 else 0):
                s.trails[layer * t.n_tiles + tile] = CLOSED
        return 0

    cdef int64_t run(self, Search *s) except NO_MEMORY:
        cdef int64_t found
        with nogil:
            if self.is_plain and not s.is_goal and not s.distances:
                found = explore(<Plain *>NULL, self.terrain, s)
            else:
                found = explore(<Rough *>NULL, self.terrain, s)
        if found == NO_MEMORY:
            raise MemoryError
        self.n_expanded = s.n_expanded
        return found

    cdef list trace(self, const Search *s, uint32_t goal):
        cdef Terrain *t = &self.terrain
        cdef Py_ssize_t i, length = 1
        cdef uint32_t tile, node = goal
        while node != s.start:
            node = previous(t, s, node)
            length += 1
        path = PyList_New(length)
        node = goal
        for i in reversed(range(length)):
            tile = tile_of(t, node)
            point = (column(t, tile), tile >> t.shift)
            Py_INCREF(point)
            PyList_SET_ITEM(path, i, point)
            node = previous(t, s, node)
        return path

    def nearest(self, start, tuple goals not None, blocked, int level):
        cdef Terrain *t = &self.terrain
        cdef Search s = new_search(t.width, -1, t.height, -1)
        cdef int64_t found
        cdef uint32_t tile
        try:
            self.begin(&s, start, blocked, level)
            if len(goals) > 1:
                s.is_goal = <uint8_t *>calloc(t.n_tiles, 1)
                if not s.is_goal:
                    raise MemoryError
            for goal in goals:
                tile = self.tile_at(goal, True)
                if tile != tile_of(t, s.start) and (s.trails[tile] or not t.costs[tile]):
                    continue
                s.left, s.right = min(s.left, column(t, tile)), max(s.right, column(t, tile))
                s.top = min(s.top, <int>(tile >> t.shift))
                s.bottom = max(s.bottom, <int>(tile >> t.shift))
                if s.is_goal:
                    s.is_goal[tile] = True
            if s.right < 0 or (t.n_tiles > SMALL_GRID and not s.is_goal and is_walled_in(t, &s)):
                self.n_expanded = 0
                return None
            found = self.run(&s)
            return None if found == NOT_FOUND else self.trace(&s, found)
        finally:
            free(s.trails)
            free(s.is_goal)

    def measure(self, start, int64_t[:, ::1] distances not None, blocked, int level):
        """Fills in `distances`, which has the grid's shape and comes full of -1."""
        cdef Terrain *t = &self.terrain
        cdef Search s = new_search(0, t.width, 0, t.height)
        s.distances = &distances[0, 0]
        try:
            self.begin(&s, start, blocked, level)
            self.run(&s)
        finally:
            free(s.trails)
