"""What a person would build next."""

from functools import cache, lru_cache
from typing import NamedTuple

from rctai._geometry import PIECE_LIMIT
from rctai._lookahead import first_stall, leads_on
from rctai._lstm import Reader
from rctai.errors import RctaiError
from rctai.model import Model
from rctai.pieces import BEGIN_STATION, PIECES, Element
from rctai.rides import Rules
from rctai.simulation import simulator
from rctai.stations import longest_train
from rctai.track import Track

WAY_OVER = 9  # pieces
PITCHES = "down25", "down60", "level", "up25", "up60"  # in order of preference, on the way over


class Suggestion(NamedTuple):
    """A piece that `Track.push` will take."""

    element: Element
    probability: float  # that a person would choose this piece, with or without a chain
    warning: str | None = None  # of a stall or a dead end

    def __str__(self) -> str:
        warning = f": {self.warning}" if self.warning else ""
        return f"{self.element} ({self.probability:.0%}){warning}"


_reader = lru_cache(maxsize=4)(Reader)
_element = cache(Element.of)


def suggest(
    track: Track, k: int = 5, model: Model | None = None, *, warn: bool = True
) -> list[Suggestion]:
    """The likeliest `k` pieces that fit at the open end, best first.

    One more of the same piece drops to second place once most people would have ended the run,
    so that always taking the first gives a usual station and lift, not endless ones.
    Pieces that lead to a dead end, as by blocking the way into the station, come last.

    There are fewer if fewer fit, and none on a closed circuit. An empty track gets a station.
    `warn=False` skips the test runs, which take most of the time.
    """
    if k < 1:
        raise RctaiError(f"k must be at least 1, not {k}")
    if not track:
        return [Suggestion(Element(BEGIN_STATION), 1.0)]
    if len(track) == PIECE_LIMIT:
        return []
    layout = track.layout
    ground, top = layout.ground(), layout.bounds()[4]
    found: list[Suggestion] = []
    dead_ends: list[Suggestion] = []
    for probability, piece, chain in _reader((model or Model.default()).network).rank(layout):
        element = _element(piece, chain)
        if track.why_not(element):
            continue
        if not leads_on(layout, piece, ground, top):
            dead_ends.append(Suggestion(element, probability, "it leads to a dead end"))
        else:
            found.append(Suggestion(element, probability))
        if len(found) >= k:
            break
    return [*(_with_stalls(track, found) if warn else found), *dead_ends][:k]


def _with_stalls(track: Track, suggestions: list[Suggestion]) -> list[Suggestion]:
    rules, end = track.rules, len(track)
    if not rules.pieces.issuperset(element.id for element in track):
        return suggestions  # it cannot be ridden
    train = rules.trains[0]
    core = simulator(rules, train, longest_train(track, train), rules.lift_speeds[0])

    def warning(element: Element) -> str | None:
        index = first_stall(core, track.layout, [element, *_way_over(rules, element)])
        if index is None:
            return None
        if index < end:
            return f"the train stalls before it, at {track[index].name} (piece {index})"
        return "the train stalls on it" if index == end else "the train stalls just after it"

    return [Suggestion(element, odds, warning(element)) for element, odds, _ in suggestions]


@cache
def _way_over(rules: Rules, element: Element) -> list[Element]:
    """The kindest track that could follow: over the top at once, then down for a train's length."""
    plain = {i for i in rules.pieces if "normal_to_inversion" not in PIECES[i].traits}
    way = [element]
    for _ in range(WAY_OVER):
        joint = way[-1].piece.end
        options = (p for p in PIECES if p.id in plain and p.start == joint)
        best = min(options, key=lambda p: (PITCHES.index(p.end.pitch), p.turn, len(p.blocks)))
        way.append(_element(best.id, element.chain and best.dz > 0))
    return way[1:]
