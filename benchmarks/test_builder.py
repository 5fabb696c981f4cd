from pathlib import Path

import pytest

from rctai.products.builder import Builder


@pytest.mark.parametrize("n_steps", [5, 60])
def test_a_step_and_its_undoing(benchmark, n_steps):
    """Each makes suggestions, rides the track so far and draws the plan."""
    benchmark.group = "builder step and undo"
    builder = Builder(None, Path("unused.td6"))
    for _ in range(n_steps):
        builder.do("")
    builder.do("undo")
    replies = benchmark(lambda: (builder.do(""), builder.do("undo")))
    assert replies[0].startswith("Placed")
