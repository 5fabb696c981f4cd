from typing import Self, final

import numpy as np
from numpy.typing import NDArray

SIZES: dict[str, int]

@final
class Network:
    def __new__(cls, numbers: NDArray[np.float32]) -> Self: ...
