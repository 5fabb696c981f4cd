"""Ground, water and things, tile by tile, for the building rules, the price and the rating."""

cimport cython
from libc.stdlib cimport calloc, free

cdef enum:
    MAX_SIDE = 1024  # the game's largest map is 1,001 tiles a side
    MAX_STEPS = 30000  # heights are kept in 16 bits
    VIEW = 5  # tiles each way from a station, in which its scenery counts
    STEEP = 16  # in a slope, beside a bit for each raised corner

cdef enum:  # the columns of a row of things, in the order of Thing in land.py
    X, Y, LOW, HIGH, KIND, QUARTERS, DIRECTION, FLAGS, PRICE
    N_COLUMNS

cdef enum:  # the layers of a surface
    GROUND, SLOPE, WATER, ACCESS
    N_LAYERS

cdef int[4] COS = [1, 0, -1, 0]
cdef int[4] SIN = [0, 1, 0, -1]

NO_WATER = DRY


def turned(int x, int y, int direction):
    """An offset given for direction 0, as it lies in another direction."""
    return ((x, y), (y, -x), (-x, -y), (-y, x))[direction & 3]


cdef int check_height(int z) except? -1:
    if not -MAX_STEPS < z < MAX_STEPS:
        raise ValueError(f"heights on land are within {MAX_STEPS} steps of the track's start")
    return z


cdef Tile tile_of(int ground, int slope, int water, int access) except *:
    cdef Tile tile
    cdef int i, rise
    tile.ground, tile.water = check_height(ground), DRY if water == DRY else check_height(water)
    tile.access, tile.thing, tile.scenery_near = access, NO_THING, 0
    for i in range(4):  # on a steep tile, the corner opposite the lowest is twice as high
        rise = 4 if slope & STEEP and not slope >> (i ^ 2) & 1 else 2
        tile.corners[i] = rise * (slope >> i & 1)
    return tile


cdef Thing thing_of(const int* row) except *:
    return Thing(NO_THING, check_height(row[<int>LOW]), check_height(row[<int>HIGH]),
                 row[<int>PRICE], row[<int>KIND], row[<int>QUARTERS] & 15, row[<int>DIRECTION] & 3,
                 row[<int>FLAGS])


@cython.final
cdef class Land:
    """The tiles within `bounds`, which is (x0, y0, x1, y1), ends included.

    `ground` is one height for flat land, or `ground[x - x0][y - y0]`. `obstacles` holds
    (x, y, low, high); those beyond the bounds are in nobody's way, and are left out.
    """

    def __init__(self, bounds, ground, obstacles=()):
        cdef Terrain* land = &self.terrain
        cdef int tile
        obstacles = list(obstacles)
        self.allocate(bounds, len(obstacles))
        if isinstance(ground, int):
            ground = [[ground] * land.size_y] * land.size_x
        if [len(row) for row in ground] != [land.size_y] * land.size_x:
            raise ValueError(f"this land's ground is {land.size_x} rows of {land.size_y} heights")
        for tile in range(land.size_x * land.size_y):
            land.tiles[tile] = tile_of(ground[tile // land.size_y][tile % land.size_y], 0, DRY,
                                       OWNED)
        for x, y, low, high in obstacles:
            tile = tile_at(land, x, y)
            if tile != NO_TILE and low < high:
                self.put(&land.tiles[tile], Thing(NO_THING, check_height(low), check_height(high),
                                                  0, RESERVED, 15, 0, 0))
        self.survey()

    @staticmethod
    def of_park(corner, const int[:, :, ::1] surface not None, const int[:, ::1] things not None,
                int headroom, int ceiling):
        """`surface[x][y]` is ground, slope, water and access, and a thing is a land.Thing."""
        cdef Land self = Land.__new__(Land)
        cdef Terrain* land = &self.terrain
        cdef const int* layers
        cdef int i, tile
        if surface.shape[2] != N_LAYERS or things.shape[1] != N_COLUMNS:
            raise ValueError(f"land has {N_LAYERS} layers, and a thing {N_COLUMNS} columns")
        x0, y0 = corner
        self.allocate((x0, y0, x0 + surface.shape[0] - 1, y0 + surface.shape[1] - 1),
                      things.shape[0])
        land.headroom, land.ceiling = headroom, ceiling
        for tile in range(land.size_x * land.size_y):
            layers = &surface[tile // land.size_y, tile % land.size_y, 0]
            land.tiles[tile] = tile_of(layers[<int>GROUND], layers[<int>SLOPE], layers[<int>WATER],
                                       layers[<int>ACCESS])
        for i in range(things.shape[0]):
            tile = tile_at(land, things[i, <int>X], things[i, <int>Y])
            if tile != NO_TILE:
                self.put(&land.tiles[tile], thing_of(&things[i, 0]))
        self.survey()
        self.count_scenery()
        return self

    cdef void allocate(self, bounds, Py_ssize_t n_things) except *:
        cdef Terrain* land = &self.terrain
        x0, y0, x1, y1 = bounds
        if not (0 <= x1 - x0 < MAX_SIDE and 0 <= y1 - y0 < MAX_SIDE):
            raise ValueError(f"land is 1 to {MAX_SIDE} tiles a side")
        if land.tiles != NULL:
            raise ValueError("land cannot be made twice")
        land.tiles = <Tile*>calloc((x1 - x0 + 1) * (y1 - y0 + 1), sizeof(Tile))
        land.things = <Thing*>calloc(n_things + 1, sizeof(Thing))
        if land.tiles == NULL or land.things == NULL:
            raise MemoryError
        land.x0, land.y0, land.size_x, land.size_y = x0, y0, x1 - x0 + 1, y1 - y0 + 1
        land.headroom = land.ceiling = MAX_STEPS

    cdef void put(self, Tile* tile, Thing thing) noexcept nogil:
        thing.next, tile.thing = tile.thing, self.n_things
        self.terrain.things[self.n_things] = thing
        self.n_things += 1

    cdef void survey(self) noexcept nogil:
        """Works out what follows from the tiles and things."""
        cdef Terrain* land = &self.terrain
        cdef Tile* tile
        cdef int i, corner
        land.lowest, land.highest, land.is_bare = MAX_STEPS, -MAX_STEPS, True
        for i in range(land.size_x * land.size_y):
            tile = &land.tiles[i]
            land.lowest = min(land.lowest, tile.ground)
            land.highest = max(land.highest, tile.ground)
            land.is_bare &= tile.water == DRY and not tile.scenery_near
            tile.dry_top = tile.water
            for corner in range(4):
                tile.dry_top = max(tile.dry_top, tile.ground + tile.corners[corner])
        land.is_bare &= land.lowest == land.highest
        for i in range(self.n_things):
            land.is_bare &= land.things[i].kind == RESERVED

    cdef void count_scenery(self) noexcept nogil:
        cdef Terrain* land = &self.terrain
        cdef int x, y, u, v, at, count
        for x in range(land.size_x):
            for y in range(land.size_y):
                count, at = 0, land.tiles[x * land.size_y + y].thing
                while at != NO_THING:
                    count, at = count + (land.things[at].kind == SCENERY), land.things[at].next
                if not count:
                    continue
                for u in range(max(x - VIEW, 0), min(x + VIEW + 1, land.size_x)):
                    for v in range(max(y - VIEW, 0), min(y + VIEW + 1, land.size_y)):
                        at = u * land.size_y + v
                        land.tiles[at].scenery_near = min(land.tiles[at].scenery_near + count, 255)

    def __dealloc__(self):
        free(self.terrain.tiles)
        free(self.terrain.things)

    def __reduce__(self):
        import numpy as np

        cdef const Terrain* land = &self.terrain
        cdef int i, slope, corner
        surface = np.empty((land.size_x * land.size_y, N_LAYERS), np.intc)
        for i in range(len(surface)):
            slope = 0
            for corner in range(4):
                slope |= (land.tiles[i].corners[corner] > 0) << corner
                slope |= STEEP * (land.tiles[i].corners[corner] > 2)
            surface[i] = land.tiles[i].ground, slope, land.tiles[i].water, land.tiles[i].access
        things = np.array(self.things(), np.intc).reshape(-1, N_COLUMNS)
        return _restored, ((land.x0, land.y0), surface.reshape(land.size_x, land.size_y, -1),
                           things, land.headroom, land.ceiling)

    @property
    def bounds(self):
        cdef const Terrain* land = &self.terrain
        return land.x0, land.y0, land.x0 + land.size_x - 1, land.y0 + land.size_y - 1

    def ground(self, int x, int y):
        return ground_at(&self.terrain, x, y)

    def corners(self, int x, int y):
        """The heights of a tile's corners: (+x, +y), (+x, -y), (-x, -y) and (-x, +y)."""
        cdef int i, tile = tile_at(&self.terrain, x, y), ground = ground_at(&self.terrain, x, y)
        return tuple([ground + (0 if tile == NO_TILE else self.terrain.tiles[tile].corners[i])
                      for i in range(4)])

    def water(self, int x, int y):
        """Its level, or None."""
        cdef int tile = tile_at(&self.terrain, x, y)
        if tile != NO_TILE and self.terrain.tiles[tile].water != DRY:
            return self.terrain.tiles[tile].water

    def things(self):
        """Everything on the land, with the fields of a land.Thing."""
        cdef const Terrain* land = &self.terrain
        cdef const Thing* thing
        cdef int tile, at
        found = []
        for tile in range(land.size_x * land.size_y):
            at = land.tiles[tile].thing
            while at != NO_THING:
                thing, at = &land.things[at], land.things[at].next
                found.append((land.x0 + tile // land.size_y, land.y0 + tile % land.size_y,
                              thing.low, thing.high, thing.kind, thing.quarters, thing.direction,
                              thing.flags, thing.price))
        return found

    def obstacles(self, int x, int y):
        """(low, high) of everything on a tile, from the lowest up."""
        cdef int tile = tile_at(&self.terrain, x, y)
        cdef int32_t at = NO_THING if tile == NO_TILE else self.terrain.tiles[tile].thing
        found = []
        while at != NO_THING:
            found.append((self.terrain.things[at].low, self.terrain.things[at].high))
            at = self.terrain.things[at].next
        return sorted(found)

    def seen_from(self, origin, bounds=None, added=()):
        """The same land, for a track that starts at `origin`: (x, y, z, direction).

        `bounds` cuts it down, and `added` things stand on it too; both are in the new frame.
        """
        cdef const Terrain* land = &self.terrain
        cdef Land seen = Land.__new__(Land)
        cdef Terrain* view = &seen.terrain
        cdef Tile* tile
        cdef Thing thing
        cdef int[N_COLUMNS] row
        cdef int x, y, z, turn, i, u, v, at, source, corner
        x, y, z, turn = origin
        turn, z, added = turn & 3, check_height(z), list(added)
        if bounds is None:
            x0, y0, x1, y1 = self.bounds
            (u0, u1), (v0, v1) = map(sorted, zip(turned(x0 - x, y0 - y, -turn),
                                                 turned(x1 - x, y1 - y, -turn)))
            bounds = u0, v0, u1, v1
        seen.allocate(bounds, self.n_things + len(added))
        view.headroom, view.ceiling = land.headroom, land.ceiling - z
        for i in range(view.size_x * view.size_y):
            u, v, tile = view.x0 + i // view.size_y, view.y0 + i % view.size_y, &view.tiles[i]
            source = tile_at(land, x + u * COS[turn] + v * SIN[turn],
                             y + v * COS[turn] - u * SIN[turn])
            if source == NO_TILE:
                tile[0] = tile_of(land.lowest - z, 0, DRY, FORBIDDEN)
                continue
            tile[0] = land.tiles[source]
            tile.ground = check_height(tile.ground - z)
            tile.water = DRY if tile.water == DRY else check_height(tile.water - z)
            for corner in range(4):
                tile.corners[corner] = land.tiles[source].corners[corner + turn & 3]
            at, tile.thing = tile.thing, NO_THING
            while at != NO_THING:
                thing, at = land.things[at], land.things[at].next
                thing.low, thing.high = check_height(thing.low - z), check_height(thing.high - z)
                thing.quarters = (thing.quarters >> turn | thing.quarters << 4 - turn) & 15
                thing.direction = thing.direction - turn & 3
                seen.put(tile, thing)
        for fields in added:
            row = fields
            at = tile_at(view, row[<int>X], row[<int>Y])
            if at != NO_TILE:
                seen.put(&view.tiles[at], thing_of(row))
        seen.survey()
        return seen

    def cleared(self, boxes):
        """The land without the removable things in each (x, y, low, high, quarters), and the price.

        The scenery round a station is counted anew, so the land should reach five tiles past it.
        """
        cdef Land after = self.seen_from((0, 0, 0, 0))
        cdef Terrain* land = &after.terrain
        cdef int32_t* link
        cdef int tile, low, high, quarters, price = 0
        for x, y, low, high, quarters in boxes:
            tile = tile_at(land, x, y)
            if tile == NO_TILE:
                continue
            link = &land.tiles[tile].thing
            while link[0] != NO_THING:
                if land.things[link[0]].flags & REMOVABLE and meets(&land.things[link[0]], low,
                                                                    high, quarters):
                    price += land.things[link[0]].price
                    link[0] = land.things[link[0]].next
                else:
                    link = &land.things[link[0]].next
        for tile in range(land.size_x * land.size_y):
            land.tiles[tile].scenery_near = 0
        after.count_scenery()
        return after, price


def _restored(*parts):
    return Land.of_park(*parts)
