cimport cython


@cython.final
cdef class Arena:  # scratch memory that is freed with its owner
    cdef void** blocks
    cdef int n_blocks

    cdef void* take(self, size_t n_bytes) except NULL
