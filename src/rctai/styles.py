"""The kinds of coaster that can be asked for, as data. Heights are in steps, and plots in tiles."""

from typing import NamedTuple


class Tastes(NamedTuple):
    """How a search scores a track. The unit is a hundredth of excitement."""

    likelihood: float = 4.0  # for each nat of the model's log-probability
    usual_surprise: float = 1.2  # nats allowed for each piece, so that length is not punished
    noise: float = 3.0  # the scale of the Gumbel noise on each piece, at temperature 1
    intensity: float = 0.1  # the price of each hundredth
    nausea: float = 0.0
    excess: float = 1.0  # and of each that is on course to go over a cap
    reserve: float = 0.35  # the share of a cap's range kept back, at the start, for later track
    head: float = 3.0  # for each step that the train could still climb
    homing: float = 4.0  # for each tile too far from home


class Style(NamedTuple):
    plots: tuple[tuple[int, int], ...]  # to choose from, where the brief's size allows
    lift_tops: tuple[int, int]  # the range of the lift's height above the ground
    max_pieces: int  # apart from the station and its brake run
    tastes: Tastes = Tastes()
    max_lifts: int = 1
    max_loops: int = 1
    max_helices: int = 3  # pieces, each half a turn
    max_helices_running: int = 1
    max_splashes: int = 1
    max_intensity: float = 9.99
    max_nausea: float = 99
    train: str = "MFT"
    scatter_chain: bool = False  # whether extra effort may put chain on any piece that takes one


STYLES = {
    "classic": Style(
        plots=((34, 20), (30, 24), (40, 17), (27, 27)), lift_tops=(27, 35), max_pieces=160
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
        plots=((18, 12), (16, 14), (20, 10)),
        lift_tops=(24, 32),
        max_pieces=140,
        tastes=Tastes(likelihood=3.0),
        max_lifts=2,
        max_helices=6,
        max_helices_running=2,
    ),
    "record": Style(
        plots=((36, 26), (32, 32)),
        lift_tops=(24, 32),
        max_pieces=300,
        tastes=Tastes(likelihood=0.5, usual_surprise=3.0, noise=1.5),
        max_lifts=4,
        max_loops=6,
        max_helices=31,
        max_helices_running=4,
        scatter_chain=True,
    ),
}
