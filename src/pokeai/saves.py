"""mGBA's save states and battery saves."""

from pokeai.errors import SaveError

BATTERY_SIZE = 0x20000
STATE_SIZE = 0x61000

_HEADER = slice(0x00, 0x08)  # format version, BIOS checksum
_GAME = slice(0x10, 0x20)  # title and code
_DEVICES = 0x2B7
_CLOCK_CHIP = 1
_MEMORY = slice(0x19000, STATE_SIZE)  # IWRAM, then EWRAM


def memory_of(state: bytes) -> bytes:
    return state[_MEMORY]


def without_clock(state: bytes) -> bytes:
    """The state with the cartridge's clock chip, which follows the host's clock, unplugged."""
    changed = bytearray(state)
    changed[_DEVICES] &= ~_CLOCK_CHIP
    return bytes(changed)


def fit_state(state: bytes, like: bytes) -> bytes:
    """The state as the core that wrote `like` will take it."""
    if len(state) != STATE_SIZE:
        raise SaveError("it is not an mGBA save state")
    if state[_GAME] != like[_GAME]:
        raise SaveError("the save state is from another game")
    # Newer mGBA numbers the format differently, but keeps its layout.
    return without_clock(like[_HEADER] + state[_HEADER.stop :])


def checked_battery(data: bytes) -> bytes:
    """The flash memory alone: some emulators append a few bytes about the clock."""
    if not BATTERY_SIZE <= len(data) <= BATTERY_SIZE + 64:
        raise SaveError(f"a battery save holds 128 KB, but this one has {len(data):,} bytes")
    return data[:BATTERY_SIZE]
