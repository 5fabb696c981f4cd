"""A trained next-piece model for every ride type: its weights and its file."""

import hashlib
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from rctai.data import FOLDER
from rctai.errors import ModelError
from rctai.files import StrPath, write_file
from rctai.model._lstm import HIDDEN_STEP, MAX_HIDDEN, N_FEATURES, Network, read_track
from rctai.model.manners import N_MEASURES, N_QUANTILES, Manners
from rctai.model.signatures import SIZE, Signatures
from rctai.model.tokens import Token, first_vocabulary, joins, tokens_of
from rctai.pieces import PIECES, Element
from rctai.rides import DEFAULT_TYPE, RIDE_TYPES, RideType, Rules, rules_of
from rctai.track._geometry import Catalogue
from rctai.track.track import catalogue_of

FORMAT_VERSION = 2
MAX_FILE_SIZE = 16 << 20  # three times the largest network that the core runs
MAX_WEIGHT = 1000  # far above any trained weight, and low enough that no sum overflows
DEFAULT_MODEL = FOLDER / "coasters.safetensors"
UNKNOWN_LOGIT = -12.0  # of a piece that a model has never heard of: possible, but a last resort

Floats = NDArray[np.float32]


def geometry() -> Catalogue:
    """The network is told only where pieces lead, which is the same for every ride type."""
    return catalogue_of(rules_of(DEFAULT_TYPE))


def weight_shapes(
    n_embedding: int, n_hidden: int, n_tokens: int, n_types: int
) -> dict[str, tuple[int, ...]]:
    n_inputs, n_gates = n_embedding + N_FEATURES, 4 * n_hidden
    return {
        "embedding": (len(PIECES), n_embedding),
        "type_embedding": (n_types, n_embedding),
        "first_kernel": (n_inputs, n_gates),
        "first_recurrent": (n_hidden, n_gates),
        "first_bias": (n_gates,),
        "second_kernel": (n_hidden, n_gates),
        "second_recurrent": (n_hidden, n_gates),
        "second_bias": (n_gates,),
        "output_kernel": (n_inputs + 2 * n_hidden, n_tokens),
        "output_bias": (n_tokens,),
        "type_bias": (n_types, n_tokens),
    }


class Model:
    """A two-layer LSTM that is told a ride's type, and gives the odds of each next piece.

    `tokens` names the columns of its output, and `ride_types` the rows of its type tables. Any
    other type is served as the first. `about` says how it was made. Of the rides that it learnt
    from, it may keep their `manners`, to plan others like them, and `signatures`, to copy none.
    """

    def __init__(
        self,
        tokens: Iterable[Token],
        ride_types: Iterable[int],
        weights: Mapping[str, Floats],
        about: Mapping[str, Any],
        manners: Manners | None = None,
        signatures: Signatures | None = None,
    ) -> None:
        self.tokens, self.ride_types = list(tokens), list(ride_types)
        self.weights, self.about = dict(weights), dict(about)
        if not (self.tokens and self.ride_types):
            raise ModelError("it knows no pieces, or no ride type")
        _check_weights(self.weights, len(self.tokens), len(self.ride_types))
        self.manners = manners
        self.signatures = np.zeros((0, SIZE), np.uint16) if signatures is None else signatures
        _check_keepsakes(manners, self.signatures, len(self.ride_types))
        self._predictors: dict[tuple[int, Rules], Predictor] = {}

    def for_type(
        self, ride_type: RideType = DEFAULT_TYPE, rules: Rules | None = None
    ) -> "Predictor":
        """The model as told one ride type, choosing among the pieces of its rules, or of these."""
        key = ride_type.id, rules or rules_of(ride_type)
        if key not in self._predictors:
            self._predictors[key] = Predictor(self, *key)
        return self._predictors[key]

    def with_weights(self, weights: Mapping[str, Floats]) -> Self:
        return type(self)(
            self.tokens, self.ride_types, weights, self.about, self.manners, self.signatures
        )

    def row_of(self, ride_type: int) -> int:
        return self.ride_types.index(ride_type) if ride_type in self.ride_types else 0

    @cached_property
    def digest(self) -> str:
        """Tells one model from another, by the file that it came from or would make."""
        return _digest(self.to_bytes())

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
            if version == 1:
                header, arrays = _upgraded(header, arrays)
            if version in (1, FORMAT_VERSION):
                tokens = [(PIECES[i].id, bool(chain)) for i, chain in header["tokens"]]
                ride_types = [RIDE_TYPES[i].id for i in header["ride_types"]]
                about = dict(header["about"])
                signatures = arrays.pop("signatures", None)
                has_manners = Manners._fields[0] in arrays
                manners = Manners._make(map(arrays.pop, Manners._fields)) if has_manners else None
                # A piece that is newer than the model is read as one that it knows nothing of.
                n_newer = max(len(PIECES) - len(arrays["embedding"]), 0)
                arrays["embedding"] = np.pad(arrays["embedding"], [(0, n_newer), (0, 0)])
        except (
            safetensors.SafetensorError, LookupError, TypeError, ValueError, RecursionError
        ):  # fmt: skip
            raise ModelError("it is damaged, or was not written by `rctai train`") from None
        if version not in (1, FORMAT_VERSION):
            raise ModelError(
                f"it has format version {version!r:.20}, and this rctai reads 1 to {FORMAT_VERSION}"
            )
        model = cls(tokens, ride_types, arrays, about, manners, signatures)
        model.digest = _digest(content)
        return model

    def to_bytes(self) -> bytes:
        header = json.dumps({
            "version": FORMAT_VERSION, "tokens": self.tokens, "ride_types": self.ride_types,
            "about": self.about,
        })  # fmt: skip
        kept = {"signatures": self.signatures} | (self.manners._asdict() if self.manners else {})
        arrays = {name: np.ascontiguousarray(a) for name, a in (self.weights | kept).items()}
        return safetensors.numpy.save(arrays | {"header": np.frombuffer(header.encode(), np.uint8)})

    def save(self, path: StrPath, overwrite: bool = False) -> None:
        write_file(path, self.to_bytes(), overwrite)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self).from_bytes, (self.to_bytes(),)


class Predictor:
    """A model told one ride type. The type folds into the weights, so a step pays nothing for it.

    `tokens` are its choices, and `weights` has a column for each.
    """

    def __init__(self, model: Model, ride_type: int, rules: Rules) -> None:
        self.rules = rules
        self.tokens: Sequence[Token] = tokens_of(rules)
        self.weights = weights = dict(model.weights)
        row = model.row_of(ride_type)
        weights["embedding"] = weights["embedding"] + weights.pop("type_embedding")[row]
        bias = weights["output_bias"] + weights.pop("type_bias")[row]
        known = {token: column for column, token in enumerate(model.tokens)}
        columns = [known.get(token, -1) for token in self.tokens]
        weights["output_bias"] = np.append(bias, np.float32(UNKNOWN_LOGIT))[columns]
        weights["output_kernel"] = np.pad(weights["output_kernel"], [(0, 0), (0, 1)])[:, columns]
        self.network = self.compile()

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
        pieces = [e.id if e.id in self.rules.pieces else e.piece.plain for e in elements]
        chains = [e.chain for e in elements]
        return read_track(self.network, geometry(), pieces, chains)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _upgraded(header: Any, arrays: dict[str, Floats]) -> tuple[Any, dict[str, Floats]]:
    """Version 1 named only its pieces, and had its one ride type folded in."""
    tokens = first_vocabulary(header["pieces"])
    untold = {
        "type_embedding": np.zeros_like(arrays["embedding"][:1]),
        "type_bias": np.zeros((1, len(tokens)), np.float32),
    }
    return header | {"tokens": tokens, "ride_types": [DEFAULT_TYPE.id]}, arrays | untold


def _check_weights(weights: Mapping[str, Floats], n_tokens: int, n_types: int) -> None:
    if weights.keys() != weight_shapes(0, 0, 0, 0).keys():
        raise ModelError("its arrays are not those of a two-layer LSTM")
    n_embedding = weights["embedding"].size // len(PIECES)
    n_hidden = weights["first_bias"].size // 4
    if n_hidden not in range(HIDDEN_STEP, MAX_HIDDEN + 1, HIDDEN_STEP):
        raise ModelError(f"its layers must have {HIDDEN_STEP} to {MAX_HIDDEN} units, in 16s")
    for name, shape in weight_shapes(n_embedding, n_hidden, n_tokens, n_types).items():
        _check_floats(name, weights[name], shape)


def _check_keepsakes(manners: Manners | None, signatures: Signatures, n_types: int) -> None:
    if signatures.shape[1:] != (SIZE,) or signatures.dtype != np.uint16:
        raise ModelError(f"signatures should be rows of {SIZE} uint16")
    if manners:
        _check_floats("quantiles", manners.quantiles, (n_types, N_MEASURES, N_QUANTILES))
        _check_floats("mixing", manners.mixing, (N_MEASURES, N_MEASURES))


def _check_floats(name: str, array: Floats, shape: tuple[int, ...]) -> None:
    if array.shape != shape or array.dtype != np.float32:
        raise ModelError(f"{name} should be float32 of shape {shape}")
    if not (np.abs(array) <= MAX_WEIGHT).all():
        raise ModelError(f"{name} holds values that are not finite, or are over {MAX_WEIGHT}")
