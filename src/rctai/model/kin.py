"""Which ride types are alike, so that one with few designs can borrow from the others."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from rctai.model.tokens import menu_of
from rctai.rides import coaster_types

# The default comes first, since a model serves a type that it does not know as its first.
COASTER_TYPES = sorted(coaster_types(), key=lambda kind: not kind.is_default)
BORROWED_RIDES = 5  # a type with this many designs is half its own and half its kin's
CLOSENESS = 16  # the power of the menus' likeness; the higher, the fewer kin count


def kinship(n_rides: Mapping[int, int]) -> NDArray[np.float64]:
    """A row for each of COASTER_TYPES: the shares, summing to 1, that it takes from each.

    Kin are the types that have designs and whose menus are most like its own, its family first.
    """
    menus = [(set(menu_of(kind.id)), kind.family) for kind in COASTER_TYPES]
    likeness = np.array([
        [len(a & b) / len(a | b) * (1 if family == other else 0.6) for b, other in menus]
        for a, family in menus
    ])  # fmt: skip
    counts = np.array([n_rides.get(kind.id, 0) for kind in COASTER_TYPES], float)
    lent = (likeness**CLOSENESS * (1 - np.eye(len(menus))) + np.diag(counts > 0) * 1e-99) * counts
    lent /= lent.sum(axis=1, keepdims=True)
    shares = np.diag(counts) + BORROWED_RIDES * lent
    return np.asarray(shares / shares.sum(axis=1, keepdims=True))
