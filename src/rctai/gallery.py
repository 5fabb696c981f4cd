"""One self-contained web page to browse a batch of designs."""

import heapq
import io
import json
import os
import threading
import time
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path

from joblib import Parallel, cpu_count, delayed
from tqdm import tqdm

from rctai.data import FOLDER
from rctai.design.td6 import OnError, load, warn
from rctai.errors import RctaiError
from rctai.files import StrPath, read_file, refuse_to_replace, write_file
from rctai.pictures.pages import drawable_designs, thumbnail
from rctai.rides import RIDE_TYPES
from rctai.track.track import Track

MAX_DESIGNS = 1000  # which make a page of about 30 MB
_DESIGNS_PER_WORKER = 10  # fewer would not repay starting one


def _entry(path: Path) -> dict[str, object]:
    design = load(path)
    picture = io.BytesIO()
    thumbnail(design).image().save(picture, "WEBP", quality=70, method=1)
    is_priced = RIDE_TYPES[design.ride_type].rules is not None
    stats = design.stats
    return stats._asdict() | {
        "name": design.name,
        "file": path.name,
        "area": stats.tiles_x * stats.tiles_y,
        "cost": Track.from_design(design).cost if is_priced else None,
        "picture": b64encode(picture.getvalue()).decode(),
        "data": b64encode(read_file(path)).decode(),
    }


def write_gallery(
    paths: StrPath | Iterable[StrPath],
    out: StrPath,
    *,
    jobs: int | None = None,
    overwrite: bool = False,
    progress: bool = False,
    on_error: OnError = warn,
) -> None:
    """Writes a page of the designs in these files and folders: the 1,000 most exciting, if more."""
    if not overwrite:
        refuse_to_replace(out)
    found = [(design.stats.excitement, path) for path, design in drawable_designs(paths, on_error)]
    if not found:
        raise RctaiError("there is no design to show")
    shown = heapq.nlargest(MAX_DESIGNS, found, key=lambda item: item[0])
    n_workers = min(jobs or cpu_count(), 1 + len(shown) // _DESIGNS_PER_WORKER)
    pool = Parallel(
        n_workers, return_as="generator", initializer=_die_with, initargs=(os.getpid(),)
    )
    entries = pool(delayed(_entry)(path.absolute()) for _, path in shown)
    bar = tqdm(entries, "Drawing", len(shown), unit="design", disable=None if progress else True)
    # With no "<" in it, nothing in a name can end the script element that holds the data.
    batch = json.dumps({"total": len(found), "designs": list(bar)}).replace("<", "\\u003c")
    page = (FOLDER / "gallery.html").read_text("utf-8").replace("BATCH_AS_JSON", batch)
    write_file(out, page.encode(), overwrite)


def _die_with(parent: int) -> None:
    """A worker whose parent was killed would otherwise wait minutes for more work."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
