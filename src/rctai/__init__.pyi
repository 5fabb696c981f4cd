from .errors import DesignError as DesignError
from .errors import RctaiError as RctaiError
from .errors import TrackError as TrackError
from .pieces import Element as Element
from .pieces import Piece as Piece
from .pieces import piece as piece
from .track import Problem as Problem
from .track import Track as Track
