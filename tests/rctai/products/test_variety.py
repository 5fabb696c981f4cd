from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rctai
from rctai import Brief, Design, Element, Model
from rctai.model.signatures import signature
from rctai.products.variety import TOO_ALIKE, Variety


@pytest.fixture(scope="module")
def designs():
    return rctai.generate(2, seed=1)


def retouched(design, every):
    """A mirror image, less some of its pieces."""
    kept = [e._replace(id=e.piece.mirror) for i, e in enumerate(design.elements) if i % every]
    return replace(design, elements=kept)


def holding(design):
    variety = Variety()
    variety.add(design)
    return variety


def test_a_new_take_beats_a_like_one_and_the_least_alike_beats_none(designs):
    first, other = designs
    near, nearer = retouched(first, 5), retouched(first, 20)
    for takes, chosen in [([first, near, other], other), ([nearer, near], near), ([first], None)]:
        assert holding(first).choose(takes, Brief(), Model.default()) is chosen


def test_a_copy_of_a_source_or_a_training_design_is_never_chosen(designs):
    first, other = designs
    model = Model.default().with_weights(Model.default().weights)
    model.signatures = np.array([signature(first.elements)])
    for wishes in (Brief(), model), (Brief(like=first), Model.default()):
        assert Variety().choose([retouched(first, 20)], *wishes) is None
        assert Variety().choose([retouched(first, 20), other], *wishes) is other


@given(*[st.lists(st.sampled_from([0, 4, 10]), min_size=5, max_size=12)] * 2)
def test_nothing_that_difflib_finds_too_alike_passes(a, b):
    held, take, fresh = (Design(elements=list(map(Element, ids))) for ids in (a, b, [99] * 9))
    if SequenceMatcher(None, a, b, autojunk=False).ratio() > TOO_ALIKE + 1e-6:
        assert holding(held).choose([take, fresh], Brief(), Model.default()) is fresh
