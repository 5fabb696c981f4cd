"""The run-length packing and checksum that wrap a track design.

A control byte c below 128 is followed by c + 1 bytes of data; any other by one byte that stands
for 257 - c copies of itself.
"""

from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_FromStringAndSize
from libc.stdint cimport uint8_t, uint32_t
from libc.string cimport memcpy, memset

from rctai.errors import DesignError

cdef enum:
    LONGEST = 125  # run or literal that the original game writes
    MAX_UNPACKED = 1 << 20  # forty times a real design
    CHECKSUM_OFFSET = 0x1D4C1


cdef inline uint8_t* start_of(bytes data) noexcept:
    return <uint8_t*>PyBytes_AS_STRING(data)


cdef Py_ssize_t unpacked_size(const uint8_t* packed, Py_ssize_t n) noexcept nogil:
    """Negative if the last code runs past the end."""
    cdef Py_ssize_t at = 0, size = 0, code
    while at < n:
        code = packed[at]
        size += code + 1 if code < 128 else 257 - code
        at += code + 2 if code < 128 else 2
    return size if at == n else -1


cdef void unpack(const uint8_t* packed, Py_ssize_t n, uint8_t* out) noexcept nogil:
    cdef Py_ssize_t at = 0, code
    while at < n:
        code = packed[at]
        if code < 128:
            memcpy(out, packed + at + 1, code + 1)
            out += code + 1
            at += code + 2
        else:
            memset(out, packed[at + 1], 257 - code)
            out += 257 - code
            at += 2


cdef Py_ssize_t pack(const uint8_t* data, Py_ssize_t n, uint8_t* out) noexcept nogil:
    cdef Py_ssize_t at = 0, size = 0, end, limit
    while at < n:
        end, limit = at + 1, min(n, at + LONGEST)
        while end < limit and data[end] == data[at]:
            end += 1
        if end - at > 1:
            out[size], out[size + 1] = <uint8_t>(257 - (end - at)), data[at]
            size += 2
        else:
            while end < limit and (end + 1 == n or data[end] != data[end + 1]):
                end += 1
            out[size] = <uint8_t>(end - at - 1)
            memcpy(out + size + 1, data + at, end - at)
            size += end - at + 1
        at = end
    return size


def decode(bytes packed not None, Py_ssize_t limit=MAX_UNPACKED):
    cdef Py_ssize_t n = len(packed)
    cdef const uint8_t* source = start_of(packed)
    cdef Py_ssize_t size = unpacked_size(source, n)
    if size < 0:
        raise DesignError("the packed data stops in the middle of a run")
    if size > limit:
        raise DesignError(f"it unpacks to over {limit >> 20} MB, far larger than any track")
    data = PyBytes_FromStringAndSize(NULL, size)
    cdef uint8_t* out = start_of(data)
    with nogil:
        unpack(source, n, out)
    return data


def encode(bytes data not None):
    cdef Py_ssize_t n = len(data)
    if n > MAX_UNPACKED:
        raise DesignError("it comes to over 1 MB, far larger than any track")
    cdef const uint8_t* source = start_of(data)
    packed = PyBytes_FromStringAndSize(NULL, 2 * n)  # no code is twice the size of its data
    cdef uint8_t* out = start_of(packed)
    with nogil:
        n = pack(source, n, out)
    return packed[:n]


def checksum(bytes packed not None):
    """The number that a design file stores after its packed data."""
    cdef const uint8_t* source = start_of(packed)
    cdef Py_ssize_t at, n = len(packed)
    cdef uint32_t total = 0
    with nogil:
        for at in range(n):
            total = (total & ~0xFFu) | <uint8_t>(total + source[at])
            total = total << 3 | total >> 29
    return <uint32_t>(total - CHECKSUM_OFFSET)
