"""What a coaster earns: who will ride it, what they will pay, and how many it can carry.

An hour is that of the game's ride window: 115,200 ticks, or seven months of the park's calendar.
"""

from typing import NamedTuple

from rctai.design import Design
from rctai.pieces import ANY_BLOCK_BRAKES, CABLE_LIFT, piece
from rctai.rides import RIDE_TYPES
from rctai.simulation import Ratings, Run, simulate
from rctai.track.stations import has_block_sections, is_shuttle, platforms
from rctai.track.track import Track

TICKS_PER_HOUR = 115_200
TICKS_PER_WAIT = 32  # the second in which a ride's waiting times are set
KEEPS_MINIMUM_WAIT = 0x40  # in a design's departure flags
UPKEEPS_PER_HOUR = 16
HIGHEST_PRICE = 200  # tenths of a pound
# Guests who come to a ride in an hour, willing or not. It is a busy park's figure, and the only one
# here that the game's rules do not fix.
PASSERS_BY = 2000

# A new guest is given one of these ranges of intensity and one of these limits on nausea, at even
# odds. Happiness widens both, by a hundredth for each of its 255 points.
TASTES = ((0, 3), (1, 4), (2, 5), (3, 6), (4, 10), (4, 10), (4, 10), (4, 10))
STOMACHS = (3, 6, 6, 8, 8, 8, 10, 10)
MOODS = range(128, 256)  # from that of a new guest to the best
TOO_INTENSE = 10  # even for a guest who has set out to ride it

# What a ride is worth for each hundredth of its three ratings, in 1024ths of ten pence.
USUAL_WORTH = 50, 30, 10
WORTH = {
    name: worth
    for worth, names in {
        (52, 33, 8): "wooden",
        (52, 33, 4): "classic_wooden classic_wooden_twister",
        (52, 36, 10): "twister hyper_twister hybrid single_rail",
        (52, 38, 10): "vertical_drop",
        (51, 32, 10): "giga lsm",
        (50, 30, 30): "wooden_wild_mouse steel_wild_mouse spinning_wild_mouse inverted_hairpin",
        (48, 28, 7): "side_friction reverser",
        (44, 66, 10): "air_powered_vertical reverse_freefall",
        (60, 20, 10): "mine_ride",
        (30, 15, 25): "virginia_reel",
    }.items()
    for name in names.split()
}

# Timed in the game with a full queue: the ticks that a train stands, to empty and then to fill.
UNLOADING, BOARDING, BOARDING_PER_SEAT = 70, 100, 17
HILL_TOPS = frozenset(
    piece(f"{kind}{slope}_to_flat").id for kind in ("", "diag_") for slope in ("up25", "up60")
)


class Earnings(NamedTuple):
    """Money is in pounds. It is for a ride in its prime, in a park that is free to enter."""

    willing: float  # the share of guests who will ride
    ticket: float  # the most that they will pay
    capacity: int  # riders an hour, if the queue is never empty
    riders: int  # an hour, of PASSERS_BY
    running_cost: float  # an hour
    profit: float  # an hour
    payback: float | None  # hours to earn what it costs to build; None if it never does

    def __str__(self) -> str:
        hours = self.payback
        verdict = "never pays back" if hours is None else f"pays back in {hours:.2f} hours"
        return (
            f"{self.willing:.0%} of guests will ride, at up to {self.ticket:.2f} pounds;"
            f" {self.riders:,} riders an hour, with room for {self.capacity:,}\n"
            f"Costs {self.running_cost:,.0f} pounds an hour to run, and makes {self.profit:,.0f};"
            f" {verdict}"
        )


def earnings_of(design: Design, run: Run | None = None) -> Earnings | None:
    """None unless the train gets home. A `run` gives the ratings and the cost to go by."""
    run = run or simulate(design)
    if not run.ratings:
        return None
    willing, ticket = willing_share(run.ratings), best_ticket(design.ride_type, run.ratings)
    seats = sum(car.seats for car in run.setup.train.cars_of(run.setup.n_cars))
    capacity = round(seats * _departures(design, seats))
    riders = min(capacity, round(willing * PASSERS_BY))
    running_cost = run.stats.upkeep * UPKEEPS_PER_HOUR / 10
    profit = round(riders * ticket - running_cost, 1)
    payback = round(run.cost / profit, 3) if profit > 0 else None
    return Earnings(round(willing, 2), ticket, capacity, riders, running_cost, profit, payback)


def willing_share(ratings: Ratings) -> float:
    """Of the guests of a park that sets no preference, in dry weather."""
    if ratings.intensity > TOO_INTENSE:
        return 0.0
    intensity, nausea = round(100 * ratings.intensity), round(100 * ratings.nausea)
    moods_needed = (
        max(100 * low - intensity, intensity - 100 * high, nausea - 100 * stomach, MOODS.start)
        for low, high in TASTES
        for stomach in STOMACHS
    )
    n_willing = sum(max(MOODS.stop - needed, 0) for needed in moods_needed)
    return n_willing / (len(TASTES) * len(STOMACHS) * len(MOODS))


def best_ticket(ride_type: int, ratings: Ratings) -> float:
    """Every willing guest pays up to twice a ride's value, and none pays more."""
    worth = WORTH.get(RIDE_TYPES[ride_type].short_name, USUAL_WORTH)
    value = sum(round(100 * r) * weight >> 10 for r, weight in zip(ratings, worth, strict=True))
    return min(2 * value, HIGHEST_PRICE) / 10


def _departures(design: Design, seats: int) -> float:
    """Full trains an hour. They are held up by the lap, the station or the longest block."""
    run = simulate(design, loaded=True, trace=True)
    run = run if run.completed else simulate(design, trace=True)  # few loads are the heaviest
    assert run.trace
    track, pieces = Track.from_design(design), run.trace.piece
    stations, lap = platforms(track), len(pieces)
    wait = TICKS_PER_WAIT * design.min_wait * bool(design.departure & KEEPS_MINIMUM_WAIT)
    stop = UNLOADING + max(BOARDING + BOARDING_PER_SEAT * seats, wait)
    n_trains = 1 if is_shuttle(design) else max(design.trains, 1)
    intervals = [(lap + stop * len(stations)) / n_trains]
    if n_trains > 1:
        # The ticks at which the front car leaves a piece. The last is about a platform behind it.
        front = (pieces[1:] != pieces[:-1]).nonzero()[0].tolist()
        rear = [*front[len(stations[0]) :], *[lap] * len(stations[0])]
        ends = _block_ends(track) if has_block_sections(design) else set()
        holds = [i for i, tick in enumerate(front) if pieces[tick] in ends]
        entered = [0, *(front[i] for i in holds)]
        intervals += [rear[i] - tick for i, tick in zip(holds, entered, strict=False)]
        intervals += [rear[0] + stop + (lap - entered[-1] if holds else 0)]
    return float(TICKS_PER_HOUR * len(stations) / max(intervals))


def _block_ends(track: Track) -> set[int]:
    return {platform[-1] for platform in platforms(track)[1:]} | {
        index
        for index, element in enumerate(track)
        if element.id in (*ANY_BLOCK_BRAKES, CABLE_LIFT)
        or (element.chain and element.id in HILL_TOPS)
    }
