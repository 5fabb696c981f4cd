"""mGBA's save states and battery saves."""

import gzip
import hashlib
import struct
import zlib

from pokeai.errors import SaveError
from pokeai.files import StrPath, read_start

BATTERY_SIZE = 0x20000
STATE_SIZE = 0x61000
_LARGEST_FILE = 4 << 20  # a state with a picture, a battery save and cheats appended fits easily

_GZIP, _PNG = b"\x1f\x8b", b"\x89PNG\r\n\x1a\n"
_CHUNK_HEADER = struct.Struct(">I4s")

# Places in a raw state
_HEADER = slice(0x00, 0x08)  # format version, BIOS checksum
_FORMAT_FAMILY = slice(0x01, 0x04)
_ROM_CHECKSUM = slice(0x08, 0x0C)
_GAME = slice(0x10, 0x20)  # title and code
_DEVICES, _CLOCK_CHIP = 0x2B7, 1
_MEMORY = slice(0x19000, STATE_SIZE)  # IWRAM, then EWRAM


def read_state(path: StrPath) -> bytes:
    """A raw state from Gym Retro's .state (gzip), or mGBA's .ss1 (a PNG, or raw)."""
    try:
        return unpack_state(read_start(path, _LARGEST_FILE))
    except SaveError as error:
        raise SaveError(f"{path}: {error}") from error


def unpack_state(data: bytes) -> bytes:
    if data.startswith(_PNG):
        data = _inflate(_png_chunk(data, b"gbAs"))
    elif data.startswith(_GZIP):
        data = _inflate(data)
    if len(data) < STATE_SIZE or data[_FORMAT_FAMILY] != b"\0\0\1":
        raise SaveError("it is not an mGBA save state")
    return data[:STATE_SIZE]


def pack_state(state: bytes) -> bytes:
    """As Gym Retro stores states."""
    return gzip.compress(state, compresslevel=3, mtime=0)


def _png_chunk(png: bytes, wanted: bytes) -> bytes:
    at = len(_PNG)
    while at + _CHUNK_HEADER.size <= len(png):
        size, name = _CHUNK_HEADER.unpack_from(png, at)
        at += _CHUNK_HEADER.size
        if name == wanted:
            return png[at : at + size]
        at += size + 4  # and its checksum
    raise SaveError("it is a picture with no save state inside")


def _inflate(data: bytes) -> bytes:
    stream = zlib.decompressobj(wbits=32 + zlib.MAX_WBITS)  # zlib or gzip
    try:
        inflated = stream.decompress(data, _LARGEST_FILE)
    except zlib.error as error:
        raise SaveError("the save state is damaged") from error
    if not stream.eof:
        raise SaveError("the save state is cut short, or far too large")
    return inflated


def memory_sha1(state: bytes) -> str:
    """Identifies the contents of RAM."""
    return hashlib.sha1(state[_MEMORY]).hexdigest()


def fit_state(state: bytes, like: bytes) -> bytes:
    """The state as the core that wrote `like` will take it, with the clock unplugged."""
    state = unpack_state(state)
    if state[_GAME] != like[_GAME]:
        raise SaveError("the save state is from another game")
    if state[_ROM_CHECKSUM] != like[_ROM_CHECKSUM]:
        raise SaveError("the save state is from a hack or another build of the game")
    fitted = bytearray(state)
    fitted[_HEADER] = like[_HEADER]  # newer mGBA renumbers the format, but keeps its layout
    fitted[_DEVICES] &= ~_CLOCK_CHIP  # which would follow the host's clock
    return bytes(fitted)


def read_battery(path: StrPath) -> bytes:
    try:
        return checked_battery(read_start(path, _LARGEST_FILE))
    except SaveError as error:
        raise SaveError(f"{path}: {error}") from error


def checked_battery(data: bytes) -> bytes:
    """The flash memory alone: some emulators append a few bytes about the clock."""
    if not BATTERY_SIZE <= len(data) <= BATTERY_SIZE + 64:
        raise SaveError("it is not a battery save, which holds 128 KB")
    return data[:BATTERY_SIZE]
