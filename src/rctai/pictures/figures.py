"""The figures that every picture gives for a ride. They are those of a batch's table."""

from typing import NamedTuple

import numpy as np

from rctai.design import Design, Stats
from rctai.errors import RctaiError
from rctai.parks.ride import in_park
from rctai.pictures.curves import Curve
from rctai.pictures.setting import Setting
from rctai.simulation import Outcome, Run, Trace, simulate

_SOURCES = {
    Outcome.COMPLETED: "From a test run on bare land",
    Outcome.STALLED: "Unrated: the train stalls",
    Outcome.ROLLED_BACK: "Unrated: the train rolls back",
    Outcome.OPEN_END: "Unrated: the track is unfinished",
    Outcome.DERAILED: "Unrated: the train leaves the track",
    Outcome.RAN_OFF: "Unrated: the train runs off the end",
}


class Figures(NamedTuple):
    stats: Stats
    source: str
    run: Run | None = None
    trace: Trace | None = None

    @property
    def is_rated(self) -> bool:
        return not self.run or self.run.completed


def figures_of(design: Design, curve: Curve, setting: Setting | None) -> Figures:
    """From a test run, since a file's own are coarse, and may count scenery or be out of date."""
    try:
        run = simulate(design, trace=True)
    except RctaiError:  # a ride that is no coaster, or whose pieces do not join
        tiles = np.rint(curve.points[1:-1, :2] if len(curve.points) > 2 else curve.points[:, :2])
        tiles_x, tiles_y = (np.ptp(tiles, axis=0).astype(int) + 1).tolist()
        stats = design.stats
        if min(stats.tiles_x, stats.tiles_y) <= 1:  # some files hold no true footprint
            stats = stats._replace(tiles_x=tiles_x, tiles_y=tiles_y)
        return Figures(stats, "As saved in the file")
    trace = run.trace if run.trace and len(run.trace.seconds) > 1 else None
    source = _SOURCES[run.outcome]
    if setting and run.completed:
        run = in_park(run, setting.place.ratings, setting.place.cost)
        source = "In its park, with its surroundings and paths"
    return Figures(run.stats, source, run, trace)
