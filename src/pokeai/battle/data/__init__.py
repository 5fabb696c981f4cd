"""The tables that the battle engine ships, and the scripts that make them."""

import json
import subprocess
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


def read_tables(name: str) -> Any:
    return json.loads((FOLDER / f"{name}.json").read_bytes())


def write_tables(name: str, source: str, tables: dict[str, list[Any]]) -> None:
    """One row to a line, so that a change reads well as a diff."""
    parts = [f'"source": {json.dumps(source)}']
    for title, rows in tables.items():
        lines = ",\n".join(json.dumps(row, separators=(",", ":")) for row in rows)
        parts.append(f'"{title}": [\n{lines}\n]')
    (FOLDER / f"{name}.json").write_text("{" + ",\n".join(parts) + "}\n")


def ask_node(script: str, folder: str) -> Any:
    """The JSON that a script prints when run in a folder where npm has installed its needs."""
    return json.loads(subprocess.check_output(["node", "-e", script], cwd=folder))
