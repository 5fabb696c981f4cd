"""The game's facts as package data, beside the scripts that tabulate them."""

import json
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent


def read_table(name: str) -> Any:
    return json.loads((FOLDER / f"{name}.json").read_bytes())


def write_table(name: str, rows: list[Any]) -> None:
    """One row a line, so that a change to a table reads well in a diff."""
    lines = (json.dumps(row, separators=(",", ":")) for row in rows)
    (FOLDER / f"{name}.json").write_text("[\n" + ",\n".join(lines) + "\n]\n")
