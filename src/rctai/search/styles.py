"""The kinds of coaster that can be asked for, as data. Heights are in steps, and plots in tiles.

They are drawn up for the default ride type. `character.fitted` scales them to any other.
"""

from typing import NamedTuple

from rctai.simulation._ratings import MAX_INTENSITY

# The loss, in hundredths of excitement, that annealing usually accepts at first.
USUAL_HEAT = 1.3


class Scoring(NamedTuple):
    """How a search scores a track. The unit is a hundredth of excitement."""

    likelihood: float = 2.0  # for each nat of the model's log-probability
    usual_surprise: float = 1.2  # nats allowed for each piece, so that length is not punished
    worst_surprise: float = 6.0  # a piece less likely than this is not even tried
    noise: float = 1.0  # the scale of the Gumbel noise on each piece, at temperature 1
    opening_noise: float = 4.0
    big_drop: float = 1.5  # for each step of the highest drop, which looks better than it rates
    lone_loop: float = 0.0  # the price of a second loop that does not thread the first
    figure: float = 20.0  # for each piece so far of the attempt's figure
    intensity: float = 0.05  # the price of each hundredth
    excess: float = 1.0  # and of each, of nausea too, that is on course to go over a cap
    reserve: float = 0.28  # the share of a cap's range kept back, at the start, for later track
    head: float = 4.5  # for each step that the train could still climb
    homing: float = 5.0  # for each tile too far from home
    directness: float = 0.5  # the share of the track to come that the way home may take


class Trick(NamedTuple):
    """Pieces that a coaster of some type would not be itself without."""

    name: str
    pieces: frozenset[int]
    at_least: int
    needed: int = 0  # with fewer, the game cuts the ratings or the track cannot turn home


class Style(NamedTuple):
    plots: tuple[tuple[int, int], ...]  # to choose from, where the brief's size allows
    lift_tops: tuple[int, int]  # the range of the lift's height above the ground
    max_pieces: int  # apart from the station and its brake run
    scoring: Scoring = Scoring()
    # A wider beam finds likelier track at the same weight, so it can afford a lower one.
    wide_beam_scoring: Scoring = Scoring(likelihood=1.0, worst_surprise=7, noise=0.5, big_drop=0.8)
    annealing_scoring: Scoring = Scoring(likelihood=1.0, big_drop=0.8, intensity=0.02)
    annealing: float = 0.4  # the share of extra effort that goes to it; the rest goes to beams
    heat: float = USUAL_HEAT  # the most, for a long annealing
    scatter_chain: bool = False  # whether annealing may put chain on any piece that takes one
    sketching: float = 1.0  # how firmly a ride is held to a plan in people's manner
    stamina: float = 1.0  # how much longer a ride may be, for its height, than a sketch would draw
    keeps_plots: bool = False  # or a sketch draws its own
    max_lifts: int = 1
    later_lifts: int = 0  # more, but only once the first has reached its top
    fastest_lift: bool = False  # or the game's default speed
    max_loops: int = 1
    max_helices: int = 3  # pieces, each half a turn
    max_helices_running: int = 1
    max_splashes: int = 1
    max_photos: int = 0
    max_steep_climbs: int = 6  # or camelbacks fill every ride, and a batch looks alike
    showpiece_odds: float = 0.6  # that a coaster may have loops, and likewise a splash
    figures: tuple[str, ...] = ()  # runs of pieces; with effort, most beams aim for one
    trains: int = 2  # where the type and the track allow
    is_extreme: bool = False  # it uses all the height and room that a tall type has
    run_out: int = 0  # tiles that the type's drive wants, straight on from the station
    tricks: tuple[Trick, ...] = ()
    max_intensity: float = MAX_INTENSITY
    max_nausea: float = 99


_RECORD = Scoring(
    likelihood=0.6,
    usual_surprise=2.0,
    worst_surprise=9,
    noise=0.3,
    big_drop=0,
    lone_loop=40,
    intensity=0.1,
)

# The game pays a third of a point for a loop through a loop. In these the second is the lower, so
# a train that clears the first clears both.
_INTERLOCKED_LOOPS = (
    """left_vertical_loop down25 left_quarter_turn3_tiles_down25_to_left_bank
    left_half_banked_helix_down_small left_bank_to_up25 right_vertical_loop""",
    """left_vertical_loop right_quarter_turn3_tiles_down25_to_right_bank right_bank_to_down25
    right_quarter_turn3_tiles_down25_to_right_bank right_banked_quarter_turn3_tiles
    right_bank_to_up25 right_vertical_loop""",
)

STYLES = {
    "classic": Style(
        plots=((34, 22), (30, 26), (38, 19), (28, 28)), lift_tops=(32, 39), max_pieces=210
    ),
    "family": Style(
        plots=((28, 18), (24, 22), (32, 15)),
        lift_tops=(14, 19),
        max_pieces=120,
        max_loops=0,
        max_intensity=6.5,
        max_nausea=4.0,
    ),
    "compact": Style(
        plots=((18, 12), (16, 14), (20, 11)),
        lift_tops=(24, 32),
        max_pieces=150,
        keeps_plots=True,
        max_lifts=2,
        max_helices=6,
        max_helices_running=2,
    ),
    "record": Style(
        plots=((36, 26), (32, 32)),
        lift_tops=(28, 36),
        max_pieces=300,
        scoring=_RECORD,
        wide_beam_scoring=_RECORD,
        annealing_scoring=_RECORD._replace(likelihood=0, lone_loop=0, intensity=0.06),
        sketching=0,
        annealing=0.8,
        heat=4.0,
        scatter_chain=True,
        is_extreme=True,
        max_lifts=5,
        fastest_lift=True,
        max_loops=6,
        max_helices=31,
        max_helices_running=4,
        max_steep_climbs=99,
        showpiece_odds=1.0,
        figures=_INTERLOCKED_LOOPS,
    ),
}
