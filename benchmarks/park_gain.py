"""What a ride gains by being made for its site, against a flat-land ride at its best legal spot.

    python -m benchmarks.park_gain FOLDER_OF_PARKS

In each park the site is the owned square with the most slopes and water. Both rides have the same
brief and the same effort, and neither is rated with its paths.
"""

import statistics
from pathlib import Path

import click
import numpy as np

import rctai
from rctai.parks._ground import settle
from rctai.parks.designer import USUAL_EFFORT
from rctai.parks.park import ACCESS, GROUND, SLOPE, WATER
from rctai.parks.paths import Routes, room_of
from rctai.parks.ride import ParkRide
from rctai.parks.scouting import sums_within
from rctai.track.track import Pose

REACH = 20  # tiles from the middle of a site to its edge


def roughest_area(park):
    is_rough = (park.surface[..., SLOPE] > 0) | (park.surface[..., WATER] > 0)
    worth = sums_within((park.surface[..., ACCESS] > 0) * (3 + is_rough), REACH)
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
    return max((excitement(land, design, origin) for origin in legal), default=None)


def excitement(land, design, origin):
    return ParkRide.on(land, design, origin, Routes()).design.stats.excitement


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rides", default=2, help="Of each kind, for each park.")
def main(folder: Path, rides: int) -> None:
    gains, n_homeless = [], 0
    brief = {"ride_type": "wooden", "train": "MFT", "seed": 1, "jobs": 1}
    for seed, file in enumerate(sorted(folder.glob("*.*"))):
        park = rctai.load_park(file)
        area, brief["seed"] = roughest_area(park), seed
        terms = {"area": area, "budget": 1e6, "ignore_research": True}
        made = rctai.generate_in_park(park, rides, **terms, **brief)
        for ride, flat in zip(
            made, rctai.generate(rides, effort=USUAL_EFFORT, **brief), strict=True
        ):
            ours = excitement(park.land, ride.design, ride.origin)
            theirs = at_best_spot(park, area, flat)
            click.echo(f"{file.stem[-24:]:24} made for it {ours:5.2f}, flat-land {theirs}")
            gains += [] if theirs is None else [ours - theirs]
            n_homeless += theirs is None
    click.echo(
        f"Median gain {statistics.median(gains):.2f} over {len(gains)} pairs;"
        f" {n_homeless} more flat-land rides fitted nowhere."
    )


if __name__ == "__main__":
    main()
