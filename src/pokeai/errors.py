"""What pokeai raises for bad input. The commands print these as one line."""


class PokeaiError(ValueError):
    """Base of every error that names a fault in the caller's input."""


class RomError(PokeaiError):
    """The ROM is missing, or is not the game that the agent knows."""


class SaveError(PokeaiError):
    """A save state or battery save cannot be loaded."""


class BattleError(PokeaiError):
    """A name, team, position or action that no Generation 3 battle could have."""


class RunError(PokeaiError):
    """A run cannot be started, resumed or replayed as asked."""


class JobError(PokeaiError):
    """A job is misspelt, or cannot be done."""
