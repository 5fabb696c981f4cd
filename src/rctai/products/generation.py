"""Many coasters at once."""

import operator
import secrets
import warnings
from collections.abc import Collection, Generator, Iterable
from dataclasses import replace
from itertools import chain
from typing import Any

from rctai.design import Design
from rctai.errors import BriefError
from rctai.files import StrPath
from rctai.model.model import Model
from rctai.search.brief import Brief
from rctai.search.designer import design_coaster, explain_failure, further_takes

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
    known: Iterable[int] = (),
) -> Generator[Design]:
    """The numbered coasters of a batch, in order, as they are made, and no two alike.

    `known` has the `fingerprint` of each that the batch holds already.
    """
    from joblib import Parallel, delayed

    if jobs is not None and not 1 <= jobs <= 4096:
        raise BriefError(f"jobs is from 1 to 4096, not {jobs}")
    # The cores release the GIL, so threads serve unless the caller has chosen another backend.
    workers = Parallel(jobs or -1, prefer="threads", return_as="generator")
    made = workers(delayed(design_coaster)(brief, model, seed, n) for n in numbers)
    seen = set(known)
    try:
        for number, first in zip(numbers, made, strict=True):
            if not (first or seen):
                break
            others = further_takes(brief, model, seed, number, has_failed=not first)
            takes = chain([first] if first else [], others)
            design = next((take for take in takes if fingerprint(take) not in seen), None)
            if design is None:
                found = f"{len(seen)} distinct coaster{'s' * (len(seen) > 1)}"
                raise BriefError(f"the search found {found} for this brief, and no more")
            seen.add(fingerprint(design))
            yield design
    finally:
        with warnings.catch_warnings(action="ignore"):  # of the work that is thrown away
            made.close()
    if numbers and not seen:
        raise BriefError(explain_failure(brief, model))


def fingerprint(design: Design) -> int:
    return hash(tuple(element.id for element in design.elements))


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
