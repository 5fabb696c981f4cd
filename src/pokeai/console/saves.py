"""Save states and battery saves, in the wrappings that emulators and flash carts give them."""

import gzip
import hashlib
import struct
import zlib
from collections.abc import Callable, Iterator
from typing import TypeVar

from pokeai.errors import SaveError
from pokeai.files import StrPath, read_start

T = TypeVar("T")

BATTERY_SIZE = 0x20000
STATE_SIZE = 0x61000
_LARGEST_FILE = 4 << 20  # a state with a picture, a battery save and cheats appended fits easily

_SHORTEST_BATTERY, _LONGEST_BATTERY = 0x8001, 2 << 20  # 32 KB or less is another kind of chip
_HALF_BATTERY = BATTERY_SIZE // 2
_LONGEST_CLOCK = 512  # what emulators append about the clock chip; MiSTer's is the longest

_GZIP, _PNG = b"\x1f\x8b\x08", b"\x89PNG\r\n\x1a\n"
_PNG_CHUNK = struct.Struct(">I4s")
_RZIP, _RZIP_HEADER_SIZE = b"#RZIPv\x01#", 20
_RETROARCH, _RETROARCH_BLOCK = b"RASTATE\x01", struct.Struct("<4sI")
# mGBA lists a raw state's extras after it, by tag, size and offset.
_EXTRA, _BATTERY_TAG = struct.Struct("<IIQ"), 2

# Places in a raw state
_VERSION = 0x00
_HEADER = slice(0x00, 0x08)  # format version, BIOS checksum
_FORMAT_FAMILY = slice(0x01, 0x04)
_ROM_CHECKSUM = slice(0x08, 0x0C)
_GAME = slice(0x10, 0x20)  # title and code
_VIDEO_TIMER, _MOVED_VIDEO_TIMER = slice(0x1E0, 0x1E4), slice(0x1F4, 0x1F8)
_DEVICES, _CLOCK_CHIP = 0x2B7, 1
_MEMORY = slice(0x19000, STATE_SIZE)  # IWRAM, then EWRAM
_CORE_VERSION, _TIMER_MOVED_IN = 2, 7  # the formats of mGBA 0.7 and 0.10


def read_state(path: StrPath) -> bytes:
    """A raw state from the file of mGBA, RetroArch or Gym Retro."""
    return _read(path, unpack_state)


def read_recorded_state(path: StrPath) -> bytes:
    """A run's first state, as the run played it. Version 1 of the run folder kept mGBA 0.10's
    format, and played it without moving the video timer back."""
    return bytes([_CORE_VERSION]) + _read(path, _raw_state)[1:]


def read_battery(path: StrPath) -> bytes:
    return _read(path, checked_battery)


def read_embedded_battery(path: StrPath) -> bytes | None:
    """The battery save inside a state's file, if there is one."""
    return _read(path, embedded_battery)


def _read(path: StrPath, unpack: Callable[[bytes], T]) -> T:
    try:
        return unpack(read_start(path, _LARGEST_FILE))
    except SaveError as error:
        raise SaveError(f"{path}: {error}") from error


def unpack_state(data: bytes) -> bytes:
    """The raw state, in the format of our core."""
    state = bytearray(_raw_state(data))
    if state[_VERSION] >= _TIMER_MOVED_IN:
        state[_VIDEO_TIMER] = state[_MOVED_VIDEO_TIMER]
    state[_VERSION] = min(state[_VERSION], _CORE_VERSION)
    return bytes(state)


def pack_state(state: bytes) -> bytes:
    """As Gym Retro stores states."""
    return gzip.compress(state, compresslevel=3, mtime=0)


def fit_state(state: bytes, like: bytes) -> bytes:
    """The state as the core that wrote `like` will take it, with the clock unplugged."""
    state = unpack_state(state)
    if state[_GAME] != like[_GAME]:
        raise SaveError("the save state is from another game")
    if state[_ROM_CHECKSUM] != like[_ROM_CHECKSUM]:
        raise SaveError("the save state is from a hack or another build of the game")
    fitted = bytearray(state)
    fitted[_HEADER] = like[_HEADER]
    fitted[_DEVICES] &= ~_CLOCK_CHIP  # which would follow the host's clock
    return bytes(fitted)


def memory_sha1(state: bytes) -> str:
    """Identifies the contents of RAM."""
    return hashlib.sha1(state[_MEMORY]).hexdigest()


def checked_battery(data: bytes) -> bytes:
    """The whole flash memory and nothing else, from a file that holds less or more."""
    data = _unwrap(data)
    if data.startswith(_PNG) or _is_raw_state(data):
        raise SaveError("it is a save state or a picture, not a battery save")
    if not _SHORTEST_BATTERY <= len(data) <= _LONGEST_BATTERY:
        raise SaveError("it is not a battery save, which holds 128 KB")
    if 0 <= len(data) - _HALF_BATTERY <= _LONGEST_CLOCK:
        return 2 * data[:_HALF_BATTERY]  # on a 64 KB chip, both banks are the same memory
    return data[:BATTERY_SIZE].ljust(BATTERY_SIZE, b"\xff")  # as erased flash reads


def embedded_battery(state_file: bytes) -> bytes | None:
    """The battery save that mGBA stores with a state, unless the game had never saved."""
    for flash in _embedded(_unwrap(state_file)):
        if len(flash) >= _SHORTEST_BATTERY and flash.strip(b"\xff"):
            return checked_battery(flash)
    return None


def _embedded(data: bytes) -> Iterator[bytes]:
    if data.startswith(_PNG):
        for chunk in _png_chunks(data, b"gbAx"):  # a tag, a size, and the packed contents
            if int.from_bytes(chunk[:4], "little") == _BATTERY_TAG:
                yield _inflate(chunk[8:])
        return
    for at in range(STATE_SIZE, len(data) - _EXTRA.size, _EXTRA.size):
        tag, size, start = _EXTRA.unpack_from(data, at)
        if not tag:
            return
        if tag == _BATTERY_TAG:
            if start + size > len(data):
                raise SaveError("the save state is cut short")
            yield data[start : start + size]


def _raw_state(data: bytes) -> bytes:
    data = _unwrap(data)
    if data.startswith(_PNG):
        packed = next(_png_chunks(data, b"gbAs"), None)
        if packed is None:
            raise SaveError("it is a picture with no save state inside")
        data = _inflate(packed)
    if not _is_raw_state(data):
        raise SaveError("it is not an mGBA save state")
    return data[:STATE_SIZE]


def _is_raw_state(data: bytes) -> bool:
    return len(data) >= STATE_SIZE and data[_FORMAT_FAMILY] == b"\0\0\1"


def _unwrap(data: bytes) -> bytes:
    """Without the compression and the container that a front end adds to the core's bytes."""
    if data.startswith(_GZIP):
        data = _inflate(data)
    elif data.startswith(_RZIP):
        data = _inflate_rzip(data)
    return _retroarch_memory(data) if data.startswith(_RETROARCH) else data


def _retroarch_memory(data: bytes) -> bytes:
    at = len(_RETROARCH)
    while at + _RETROARCH_BLOCK.size <= len(data):
        name, size = _RETROARCH_BLOCK.unpack_from(data, at)
        at += _RETROARCH_BLOCK.size
        if name == b"MEM ":
            return data[at : at + size]
        at += size + -size % 8
    raise SaveError("the save state is cut short")


def _png_chunks(png: bytes, wanted: bytes) -> Iterator[bytes]:
    at = len(_PNG)
    while at + _PNG_CHUNK.size <= len(png):
        size, name = _PNG_CHUNK.unpack_from(png, at)
        at += _PNG_CHUNK.size
        if name == wanted:
            yield png[at : at + size]
        at += size + 4  # and its checksum


def _inflate_rzip(data: bytes) -> bytes:
    """RetroArch's compression: the whole size, then zlib streams, each after its own size."""
    at, inflated = _RZIP_HEADER_SIZE, bytearray()
    whole_size = int.from_bytes(data[at - 8 : at], "little")
    while len(inflated) < min(whole_size, _LARGEST_FILE):
        size = int.from_bytes(data[at : at + 4], "little")
        inflated += _inflate(data[at + 4 : at + 4 + size])
        at += 4 + size
    if len(inflated) != whole_size:
        raise SaveError("the file is damaged, or far too large")
    return bytes(inflated)


def _inflate(data: bytes) -> bytes:
    stream = zlib.decompressobj(wbits=32 + zlib.MAX_WBITS)  # zlib or gzip
    try:
        inflated = stream.decompress(data, _LARGEST_FILE)
    except zlib.error as error:
        raise SaveError("the file is damaged") from error
    if not stream.eof:
        raise SaveError("the file is cut short, or far too large")
    return inflated
