"""How the agent gives up."""

from pokeai.errors import PokeaiError


class Stuck(PokeaiError):
    """The agent has given up. The message says where and why."""
