"""The codings and checksums of park files, beyond the run-length one that designs share."""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint8_t, uint64_t
from libc.string cimport memcpy

from rctai.errors import ParkError

cdef enum:
    LITERAL = 0xFF
    WINDOW = 32


def unrepeat(bytes packed not None, Py_ssize_t limit):
    """Each code is a literal, or copies one to eight bytes from the last 32."""
    cdef const uint8_t* source = <const uint8_t*>PyBytes_AS_STRING(packed)
    cdef Py_ssize_t at = 0, size = 0, n = len(packed), back, i
    cdef uint8_t code
    data = PyBytes_FromStringAndSize(NULL, min(8 * n, limit + 8))
    cdef uint8_t* out = <uint8_t*>PyBytes_AS_STRING(data)
    with nogil:
        while at < n and size <= limit:
            code = source[at]
            back = WINDOW - (code >> 3)
            if code == LITERAL and at + 1 < n:
                out[size] = source[at + 1]
                at, size = at + 2, size + 1
            elif code != LITERAL and back <= size:
                for i in range(size, size + (code & 7) + 1):
                    out[i] = out[i - back]
                at, size = at + 1, size + (code & 7) + 1
            else:
                break
    if at < n or size > limit:
        raise ParkError("a chunk does not unpack")
    return data[:size]


def checksum(const uint8_t[::1] data not None):
    """The game's own FNV-1a, which takes eight bytes at a time where the standard takes one."""
    cdef uint64_t word, total = 0xCBF29CE484222325ULL
    cdef Py_ssize_t at, n = data.shape[0]
    with nogil:
        for at in range(0, n & ~7, 8):
            memcpy(&word, &data[at], 8)
            total = (total ^ word) * 0x100000001B3ULL
        if n & 7:
            word = 0
            memcpy(&word, &data[n & ~7], n & 7)
            total = (total ^ word) * 0x100000001B3ULL
    return total
