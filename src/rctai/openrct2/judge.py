"""Has the real game build and test-run designs."""

from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any, NamedTuple

from rctai.design import Design
from rctai.errors import RctaiError
from rctai.files import StrPath
from rctai.openrct2.game import find_game, play
from rctai.openrct2.park import GROUND, MAX_SIZE
from rctai.openrct2.plugin import SCRIPTS, assemble, job
from rctai.simulation import HEAVIEST_GUEST, Ratings
from rctai.track._land import turned
from rctai.track.stations import bounds_of
from rctai.track.track import Pose, Track

PARK_SIZE, RIDES_PER_PARK = 256, 40  # a ride costs the game more time in larger parks, and smaller
SIZE_STEP = 64  # parks come in few sizes, since each size takes 0.2 s to make
GAP = 7  # tiles between rides: any nearer and their stations could wait for each other
MAX_LAPS = 100


@dataclass(frozen=True)
class Verdict:
    """What the game made of a design."""

    outcome: str  # completed, stalled, rolled_back, crashed, not_placed or not_opened
    reason: str = ""  # for the last two, in the game's words
    refused_piece: int | None = None
    cost: float = 0.0  # pounds
    trains: int = 0  # that the game ran
    cars: int = 0
    ratings: Ratings | None = None
    stats: dict[str, float] | None = None  # named as in Stats

    @property
    def completed(self) -> bool:
        return self.outcome == "completed"


class Site(NamedTuple):
    """A design turned to face some way, and the tiles that it then takes."""

    design: Design
    track: Track
    direction: int
    corner: tuple[int, int]
    size: tuple[int, int]


def survey(design: Design, direction: int = 0) -> Site:
    """Raises RctaiError for a design that cannot be put to the game."""
    if not isinstance(design, Design):
        raise RctaiError(f"the game tests a Design, with doors, not a {type(design).__name__}")
    track = Track.from_design(design)
    x0, y0, x1, y1 = bounds_of(track, design.doors)
    xs, ys = zip(turned(x0, y0, direction), turned(x1, y1, direction), strict=True)
    size = max(xs) - min(xs) + 1, max(ys) - min(ys) + 1
    if max(size) > MAX_SIZE - 2 * GAP:
        raise RctaiError(f"at {size[0]}x{size[1]} tiles it is larger than any park")
    return Site(design, track, direction, (min(xs), min(ys)), size)


def verify(
    designs: Design | Iterable[Design],
    direction: int = 0,
    laps: int = 1,
    loaded: bool = False,
    openrct2: StrPath | None = None,
) -> list[Verdict]:
    """Builds each design in OpenRCT2, headless, and runs every train for `laps` laps.

    `loaded` gives the trains the weight of a full load. `openrct2` is the program to start.
    """
    designs = [designs] if isinstance(designs, Design | Track) else designs
    sites = (survey(design, direction % 4) for design in designs)
    return list(verdicts(sites, laps, loaded, openrct2))


def verdicts(
    sites: Iterable[Site], laps: int = 1, loaded: bool = False, openrct2: StrPath | None = None
) -> Iterator[Verdict]:
    """Yields verdicts in order, a parkful at a time."""
    if not 1 <= laps <= MAX_LAPS:
        raise RctaiError(f"the number of laps is from 1 to {MAX_LAPS}, not {laps}")
    program = find_game(openrct2)
    scripts = [SCRIPTS / name for name in ("headless.js", "testing.js", "judge.js")]
    for park in parks(sites):
        jobs = [job_for(*plot) for plot in park]
        size = max(max(x + site.size[0], y + site.size[1]) for site, x, y in park) + GAP
        size = min(size + -size % SIZE_STEP, MAX_SIZE)
        plugin = assemble(*scripts, jobs=jobs, laps=laps, guestMass=HEAVIEST_GUEST * loaded)
        with closing(play(program, plugin, size)) as reports:
            finished = sorted((next(reports) for _ in jobs), key=lambda report: report["job"])
        yield from map(_verdict, finished)


def parks(sites: Iterable[Site]) -> Iterator[list[tuple[Site, int, int]]]:
    """Sets rides out in rows. One that is too large for the usual park gets a park to itself."""
    park: list[tuple[Site, int, int]] = []
    x = y = next_row = GAP
    for site in sites:
        width, depth = site.size
        if x + width + GAP > PARK_SIZE:
            x, y = GAP, next_row
        if y + depth + GAP > PARK_SIZE or len(park) == RIDES_PER_PARK:
            if park:
                yield park
            park, x, y, next_row = [], GAP, GAP, GAP
        park.append((site, x, y))
        x, next_row = x + width + GAP, max(next_row, y + depth + GAP)
    if park:
        yield park


def job_for(site: Site, x: int, y: int) -> dict[str, Any]:
    design, track = site.design, site.track
    ground = GROUND - track.layout.ground()
    origin = Pose(x - site.corner[0], y - site.corner[1], ground, site.direction)
    return job(design, track, origin)


def _verdict(report: dict[str, Any]) -> Verdict:
    del report["job"]
    if "ratings" in report:
        report["ratings"] = Ratings(*(hundredths / 100 for hundredths in report["ratings"]))
    return Verdict(**report)
