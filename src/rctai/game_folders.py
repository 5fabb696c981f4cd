"""Where the games keep their files on each system."""

import os
import re
import sys
from pathlib import Path

import platformdirs

_STEAM_GAME = "steamapps/common/Rollercoaster Tycoon 2"
_RCT2_UNDER_HOME = (
    f".local/share/Steam/{_STEAM_GAME}",
    f".steam/steam/{_STEAM_GAME}",
    f"Library/Application Support/Steam/{_STEAM_GAME}",
)
_RCT2_ON_WINDOWS = (
    f"C:/Program Files (x86)/Steam/{_STEAM_GAME}",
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
    """The folders of designs that exist on this machine: OpenRCT2's, then the original game's."""
    usual = [*(Path.home() / path for path in _RCT2_UNDER_HOME), *map(Path, _RCT2_ON_WINDOWS)]
    folders = [openrct2_folder() / "track"]
    for game in _configured_rct2() + usual:
        folders += sorted(game.glob("[Tt][Rr][Aa][Cc][Kk][Ss]"))
    return list(dict.fromkeys(folder.resolve() for folder in folders if folder.is_dir()))
