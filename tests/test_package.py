import ast
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(("package", "other"), [("rctai", "pokeai"), ("pokeai", "rctai")])
def test_the_packages_do_not_import_each_other(package, other):
    for path in (ROOT / "src" / package).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                assert other not in ast.unparse(node), path


@pytest.mark.parametrize("package", ["rctai", "pokeai"])
def test_help_loads_nothing_heavy(package):
    command = [sys.executable, "-X", "importtime", "-m", package, "--help"]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = {line.rpartition("|")[2].strip() for line in log.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numpy", "tensorflow", "stable_retro", "PIL", "joblib"}


@pytest.mark.parametrize("core", sorted(ROOT.glob("ext/**/*.pyx")), ids=lambda path: path.stem)
def test_each_core_has_a_stub_whose_names_exist(core):
    module = import_module(".".join(core.relative_to(ROOT / "ext").with_suffix("").parts))
    stub = ROOT / "src" / core.relative_to(ROOT / "ext").with_suffix(".pyi")
    for node in ast.parse(stub.read_bytes()).body:
        if isinstance(node, ast.FunctionDef):
            assert hasattr(module, node.name)
