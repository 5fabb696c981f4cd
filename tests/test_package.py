import ast
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGES = sorted(path.parent for path in ROOT.glob("src/**/__init__.py"))
CORES = sorted(path.relative_to(ROOT / "ext") for path in ROOT.glob("ext/*/**/*.p[xy][dx]"))


@pytest.mark.parametrize("package", ["rctai", "pokeai"])
def test_help_loads_nothing_heavy(package):
    command = [sys.executable, "-X", "importtime", "-m", package, "--help"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "tensorflow", "stable_retro", "PIL", "joblib"}


@pytest.mark.parametrize("folder", PACKAGES, ids=lambda path: path.name)
def test_a_package_says_what_it_holds_and_stays_small(folder):
    assert ast.get_docstring(ast.parse((folder / "__init__.py").read_bytes()))
    modules = {path.stem for path in folder.glob("*.py*")} - {"__init__"}
    assert len(modules) <= 14 or folder.name == "commands"


def test_the_cores_keep_to_the_layers():
    """import-linter holds the Python to them, but does not read Cython."""
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    depth = {
        (container, name): index
        for contract in settings["tool"]["importlinter"]["contracts"]
        for container in contract.get("containers", [])
        for index, layer in enumerate(contract["layers"])
        for name in layer.split(" | ")
    }
    upward = [
        (core, used)
        for core in CORES
        for used in re.findall(
            r"^from (rctai|pokeai)\.(\w+)", (ROOT / "ext" / core).read_text("utf-8"), re.MULTILINE
        )
        if used != core.parts[:2] and depth[used] <= depth[core.parts[:2]]
    ]
    assert upward == []
