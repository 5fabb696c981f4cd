"""What pokeai raises for bad input. The commands print these as one line."""


class PokeaiError(ValueError):
    """Base of every error that names a fault in the caller's input."""
