"""What rctai raises for bad input. The commands print these as one line."""


class RctaiError(ValueError):
    """Base of every error that names a fault in the caller's input."""


class DesignError(RctaiError):
    """A file is not a track design that can be read, or a design cannot be written."""


class Rct1DesignError(DesignError):
    """A sound TD4 file, which the game reads and rctai does not."""


class ParkError(RctaiError):
    """A file is not a park that can be read."""


class TrackError(RctaiError):
    """A piece does not exist, or cannot go where it was put."""


class ModelError(RctaiError):
    """A file is not a model that can be read, or there is nothing to train one on."""


class BriefError(RctaiError):
    """A brief makes no sense, or no coaster meets it."""


def one_line(error: Exception) -> str:
    """As a command prints it: the system's errors lose their number, and lead with their file."""
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
