"""What a ride gains by being made for its site, against a flat-land ride at its best legal spot.

    python -m benchmarks.park_gain FOLDER_OF_PARKS

In each park the site is the owned square near a path with the most slopes and water. Both rides
have the same brief, with a size that the site can hold, and neither is rated with its paths.
A second flat-land ride gets the extra effort that a park always takes.
"""

import statistics
from heapq import nlargest
from pathlib import Path

import click
import numpy as np

import rctai
from rctai.parks._ground import settle
from rctai.parks.designer import USUAL_EFFORT
from rctai.parks.park import ACCESS, GROUND, SLOPE, WATER
from rctai.parks.paths import Routes, room_of
from rctai.parks.ride import ParkRide
from rctai.parks.scouting import Scout, sums_within
from rctai.simulation import simulator
from rctai.track.stations import setup_of
from rctai.track.track import Pose

REACH = 20  # tiles from the middle of a site to its edge
N_RATED_EXACTLY = 60
BRIEF = {"ride_type": "wooden", "train": "MFT", "size": (32, 22)}


def roughest_area(park):
    is_rough = (park.surface[..., SLOPE] > 0) | (park.surface[..., WATER] > 0)
    worth = sums_within((park.surface[..., ACCESS] > 0) * (3 + is_rough), REACH)
    worth *= Scout(park).walk < 2 * REACH
    x, y = np.unravel_index(worth.argmax(), worth.shape)
    return max(int(x) - REACH, 0), max(int(y) - REACH, 0), 2 * REACH + 1, 2 * REACH + 1


def at_best_spot(park, area, design):
    """Its best excitement over every tile and facing, each as low as it may stand; or None."""
    track, land = rctai.Track.from_design(design), park.land_within(area)
    boxes = [block[:5] for block in track.layout.blocks()]
    boxes += [(*room_of(door)[:4], 15) for door in design.doors]
    x0, y0, width, height = area
    spots = [(x0 + x, y0 + y, way) for x, y, way in np.ndindex(width, height, 4)]
    spots = [(x, y, way) for x, y, way in spots if x < park.size[0] and y < park.size[1]]
    poses = np.array([(x, y, park.surface[x, y, GROUND], way) for x, y, way in spots], np.intc)
    settle(land, track.rules.max_height, np.array(boxes, np.intc), poses, 60)
    legal = (Pose(*pose) for pose in poses[poses[:, 2] >= 0].tolist())
    x0, y0, x1, y1, _ = track.layout.bounds()
    core = simulator(track.rules, *setup_of(design, track))

    def before_clearing(origin):
        seen = land.seen_from(origin, (x0 - 1, y0 - 1, x1 + 1, y1 + 1))
        return core.run(rctai.Track(track, track.ride_type, seen).layout)["ratings"]["excitement"]

    best = nlargest(N_RATED_EXACTLY, legal, before_clearing)
    return max((excitement(land, design, origin) for origin in best), default=None)


def excitement(land, design, origin):
    return ParkRide.on(land, design, origin, Routes()).design.stats.excitement


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def main(folder: Path) -> None:
    gains = {0: [], USUAL_EFFORT: []}
    files = sorted(folder.glob("*.*"))
    for seed, file in enumerate(files):
        park = rctai.load_park(file)
        area, brief = roughest_area(park), BRIEF | {"seed": seed}
        (ride,) = rctai.generate_in_park(park, area=area, budget=1e6, ignore_research=True, **brief)
        ours = excitement(park.land, ride.design, ride.origin)
        theirs = {e: at_best_spot(park, area, *rctai.generate(effort=e, **brief)) for e in gains}
        click.echo(f"{file.stem[-24:]:24} made for it {ours:5.2f}; flat-land, by effort {theirs}")
        for effort, best in theirs.items():
            gains[effort] += [] if best is None else [ours - best]
    for effort, some in gains.items():
        click.echo(
            f"Against effort {effort}: a median gain of {statistics.median(some):.2f};"
            f" {len(files) - len(some)} of {len(files)} flat-land rides fitted nowhere."
        )


if __name__ == "__main__":
    main()
