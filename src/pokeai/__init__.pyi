from .errors import PokeaiError as PokeaiError
from .emulator import Button as Button
from .emulator import Emulator as Emulator
from .errors import RomError as RomError
from .errors import SaveError as SaveError
from .errors import BattleError as BattleError
from .grid import Grid as Grid
from .grid import Side as Side
