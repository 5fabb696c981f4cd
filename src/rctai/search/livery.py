"""Names and colours for generated coasters, and for new pieces of people's own."""

from collections.abc import Iterable
from random import Random

from rctai.design import TrackColours, TrainColours
from rctai.pieces import Element

SCHEME_BITS = 0x30  # of a piece's flags: which of the ride's four colour schemes it wears

_FIRST_NAMES = (
    "Timber", "Cedar", "Thunder", "Prairie", "Hickory", "Canyon", "Silver", "Wild", "Iron",
    "Redwood", "Midnight", "Rolling", "Pine", "Golden", "Storm", "Copper", "Maple", "Ridge",
)  # fmt: skip
_SECOND_NAMES = (
    "Comet", "Runner", "Hawk", "Express", "Rattler", "Mustang", "Howler", "Flyer", "Falls",
    "Bandit", "Stampede", "Grizzly", "Rocket", "Raven", "Twister", "Fox", "Arrow", "Racer",
)  # fmt: skip

# The game's colour numbers.
BLACK, GREY, WHITE, DARK_BLUE, LIGHT_BLUE, TEAL, DARK_GREEN = 0, 1, 2, 6, 7, 9, 12
YELLOW, DARK_YELLOW, ORANGE, LIGHT_BROWN, RUST, DARK_BROWN = 18, 19, 20, 22, 23, 24
BORDEAUX, DARK_RED, BRIGHT_RED = 26, 27, 28

_LIVERIES = (
    (TrackColours(BRIGHT_RED, GREY, WHITE), TrainColours(DARK_BLUE, WHITE, BLACK)),
    (TrackColours(DARK_BROWN, GREY, LIGHT_BROWN), TrainColours(BRIGHT_RED, YELLOW, BLACK)),
    (TrackColours(DARK_BLUE, GREY, WHITE), TrainColours(YELLOW, DARK_BLUE, BLACK)),
    (TrackColours(DARK_GREEN, GREY, LIGHT_BROWN), TrainColours(ORANGE, BLACK, DARK_BROWN)),
    (TrackColours(RUST, BLACK, DARK_BROWN), TrainColours(TEAL, WHITE, BLACK)),
    (TrackColours(BORDEAUX, GREY, LIGHT_BROWN), TrainColours(DARK_YELLOW, BORDEAUX, BLACK)),
    (TrackColours(WHITE, DARK_RED, WHITE), TrainColours(BRIGHT_RED, WHITE, DARK_BLUE)),
    (TrackColours(BLACK, GREY, DARK_BROWN), TrainColours(LIGHT_BLUE, WHITE, BLACK)),
)


def name_of(seed: int, number: int) -> str:
    """The game shows a file's name up to its first dot, so there is none in this."""
    rng = Random(f"name {seed} {number}")
    return f"{rng.choice(_FIRST_NAMES)} {rng.choice(_SECOND_NAMES)} {number + 1:04d}"


def colours(rng: Random) -> tuple[TrackColours, TrainColours]:
    return rng.choice(_LIVERIES)


def painted_like(neighbour: Element, pieces: Iterable[Element]) -> list[Element]:
    scheme = neighbour.flags & SCHEME_BITS
    return [piece._replace(flags=piece.flags & ~SCHEME_BITS | scheme) for piece in pieces]
