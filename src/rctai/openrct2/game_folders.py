"""Where the games keep their files on each system."""

import os
import re
import sys
from pathlib import Path

import platformdirs

_STEAM_GAMES = ("Rollercoaster Tycoon 2", "RollerCoaster Tycoon Classic")
_STEAM_FOLDERS = (  # under the home folder, unless absolute
    ".local/share/Steam",
    ".steam/steam",
    "Library/Application Support/Steam",
    "C:/Program Files (x86)/Steam",
)
# Where a base game keeps its designs: RCT2, then RCT Classic on Windows and on macOS
_DESIGNS = ("[Tt][Rr][Aa][Cc][Kk][Ss]", "Assets", "RCT Classic*.app/Contents/Resources")
_RCT2_ON_WINDOWS = (
    "C:/GOG Games/RollerCoaster Tycoon 2 Triple Thrill Pack",
    "C:/Program Files (x86)/GOG Galaxy/Games/RollerCoaster Tycoon 2 Triple Thrill Pack",
    "C:/Program Files (x86)/Atari/RollerCoaster Tycoon 2",
    "C:/Program Files (x86)/Infogrames/RollerCoaster Tycoon 2",
)


def openrct2_folder() -> Path:
    """OpenRCT2's user folder, which holds `track` and `plugin`. It may not exist yet."""
    system: str = sys.platform
    if system == "win32":
        return platformdirs.user_documents_path() / "OpenRCT2"
    if system == "darwin":
        return Path.home() / "Library/Application Support/OpenRCT2"
    usual = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config") / "OpenRCT2"
    flatpak = Path.home() / ".var/app/io.openrct2.OpenRCT2/config/OpenRCT2"
    return flatpak if flatpak.is_dir() and not usual.is_dir() else usual


def _configured_rct2() -> list[Path]:
    """The original game's folder, as OpenRCT2's settings name it."""
    config = openrct2_folder() / "config.ini"
    text = config.read_text("utf-8", "replace") if config.is_file() else ""
    quoted = re.findall(r'^game_path\s*=\s*"(.+)"', text, re.MULTILINE)
    return [Path(re.sub(r"\\(.)", r"\1", path)) for path in quoted]


def track_folders() -> list[Path]:
    """The folders of designs that exist on this machine: OpenRCT2's, then the base game's."""
    on_steam = [
        Path.home() / steam / "steamapps/common" / game
        for steam in _STEAM_FOLDERS
        for game in _STEAM_GAMES
    ]
    folders = [openrct2_folder() / "track"]
    for game in _configured_rct2() + on_steam + list(map(Path, _RCT2_ON_WINDOWS)):
        folders += sorted(folder for pattern in _DESIGNS for folder in game.glob(pattern))
    return list(dict.fromkeys(folder.resolve() for folder in folders if folder.is_dir()))
