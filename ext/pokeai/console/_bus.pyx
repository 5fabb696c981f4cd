"""The console's address space, read in place, and the two libretro requests that reveal it.

stable-retro copies all of RAM to read any of it, and sets no core options. The libretro API
offers both through its environment callback, so `attach` installs one of ours.
"""

cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from libc.stdint cimport int8_t, int16_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t, uintptr_t
from libc.stdio cimport snprintf
from libc.string cimport memcpy, memset, strcmp

cdef enum:
    # Request numbers and the structs below are fixed by libretro.h.
    GET_VARIABLE = 15
    GET_VARIABLE_UPDATE = 17
    SET_MEMORY_MAPS = 36 | 0x10000
    READ_ONLY = 1
    N_REGIONS = 16  # the top byte of an address names its region
    OFFSET_BITS = 24

cdef struct Variable:
    const char *key
    const char *value

cdef struct Descriptor:
    uint64_t flags
    uint8_t *data
    size_t offset, start, select, disconnect, size
    const char *space

cdef struct MemoryMap:
    const Descriptor *descriptors
    unsigned count

ctypedef uint8_t (*Environment)(unsigned, void *) noexcept nogil
ctypedef void (*SetEnvironment)(Environment) noexcept nogil
ctypedef void (*Reset)() noexcept nogil

# A libretro core is one per process, and its callback carries no context.
cdef Descriptor regions[N_REGIONS]
cdef char frameskip[12]
cdef bint frameskip_is_new = False


cdef uint8_t environment(unsigned request, void *data) noexcept nogil:
    global frameskip_is_new
    cdef const Descriptor *descriptor
    cdef unsigned i
    if request == GET_VARIABLE_UPDATE:
        (<uint8_t *>data)[0] = frameskip_is_new
        frameskip_is_new = False
        return True
    if request == GET_VARIABLE and strcmp((<Variable *>data).key, b"mgba_frameskip") == 0:
        (<Variable *>data).value = frameskip
        return True
    if request == SET_MEMORY_MAPS:
        for i in range((<MemoryMap *>data).count):
            descriptor = &(<MemoryMap *>data).descriptors[i]
            if descriptor.data and descriptor.start >> OFFSET_BITS < N_REGIONS:
                regions[descriptor.start >> OFFSET_BITS] = descriptor[0]
        return True
    return False


cdef class Bus:
    """Little-endian reads by bus address. An address outside memory raises IndexError."""

    cdef Descriptor regions[N_REGIONS]

    def _attach(self, uintptr_t set_environment, uintptr_t reset, int skipped_frames):
        """Takes the addresses of the core's retro_set_environment and retro_reset."""
        self._skip(skipped_frames)
        memset(regions, 0, sizeof(regions))
        (<SetEnvironment>set_environment)(environment)
        (<Reset>reset)()  # the core announces its memory map on every reset
        memcpy(self.regions, regions, sizeof(regions))

    def _skip(self, int frames):
        """After each frame drawn from now on, so many are not."""
        global frameskip_is_new
        snprintf(frameskip, sizeof(frameskip), b"%d", frames)
        frameskip_is_new = True

    def _detach(self):
        memset(self.regions, 0, sizeof(regions))

    @cython.final
    cdef inline uint8_t *locate(self, int64_t address, int64_t size) except NULL:
        cdef int64_t offset = address & ((1 << OFFSET_BITS) - 1)
        cdef Descriptor *region = &self.regions[(address >> OFFSET_BITS) & (N_REGIONS - 1)]
        if (
            not 0 <= address < N_REGIONS << OFFSET_BITS
            or not 0 <= size <= <int64_t>region.size - offset
            or not region.data
        ):
            raise IndexError(f"no {size} bytes of memory at {address:#010x}")
        return region.data + offset

    def u8(self, int64_t address):
        return self.locate(address, 1)[0]

    def s8(self, int64_t address):
        return <int8_t>self.locate(address, 1)[0]

    def u16(self, int64_t address):
        cdef uint16_t value
        memcpy(&value, self.locate(address, 2), 2)
        return value

    def s16(self, int64_t address):
        cdef int16_t value
        memcpy(&value, self.locate(address, 2), 2)
        return value

    def u32(self, int64_t address):
        cdef uint32_t value
        memcpy(&value, self.locate(address, 4), 4)
        return value

    def read(self, int64_t address, int64_t size):
        return PyBytes_FromStringAndSize(<char *>self.locate(address, size), size)

    def _write(self, int64_t address, bytes data not None):
        """For loading a battery save, and for tests that stage a scene. Agents never write."""
        cdef uint8_t *target = self.locate(address, len(data))
        if self.regions[address >> OFFSET_BITS].flags & READ_ONLY:
            raise IndexError(f"{address:#010x} is read-only")
        memcpy(target, <char *>data, len(data))
