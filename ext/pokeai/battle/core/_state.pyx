"""The engine's vocabulary, and its copy of the dex. The layouts are in the .pxd."""

cimport cython


@cython.final
cdef class Rules:
    def __init__(self, Tables tables):
        self.c = tables
