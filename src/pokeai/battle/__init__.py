"""Generation 3 battles: a dex, an engine and a game-tree search. None of it needs a ROM."""

import lazy_loader

# The public names are listed in __init__.pyi and load on first use.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
