"""Read, check, ride and generate RollerCoaster Tycoon 2 track designs."""

import lazy_loader

from rctai import notebook

# The public names are listed in __init__.pyi and load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def _poster_png(design):
    from rctai.pictures.pages import png, poster, why_undrawable

    return None if why_undrawable(design) else png(poster(design).image())


notebook.png_of = _poster_png
