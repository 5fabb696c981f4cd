from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from rctai.model._lstm import Network
from rctai.search.core._estimate import Estimator
from rctai.search.core._site import Site
from rctai.simulation._ride import Simulator

STATUSES: tuple[str, ...]
OBSERVATION_SIZE: int

@final
class Episode:
    def __new__(
        cls,
        site: Site,
        estimator: Estimator,
        simulator: Simulator,
        network: Network,
        max_pieces: int,
    ) -> Self: ...
    def reset(self) -> None: ...
    def step(self, action: int) -> float: ...
    def observation(self) -> NDArray[np.float32]: ...
    def mask(self) -> NDArray[np.int8]: ...
    def pieces(self) -> list[tuple[int, int]]: ...
    @property
    def status(self) -> str: ...
    @property
    def ratings(self) -> tuple[float, float, float] | None: ...
    def sample(
        self, n_games: int, seed: int
    ) -> list[tuple[float, tuple[float, float, float], list[tuple[int, int]]]]: ...
