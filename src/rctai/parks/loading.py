"""Opens a park's file, whatever its format and its name."""

from pathlib import Path

from rctai.errors import ParkError
from rctai.files import StrPath
from rctai.parks import dot_park, sv6
from rctai.parks.park import Park

MAX_FILE_SIZE = 1 << 27  # the largest real parks take a few megabytes


def load_park(path: StrPath) -> Park:
    """Reads a .park, SV6 or SC6 file, and never writes to it. Raises ParkError if it is damaged."""
    path = Path(path)
    with path.open("rb") as file:
        is_small = path.stat().st_size <= MAX_FILE_SIZE
        data = file.read(MAX_FILE_SIZE + 1) if is_small else b""
    try:
        if not is_small or len(data) > MAX_FILE_SIZE:
            raise ParkError(f"it is over {MAX_FILE_SIZE >> 20} MB, far larger than any park")
        return read_park(data, path.stem)
    except ParkError as error:
        raise ParkError(f"{path} cannot be read: {error}") from None


def read_park(data: bytes, name: str) -> Park:
    if data.startswith(dot_park.MAGIC):
        return dot_park.read(data, name)
    if sv6.is_one(data):
        return sv6.read(data, name)
    raise ParkError("it is not a .park, SV6 or SC6 file")
