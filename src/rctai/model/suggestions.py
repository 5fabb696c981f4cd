"""What a person would build next."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from rctai.errors import RctaiError
from rctai.model._lookahead import leads_on, ride_ahead
from rctai.model._lstm import Reader
from rctai.model.model import Model
from rctai.pieces import BEGIN_STATION, LOOPS, PIECES, Element, Piece
from rctai.rides import Rules
from rctai.simulation import simulator
from rctai.simulation._ratings import HARSH_G
from rctai.track._geometry import PIECE_LIMIT
from rctai.track.stations import longest_train
from rctai.track.track import ElementLike, Track

WAY_OVER = 9  # pieces
PITCHES = "down25", "down60", "level", "up25", "up60", "down90", "up90"  # the kindest first


class Suggestion(NamedTuple):
    """A piece that `Track.push` will take."""

    element: Element
    probability: float  # that a person would choose this piece, with or without a chain
    warning: str | None = None  # of a stall, a harsh turn or a dead end
    note: str | None = None  # why it comes after a less likely piece

    def __str__(self) -> str:
        warning = f": {self.warning}" if self.warning else ""
        note = f", but {self.note}" if self.note else ""
        return f"{self.element} ({self.probability:.0%}{note}){warning}"


_reader = lru_cache(maxsize=4)(Reader)
_element = cache(Element.of)


def suggest(
    track: Track | Iterable[ElementLike],
    k: int = 5,
    model: Model | None = None,
    *,
    warn: bool = True,
) -> list[Suggestion]:
    """The likeliest `k` pieces that fit at the open end, best first.

    One more of the same piece drops to second place once most people would have ended the run,
    so that always taking the first gives a usual station and lift, not endless ones.
    Harsh turns come after the rest, and last of all pieces that lead to a dead end, as by blocking
    the way into the station.

    There are fewer if fewer fit, and none on a closed circuit. An empty track gets a station.
    `warn=False` skips the test runs, which take most of the time.
    """
    if k < 1:
        raise RctaiError(f"k must be at least 1, not {k}")
    if not isinstance(track, Track):
        if isinstance(track, str | bytes) or not isinstance(track, Iterable):
            raise RctaiError(
                f"suggest takes a Track or a list of pieces, not {type(track).__name__}"
            )
        track = Track(track)
    if not track:
        return [Suggestion(Element(BEGIN_STATION), 1.0)]
    if len(track) == PIECE_LIMIT:
        return []
    layout = track.layout
    found: list[Suggestion] = []
    harsh: list[Suggestion] = []
    dead_ends: list[Suggestion] = []
    try_out = _tester(track) if warn else None
    for probability, piece, chain in _in_order(track, model or Model.default()):
        element = _element(piece, chain)
        if track.why_not(element):
            continue
        if not leads_on(layout, piece):
            dead_ends.append(Suggestion(element, probability, "it leads to a dead end"))
            continue
        warning, is_harsh = try_out(element) if try_out else (None, False)
        is_demoted = not is_harsh and found and probability > found[-1].probability
        note = "most people stop repeating it by now" if is_demoted else None
        (harsh if is_harsh else found).append(Suggestion(element, probability, warning, note))
        if len(found) >= k:
            break
    return [*found, *harsh, *dead_ends][:k]


def _in_order(track: Track, model: Model) -> list[tuple[float, int, bool]]:
    """The pieces that join, likeliest first, but with a run ended at its median length.

    One more piece of a lift is the likeliest choice at every step, though no lift goes on for ever.
    """
    network = model.for_type(track.ride_type, track.rules).network
    ranked, odds_of_longer_run = _reader(network).rank(track.layout)
    if len(ranked) > 1 and ranked[0][1] == track[-1].id and odds_of_longer_run < 0.5:
        ranked.insert(1, ranked.pop(0))
    return ranked


def _tester(track: Track) -> Callable[[Element], tuple[str | None, bool]] | None:
    """Gives a next piece's warning, and whether it is a harsh turn. None if there is no ride."""
    rules, end = track.rules, len(track)
    if not rules.pieces.issuperset(element.id for element in track):
        return None
    train = rules.trains[0]
    core = simulator(rules, train, longest_train(track, train), rules.lift_speeds[0])

    @cache
    def lateral_g_so_far() -> float:
        return ride_ahead(core, track.layout, _way_over(rules, track[-1]))[1]

    def try_out(element: Element) -> tuple[str | None, bool]:
        index, lateral_g = ride_ahead(core, track.layout, [element, *_way_over(rules, element)])
        if lateral_g > HARSH_G and lateral_g > lateral_g_so_far():
            return f"it throws riders sideways at {lateral_g:.1f} G", True
        if index is None:
            return None, False
        if index < end:
            return f"the train stalls before it, at {track[index].name} (piece {index})", False
        return f"the train stalls {'on' if index == end else 'just after'} it", False

    return try_out


def _harshness(piece: Piece) -> tuple[int, ...]:
    return piece.id in LOOPS, PITCHES.index(piece.end.pitch), piece.turn, len(piece.blocks)


@cache
def _way_over(rules: Rules, element: Element) -> list[Element]:
    """The kindest track that could follow: over the top at once, then down for a train's length."""
    way = [element]
    for _ in range(WAY_OVER):
        joint = way[-1].piece.end
        options = [p for p in PIECES if p.id in rules.pieces and p.start == joint]
        if not options:
            break
        best = min(options, key=_harshness)
        way.append(_element(best.id, element.chain and best.dz > 0))
    return way[1:]
