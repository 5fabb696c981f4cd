"""A trained next-piece model: its vocabulary, its weights and its file."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from rctai.data import FOLDER
from rctai.errors import ModelError
from rctai.files import StrPath, write_file
from rctai.model._lstm import HIDDEN_STEP, MAX_HIDDEN, N_FEATURES, Network, read_track
from rctai.pieces import PIECES, Element, Joint
from rctai.rides import DEFAULT_TYPE, rules_of
from rctai.track._geometry import Catalogue
from rctai.track.track import catalogue_of

FORMAT_VERSION = 1
MAX_FILE_SIZE = 16 << 20  # three times the largest network that the core runs
MAX_WEIGHT = 1000  # far above any trained weight, and low enough that no sum overflows
DEFAULT_MODEL = FOLDER / f"{DEFAULT_TYPE.short_name}.safetensors"

Floats = NDArray[np.float32]
Token = tuple[int, bool]  # a piece's id, and whether it carries a chain


def geometry() -> Catalogue:
    """The network is told only where pieces lead, which is the same for every ride type."""
    return catalogue_of(rules_of(DEFAULT_TYPE))


def vocabulary(piece_ids: Iterable[int]) -> list[Token]:
    """The tokens for these pieces, in the order that the core needs: by starting joint."""
    return [
        (piece.id, chain)
        for piece in sorted((PIECES[i] for i in set(piece_ids)), key=lambda p: (p.start, p.id))
        for chain in (False, True)
        if not chain
        or ("chain_allowed" in piece.traits and "chain_needs_steep_lift" not in piece.traits)
    ]


def joins(tokens: Sequence[Token]) -> list[tuple[int, int]]:
    """For each piece in the game, the range of tokens that can follow it."""
    ranges: dict[Joint, tuple[int, int]] = {}
    end = 0
    for joint, group in groupby(tokens, key=lambda token: PIECES[token[0]].start):
        start, end = end, end + len(list(group))
        ranges[joint] = start, end
    return [ranges.get(piece.end, (0, 0)) for piece in PIECES]


def weight_shapes(n_embedding: int, n_hidden: int, n_tokens: int) -> dict[str, tuple[int, ...]]:
    n_inputs, n_gates = n_embedding + N_FEATURES, 4 * n_hidden
    return {
        "embedding": (len(PIECES), n_embedding),
        "first_kernel": (n_inputs, n_gates),
        "first_recurrent": (n_hidden, n_gates),
        "first_bias": (n_gates,),
        "second_kernel": (n_hidden, n_gates),
        "second_recurrent": (n_hidden, n_gates),
        "second_bias": (n_gates,),
        "output_kernel": (n_inputs + 2 * n_hidden, n_tokens),
        "output_bias": (n_tokens,),
    }


class Model:
    """A two-layer LSTM that gives the odds of each next piece.

    `about` says how it was made. `network` is the form that the cores run.
    """

    def __init__(
        self, piece_ids: Iterable[int], weights: Mapping[str, Floats], about: Mapping[str, Any]
    ) -> None:
        piece_ids = set(piece_ids)
        if not rules_of(DEFAULT_TYPE).pieces <= piece_ids <= set(range(len(PIECES))):
            raise ModelError(
                f"its vocabulary lacks {DEFAULT_TYPE.short_name} pieces, or has unknown ones"
            )
        self.tokens = vocabulary(piece_ids)
        self.weights = dict(weights)
        self.about = dict(about)
        _check_weights(self.weights, len(self.tokens))
        self.network = self.compile()

    @classmethod
    def load(cls, path: StrPath) -> Self:
        with Path(path).open("rb") as file:
            content = file.read(MAX_FILE_SIZE + 1)
        try:
            return cls.from_bytes(content)
        except ModelError as error:
            raise ModelError(f"{os.fspath(path)} is not a usable model: {error}") from None

    @staticmethod
    @cache
    def default() -> "Model":
        """The shipped model of how people build coasters."""
        return Model.load(DEFAULT_MODEL)

    @classmethod
    def from_bytes(cls, content: bytes) -> Self:
        if len(content) > MAX_FILE_SIZE:
            raise ModelError(f"it is over {MAX_FILE_SIZE >> 20} MB")
        try:
            arrays = safetensors.numpy.load(content)
            header = json.loads(arrays.pop("header").tobytes())
            version = header["version"]
            if version == FORMAT_VERSION:
                piece_ids, about = [PIECES[i].id for i in header["pieces"]], dict(header["about"])
                # A piece that is newer than the model is read as one that it knows nothing of.
                if "embedding" in arrays:
                    n_newer = max(len(PIECES) - len(arrays["embedding"]), 0)
                    arrays["embedding"] = np.pad(arrays["embedding"], [(0, n_newer), (0, 0)])
        except (
            safetensors.SafetensorError, LookupError, TypeError, ValueError, RecursionError
        ):  # fmt: skip
            raise ModelError("it is damaged, or was not written by `rctai train`") from None
        if version != FORMAT_VERSION:
            raise ModelError(
                f"it has format version {version!r:.20}, and this rctai reads {FORMAT_VERSION}"
            )
        return cls(piece_ids, arrays, about)

    def to_bytes(self) -> bytes:
        piece_ids = sorted({piece_id for piece_id, _ in self.tokens})
        header = json.dumps({"version": FORMAT_VERSION, "pieces": piece_ids, "about": self.about})
        arrays = {name: np.ascontiguousarray(array) for name, array in self.weights.items()}
        return safetensors.numpy.save(arrays | {"header": np.frombuffer(header.encode(), np.uint8)})

    def save(self, path: StrPath, overwrite: bool = False) -> None:
        write_file(path, self.to_bytes(), overwrite)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self).from_bytes, (self.to_bytes(),)

    def compile(self, kernel: str | None = None) -> Network:
        """The network for one of `_lstm.KERNELS`; by default, the fastest that this CPU has."""
        weights = self.weights
        n_embedding = weights["embedding"].shape[1]

        def by_piece(layer: str) -> NDArray[np.float64]:
            # A piece's share of a layer never changes, so it becomes a table. Summing in double
            # precision makes that table the same on every machine.
            share = weights[f"{layer}_kernel"][:n_embedding].astype(np.float64)
            table: NDArray[np.float64] = np.einsum("pe,eg->pg", weights["embedding"], share)
            return table + weights[f"{layer}_bias"]

        return Network(
            self.tokens,
            joins(self.tokens),
            by_piece("first"),
            np.vstack([weights["first_kernel"][n_embedding:], weights["first_recurrent"]]),
            weights["second_bias"],
            np.vstack([weights["second_kernel"], weights["second_recurrent"]]),
            by_piece("output"),
            weights["output_kernel"][n_embedding:],
            kernel,
        )

    def log_probabilities(self, elements: Iterable[Element]) -> Floats:
        """A row for each piece of a track that starts at its station, and a column for each of
        `tokens`: the log-probability that it comes next, or -inf if it cannot join."""
        elements = list(elements)
        pieces, chains = [e.piece.plain for e in elements], [e.chain for e in elements]
        return read_track(self.network, geometry(), pieces, chains)


def _check_weights(weights: Mapping[str, Floats], n_tokens: int) -> None:
    if weights.keys() != weight_shapes(0, 0, 0).keys():
        raise ModelError("its arrays are not those of a two-layer LSTM")
    n_embedding = weights["embedding"].size // len(PIECES)
    n_hidden = weights["first_bias"].size // 4
    if n_hidden not in range(HIDDEN_STEP, MAX_HIDDEN + 1, HIDDEN_STEP):
        raise ModelError(f"its layers must have {HIDDEN_STEP} to {MAX_HIDDEN} units, in 16s")
    for name, shape in weight_shapes(n_embedding, n_hidden, n_tokens).items():
        if weights[name].shape != shape or weights[name].dtype != np.float32:
            raise ModelError(f"{name} should be float32 of shape {shape}")
        if not (np.abs(weights[name]) <= MAX_WEIGHT).all():
            raise ModelError(f"{name} holds values that are not finite, or are over {MAX_WEIGHT}")
