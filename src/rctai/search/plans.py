"""Turns a brief into the limits, quotas and scoring that the search cores follow."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from rctai.pieces import (
    ANY_BLOCK_BRAKES,
    ANY_BRAKES,
    BLOCK_BRAKES,
    BOOSTERS,
    CABLE_LIFT,
    HELICES,
    LOOPS,
    MAX_BRAKE_SPEED,
    PHOTO,
    PIECES,
    POWERED_LIFT,
    REVERSERS,
    Element,
    piece,
)
from rctai.rides import LAUNCH_MODES, Rules, Train
from rctai.search.brief import METRES_PER_TILE, Brief
from rctai.search.character import COVERED, HOLDING_BRAKE, Drive, speed_after
from rctai.search.core._estimate import Estimator
from rctai.search.signoff import LENGTH_SPREAD, WAITING_LENGTH
from rctai.search.styles import Scoring, Style
from rctai.simulation import HEAVIEST_GUEST
from rctai.track._geometry import Layout
from rctai.track.stations import STATION_PIECES
from rctai.track.track import Track, catalogue_of

STEEP_CLIMBS = frozenset(p.id for p in PIECES if p.start.pitch != p.end.pitch == "up60")
SPLASH = piece("watersplash").id
SPIN_LOCK = piece("rotation_control_toggle").id
MACHINERY = frozenset({*BOOSTERS, POWERED_LIFT, HOLDING_BRAKE, CABLE_LIFT, SPIN_LOCK})
FITTINGS = frozenset({*ANY_BRAKES, *ANY_BLOCK_BRAKES, PHOTO, *STATION_PIECES, *MACHINERY})
MAX_BOOSTERS, MAX_REVERSERS, MAX_CHANNEL = 14, 6, 6
FLIPS = frozenset(p.id for p in PIECES if "flips" in p.traits)
SHOWPIECES = LOOPS | FLIPS | HELICES | REVERSERS | COVERED | {SPLASH}
MAX_LATERAL_G = 265  # the game adds 2 to the intensity above 280
LONG_RIDE, LONG_RIDE_LATERAL_G = 400, 245  # over so many pieces, the estimate drifts
USUAL_LESS_DRAG, SPEED_PER_DRAG = 1e-4, 250  # measured, with drag as 1 / mass
# A train coasts about this far for each step of its lift. A longer ride needs another lift.
TILES_PER_STEP, MOST_LIFTS_FOR_LENGTH = 14, 2
UNLIMITED = 255  # pieces in a quota
UNCAPPED = 9999  # hundredths of a rating

Quota = tuple[Collection[int], int, int]  # pieces, at least, at most


class Limits(NamedTuple):
    """What a search may not go beyond. Ratings and G forces are in hundredths."""

    max_pieces: int  # that the search adds
    lift_top: int  # the height that the first lift must reach, in the track's own steps
    max_lifts: int
    n_stages: int  # the lifts among which the climb to `lift_top` may be shared
    max_intensity: int
    max_nausea: int
    min_tiles: float
    max_tiles: float
    max_cost: float  # tenths of a pound
    max_helices_running: int
    drive: Drive = Drive.CHAIN
    boost: int = 0  # the flags of a booster
    n_halvings: int = 0  # of all three ratings, for being too tame: how a low cap is met
    max_halvings: int = 0
    max_before_lift: int = 8  # pieces
    min_speed: float = 1.7  # the estimate's margin against stalling, in units of 2.25 mph
    max_lateral_g: float = MAX_LATERAL_G
    tidy: bool = True  # False lifts the rules on lifts and the way in, for other people's track


@cache
def estimator(
    rules: Rules,
    train: Train,
    n_cars: int,
    lift_speed: int,
    mode: int | None = None,
    launch_speed: int | None = None,
    *,
    least_mass: int = 0,
) -> Estimator:
    """Takes a Setup's fields, and the mass of any lighter train that must get round too."""
    if (rules.modes.circuit if mode is None else mode) not in LAUNCH_MODES:
        launch_speed = 0
    elif launch_speed is None:
        launch_speed = rules.default_launch_speed
    return Estimator(
        catalogue_of(rules), rules, train, n_cars, lift_speed, launch_speed, least_mass
    )


def laid(elements: Iterable[Element], rules: Rules) -> Layout:
    """Standing track, for a search that builds with the pieces of these rules."""
    layout = Layout(catalogue_of(rules))
    for element in elements:
        layout.push(*element)
    return layout


def rules_for(track: Track, brief: Brief) -> Rules:
    """The brief's rules, with any newer pieces that the track has already."""
    own = frozenset(element.id for element in track) - brief.rules.pieces
    return _widened(brief.rules, own) if own else brief.rules


@cache
def _widened(rules: Rules, pieces: frozenset[int]) -> Rules:
    return replace(rules, pieces=rules.pieces | pieces)


@cache
def homeward_lengths(rules: Rules, forbid: tuple[str, ...]) -> bytes:
    """Each piece's length in tiles, or 0 if the way home should not count on it."""
    unusable = {piece(name).id for name in forbid} | FITTINGS | SHOWPIECES
    train = rules.trains[0]
    lengths = estimator(rules, train, train.min_cars, rules.lift_speeds[0]).lengths()
    return bytes(
        0 if i in unusable else max(round(length), length > 0) for i, length in enumerate(lengths)
    )


def lifts_for_length(brief: Brief) -> int:
    """How many lifts after the first it takes to reach the brief's least length."""
    coast = METRES_PER_TILE * TILES_PER_STEP * brief.fitted.lift_tops[1]
    return min(int((brief.min_length or 0) / coast), MOST_LIFTS_FOR_LENGTH)


def limits_of(brief: Brief, lift_top: int) -> Limits:
    """The brief's limits, each drawn in a little, since a search has only estimates."""
    style, drive = brief.fitted, brief.character.drive
    min_tiles = (brief.min_length or 0) * (1 + LENGTH_SPREAD) / METRES_PER_TILE
    max_length = (brief.max_length or 1e6) * (1 - LENGTH_SPREAD)
    max_length -= WAITING_LENGTH * ((brief.trains or 0) > 2)
    return Limits(
        max_pieces=min(max(style.max_pieces, round(min_tiles / 1.3)), 1000),
        lift_top=lift_top,
        max_lifts=style.max_lifts + max(style.later_lifts, lifts_for_length(brief)),
        n_stages=style.max_lifts,
        max_intensity=int(brief.intensity_cap * 98.8),
        max_nausea=int(brief.nausea_cap * 98.5),
        min_tiles=min_tiles,
        max_tiles=min(max_length / METRES_PER_TILE, 1e6),
        max_cost=min((brief.max_cost or 1e8) * 10, 1e9),
        max_helices_running=style.max_helices_running,
        max_lateral_g=_lateral_limit(brief),
        drive=Drive.CHAIN if drive is Drive.CABLE else drive,  # an attempt knows if a cable fits
        boost=min(
            speed_after(lift_top) // brief.rules.booster.speed_factor + 1, MAX_BRAKE_SPEED // 2
        ),
    )


def _lateral_limit(brief: Brief) -> float:
    """Guests cut a light train's drag by much, so it takes its turns faster than when empty."""
    cars = brief.train_model.cars_of(brief.rules.cars_that_fit(brief.train_model, 32))
    mass, _, n_seats = map(sum, zip(*cars, strict=True))
    less_drag = 1 / mass - 1 / (mass + n_seats * HEAVIEST_GUEST)
    most = LONG_RIDE_LATERAL_G if brief.fitted.max_pieces > LONG_RIDE else MAX_LATERAL_G
    return most / (1 + SPEED_PER_DRAG * max(less_drag - USUAL_LESS_DRAG, 0))


def quotas_of(
    brief: Brief, style: Style, n_block_brakes: int, standing: Collection[int]
) -> list[Quota]:
    """A style's ration of a kind of piece gives way to what is required or already stands."""
    required = Counter(piece(name).id for name in brief.require)
    required[BLOCK_BRAKES] = max(required[BLOCK_BRAKES], n_block_brakes)
    present = required | Counter(standing)
    forbidden = {piece(name).id for name in brief.forbid}
    tricks = [(kind, n) for _, pieces, n, _ in style.tricks if (kind := pieces - forbidden)]
    is_boosted = brief.character.drive is Drive.BOOSTERS
    rations = [
        (LOOPS, style.max_loops),
        (HELICES, style.max_helices),
        ({SPLASH}, style.max_splashes),
        (STEEP_CLIMBS, style.max_steep_climbs),
        (REVERSERS, MAX_REVERSERS),
        (COVERED, MAX_CHANNEL * any(kind <= COVERED for kind, _ in tricks)),
        ({HOLDING_BRAKE}, 1),
        (BOOSTERS, MAX_BOOSTERS * is_boosted),
        ({POWERED_LIFT}, 0),
        ({SPIN_LOCK}, 0),
        ({PHOTO}, style.max_photos),
        ({BLOCK_BRAKES}, 0),
        (ANY_BLOCK_BRAKES - {BLOCK_BRAKES}, 0),
        (forbidden, 0),
    ]
    quotas: list[Quota] = []
    for rationed, ration in rations:
        wanted = [n for pieces, n in tricks if pieces <= rationed]
        most = max(ration, sum(present[p] for p in rationed), *wanted)
        quotas += [(rationed, 0, min(most, UNLIMITED))]
    if required[BLOCK_BRAKES] <= Counter(standing)[BLOCK_BRAKES]:
        del required[BLOCK_BRAKES]
    needs = [({p}, n) for p, n in required.items()] + tricks
    return quotas + [(kind, n, UNLIMITED) for kind, n in needs]


def warmed(scoring: Scoring, temperature: float) -> Scoring:
    noise, opening_noise = scoring.noise * temperature, scoring.opening_noise * temperature
    return scoring._replace(noise=noise, opening_noise=opening_noise)
