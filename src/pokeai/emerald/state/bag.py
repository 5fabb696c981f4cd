"""The player's items and money, and the items that the agent knows by name."""

import enum
import struct
from collections import Counter

from pokeai.console.emulator import Emulator
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.state.pokemon import Status


class Item(enum.IntEnum):
    MASTER_BALL = 1
    ULTRA_BALL = 2
    GREAT_BALL = 3
    POKE_BALL = 4
    PREMIER_BALL = 12
    POTION = 13
    ANTIDOTE = 14
    BURN_HEAL = 15
    ICE_HEAL = 16
    AWAKENING = 17
    PARALYZE_HEAL = 18
    FULL_RESTORE = 19
    MAX_POTION = 20
    HYPER_POTION = 21
    SUPER_POTION = 22
    FULL_HEAL = 23
    REVIVE = 24
    MAX_REVIVE = 25
    SODA_POP = 27
    ETHER = 34
    MAX_ETHER = 35
    ELIXIR = 36
    MAX_ELIXIR = 37
    RARE_CANDY = 68
    X_ATTACK = 75
    X_DEFEND = 76
    X_SPEED = 77
    X_SPECIAL = 79
    SUPER_REPEL = 83
    MAX_REPEL = 84
    ESCAPE_ROPE = 85
    REPEL = 86
    MACH_BIKE = 259


#: Best first.
BALLS = (Item.ULTRA_BALL, Item.GREAT_BALL, Item.POKE_BALL, Item.PREMIER_BALL)
REPELS = (Item.MAX_REPEL, Item.SUPER_REPEL, Item.REPEL)
#: The HP that each restores, weakest first.
POTIONS: dict[int, int] = {
    Item.POTION: 20,
    Item.SUPER_POTION: 50,
    Item.SODA_POP: 60,
    Item.HYPER_POTION: 200,
    Item.MAX_POTION: 999,
    Item.FULL_RESTORE: 999,
}
#: What each cures, cheapest first.
CURES = {
    Item.ANTIDOTE: Status.POISON | Status.TOXIC,
    Item.PARALYZE_HEAL: Status.PARALYSIS,
    Item.AWAKENING: Status.SLEEP,
    Item.BURN_HEAL: Status.BURN,
    Item.ICE_HEAL: Status.FREEZE,
    Item.FULL_HEAL: 0xFF,
    Item.FULL_RESTORE: 0xFF,
}
X_ITEMS = (Item.X_ATTACK, Item.X_SPECIAL, Item.X_SPEED, Item.X_DEFEND)
REVIVES = (Item.MAX_REVIVE, Item.REVIVE)
ETHERS = (Item.ETHER, Item.MAX_ETHER, Item.ELIXIR, Item.MAX_ELIXIR)
#: The held item that strengthens moves of a type: Silk Scarf, Black Belt, Soft Sand, Charcoal,
#: Mystic Water and Miracle Seed.
TYPE_BOOSTERS = {0: 217, 1: 207, 4: 203, 10: 215, 11: 209, 12: 205}


def read_pocket(emulator: Emulator, pocket: int) -> list[tuple[int, int]]:
    """(item, count) in the order of the bag's list."""
    offset, size = at.POCKETS[pocket]
    key = _key(emulator) & 0xFFFF
    slots = emulator.read(emulator.u32(at.SAVE_BLOCK_1_POINTER) + offset, 4 * size)
    return [(item, count ^ key) for item, count in struct.iter_unpack("<HH", slots) if item]


def read_bag(emulator: Emulator) -> Counter[int]:
    bag: Counter[int] = Counter()
    for pocket in range(len(at.POCKETS)):
        for item, count in read_pocket(emulator, pocket):
            bag[item] += count
    return bag


def read_money(emulator: Emulator) -> int:
    return emulator.u32(emulator.u32(at.SAVE_BLOCK_1_POINTER) + at.MONEY_OFFSET) ^ _key(emulator)


def _key(emulator: Emulator) -> int:
    return emulator.u32(emulator.u32(at.SAVE_BLOCK_2_POINTER) + at.ENCRYPTION_KEY_OFFSET)
