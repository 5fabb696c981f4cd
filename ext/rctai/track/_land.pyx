"""Ground and obstacles, tile by tile, for the building rules, the price and the rating."""

cimport cython
from libc.stdlib cimport free, malloc

cdef enum:
    MAX_SIDE = 1024  # the game's largest map is 1,001 tiles a side
    MAX_STEPS = 30000  # heights are kept in 16 bits


def turned(int x, int y, int direction):
    """An offset given for direction 0, as it lies in another direction."""
    return ((x, y), (y, -x), (-x, -y), (-y, x))[direction & 3]


cdef int check_height(int z) except? -1:
    if not -MAX_STEPS < z < MAX_STEPS:
        raise ValueError(f"heights on land are within {MAX_STEPS} steps of the track's start")
    return z


@cython.final
cdef class Land:
    """The tiles within `bounds`, which is (x0, y0, x1, y1), ends included.

    `ground` is one height for flat land, or `ground[x - x0][y - y0]`. `obstacles` holds
    (x, y, low, high); those beyond the bounds are in nobody's way, and are left out.
    """

    def __cinit__(self, bounds, ground, obstacles=()):
        cdef Terrain* land = &self.terrain
        cdef int i, tile
        x0, y0, x1, y1 = bounds
        if not (0 <= x1 - x0 < MAX_SIDE and 0 <= y1 - y0 < MAX_SIDE):
            raise ValueError(f"land is 1 to {MAX_SIDE} tiles a side")
        land.x0, land.y0, land.size_x, land.size_y = x0, y0, x1 - x0 + 1, y1 - y0 + 1
        if isinstance(ground, int):
            ground = [[ground] * land.size_y] * land.size_x
        if [len(row) for row in ground] != [land.size_y] * land.size_x:
            raise ValueError(f"this land's ground is {land.size_x} rows of {land.size_y} heights")
        obstacles = list(obstacles)
        land.tiles = <Tile*>malloc(land.size_x * land.size_y * sizeof(Tile))
        land.obstacles = <Obstacle*>malloc((len(obstacles) + 1) * sizeof(Obstacle))
        if land.tiles == NULL or land.obstacles == NULL:
            raise MemoryError

        land.lowest, land.highest = MAX_STEPS, -MAX_STEPS
        for tile in range(land.size_x * land.size_y):
            i = check_height(ground[tile // land.size_y][tile % land.size_y])
            land.tiles[tile] = Tile(i, NO_OBSTACLE)
            land.lowest, land.highest = min(land.lowest, i), max(land.highest, i)
        for i, (x, y, low, high) in enumerate(obstacles):
            tile = tile_at(land, x, y)
            if tile != NO_TILE and low < high:
                land.obstacles[i] = Obstacle(land.tiles[tile].obstacle, check_height(low),
                                             check_height(high))
                land.tiles[tile].obstacle = i

    def __dealloc__(self):
        free(self.terrain.tiles)
        free(self.terrain.obstacles)

    def __reduce__(self):
        return Land, self._parts(0, 0, 0, 0)

    @property
    def bounds(self):
        cdef const Terrain* land = &self.terrain
        return land.x0, land.y0, land.x0 + land.size_x - 1, land.y0 + land.size_y - 1

    def ground(self, int x, int y):
        return ground_at(&self.terrain, x, y)

    def obstacles(self, int x, int y):
        """(low, high) of everything on a tile, from the lowest up."""
        cdef int tile = tile_at(&self.terrain, x, y)
        cdef int32_t at = NO_OBSTACLE if tile == NO_TILE else self.terrain.tiles[tile].obstacle
        found = []
        while at != NO_OBSTACLE:
            found.append((self.terrain.obstacles[at].low, self.terrain.obstacles[at].high))
            at = self.terrain.obstacles[at].next
        return sorted(found)

    def seen_from(self, origin):
        """The same land, for a track that starts at `origin`: (x, y, z, direction)."""
        return Land(*self._parts(*origin))

    def _parts(self, int x, int y, int z, int direction):
        x0, y0, x1, y1 = self.bounds
        (u0, u1), (v0, v1) = map(sorted, zip(turned(x0 - x, y0 - y, -direction),
                                             turned(x1 - x, y1 - y, -direction)))
        ground, obstacles = [], []
        for u in range(u0, u1 + 1):
            ground.append([])
            for v in range(v0, v1 + 1):
                dx, dy = turned(u, v, direction)
                ground[u - u0].append(self.ground(x + dx, y + dy) - z)
                for low, high in self.obstacles(x + dx, y + dy):
                    obstacles.append((u, v, low - z, high - z))
        return (u0, v0, u1, v1), ground, obstacles
