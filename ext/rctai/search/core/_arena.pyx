"""Scratch memory for the searches."""

cimport cython
from libc.stdlib cimport free, malloc, realloc

cdef enum:
    CACHE_LINE = 64


@cython.final
cdef class Arena:
    cdef void* take(self, size_t n_bytes) except NULL:
        """Uninitialised, so that pages a search never reaches cost nothing."""
        cdef void** blocks = <void**>realloc(self.blocks, (self.n_blocks + 1) * sizeof(void*))
        if blocks == NULL:
            raise MemoryError
        self.blocks = blocks
        blocks[self.n_blocks] = malloc(n_bytes + CACHE_LINE)
        if blocks[self.n_blocks] == NULL:
            raise MemoryError
        self.n_blocks += 1
        return <void*>((<size_t>blocks[self.n_blocks - 1] + CACHE_LINE) & ~<size_t>(CACHE_LINE - 1))

    def __dealloc__(self):
        cdef int i
        for i in range(self.n_blocks):
            free(self.blocks[i])
        free(self.blocks)
