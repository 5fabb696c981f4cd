"""What a person would build next."""

from functools import cache, lru_cache
from typing import NamedTuple

from rctai._geometry import PIECE_LIMIT, Layout
from rctai._lstm import Reader
from rctai.errors import RctaiError
from rctai.model import Model
from rctai.pieces import BEGIN_STATION, PIECES, Element, Joint
from rctai.rides import Rules
from rctai.simulation import OUTCOMES, Outcome, simulator
from rctai.stations import longest_train
from rctai.track import Track


class Suggestion(NamedTuple):
    """A piece that `Track.push` will take."""

    element: Element
    probability: float  # that a person would choose this piece, with or without a chain
    warning: str | None = None  # of a stall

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

    There are fewer if fewer fit, and none on a closed circuit. An empty track gets a station.
    `warn=False` skips the test runs, which take most of the time.
    """
    if k < 1:
        raise RctaiError(f"k must be at least 1, not {k}")
    if not track:
        return [Suggestion(Element(BEGIN_STATION), 1.0)]
    found: list[Suggestion] = []
    if len(track) == PIECE_LIMIT:
        return found
    ranked = _reader((model or Model.default()).network).rank(track.layout)
    for probability, piece, chain in ranked:
        element = _element(piece, chain)
        if not track.why_not(element):
            found.append(Suggestion(element, probability))
            if len(found) >= k:
                break
    return _with_warnings(track, found) if warn else found


def _with_warnings(track: Track, suggestions: list[Suggestion]) -> list[Suggestion]:
    if any(element.id not in track.rules.pieces for element in track):
        return suggestions  # it cannot be ridden
    train = track.rules.trains[0]
    core = simulator(track.rules, train, longest_train(track, train), track.rules.lift_speeds[0])
    layout, end = Layout(track.layout.catalogue), len(track)
    for element in track:
        layout.push(*element)

    def warning(element: Element) -> str | None:
        # A climb has to end, so the train must also manage the quickest way to level out.
        way_out = _way_to_level(track.rules, PIECES[element.id].end)
        ahead = [element, *(_element(piece, element.chain) for piece in way_out)]
        del ahead[PIECE_LIMIT - end :]
        for item in ahead:
            layout.push(*item)
        run = core.run(layout, direction=0, loaded=False)
        for _ in ahead:
            layout.pop()
        if OUTCOMES[run["outcome"]] in (Outcome.OPEN_END, Outcome.COMPLETED):
            return None
        if (index := max(run["index"], 0)) < end:
            return f"the train stalls before it, at {track[index].name} (piece {index})"
        return "the train stalls on it" if index == end else "the train stalls before the top"

    return [Suggestion(element, odds, warning(element)) for element, odds, _ in suggestions]


@cache
def _way_to_level(rules: Rules, joint: Joint) -> tuple[int, ...]:
    if not joint.pitch.startswith("up"):
        return ()
    gentler = "up25" if joint.pitch == "up60" else "level"
    options = (p for p in PIECES if p.id in rules.pieces and p.start == joint)
    best = min((p for p in options if p.end.pitch == gentler), key=lambda p: p.dz)
    return best.id, *_way_to_level(rules, best.end)
