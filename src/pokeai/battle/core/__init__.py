"""The Cython cores of a battle: its state, its rules and its search."""
