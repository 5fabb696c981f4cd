"""Putting designs, and the plugin, where OpenRCT2 finds them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from rctai.design import MAZE, TD7
from rctai.design.td6 import OnError, design_files, load, warn
from rctai.errors import DesignError, Rct1DesignError
from rctai.files import StrPath, read_file, write_file, write_new_file
from rctai.openrct2.game_folders import openrct2_folder
from rctai.rides import RIDE_TYPES


class Installed(NamedTuple):
    source: Path
    path: Path
    menu: str  # where the game lists it


def _subfolder(user_folder: StrPath | None, name: str) -> Path:
    folder = Path(user_folder or openrct2_folder()) / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def _menu(ride_type: int) -> str:
    if ride_type not in RIDE_TYPES:
        return "Gentle Rides > Maze" if ride_type == MAZE else "its ride type"
    kind = RIDE_TYPES[ride_type]
    return f"Roller Coasters > {kind.title}" if kind.is_coaster else kind.title


def _suffix_and_menu(source: Path) -> tuple[str, str]:
    try:
        design = load(source)
    except Rct1DesignError:
        return ".td4", "its ride type"
    return ".td7" if design.version == TD7 else ".td6", _menu(design.ride_type)


def install(
    paths: StrPath | Iterable[StrPath], user_folder: StrPath | None = None, on_error: OnError = warn
) -> list[Installed]:
    """Copies designs into the game's track folder. A name that is taken gets a number."""
    installed = []
    for source in design_files(paths, on_error):
        try:
            suffix, menu = _suffix_and_menu(source)
        except (DesignError, OSError) as error:
            on_error(error)
            continue
        # The game would cut the name at its first dot, and picks its reader by the suffix.
        name = source.stem.replace(".", "_") + suffix
        path = write_new_file(_subfolder(user_folder, "track") / name, read_file(source))
        installed.append(Installed(source, path, menu))
    return installed


def install_plugin(user_folder: StrPath | None = None) -> Path:
    """Puts the suggestions plugin in the game's plugin folder."""
    from rctai.openrct2.plugin import plugin_source

    path, source = _subfolder(user_folder, "plugin") / "rctai.js", plugin_source().encode()
    if not path.exists():
        write_file(path, source)
    elif path.read_bytes() != source:  # a second copy under another name would run as well
        raise FileExistsError(f"{path} is another version; delete it, then install again")
    return path


def report(installed: Sequence[Installed]) -> str:
    """Tells a player where the designs went, and where to find them in the game."""
    if not installed:
        return "No design was installed."
    count = f"{len(installed)} design{'s' * (len(installed) > 1)}"
    lines = [f"Installed {count} in {installed[0].path.parent}"]
    lines += [
        f'  {source.name} is listed as "{path.stem}"'
        for source, path, _ in installed
        if source.stem != path.stem
    ]
    lines.append('Restart OpenRCT2, press "Build new ride/attraction" and open:')
    return "\n".join(lines + sorted({f"  {item.menu}" for item in installed}))
