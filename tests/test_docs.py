"""Runs the Python examples in the manual, and follows its links."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
# A comment before a block says what it needs that a test machine may lack.
EXAMPLE = re.compile(r"(?:<!-- needs: ([\w, -]+) -->\n+)?```python\n(.*?)```", re.DOTALL)


def examples(page):
    return EXAMPLE.findall(page.read_text(encoding="utf-8"))


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    for _, code in examples(page):
        compile(code, page.name, "exec")
    at_hand = ("", "rom") if os.environ.get("POKEAI_ROM") else ("",)
    program = "\n".join(code for needs, code in examples(page) if needs in at_hand)
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True)
    errors = result.stderr.decode()
    if extra := re.search(r"pip install .*\[(\w+)\]", errors):
        pytest.skip(f"its examples need the {extra[1]} extra")
    assert result.returncode == 0, errors


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!https?:|#)([^)#\s]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
