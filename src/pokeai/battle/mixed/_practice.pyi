from typing import Any

import numpy as np
from numpy.typing import NDArray

from pokeai.battle.core._position import Position
from pokeai.battle.mixed._value import Network

def practise(
    position: Position, score: Network | dict[str, Any], seed: int, whim: float, max_steps: int
) -> list[NDArray[np.float32]]: ...
