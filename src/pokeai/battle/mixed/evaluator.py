"""The learnt score's file."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from pokeai.battle.data import FOLDER
from pokeai.battle.mixed._value import SIZES, Network
from pokeai.errors import BattleError
from pokeai.files import StrPath, replace_file

VERSION = "1"
SHIPPED = FOLDER / "evaluator.safetensors"
_UNITS = SIZES["units"]
SHAPES = {  # in the order of the core's Layers
    "member": (SIZES["traits"] + SIZES["fortunes"], _UNITS),
    "member_bias": (_UNITS,),
    "side": (2 * _UNITS + SIZES["conditions"], _UNITS),
    "side_bias": (_UNITS,),
    "clash": (2 * _UNITS, _UNITS),
    "clash_bias": (_UNITS,),
    "output": (2 * _UNITS,),
}


class Evaluator:
    """A small network that gives a singles position's chance of being won."""

    def __init__(self, layers: Mapping[str, NDArray[np.float32]]) -> None:
        if {name: each.shape for name, each in layers.items()} != SHAPES:
            raise BattleError("these are not the layers of an evaluator")
        self.layers = {name: np.array(layers[name], np.float32) for name in SHAPES}
        numbers = np.concatenate([each.ravel() for each in self.layers.values()])
        if not (abs(numbers) < 1e3).all():
            raise BattleError("an evaluator's numbers must be within 1,000 of 0")
        self._core = Network(numbers)

    @classmethod
    def load(cls, path: StrPath) -> "Evaluator":
        try:
            with safe_open(Path(path).expanduser(), "numpy") as file:
                version = (file.metadata() or {}).get("evaluator")
                if version != VERSION:
                    raise BattleError(f"{path} is not an evaluator of version {VERSION}")
                return cls({name: file.get_tensor(name) for name in file.keys()})  # noqa: SIM118
        except SafetensorError as error:
            raise BattleError(f"{path} is not an evaluator: {error}") from error

    def save(self, path: StrPath, command: str = "") -> None:
        """`command` is kept as a note of how it was made."""
        notes = {"evaluator": VERSION, "command": command}
        replace_file(Path(path).expanduser(), safetensors.numpy.save(self.layers, notes))


@cache
def shipped() -> Evaluator:
    return Evaluator.load(SHIPPED)
