"""Keeps a batch's coasters unlike each other, and unlike the rides that they were learnt from."""

from collections import Counter, deque
from collections.abc import Collection, Iterable, Sequence

from rapidfuzz.distance import Indel
from rapidfuzz.process import extractOne

from rctai.design import Design
from rctai.model.model import Model
from rctai.model.signatures import copies_any
from rctai.pieces import PIECES, Element
from rctai.search.brief import Brief

TOO_ALIKE = 0.7
N_RECENT = 250  # coasters that a new one is compared with; of the rest it may only not be a twin
N_TRIES = 4  # for one that is not too alike, before the least alike will do


def _spelt(elements: Iterable[Element]) -> str:
    return "".join(chr(element.id) for element in elements)


_MIRROR = {piece.id: piece.mirror for piece in PIECES}


def _likeness(pieces: str, others: Collection[str]) -> float:
    """The share of two rides' pieces that line up, for the nearest other either way round; 0 for
    any under TOO_ALIKE. difflib's ratio is never higher."""
    nearest = (
        extractOne(side, others, scorer=Indel.normalized_similarity, score_cutoff=TOO_ALIKE)
        for side in (pieces, pieces.translate(_MIRROR))
    )
    return max((match[1] for match in nearest if match), default=0)


class Variety:
    """What a batch holds so far."""

    def __init__(self) -> None:
        self.n_of_type: Counter[int] = Counter()
        self._all: set[int] = set()
        self._recent: deque[str] = deque(maxlen=N_RECENT)

    def add(self, design: Design) -> None:
        self.n_of_type[design.ride_type] += 1
        self._all.add(hash((design.ride_type, _spelt(design.elements))))
        self._recent.append(_spelt(design.elements))

    def choose(self, takes: Iterable[Design], brief: Brief, model: Model) -> Design | None:
        """The first take that is new. A cramped brief may have none, and gets the least alike.

        A twin or a copy of somebody's ride is never chosen.
        """
        has_room = brief.character.roams  # one tower or top hat is much like any other
        alike: list[tuple[float, Design]] = []
        for design in takes:
            pieces = _spelt(design.elements)
            if hash((design.ride_type, pieces)) in self._all:
                continue
            if has_room and _is_copy(design.elements, brief, model):
                continue
            if not (has_room and (likeness := _likeness(pieces, self._recent))):
                return design
            alike.append((likeness, design))
            if len(alike) == N_TRIES:
                break
        return min(alike, key=lambda take: take[0])[1] if alike else None


def _is_copy(elements: Sequence[Element], brief: Brief, model: Model) -> bool:
    sources = [_spelt(ride.elements[:-1]) for ride in brief.sources]
    return bool(_likeness(_spelt(elements), sources)) or copies_any(elements, model.signatures)
