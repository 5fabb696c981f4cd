from collections.abc import Iterable
from typing import final

from rctai.track._geometry import Layout

SIDE_LIMIT: int

@final
class Site:
    def __new__(
        cls,
        standing: Layout,
        bounds: tuple[int, int, int, int],
        ground: int,
        ceiling: int,
        reserved: Iterable[tuple[int, int, int, int]],
        lengths: bytes,
    ) -> Site: ...
    def distance_from(self, track: Layout) -> int | None: ...
