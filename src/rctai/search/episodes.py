"""The game that the Gymnasium environment and `tune` both play."""

from typing import NamedTuple

from rctai.errors import RctaiError
from rctai.model.model import Model
from rctai.pieces import Element
from rctai.rides import DEFAULT_TYPE, RideType, rules_of
from rctai.search.attempts import usual_launch
from rctai.search.brief import Brief
from rctai.search.core._episode import Episode
from rctai.search.plans import estimator
from rctai.search.survey import Survey, site_of
from rctai.simulation import Ratings, simulator
from rctai.track._geometry import PIECE_LIMIT
from rctai.track.stations import USUAL_PLATFORM, Setup

PLOT = (48, 36)  # tiles along the station and across it
MAX_PIECES = 200
SIDES = range(12, 101)
STATION_HEIGHT = 4  # steps


class Win(NamedTuple):
    """A circuit that closed and that the train got round."""

    reward: float
    ratings: Ratings
    elements: list[Element]


def new_episode(
    model: Model,
    size: tuple[int, int] = PLOT,
    max_pieces: int = MAX_PIECES,
    ride_type: RideType = DEFAULT_TYPE,
) -> Episode:
    """A station in the middle of an empty plot, with the game's default train."""
    rules, (length, width) = rules_of(ride_type), size
    if length not in SIDES or width not in SIDES:
        raise RctaiError(f"a plot is {SIDES[0]} to {SIDES[-1]} tiles a side, not {length}x{width}")
    if not USUAL_PLATFORM < max_pieces <= PIECE_LIMIT:
        raise RctaiError(f"max_pieces is from {USUAL_PLATFORM + 1} to {PIECE_LIMIT}")
    brief = Brief(ride_type=ride_type.name)
    if not brief.character.makes_circuits:
        raise RctaiError(f"a {ride_type.title} is a shuttle, with no circuit to close")
    x1, y1 = (length - USUAL_PLATFORM) // 2, width // 2
    plot = Survey(
        bounds=(x1 - length + 1, y1 - width + 1, x1, y1),
        ground=-STATION_HEIGHT,
        ceiling=rules.max_height - rules.clearance - STATION_HEIGHT,
        n_brakes=0,
        has_block=False,
        platform=USUAL_PLATFORM,
        door_side=1,
    )
    train = rules.trains[0]
    n_cars = rules.cars_that_fit(train, USUAL_PLATFORM)
    setup = Setup(train, n_cars, rules.lift_speeds[0], launch_speed=usual_launch(brief))
    return Episode(
        site_of(plot, rules, (), has_doors=False),
        estimator(rules, *setup),
        simulator(rules, *setup),
        model.for_type(ride_type).network,
        max_pieces,
    )


def sample(model: Model, n_games: int, seed: int = 0) -> list[Win]:
    """Lets a model build without search, and returns the games that it won."""
    return [
        Win(reward, Ratings(*ratings), list(map(Element._make, pieces)))
        for reward, ratings, pieces in new_episode(model).sample(n_games, seed)
    ]
