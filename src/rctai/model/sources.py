"""What a player may say of a ride's look: a shape by name, or rides to take after."""

import os
import re
from collections.abc import Iterable

from rctai.design import Design
from rctai.errors import BriefError
from rctai.files import StrPath
from rctai.model.corpus import Example, example, read_examples
from rctai.model.manners import FIGURE_EIGHT, L_SHAPE, SHAPES, manner_of
from rctai.track.track import Track

Source = StrPath | Design | Track | Example
MAX_SOURCES = 1000


def shape_named(name: object) -> str | None:
    """Takes `out-and-back`, `Out and Back`, `figure 8` or `L`."""
    if name is None:
        return None
    known = {shape.replace("-", ""): shape for shape in SHAPES}
    known |= {"figure8": FIGURE_EIGHT, "l": L_SHAPE, "lshaped": L_SHAPE}
    key = re.sub(r"[\W_]", "", str(name)[:100].lower().replace("&", "and"))
    if key not in known:
        raise BriefError(f"there is no shape {name!r:.100}; choose from {', '.join(SHAPES)}")
    return known[key]


def read_sources(sources: Iterable[Source] | Source) -> tuple[Example, ...]:
    """Without their names, so that a batch does not mind if a file moves.

    A file or folder must hold at least one ride that has a manner, and its others are passed over.
    """
    if isinstance(sources, str | os.PathLike | Design | Track | Example):
        sources = [sources]
    if not isinstance(sources, Iterable):
        raise BriefError(f"like takes files, designs or tracks, not {type(sources).__name__}")
    rides = dict.fromkeys(ride for source in sources for ride in _rides_of(source))
    if len(rides) > MAX_SOURCES:
        raise BriefError(f"like takes at most {MAX_SOURCES} rides; train a model on more")
    return tuple(rides)


def _rides_of(source: Source) -> list[Example]:
    found: Iterable[Example | None]
    errors: list[Exception] = []
    if isinstance(source, Example):  # one that has been through here before
        return [source]
    if isinstance(source, Design):
        name, found = "a design", [example("", source.ride_type, source.elements)]
    elif isinstance(source, Track):
        name, found = "a track", [example("", source.ride_type.id, source)]
    elif isinstance(source, str | os.PathLike):
        name, found = os.fspath(source), read_examples(source, errors.append)
    else:
        raise BriefError(f"like takes files, designs or tracks, not {type(source).__name__}")
    rides = [ride._replace(name="") for ride in found if ride]
    if len(rides) > MAX_SOURCES or (rides := list(filter(manner_of, rides))):
        return rides
    raise BriefError(
        str(errors[0])
        if errors
        else f"like needs a closed coaster with two hills, and {name} has none"
    )
