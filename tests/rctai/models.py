"""Untrained models, and tracks to feed them."""

from functools import cache

import numpy as np
from hypothesis import strategies as st

from rctai.model.model import Model, weight_shapes
from rctai.model.tokens import tokens_of
from rctai.pieces import CHAIN_FLAG, PIECES, Element
from rctai.rides import ride_type_named

WOODEN = ride_type_named("wooden")
any_elements = st.builds(
    Element,
    st.sampled_from([p.id for p in PIECES if p.plain == p.id]),
    st.sampled_from([0, CHAIN_FLAG]),
)


@cache
def random_model(hidden=16, spread=0.3, embedding=8):
    rng = np.random.default_rng(hidden)
    shapes = weight_shapes(embedding, hidden, len(tokens_of(WOODEN.rules)), 1)
    weights = {name: rng.normal(0, spread, shape).astype("f4") for name, shape in shapes.items()}
    return Model(tokens_of(WOODEN.rules), [WOODEN.id], weights, {})


def columns(elements):
    return [element.id for element in elements], [element.chain for element in elements]
