from typing import final

from rctai.track._geometry import Layout
from rctai.track._land import Land

SIDE_LIMIT: int

@final
class Site:
    def __new__(cls, standing: Layout, land: Land, headroom: int, lengths: bytes) -> Site: ...
    def distance_from(self, track: Layout) -> int | None: ...
