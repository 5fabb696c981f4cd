from collections.abc import Sequence
from typing import Self, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rctai.track._geometry import Catalogue, Layout

N_FEATURES: int
HIDDEN_STEP: int
MAX_HIDDEN: int
KERNELS: tuple[str, ...]

@final
class Network:
    def __new__(
        cls,
        tokens: ArrayLike,
        joins: ArrayLike,
        by_piece: ArrayLike,
        first: ArrayLike,
        second_bias: ArrayLike,
        second: ArrayLike,
        output_bias: ArrayLike,
        output: ArrayLike,
        kernel: str | None = None,
    ) -> Self: ...
    @property
    def n_tokens(self) -> int: ...
    @property
    def state_size(self) -> int: ...
    @property
    def logit_size(self) -> int: ...

@final
class Batch:
    def __new__(cls, network: Network, catalogue: Catalogue, capacity: int) -> Self: ...
    def push(self, parents: list[int], pieces: list[int], chains: list[bool]) -> None: ...
    def log_probabilities(self) -> NDArray[np.float32]: ...

@final
class Reader:
    def __new__(cls, network: Network) -> Self: ...
    def rank(self, layout: Layout) -> tuple[list[tuple[float, int, bool]], float]: ...

def features(
    catalogue: Catalogue, pieces: Sequence[int], chains: Sequence[bool]
) -> NDArray[np.float32]: ...
def read_track(
    network: Network, catalogue: Catalogue, pieces: Sequence[int], chains: Sequence[bool]
) -> NDArray[np.float32]: ...
