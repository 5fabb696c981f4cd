"""Runs OpenRCT2 headless with one plugin, in a user folder of its own."""

import json
import re
import shutil
import subprocess
from collections import deque
from collections.abc import Generator
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Timer
from typing import Any

from rctai.errors import RctaiError
from rctai.files import StrPath
from rctai.openrct2.park import empty_park
from rctai.openrct2.plugin import SCRIPTS
from rctai.openrct2.unpack import FOLDERS, LAUNCHER_PATH

MARK = "@rctai "  # begins each line that headless.js prints for us
PATIENCE = 120  # seconds of silence, after which the game is taken to have hung
# Colours, and the lines that tell of plugins, would hide what the game said of a failure.
_COLOUR, _CHATTER = (
    re.compile(r"\x1b\[[\d;]*m"),
    re.compile(r"\[rctai[ \w]*\] (Registered|Loaded|Started)$"),
)

# The first version that follows each of our rules, and what earlier ones do.
CHANGES = (
    ((0, 4, 22), "it charges running costs for three lift hills at most"),
    ((0, 5, 3), "it rewards air time beyond 6 seconds, so it may rate excitement higher"),
)

# No looking for updates, no autosave, no network; and top speed, which is a debugging tool.
CONFIG = """[general]
last_version_check_time = 4102444800
autosave = 5
debugging_tools = true
[network]
advertise = false
listen_address = "127.0.0.1"
"""


def find_game(program: StrPath | None = None) -> str:
    unpacked = [str(folder / LAUNCHER_PATH) for folder in FOLDERS.values()]
    for name in ("openrct2-cli", "openrct2", *unpacked) if program is None else (program,):
        if found := shutil.which(name):
            return found
    if program is not None:
        raise RctaiError(f"{program} is not a program that can be run")
    raise RctaiError(
        "OpenRCT2 is not on the PATH; name it with --openrct2, or on Debian fetch it with"
        " `python -m rctai.openrct2.unpack`"
    )


def differences(program: str) -> str | None:
    """A sentence on where an older game departs from the current rules, which are ours."""
    try:
        banner = subprocess.run(
            [program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=PATIENCE
        ).stdout
    except subprocess.TimeoutExpired:
        raise RctaiError("OpenRCT2 hung when it was asked its version") from None
    if not (found := re.search(rb"OpenRCT2, v(\d+\.\d+\.\d+)", banner)):
        return None
    name = found[1].decode()
    version = tuple(map(int, name.split(".")))
    older_ways = "; ".join(way for since, way in CHANGES if version < since)
    return f"OpenRCT2 {name} differs from the current game: {older_ways}." if older_ways else None


def play(program: str, plugin: str, park: int | Path) -> Generator[dict[str, Any], None, None]:
    """Yields what the plugin reports, in a park's file or in an empty park of some size.

    Closing the generator ends the game.
    """
    with TemporaryDirectory(prefix="rctai-") as name:
        folder = Path(name)
        (folder / "plugin").mkdir()
        (folder / "plugin" / "rctai.js").write_text(plugin, "utf-8")
        shutil.copyfile(SCRIPTS / "lookout.js", folder / "plugin" / "lookout.js")
        (folder / "config.ini").write_text(CONFIG)
        if isinstance(park, int):
            (folder / "empty.park").write_bytes(empty_park(park))
            park = folder / "empty.park"
        with subprocess.Popen(
            [program, park, "--headless", "--user-data-path", folder],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        ) as game:
            try:
                yield from _reports(game)
            finally:
                game.kill()


def _reports(game: "subprocess.Popen[str]") -> Generator[dict[str, Any], None, None]:
    assert game.stdout
    last_words = deque(["it printed nothing"], maxlen=1)
    while True:
        watchdog = Timer(PATIENCE, game.kill)
        watchdog.start()
        try:
            line = game.stdout.readline()
        finally:
            watchdog.cancel()
        if not line:
            raise RctaiError(f"OpenRCT2 hung or stopped before it had finished: {last_words[0]}")
        if MARK in line:
            report = json.JSONDecoder().raw_decode(line.partition(MARK)[2])[0]
            if "fault" in report:
                raise RctaiError(f"the script in OpenRCT2 failed: {report['fault']}")
            if "park_refused" in report:
                raise RctaiError(f"OpenRCT2 refused the park to test in: {last_words[0]}")
            if report:
                yield report
        elif (words := _COLOUR.sub("", line).strip()) and not _CHATTER.search(words):
            last_words.append(words)
