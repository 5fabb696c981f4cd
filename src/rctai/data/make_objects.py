"""Tabulates what a park's file does not say of its objects: scenery prices, and kinds of ride.

python -m rctai.data.make_objects OPENRCT2_DATA/object
"""

import json
import sys
import zipfile
from pathlib import Path
from typing import Any

from rctai.data import write_table


def described(path: Path) -> Any:
    if path.suffix == ".parkobj":
        return json.loads(zipfile.Path(path, "object.json").read_bytes())
    return json.loads(path.read_bytes())


def row(fact: dict[str, Any]) -> list[Any]:
    """Its identifier, its name in the original game's files, and then what rctai needs of it."""
    names = [fact["id"], fact.get("originalId", "||").split("|")[1].strip()]
    has = fact["properties"]
    if fact["objectType"] == "ride":
        return [*names, has["type"] if isinstance(has["type"], str) else has["type"][0]]
    is_tree, fills_tile = has.get("isTree", False), not has["shape"].startswith("1/4")
    return [*names, 10 * has.get("removalPrice", 0), int(is_tree), int(fills_tile)]


def main(folder: Path) -> None:
    for table, kind in ("ride_objects", "ride"), ("scenery", "scenery_small"):
        write_table(table, sorted(row(described(path)) for path in folder.glob(f"*/{kind}/*")))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
