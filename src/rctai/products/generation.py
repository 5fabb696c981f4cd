"""Many coasters at once."""

import operator
import secrets
import warnings
from collections.abc import Callable, Collection, Generator, Iterable
from dataclasses import replace
from functools import partial
from itertools import chain
from random import Random
from typing import Any, TypeVar

from rctai.design import Design
from rctai.errors import BriefError
from rctai.files import StrPath
from rctai.model.model import Model
from rctai.products.variety import Variety
from rctai.search.brief import ANY_TYPE, Brief
from rctai.search.designer import design_coaster, explain_failure, further_takes
from rctai.track.track import Track

MAX_COUNT = 1_000_000
N_OTHER_TYPES = 7  # that stand in, when any type will do, for one that cannot meet the brief

T = TypeVar("T")


def generate(
    count: int = 1,
    brief: Brief | None = None,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    model: Model | StrPath | None = None,
    **limits: Any,
) -> list[Design]:
    """Coasters that close, never hit themselves and pass the full simulation.

    Give a Brief, or its fields as keywords. One seed gives the same designs whatever `jobs`,
    which defaults to every core. `generate_into` writes a batch of any size to a folder.
    """
    brief = replace(brief or Brief(), **limits)
    seed = fresh_seed() if seed is None else operator.index(seed)
    return list(coasters(range(checked_count(count)), brief, open_model(model), seed, jobs))


def coasters(
    numbers: Collection[int],
    brief: Brief,
    model: Model,
    seed: int,
    jobs: int | None,
    variety: Variety | None = None,
) -> Generator[Design]:
    """The numbered coasters of a batch, in order, as they are made, and no two alike.

    `variety` knows those that the batch holds already.
    """
    made = in_parallel(partial(_first_take, brief, model, seed), numbers, jobs)
    variety = variety or Variety()
    try:
        for number, (own, first) in zip(numbers, made, strict=True):
            n_like = variety.n_of_type[own.coaster_type.id]
            of_type = f"as a {own.coaster_type.title}, " * brief.mixes_types
            if not (first or n_like):
                raise BriefError(of_type + explain_failure(own, model))
            others = further_takes(own, model, seed, number, has_failed=not first)
            takes = chain([first] if first else [], others)
            design = variety.choose(takes, own, model)
            if design is None:
                found = f"{n_like} distinct coaster{'s' * (n_like > 1)}"
                raise BriefError(f"{of_type}the search found {found} for this brief, and no more")
            variety.add(design)
            yield design
    finally:
        made.close()


def in_parallel(make: Callable[[int], T], numbers: Iterable[int], jobs: int | None) -> Generator[T]:
    """Each result in order, as it is made. Closing the generator abandons the rest."""
    from joblib import Parallel, delayed

    if jobs is not None and not 1 <= jobs <= 4096:
        raise BriefError(f"jobs is from 1 to 4096, not {jobs}")
    # The cores release the GIL, so threads serve unless the caller has chosen another backend.
    workers = Parallel(jobs or -1, prefer="threads", return_as="generator")
    made = workers(map(delayed(make), numbers))
    try:
        for result in made:  # noqa: UP028, since `yield from` would close it, warning and all
            yield result
    finally:
        with warnings.catch_warnings(action="ignore"):  # of the work that is thrown away
            made.close()


def _first_take(brief: Brief, model: Model, seed: int, number: int) -> tuple[Brief, Design | None]:
    """A batch's types take turns. Returns the brief of the one whose turn it is, and its design."""
    briefs, others = list(brief.by_type), []
    if brief.ride_type == ANY_TYPE:
        Random(f"types {seed}").shuffle(briefs)
        others = Random(f"types {seed} {number}").sample(briefs, min(N_OTHER_TYPES, len(briefs)))
    for own in [briefs[number % len(briefs)], *others]:
        if design := design_coaster(own, model, seed, number):
            break
    return own, design


def brief_for(start: object, brief: Brief | None, limits: dict[str, Any]) -> Brief:
    """The brief for work on somebody's ride. Only bare pieces take their type from it."""
    if isinstance(start, Design | Track):
        own = (start if isinstance(start, Track) else Track.from_design(start)).ride_type
        asked = limits.get("ride_type")
        if asked is not None and Brief(ride_type=asked).coaster_type != own:
            raise BriefError(f"the track is a {own.title}, and its type cannot change")
        limits = limits | {"ride_type": own.name}
    brief = replace(brief or Brief(), **limits)
    if brief.seeks_profit:
        raise BriefError("only new coasters can aim for profit")
    return brief


def fresh_seed() -> int:
    return secrets.randbelow(1_000_000)


def checked_count(count: int) -> int:
    if not 1 <= operator.index(count) <= MAX_COUNT:
        raise BriefError(f"count is from 1 to {MAX_COUNT:,}, not {count}")
    return count


def open_model(model: Model | StrPath | None) -> Model:
    if model is None:
        return Model.default()
    return model if isinstance(model, Model) else Model.load(model)
