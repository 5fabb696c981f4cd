"""Options and fixtures that tests/ and benchmarks/ share."""

import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

ROOT = Path(__file__).parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--benchmark", action="store_true", help="run benchmarks/ instead of tests/")


def pytest_ignore_collect(collection_path, config):
    unwanted = "tests" if config.getoption("--benchmark") else "benchmarks"
    return collection_path.is_relative_to(ROOT / unwanted) or None


@pytest.fixture(scope="session")
def reference_data():
    """The folder of real files and outside verdicts, which the project may not ship."""
    folder = Path(os.environ.get("REFERENCE_DATA", ROOT.parent / "shared"))
    if not (folder / "coasters").is_dir():
        pytest.skip("set REFERENCE_DATA to the folder of real designs and verdicts")
    return folder


@pytest.fixture(scope="session", autouse=True)
def _interruptible():
    """A shell's background job ignores Ctrl-C, and so would the commands that tests interrupt."""
    signal.signal(signal.SIGINT, signal.default_int_handler)
