"""Many coasters at once."""

import operator
import secrets
import warnings
from collections.abc import Generator, Iterable
from dataclasses import replace
from typing import Any

from rctai.brief import Brief
from rctai.design import Design
from rctai.designer import design_coaster
from rctai.errors import BriefError
from rctai.files import StrPath
from rctai.model import Model

MAX_COUNT = 1_000_000


def generate(
    count: int = 1,
    brief: Brief | None = None,
    *,
    seed: int | None = None,
    jobs: int | None = None,
    model: Model | StrPath | None = None,
    **limits: Any,
) -> list[Design]:
    """Wooden coasters that close, never hit themselves and pass the full simulation.

    Give a Brief, or its fields as keywords. One seed gives the same designs whatever `jobs`,
    which defaults to every core. `generate_into` writes a batch of any size to a folder.
    """
    brief = replace(brief or Brief(), **limits)
    seed = fresh_seed() if seed is None else operator.index(seed)
    return list(coasters(range(checked_count(count)), brief, open_model(model), seed, jobs))


def coasters(
    numbers: Iterable[int], brief: Brief, model: Model, seed: int, jobs: int | None
) -> Generator[Design]:
    """The numbered coasters of a batch, in order, as they are made."""
    from joblib import Parallel, delayed

    if jobs is not None and not 1 <= jobs <= 4096:
        raise BriefError(f"jobs is from 1 to 4096, not {jobs}")
    # The cores release the GIL, so threads serve unless the caller has chosen another backend.
    workers = Parallel(jobs or -1, prefer="threads", return_as="generator")
    made = workers(delayed(design_coaster)(brief, model, seed, n) for n in numbers)
    try:
        for design in made:  # noqa: UP028 (`yield from` would close it before we can)
            yield design
    finally:
        with warnings.catch_warnings(action="ignore"):  # of the work that is thrown away
            made.close()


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
