"""Finding the user's ROM, and making sure that it is the game whose addresses we know."""

import hashlib
import os
import zipfile
import zlib
from pathlib import Path

from pokeai.errors import RomError
from pokeai.files import StrPath, read_start

SHA1 = "f3ae088181bf583e55daf962a92bb46f4f1d07b7"
_LARGEST_CARTRIDGE = 32 << 20
_GAME_CODE = slice(0xAC, 0xB0)
_LANGUAGES = {b"J": "Japanese", b"F": "French", b"D": "German", b"S": "Spanish", b"I": "Italian"}


def read_rom(path: StrPath | None = None) -> bytes:
    """The English Emerald from a .gba or .zip file; by default the one that POKEAI_ROM names."""
    path = path or os.environ.get("POKEAI_ROM")
    if not path:
        raise RomError("no ROM given: pass --rom, or set POKEAI_ROM, to your copy of Emerald")
    file = Path(path).expanduser()
    if not file.is_file():
        raise RomError(f"there is no ROM file at {file}")
    rom = _unzip(file) if zipfile.is_zipfile(file) else read_start(file, _LARGEST_CARTRIDGE)
    if hashlib.sha1(rom).hexdigest() != SHA1:
        raise RomError(f"{file} {_fault(rom)}; the agent plays only the English Pokémon Emerald")
    return rom


def _unzip(file: Path) -> bytes:
    try:
        with zipfile.ZipFile(file) as archive:
            names = [
                name
                for name in archive.namelist()
                if name.lower().endswith(".gba") and not name.startswith("__MACOSX/")
            ]
            if len(names) != 1:
                raise RomError(f"{file} holds {len(names)} .gba files, where one was expected")
            with archive.open(names[0]) as stream:
                return stream.read(_LARGEST_CARTRIDGE)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise RomError(f"{file} cannot be unzipped: {error}") from error


def _fault(rom: bytes) -> str:
    code = rom[_GAME_CODE]
    if code == b"BPEE":
        return "is a hack or a damaged copy (its SHA-1 differs)"
    if code[:3] == b"BPE" and code[3:] in _LANGUAGES:
        return f"is the {_LANGUAGES[code[3:]]} edition"
    if code.isalnum() and rom[0xB2:0xB3] == b"\x96":  # every cartridge header has this byte
        return f"is another game (code {code.decode()})"
    return "is not a Game Boy Advance ROM"
