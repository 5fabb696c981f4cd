"""Cuts rides into the batches of windows that the network learns from."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rctai.model._lstm import N_FEATURES, features
from rctai.model.corpus import Example
from rctai.model.model import Floats, Model, geometry
from rctai.model.tokens import menu_of

WINDOW, BATCH = 24, 48
FEWEST_BATCHES = 12  # a small collection is gone through several times
BLANK = -1  # pads a window; as a target, it is also a piece that is not to be learnt


class Encoded(NamedTuple):
    """For each piece: itself, what the network is told, its type's row, and the next token."""

    pieces: NDArray[np.int32]
    features: Floats
    ride_types: NDArray[np.int32]
    targets: NDArray[np.int32]


def encode(ride: Example, model: Model) -> list[Encoded]:
    """The ride and its mirror image."""
    offered = set(menu_of(ride.ride_type))
    number = {token: index for index, token in enumerate(model.tokens) if token in offered}
    sides = []
    for elements in ride.elements, ride.mirrored().elements:
        before, after = elements[:-1], elements[1:]
        pieces = [e.id for e in before]
        targets = [
            number.get((e.id, e.chain), number.get((e.id, False), BLANK))
            if e.piece.start == last.piece.end
            else BLANK
            for last, e in zip(before, after, strict=True)
        ]
        told = features(geometry(), pieces, [e.chain for e in before])
        ride_types = np.full(len(pieces), model.row_of(ride.ride_type), np.int32)
        sides.append(Encoded(np.array(pieces, "i4"), told, ride_types, np.array(targets, "i4")))
    return sides


def batches(rides: Sequence[Encoded], rng: np.random.Generator) -> Iterator[Encoded]:
    """Pads each ride's start by a random amount, so that windows cut it anew every epoch."""
    pads = rng.integers(WINDOW, size=len(rides))
    lengths = -(-(pads + [len(ride.pieces) for ride in rides]) // WINDOW) * WINDOW
    total = int(lengths.sum())
    columns: list[NDArray[Any]] = [np.full(total, BLANK, np.int32) for _ in Encoded._fields]
    columns[1] = np.zeros((total, N_FEATURES), np.float32)
    for ride, start in zip(rides, lengths.cumsum() - lengths + pads, strict=True):
        for column, values in zip(columns, ride, strict=True):
            column[start : start + len(values)] = values
    windows = [column.reshape(-1, WINDOW, *column.shape[1:]) for column in columns]
    order = rng.permutation(total // WINDOW)
    n_batches = max(-(-len(order) // BATCH), FEWEST_BATCHES)
    for rows in np.resize(order, (n_batches, BATCH)):  # all of one shape, so it is traced once
        yield Encoded(*(column[rows] for column in windows))
