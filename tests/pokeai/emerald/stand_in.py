"""A cartridge and a console with nothing in them but what a test puts there.

Records are laid out as the game's C structs declare them. Only the addresses of symbols come from
the code under test, and the tests on the real game check those.
"""

import struct
from collections import defaultdict

from pokeai.console.emulator import ROM, Button
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.tables import Tables

SAVE_1, SAVE_2, STORAGE, HEAP = 0x02025A00, 0x02024A54, 0x02029808, 0x02001000
KEY = 0x5EC2E7A1
MUDKIP, POTION, POKE_BALL, ORAN_BERRY = 283, 13, 4, 139
TACKLE, GROWL, MUD_SLAP, WATER_GUN, BIDE = 33, 45, 189, 55, 117
# Growth, attacks, effort and miscellany, in the order that each personality stores them.
_ORDERS = (
    "GAEM GAME GEAM GEMA GMAE GMEA AGEM AGME AEGM AEMG AMGE AMEG "
    "EGAM EGMA EAGM EAMG EMGA EMAG MGAE MGEA MAGE MAEG MEGA MEAG"
)
_POCKETS = (0x560, 0x650, 0x690, 0x790, 0x5D8)  # in the order of the bag's pages
_DEAF = 5  # frames for which a new menu drops presses, as it fades in


def pack(form, *values):
    return struct.pack("<" + form, *values)


def letters(text):
    codes = {" ": 0, "?": 0xAC}
    return bytes(codes.get(c, ord(c) + (0x7A if c.isupper() else 0x74)) for c in text) + b"\xff"


def record(personality=0, moves=(TACKLE, GROWL), species=MUDKIP, hp=18, genes=0, experience=135):
    """A level 5 Pokémon of a party, encrypted."""
    trainer = 0x1234ABCD
    parts = {
        "G": pack("HHIBBxx", species, ORAN_BERRY, experience, 0, 90),
        "A": pack("4H4B", *(*moves, 0, 0, 0)[:4], 35, 34, 33, 32),
        "E": pack("6B6x", 1, 2, 3, 4, 5, 6),
        "M": pack("4xI4x", genes),
    }
    plain = b"".join(parts[part] for part in _ORDERS.split()[personality % 24])
    checksum = sum(struct.unpack("<24H", plain)) % 0x10000
    words = (word ^ personality ^ trainer for word in struct.unpack("<12I", plain))
    box = pack("II10sBB7sBHH12I", personality, trainer, b"", 2, 2, b"", 0, checksum, 0, *words)
    return box + pack("IBB7H", 8, 5, 0xFF, hp, 20, 12, 10, 9, 11, 13)


class Rom(bytearray):
    """Knows one species, three items, and no map."""

    def __init__(self):
        super().__init__(0x620000)
        self._free = ROM + 0x1000
        entry = at.SPECIES_INFO + 28 * MUDKIP
        self.put(entry, "10B", 50, 70, 50, 40, 50, 50, 11, 11, 45, 65)
        self.put(entry + 0x13, "BxxBB", 3, 67, 6)
        self.put(at.SPECIES_NAMES + 11 * MUDKIP, "11s", letters("MUDKIP"))
        self.put(at.NATIONAL_NUMBERS + 2 * (MUDKIP - 1), "H", 258)
        learnset = ((1, TACKLE), (1, GROWL), (6, MUD_SLAP), (10, WATER_GUN), (15, BIDE))
        packed = pack("6H", *(level << 9 | move for level, move in learnset), 0xFFFF)
        self.put(at.LEARNSETS + 4 * MUDKIP, "I", self.store(packed))
        medium_slow = (6 * n**3 // 5 - 15 * n**2 + 100 * n - 140 for n in range(2, 101))
        self.put(at.EXPERIENCE_TABLES + 3 * 404, "101I", 0, 1, *medium_slow)
        for item, price, pocket in ((POTION, 300, 1), (POKE_BALL, 200, 2), (ORAN_BERRY, 20, 4)):
            self.put(at.ITEMS + 44 * item, "14sHH8xB", letters("ITEM"), item, price, pocket)
        self.put(at.ENCOUNTER_HEADERS, "B", 0xFF)

    def put(self, address, form, *values):
        struct.pack_into("<" + form, self, address - ROM, *values)

    def store(self, data):
        address, self._free = self._free, self._free + (len(data) + 7) // 4 * 4
        self.put(address, f"{len(data)}s", data)
        return address

    def add_map(self, place, cells, events=((),) * 4, links=(), scripts=b"", kind=1):
        """In either tileset, the behaviour of a metatile is the low byte of its number."""
        attributes = self.store(pack("512H", *(0x1000 | i & 0xFF for i in range(512))))
        tileset = self.store(pack("16xI", attributes))
        grid = self.store(b"".join(pack(f"{len(row)}H", *row) for row in cells))
        layout = self.store(pack("6I", len(cells[0]), len(cells), 0, grid, tileset, tileset))
        group, index = divmod(place, 256)
        self.put(at.MAP_LAYOUTS + 4 * index, "I", layout)
        lists = pack("4B4I", *map(len, events), *(self.store(b"".join(e)) for e in events))
        rows = b"".join(pack("B3xiBBxx", side, by, *divmod(to, 256)) for side, by, to in links)
        connections = self.store(pack("II", len(links), self.store(rows))) if links else 0
        pointers = layout, self.store(lists), self.store(scripts), connections
        header = self.store(pack("4IHH4B4x", *pointers, 0, index + 1, 0, 0, 0, kind))
        headers = ROM + 0x100000 + 1024 * group
        self.put(at.MAP_GROUPS + 4 * group, "I", headers)
        self.put(headers + 4 * index, "I", header)


class Console:
    """The game is a generator, given to `play`: each `yield` is a frame, and gives new presses."""

    def __init__(self):
        self.frame, self.held, self._bytes, self._game = 0, 0, defaultdict(int), None
        self.rom = Rom()
        self.tables = Tables(self.rom)
        self.put(at.SAVE_BLOCK_1_POINTER, "3I", SAVE_1, SAVE_2, STORAGE)
        self.put(SAVE_2 + 0xAC, "I", KEY)
        self.show(at.OVERWORLD_SCREEN)

    def read(self, address, size):
        return bytes(self._bytes[address + i] for i in range(size))

    def _reader(size, signed=False):
        return lambda self, where: int.from_bytes(self.read(where, size), "little", signed=signed)

    u8, u16, u32, s8, s16 = _reader(1), _reader(2), _reader(4), _reader(1, True), _reader(2, True)

    def write(self, address, data):
        self._bytes.update(enumerate(data, address))

    def put(self, address, form, *values):
        self.write(address, pack(form, *values))

    def play(self, game):
        self._game = game
        next(game)

    def step(self, buttons=0, frames=1):
        for _ in range(frames):
            pressed, self.held = Button(buttons & ~int(self.held)), buttons
            self.frame += 1
            self.put(at.HELD_KEYS, "H", buttons)
            try:
                self._game and self._game.send(pressed)
            except StopIteration:
                self._game = None

    # Setting the scene

    def show(self, screen):
        self.put(at.MAIN_CALLBACK, "I", screen | 1)  # the low bit marks Thumb code

    def lock(self, is_locked=True):
        self.put(at.CONTROLS_LOCKED, "?", is_locked)

    def run(self, task, *data):
        """Makes `task` the only one, or ends it if 0. Returns the address of its data."""
        self.put(at.TASKS + 80, f"I?3x{len(data)}H", task | 1, task, *data)
        return at.TASKS + 88

    def set_flag(self, number):
        address = SAVE_1 + 0x1270 + number // 8
        self.put(address, "B", self.u8(address) | 1 << number % 8)

    def fill_pocket(self, pocket, *stacks):
        for i, (item, count) in enumerate(stacks):
            self.put(SAVE_1 + _POCKETS[pocket] + 4 * i, "HH", item, count ^ KEY & 0xFFFF)

    def stand(self, index, place, tile, local_id=0xFF, facing=1, elevation=3, behaviour=0):
        """Fills an ObjectEvent. The first is the player."""
        x, y = tile[0] + 7, tile[1] + 7
        flags = 1 | (index == 0) << 16
        self.put(
            at.OBJECT_EVENTS + 0x24 * index,
            "I4BBHB6hB5xB",
            *(flags, 0, 17, 2, 0, local_id, place, elevation * 0x11),
            *(0, 0, x, y, x, y, facing * 0x11, behaviour),
        )
        if index == 0:
            self.put(SAVE_1 + 4, "BB", *divmod(place, 256))

    def send_out(self, position, slot, hp=18, stages=(6,) * 8):
        """Fills a BattlePokemon."""
        self.put(at.BATTLER_SLOTS + 2 * position, "H", slot)
        self.put(
            at.BATTLERS + 0x58 * position,
            "6H4HI8b4B4BHBBHH28xII",
            *(MUDKIP, 21, 22, 23, 24, 25, TACKLE, GROWL, BIDE, 0, 0, *stages, 67, 11, 4, 0),
            *(7, 0, 9, 0, hp, 12, 90, 40, POTION, 0x40, 0x7),
        )

    def start_battle(self, kind=0, n_battlers=2):
        self.show(at.BATTLE_SCREEN)
        self.put(at.IN_BATTLE, "B", 2)
        self.put(at.BATTLE_KIND, "I", kind)
        self.put(at.BATTLER_COUNT, "B", n_battlers)
        self.write(at.PLAYER_PARTY, record(1) + record(2) + record(3))
        self.write(at.ENEMY_PARTY, record(4) + record(5))
        self.write(at.PARTY_BATTLE_ORDER, b"\x01\x23\x45")
        for position in range(n_battlers):
            self.send_out(position, position // 2)

    # Parts of a game, for `yield from`

    def pause(self, frames=_DEAF):
        for _ in range(frames):
            yield

    def until(self, buttons):
        while not (pressed := (yield) & buttons):
            pass
        return pressed

    def menu(self, task, cursor=at.MENU_CURSOR, moves=None, start=0, data=(), closing=_DEAF):
        """Returns where the cursor was when A was pressed, or None for B."""
        moves = moves or {Button.DOWN: 1, Button.UP: -1}
        self.run(task, *data)
        self.put(cursor, "B", start)
        yield from self.pause()
        while not (pressed := (yield)) & (Button.A | Button.B):
            self.put(cursor, "B", max(0, self.u8(cursor) + moves.get(pressed, 0)))
        self.run(0)
        choice = self.u8(cursor) if pressed & Button.A else None
        yield from self.pause(closing)
        return choice

    def start_menu(self):
        """That of a player with no Pokédex or PokéNav. Returns the name of the entry chosen."""
        yield from self.until(Button.START)
        self.lock()
        self.put(at.START_MENU_CALLBACK, "I", at.START_MENU_INPUT | 1)
        self.put(at.START_MENU_SIZE, "7B", 6, 1, 2, 4, 5, 6, 7)
        row = yield from self.menu(at.START_MENU_TASK, at.START_MENU_CURSOR, data=[1])
        return ("POKEMON", "BAG", "PLAYER", "SAVE", "OPTION", "EXIT")[row]

    def bag(self):
        """Returns the item chosen."""
        self.run(at.BAG_TASK)
        yield from self.pause()
        while (pressed := (yield)) != Button.A:
            turn = (pressed == Button.RIGHT) - (pressed == Button.LEFT)
            self.put(at.BAG_POCKET, "B", pocket := (self.u8(at.BAG_POCKET) + turn) % 5)
            # The cursor goes down one row, and then the list scrolls under it.
            row, scroll = at.BAG_ROWS + 2 * pocket, at.BAG_SCROLLS + 2 * pocket
            if pressed == Button.DOWN:
                moved = scroll if self.u16(row) else row
                self.put(moved, "H", self.u16(moved) + 1)
        return self.u16(SAVE_1 + _POCKETS[pocket] + 4 * (self.u16(row) + self.u16(scroll)))

    def say(self, words):
        self.lock()
        self.write(at.DIALOGUE, letters(words))
        self.put(at.MESSAGE_BOX_MODE, "B", 2)
        yield from self.pause()
        self.put(at.TEXT_PRINTERS + 0x1B, "BB", 1, 2)
        yield from self.until(Button.A | Button.B)
        self.put(at.TEXT_PRINTERS + 0x1B, "BB", 0, 0)
        self.put(at.MESSAGE_BOX_MODE, "B", 0)

    def ask(self, question):
        """Returns whether the answer was YES."""
        yield from self.say(question)
        return (yield from self.menu(at.YES_NO_TASK)) == 0

    def options(self, saved, *values):
        """The first three rows of the options screen, whose values are left in `saved`."""
        row, values = 0, list(values)
        self.show(at.OPTIONS_SCREEN)
        self.run(at.OPTIONS_TASK, row, *values)
        while (pressed := (yield)) != Button.B:
            row += (pressed == Button.DOWN) - (pressed == Button.UP)
            values[row] = (values[row] + (pressed == Button.RIGHT)) % (3, 2, 2)[row]
            self.run(at.OPTIONS_TASK, row, *values)
        saved.extend(values)
        self.run(0)
        self.show(at.OVERWORLD_SCREEN)
        self.lock(False)
