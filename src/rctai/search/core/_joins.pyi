from collections.abc import Container
from typing import final

from rctai.track._geometry import Catalogue

@final
class Joins:
    def __new__(cls, catalogue: Catalogue, unusable: Container[int]) -> Joins: ...
