"""The plot round a track that somebody has already built."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import starmap
from random import Random

from rctai.design import Design, Door, GameObject
from rctai.errors import TrackError
from rctai.rides import Rules
from rctai.search.brief import Brief
from rctai.search.core._site import SIDE_LIMIT, Site
from rctai.search.plans import homeward_lengths, laid
from rctai.track._land import Land, turned
from rctai.track.footpaths import Bounds, Room
from rctai.track.land import Thing
from rctai.track.stations import longest_train
from rctai.track.track import ElementLike, Pose, Track


def plot_round(inner: Bounds, margin: int, size: tuple[int, int] | None, rng: Random) -> Bounds:
    """`inner` with a margin, cut down to `size`. If it is too big even so, its middle."""
    x0, y0, x1, y1 = inner
    spans = x1 - x0 + 1, y1 - y0 + 1
    if max(spans) > SIDE_LIMIT:
        raise TrackError(f"the track spans {max(spans)} tiles, and a search at most {SIDE_LIMIT}")
    short, long = sorted(size or (SIDE_LIMIT, SIDE_LIMIT))
    is_wide = spans[0] > spans[1] if max(spans) > short else rng.random() < 0.5

    def side(low: int, span: int, limit: int) -> tuple[int, int]:
        length = min(span + 2 * margin, limit, SIDE_LIMIT)
        spare = length - span
        low -= rng.randint(spare // 3, spare - spare // 3) if spare > 0 else spare // 2
        return low, low + length - 1

    x0, x1 = side(x0, spans[0], long if is_wide else short)
    y0, y1 = side(y0, spans[1], short if is_wide else long)
    return x0, y0, x1, y1


def site_round(
    standing: Track,
    rules: Rules,
    reserved: list[Room],
    brief: Brief,
    bounds: Bounds,
    ground: int,
    land: Land | None = None,
) -> Site:
    """On `land` if there is any, and otherwise on flat `ground`."""
    headroom = brief.max_steps + brief.rules.clearance
    lengths = homeward_lengths(rules, tuple(brief.forbid))
    plot = (
        land.seen_from((0, 0, 0, 0), bounds, starmap(Thing, reserved))
        if land
        else Land(bounds, ground, reserved)
    )
    return Site(laid(standing, rules), plot, headroom, lengths)


def seen_from(origin: Pose, door: Door) -> Door:
    """The door, in the coordinates of a track whose first piece starts at `origin`."""
    x, y = turned(door.x - origin.x, door.y - origin.y, -origin.direction)
    direction = (door.direction - origin.direction) % 4
    return door._replace(x=x, y=y, z=door.z - origin.z, direction=direction)


def with_train(design: Design, track: Track, brief: Brief, *, keep: bool) -> Design:
    """The design with the train that the brief names or, unless told to `keep`, its style's."""
    if keep and brief.train is None:
        return design
    train = brief.train_model
    return replace(design, vehicle=GameObject.of(train), cars=longest_train(track, train))


def track_of(start: Design | Track | Iterable[ElementLike], brief: Brief) -> Track:
    """A copy of somebody's track. Only bare pieces take their ride type from the brief."""
    if isinstance(start, Design):
        return Track.from_design(start)
    return Track(start, start.ride_type if isinstance(start, Track) else brief.coaster_type)
