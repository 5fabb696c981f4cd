from collections.abc import Sequence
from typing import Self, final

from rctai.search.sketching.sketches import Sketch

ROUTE_MARKS: int
HILLS: int

@final
class Guide:
    def __new__(
        cls, sketch: Sketch, ground: int, route: Sequence[complex], quirks: Sequence[float]
    ) -> Self: ...
