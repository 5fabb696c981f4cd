"""Finding the user's ROM, and making sure that it is the game whose addresses we know."""

import hashlib
import os
import zipfile
import zlib
from pathlib import Path

from pokeai.console.emulator import ROM
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.tables import Tables
from pokeai.errors import RomError
from pokeai.files import StrPath, read_start

SHA1 = "f3ae088181bf583e55daf962a92bb46f4f1d07b7"
_PARTS_SHA1 = {
    "code": "f8afae7059691b73a81056d2e59a494047733ec9",
    "maps": "0e5c32d6afe633817fc2d4a6139b61994a1e6e99",
    "type chart": "189d7165bf28d957a0ae4ffab5c05d43b25727fe",
}
_SIZE, _LARGEST_CARTRIDGE = 16 << 20, 32 << 20
_GAME_CODE = slice(0xAC, 0xB0)
_LANGUAGES = {b"J": "Japanese", b"F": "French", b"D": "German", b"S": "Spanish", b"I": "Italian"}


def read_rom(path: StrPath | None = None) -> bytes:
    """The English Emerald, as sold or randomised, from a .gba or .zip file.

    By default it is the one that POKEAI_ROM names.
    """
    path = path or os.environ.get("POKEAI_ROM")
    if not path:
        raise RomError("no ROM given: pass --rom, or set POKEAI_ROM, to your copy of Emerald")
    file = Path(path).expanduser()
    if not file.is_file():
        raise RomError(f"there is no ROM file at {file}")
    rom = _unzip(file) if zipfile.is_zipfile(file) else read_start(file, _LARGEST_CARTRIDGE)
    if sha1_of(rom) != SHA1 and (fault := _fault(rom)):
        raise RomError(
            f"{file} {fault}; the agent plays only the English Pokémon Emerald, "
            "as sold or randomised"
        )
    return rom


def sha1_of(rom: bytes) -> str:
    return hashlib.sha1(rom).hexdigest()


def is_randomised(rom: bytes) -> bool:
    """Of a ROM that `read_rom` has accepted."""
    return len(rom) >= _SIZE and sha1_of(rom) != SHA1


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


def _fault(rom: bytes) -> str | None:
    code = rom[_GAME_CODE]
    if code == b"BPEE":
        change = _changed_part(rom) or Tables(rom).fault()
        return change and f"is a hack or a damaged copy ({change})"
    if code[:3] == b"BPE" and code[3:] in _LANGUAGES:
        return f"is the {_LANGUAGES[code[3:]]} edition"
    if code.isalnum() and rom[0xB2:0xB3] == b"\x96":  # every cartridge header has this byte
        return f"is another game (code {code.decode()})"
    return "is not a Game Boy Advance ROM"


def _changed_part(rom: bytes) -> str | None:
    if len(rom) < _SIZE:
        return "it is cut short"
    plain = bytearray(rom)
    for start, end in at.RANDOMISERS_PATCHES:
        plain[start - ROM : end - ROM] = bytes(end - start)
    for part, spans in at.FIXED_PARTS.items():
        contents = b"".join(plain[start - ROM : end - ROM] for start, end in spans)
        if sha1_of(contents) != _PARTS_SHA1[part]:
            return f"it has changes to the game's {part}"
    return None
