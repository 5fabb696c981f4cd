"""A small plan of a track for the terminal, in Braille characters of two dots by four."""

import numpy as np

from rctai.pictures.curves import track_curve
from rctai.track.track import Track, is_station

_MOST_DOTS = np.array([72 * 2, 12 * 4])  # across and down
_DOTS_PER_TILE = 3
_BRAILLE, _DOT_BITS = 0x2800, np.array([[1, 8], [2, 16], [4, 32], [64, 128]])


def sketch(track: Track) -> list[str]:
    """Rows of text, in which S is the station and @ the open end."""
    curve = track_curve(track)
    xy = curve.points[:, :2] * (-_DOTS_PER_TILE, _DOTS_PER_TILE)
    xy -= xy.min(axis=0)
    xy /= max(1, *(xy.max(axis=0) / (_MOST_DOTS - 1)))
    x, y = np.rint(xy).astype(int).T
    rows, columns = y // 4, x // 2
    cells = np.full((rows.max() + 1, columns.max() + 1), _BRAILLE)
    np.bitwise_or.at(cells, (rows, columns), _DOT_BITS[y % 4, x % 2])
    cells[cells == _BRAILLE] = ord(" ")
    on_station = np.array([is_station(element) for element in track])[curve.piece]
    cells[rows[on_station], columns[on_station]] = ord("S")
    if not track.closed:
        cells[rows[-1], columns[-1]] = ord("@")
    return ["".join(map(chr, row)).rstrip() for row in cells.tolist()]
