"""The Cython cores of the search: the site, the estimate, the beam and the annealer."""
