"""Coaster building as a Gymnasium environment. Importing this registers `rctai/Coaster-v0`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rctai.errors import RctaiError
from rctai.model.model import Floats, Model
from rctai.pieces import Element
from rctai.rides import DEFAULT_TYPE, ride_type_named
from rctai.search.core._episode import OBSERVATION_SIZE
from rctai.search.episodes import MAX_PIECES, PLOT, new_episode
from rctai.simulation import Ratings
from rctai.track.track import Track

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise RctaiError(
        "the environment needs Gymnasium: pip install 'classic-game-ai[gym]'"
    ) from error

Info = dict[str, Any]


class CoasterEnv(gymnasium.Env[Floats, Any]):
    """Build on from a station until the circuit closes. Action `i` places `actions[i]`."""

    def __init__(
        self,
        size: tuple[int, int] = PLOT,
        max_pieces: int = MAX_PIECES,
        render_mode: str | None = None,
        ride_type: str = DEFAULT_TYPE.short_name,
    ) -> None:
        if render_mode is not None:
            raise RctaiError(f"there is no render mode {render_mode!r}; use rctai.render")
        model, self.ride_type = Model.default(), ride_type_named(str(ride_type))
        self.actions = [Element.of(*token) for token in model.for_type(self.ride_type).tokens]
        self.action_space = gymnasium.spaces.Discrete(len(self.actions))
        self.observation_space = gymnasium.spaces.Box(-2, 2, (OBSERVATION_SIZE,), np.float32)
        self._settings = size, max_pieces, self.ride_type
        self._episode = new_episode(model, *self._settings)
        self._moves: list[int] = []

    def __getstate__(self) -> dict[str, Any]:
        """A copy replays the moves, since the core holds pointers."""
        return {name: value for name, value in vars(self).items() if name != "_episode"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _moves=list(state["_moves"]))
        self._episode = new_episode(Model.default(), *self._settings)
        for action in self._moves:
            self._episode.step(action)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Floats, Info]:
        super().reset(seed=seed)
        episode = self._episode
        episode.reset()
        self._moves.clear()
        return episode.observation(), {"action_mask": episode.mask(), "status": episode.status}

    def step(self, action: Any) -> tuple[Floats, float, bool, bool, Info]:
        episode = self._episode
        reward = episode.step(action)
        self._moves.append(int(action))
        status = episode.status
        info: Info = {"action_mask": episode.mask(), "status": status}
        if ratings := episode.ratings:
            info |= Ratings(*ratings)._asdict()
        return episode.observation(), reward, status != "building", False, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The mask under the name that sb3-contrib's MaskablePPO looks for."""
        return self._episode.mask().view(np.bool_)

    @property
    def track(self) -> Track:
        return Track(map(Element._make, self._episode.pieces()), self.ride_type)


gymnasium.register("rctai/Coaster-v0", f"{__name__}:CoasterEnv")
