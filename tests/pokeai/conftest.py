import os

import pytest

import pokeai


@pytest.fixture(scope="session")
def rom():
    """The real game, which the project may not ship."""
    if not os.environ.get("POKEAI_ROM"):
        pytest.skip("set POKEAI_ROM to your copy of Emerald")
    pytest.importorskip("stable_retro")
    return pokeai.read_rom()
