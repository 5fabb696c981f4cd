"""Sets up parties, bags, shops and battles in the real game by writing to its memory."""

import itertools
import struct

from pokeai.console.emulator import Button
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.flags import FIRST_BADGE_FLAG
from pokeai.emerald.input.controls import Controls
from pokeai.emerald.state.field import Field
from pokeai.emerald.state.pokemon import RECORD_SIZE

SCRATCH = 0x0203FE00  # the game leaves the end of its memory unused
SCRIPT_STATUS, SCRIPT_CONTEXT = 0x03000E38, 0x03000E40
HAS_POKEMON, HAS_POKEDEX = 0x860, 0x861
START_LEGENDARY = 314
QUICKEST_OPTIONS = 0x602  # fast text, no animations, no offer to switch


def encode_pokemon(
    species, level, moves, pp, stats, hp, experience=0, personality=0, status=0, trainer=0x1234ABCD
):
    """A party record, with perfectly average genes."""
    parts = [
        struct.pack("<HHIBBxx", species, 0, experience, 0, 70),
        struct.pack("<4H4B", *[*moves, 0, 0, 0][:4], *[*pp, 0, 0, 0][:4]),
        bytes(12),
        struct.pack("<4xI4x", sum(15 << 5 * i for i in range(6))),
    ]
    order = list(itertools.permutations(range(4)))[personality % 24]
    plain = b"".join(parts[i] for i in order)
    checksum = sum(struct.unpack("<24H", plain)) & 0xFFFF
    words = [word ^ personality ^ trainer for word in struct.unpack("<12I", plain)]
    name = b"\xbb\xff"
    head = struct.pack("<II10sBB8sHxx", personality, trainer, name, 2, 2, name, checksum)
    return head + struct.pack("<12IIBB7H", *words, status, level, 0xFF, hp, *stats)


class Stagehand:
    def __init__(self, emulator, tables):
        self.emulator, self.tables = emulator, tables
        self.controls, self.field = Controls(emulator), Field(emulator)
        self.write = emulator._write

    def new_game(self):
        """Mashes through the introduction, then steps out into Oldale Town with every badge."""
        self.controls.press_until(Button.A, lambda: self.field.is_free, "the truck", 20_000)
        options = self.emulator.u32(at.SAVE_BLOCK_2_POINTER) + 0x14
        self.write(options, struct.pack("<H", QUICKEST_OPTIONS))
        self.set_flags(HAS_POKEMON, HAS_POKEDEX, *range(FIRST_BADGE_FLAG, FIRST_BADGE_FLAG + 8))
        self.warp(10, 6, 17)

    def run(self, script):
        """Starts a script in the game's own bytecode."""
        self.write(SCRATCH, script + b"\x02")
        self.write(SCRIPT_CONTEXT, struct.pack("<BBxxII", 0, 1, 0, SCRATCH))
        self.write(SCRIPT_STATUS, b"\0")
        self.controls.wait(2)

    def warp(self, place, x, y):
        self.run(struct.pack("<BBBBHHB", 0x39, place >> 8, place & 255, 255, x, y, 0x27))
        self.controls.wait_until(lambda: self.field.is_free, "the warp")

    def set_flags(self, *flags):
        self.run(b"".join(struct.pack("<BH", 0x29, flag) for flag in flags))

    def give(self, items):
        self.run(b"".join(struct.pack("<BHH", 0x44, *pair) for pair in items.items()))

    def pokemon(self, species, level, moves=None, pp=None, hp=None, status=0, about_to_grow=False):
        facts = self.tables.species(species)
        moves = moves or facts.moves_at(level)
        personality = 25 * (species + level)
        stats = facts.stats_at(level, (15,) * 6, (0,) * 6, 0)
        experience = self.tables.experience_at(species, level + about_to_grow) - about_to_grow
        pp = pp or [self.tables.move(move).pp for move in moves]
        hp = stats[0] if hp is None else hp
        return encode_pokemon(species, level, moves, pp, stats, hp, experience, personality, status)

    def set_party(self, *records):
        self.write(at.PLAYER_PARTY, b"".join(records).ljust(6 * RECORD_SIZE, b"\0"))
        self.write(at.PLAYER_PARTY_COUNT, bytes([len(records)]))

    def wild_battle(self, species, level):
        self._battle(struct.pack("<BHBHB", 0xB6, species, level, 0, 0xB7))

    def legendary_battle(self, species, level):
        """As the scripts start Groudon's, through the special BattleSetup_StartLegendaryBattle."""
        self._battle(struct.pack("<BHBHBHB", 0xB6, species, level, 0, 0x25, START_LEGENDARY, 0x27))

    def shiny_battle(self, species, level):
        self.run(struct.pack("<BHBH", 0xB6, species, level, 0))
        facts = self.tables.species(species)
        stats, known = facts.stats_at(level, (15,) * 6, (0,) * 6, 0), facts.moves_at(level)
        player = self.emulator.u32(at.ENEMY_PARTY + 4)
        shiny = encode_pokemon(
            species, level, known, [9] * 4, stats, stats[0], personality=player, trainer=player
        )
        self.write(at.ENEMY_PARTY, shiny)
        self._battle(b"\xb7")

    def trainer_battle(self, trainer):
        self.write(SCRATCH + 0x100, b"\xff")
        self._battle(struct.pack("<BBHHI", 0x5C, 3, trainer, 0, SCRATCH + 0x100))

    def shop(self, *stock):
        self.write(SCRATCH + 0x100, struct.pack(f"<{len(stock) + 1}H", *stock, 0))
        self.run(struct.pack("<BI", 0x86, SCRATCH + 0x100))

    def _battle(self, script):
        self.run(script)
        self.controls.wait_until(lambda: self.field.in_battle, "the battle")
