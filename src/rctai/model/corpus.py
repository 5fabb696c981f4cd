"""People's coasters, as the piece sequences that a model learns from."""

import json
import os
import warnings
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import dropwhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from rctai.design.td6 import scan
from rctai.errors import ModelError, RctaiError
from rctai.files import StrPath
from rctai.pieces import CHAIN_FLAG, Element
from rctai.rides import RIDE_TYPES, RideType, ride_type_named
from rctai.track.track import Track, as_element, is_station

MAX_LINE = 1 << 20  # characters in one line of a piece list
# Rides are near-copies when half of either's runs of six pieces occur in the other. Scattered edits
# break many runs, so rides that share fewer, but still some, are lined up piece by piece.
RUN, SHARE_THAT_PROVES, SHARE_THAT_HINTS, LIKENESS_THAT_PROVES = 6, 0.5, 0.15, 0.7


class Example(NamedTuple):
    """A ride from its station on, in plain pieces. A circuit ends with its first piece again."""

    name: str
    ride_type: int
    elements: tuple[Element, ...]

    @property
    def is_circuit(self) -> bool:
        return self.elements[-1] == self.elements[0] and Track(self.elements[:-1]).closed

    def mirrored(self) -> "Example":
        return self._replace(elements=tuple(e._replace(id=e.piece.mirror) for e in self.elements))


def example(name: str, ride_type: int, elements: Iterable[Element]) -> Example | None:
    """None for a track with no station, or with nothing after it."""
    rules = RIDE_TYPES[ride_type].rules if ride_type in RIDE_TYPES else None
    menu = rules.menu if rules else ()  # on a water coaster, covered pieces are the channel
    track = Track(
        Element(e.id if e.id in menu else e.piece.plain, e.flags & CHAIN_FLAG) for e in elements
    )
    if track.closed and any(map(is_station, track)) and not all(map(is_station, track)):
        track = track.from_station()
        sequence = (*track, track[0])
    else:
        sequence = tuple(dropwhile(lambda element: not is_station(element), track))
    return None if all(map(is_station, sequence)) else Example(name, ride_type, sequence)


def of_type(examples: Iterable[Example], *ride_types: RideType) -> list[Example]:
    wanted = {kind.id for kind in ride_types}
    if rides := [ride for ride in examples if ride.ride_type in wanted]:
        return rides
    titles = " or ".join(kind.title for kind in ride_types) if len(wanted) < 5 else "such coaster"
    raise ModelError(f"no {titles} was found among the designs")


def _warn(error: Exception) -> None:
    warnings.warn(str(error), stacklevel=2)


def read_examples(
    paths: StrPath | Iterable[StrPath], on_error: Callable[[Exception], object] = _warn
) -> list[Example]:
    """The coasters in these designs and .jsonl piece lists, or in folders of them.

    A bad file or line goes to `on_error`, by default as a warning.
    """
    found: list[Example | None] = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        path.stat()  # a mistyped path is an error, not one bad file among many
        lists = [f for f in (path, *sorted(path.rglob("*"))) if f.suffix.lower() == ".jsonl"]
        for file in filter(Path.is_file, lists):
            found += _read_piece_lists(file, on_error)
        for file, design in scan([] if path in lists and path.is_file() else path, on_error):
            try:
                found.append(example(file.name, design.ride_type, design.elements))
            except RctaiError as error:
                on_error(ModelError(f"{file}: {error}"))
    coasters = {kind.id for kind in RIDE_TYPES.values() if kind.is_coaster}
    return [ride for ride in found if ride and ride.ride_type in coasters]


def _read_piece_lists(
    path: Path, on_error: Callable[[Exception], object]
) -> Iterator[Example | None]:
    with path.open("rb") as file:
        encoding = json.detect_encoding(file.read(4))
    with path.open(encoding=encoding, errors="replace") as lines:
        for number, line in enumerate(iter(lambda: lines.readline(MAX_LINE), ""), 1):
            if len(line) == MAX_LINE:
                raise ModelError(f"{path}, line {number}: it is over 1 MB, too long for one ride")
            try:
                yield _from_json(f"{path.name}:{number}", line) if line.strip() else None
            except RctaiError as error:
                on_error(ModelError(f"{path}, line {number}: {error}"))


def _whole_number(text: str) -> int | float:
    return int(number) if (number := float(text)).is_integer() else number


def _from_json(name: str, line: str) -> Example | None:
    try:
        row = json.loads(line.rstrip().removesuffix(","), parse_float=_whole_number)
        ride_type, pieces, chains = row["ride_type"], row["pieces"], row.get("chain", [])
        if not (isinstance(pieces, list) and isinstance(chains, list)):
            raise TypeError
        chains = {int(str(index)) for index in chains}
        if not chains <= set(range(len(pieces))):
            raise ValueError
        elements = [as_element(item) for item in pieces]
    except RctaiError:
        raise
    except (ValueError, TypeError, KeyError, RecursionError):
        raise ModelError(
            'expected JSON like {"ride_type": 52, "pieces": [2, 1, 6], "chain": [2]}'
        ) from None
    for index in chains:
        elements[index] = elements[index]._replace(flags=CHAIN_FLAG)
    if type(ride_type) is not int or ride_type not in RIDE_TYPES:
        ride_type = ride_type_named(str(ride_type)[:50]).id
    return example(name, ride_type, elements)


def families(examples: Sequence[Example]) -> list[int]:
    """Numbers the rides so that copies, near-copies and their mirror images share a number."""
    family = list(range(len(examples)))

    def root(index: int) -> int:
        while family[index] != index:
            family[index] = family[family[index]]
            index = family[index]
        return index

    owners: dict[tuple[int, ...], list[int]] = defaultdict(list)
    sizes = []
    for index, ride in enumerate(examples):
        runs = _runs(ride)
        sizes.append(len(runs))
        shared = Counter(other for run in runs for other in owners[run])
        for other, count in shared.items():
            share = count / min(len(runs), sizes[other])
            if share < SHARE_THAT_HINTS or root(other) == root(index):
                continue
            if share >= SHARE_THAT_PROVES or likeness(examples[other], ride) > LIKENESS_THAT_PROVES:
                family[root(other)] = root(index)
        for run in runs:
            # Lifts and stations are in every ride; keeping a few owners keeps this linear.
            owners[run] = [*owners[run][-50:], index]
    return [root(index) for index in range(len(examples))]


def likeness(a: Example, b: Example) -> float:
    """difflib's ratio on piece ids, from 0 to 1, with `b` either way round."""
    first, *others = ([e.id for e in ride.elements[:500]] for ride in (a, b, b.mirrored()))
    return max(SequenceMatcher(None, first, other, autojunk=False).ratio() for other in others)


def _runs(ride: Example) -> set[tuple[int, ...]]:
    """Each run of pieces, or its mirror image, whichever sorts first."""
    ids, mirrored = (tuple(e.id for e in side.elements) for side in (ride, ride.mirrored()))
    starts = range(max(len(ids) - RUN, 0) + 1)
    return {min(ids[i : i + RUN], mirrored[i : i + RUN]) for i in starts}


def folds(examples: Sequence[Example], n_folds: int, seed: int = 0) -> list[int]:
    """Deals the rides into folds of about equal size, keeping each family whole."""
    family = families(examples)
    members = Counter(family)
    sizes, fold_of = [0] * n_folds, {}
    for number in np.random.default_rng(seed).permutation(list(members)).tolist():
        fold_of[number] = smallest = sizes.index(min(sizes))
        sizes[smallest] += members[number]
    return [fold_of[number] for number in family]
