from .errors import PokeaiError as PokeaiError
