"""Recognises a near-copy of a design that a model learnt from, without keeping the design.

A signature is a MinHash of a ride's runs of pieces: two agree at about the share of places that
the rides have runs in common. The pieces cannot be read back from it.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from rctai.pieces import PIECES, Element

# Stored models depend on all of this: a change needs a new file version.
RUN, SIZE = 5, 64
_PLAIN = np.array([p.plain for p in PIECES], np.uint64)
_MIRRORED = np.array([PIECES[p.plain].mirror for p in PIECES], np.uint64)
_DIGITS = np.array([1024**place for place in range(RUN)], np.uint64)
_HASHES = np.array([pow(0x9E3779B97F4A7C15, n + 1, 2**64) for n in range(SIZE)], np.uint64)

NEAR_COPY = 0.25  # the share of places at which it agrees with its original

Signatures = NDArray[np.uint16]


def signature(elements: Sequence[Element]) -> Signatures:
    """The same for a circuit's mirror image, and wherever its list of pieces starts."""
    ids = np.resize([element.id for element in elements], len(elements) + RUN - 1)
    runs = np.minimum(
        *(sliding_window_view(side[ids], RUN) @ _DIGITS for side in (_PLAIN, _MIRRORED))
    )
    lowest = ((runs + np.uint64(1))[:, None] * _HASHES).min(axis=0)
    return np.asarray(lowest >> np.uint64(32)).astype(np.uint16)


def copies_any(elements: Sequence[Element], known: Signatures) -> bool:
    return bool(((known == signature(elements)).sum(axis=1) >= NEAR_COPY * SIZE).any())
