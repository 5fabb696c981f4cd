"""A Gym Retro integration, for those who want Emerald as a `stable_retro` environment."""

import hashlib
import json
import tempfile
from pathlib import Path

from pokeai.console.emulator import Emulator
from pokeai.console.saves import pack_state
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.rom import read_rom
from pokeai.emerald.state.pokemon import PARTY_SIZE, RECORD_SIZE
from pokeai.files import StrPath, refuse_to_replace

GAME = "PokemonEmerald-GbAdvance"
_BATTLER_SIZE = 88
_ACTIONS = [
    [[], ["UP"], ["DOWN"]],
    [[], ["LEFT"], ["RIGHT"]],
    [[], ["A"], ["B"], ["START"], ["SELECT"]],  # one at a time: all four reset the game
]


def _variables() -> dict[str, dict[str, object]]:
    """Only values that stay put: the game moves money, flags and the bag about in memory."""
    fields = {
        "x": (at.OBJECT_EVENTS + 0x10, "<i2"),
        "y": (at.OBJECT_EVENTS + 0x12, "<i2"),
        "facing": (at.OBJECT_EVENTS + 0x18, "|u1"),
        "layout": (at.LAYOUT_ID, "<u2"),
        "controls_locked": (at.CONTROLS_LOCKED, "|u1"),
        "in_battle": (at.IN_BATTLE, "|u1"),
        "battle_outcome": (at.BATTLE_OUTCOME, "|u1"),
        "party_size": (at.PLAYER_PARTY_COUNT, "|u1"),
        "frame": (at.FRAME_COUNTER, "<u4"),
        "rng": (at.RNG, "<u4"),
    }
    for slot in range(PARTY_SIZE):
        record = at.PLAYER_PARTY + slot * RECORD_SIZE
        fields[f"party{slot + 1}_level"] = (record + 0x54, "|u1")
        fields[f"party{slot + 1}_hp"] = (record + 0x56, "<u2")
        fields[f"party{slot + 1}_max_hp"] = (record + 0x58, "<u2")
    for position, name in enumerate(("ours", "foe")):
        battler = at.BATTLERS + position * _BATTLER_SIZE
        fields[f"{name}_species"] = (battler, "<u2")
        fields[f"{name}_hp"] = (battler + 0x28, "<u2")
        fields[f"{name}_level"] = (battler + 0x2A, "|u1")
    masks = {"facing": {"mask": 0xF}, "in_battle": {"mask": 2}}
    return {
        name: {"address": address, "type": kind, **masks.get(name, {})}
        for name, (address, kind) in fields.items()
    }


def write_integration(folder: StrPath, rom: StrPath | None = None) -> Path:
    """Makes the game's folder, with a copy of the ROM, inside `folder`, and returns it."""
    cartridge = read_rom(rom)
    target = Path(folder, GAME)
    refuse_to_replace(target)
    with Emulator(cartridge) as emulator:
        power_on = emulator.get_state()
    levels = {f"party{slot + 1}_level": {"reward": 1, "penalty": 1} for slot in range(PARTY_SIZE)}
    manifests = {
        "data.json": {"info": _variables()},
        "scenario.json": {"actions": _ACTIONS, "reward": {"variables": levels}},
        "metadata.json": {"default_state": "PowerOn"},
    }
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        draft = Path(scratch, GAME)
        draft.mkdir()
        for name, manifest in manifests.items():
            (draft / name).write_text(json.dumps(manifest, indent=2) + "\n")
        (draft / "rom.gba").write_bytes(cartridge)
        (draft / "rom.sha").write_text(hashlib.sha1(cartridge).hexdigest() + "\n")
        (draft / "PowerOn.state").write_bytes(pack_state(power_on))
        draft.rename(target)
    return target
