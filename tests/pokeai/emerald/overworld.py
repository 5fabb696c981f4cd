"""A stand-in for the game's overworld: maps drawn as text, in which buttons move the player."""

from pokeai.console.emulator import Button
from pokeai.emerald.cartridge import addresses as at
from tests.pokeai.emerald.stand_in import HEAP, SAVE_1, Console, pack
from tests.pokeai.emerald.text_maps import LEGEND

_WAYS = {Button.DOWN: (0, 1), Button.UP: (0, -1), Button.LEFT: (-1, 0), Button.RIGHT: (1, 0)}


def person(local_id, tile, graphics=1, movement=0, script=0, is_trainer=False):
    form = "BBxxhhBBxxHHIHxx"
    return pack(form, local_id, graphics, *tile, 3, movement, is_trainer, 0, script, 0)


class Overworld(Console):
    """`on_a` and `on_step` hold the scene that a tile plays; `trail` is where the player went."""

    def __init__(self):
        super().__init__()
        self.on_a, self.on_step, self.trail, self.people = {}, {}, [], {}
        self._maps = {}

    def draw(self, place, picture, people=(), warps=(), signs=()):
        """Each warp is a tile and a map, and leads to the first warp there."""
        kinds = [[LEGEND[mark] for mark in row] for row in picture.split()]
        cells = [[b | solid << 10 | level << 12 for b, level, solid in row] for row in kinds]
        records = [pack("hhBBH", *tile, 0, 0, to) for tile, to in warps]
        self.rom.add_map(place, cells, (people, records, (), signs))
        self._maps[place] = picture.split(), cells, people, dict(warps)
        return self

    def start(self, place, tile):
        self._enter(place, tile)
        self.play(self._overworld())
        return self

    def move_person(self, local_id, tile):
        self.people[local_id] = tile
        self.stand(local_id, self.place, tile, local_id)

    def _enter(self, place, tile):
        self.place, self.facing, self.people = place, 1, {}
        self._rows, cells, people, self._warps = self._maps[place]
        width = len(cells[0]) + 15  # the game surrounds a map with strips of its neighbours
        self.put(at.LIVE_LAYOUT, "3I", width, len(cells) + 14, HEAP)
        for y, row in enumerate(cells):
            self.put(HEAP + 2 * (width * (y + 7) + 7), f"{len(row)}H", *row)
        self.put(SAVE_1 + 0x32, "H", place % 256 + 1)
        self.write(SAVE_1 + 0xC70, b"".join(people))
        for template in people:
            self.move_person(template[0], (template[4], template[6]))
        self._arrive(tile)

    def _mark(self, tile):
        x, y = tile
        return self._rows[y][x] if 0 <= y < len(self._rows) and 0 <= x < len(self._rows[0]) else "#"

    def _arrive(self, tile):
        self.tile = tile
        self.stand(0, self.place, tile, facing=self.facing, behaviour=LEGEND[self._mark(tile)][0])

    def _ahead(self, distance=1):
        dx, dy = list(_WAYS.values())[self.facing - 1]
        return self.tile[0] + dx * distance, self.tile[1] + dy * distance

    def _overworld(self):
        while True:
            pressed = yield
            way = next((n for n, button in enumerate(_WAYS, 1) if self.held & button), None)
            if pressed & Button.A:
                yield from self._scene(
                    self.on_a, self._ahead(1 + (self._mark(self._ahead()) == "c"))
                )
            elif way and way != self.facing:
                self.facing = way
                self._arrive(self.tile)
            elif way:
                yield from self._walk()

    def _walk(self):
        tile = self._ahead(2 if (self._mark(self._ahead()), self.facing) == ("v", 1) else 1)
        if self._mark(tile) in "#vc~" or tile in self.people.values():
            return
        self._arrive(tile)
        self.trail.append(tile)
        self.put(at.PLAYER_AVATAR + 3, "B", 1)
        yield from self.pause(7)
        self.put(at.PLAYER_AVATAR + 3, "B", 0)
        if (place := self._warps.get(tile)) is not None:
            self.lock()
            yield from self.pause(20)
            self._enter(place, next(iter(self._maps[place][3])))
            self.lock(False)
        yield from self._scene(self.on_step, self.tile)

    def _scene(self, scenes, tile):
        if scene := scenes.get(tile):
            self.lock()
            yield from scene()
            self.lock(False)
