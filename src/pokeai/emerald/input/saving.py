"""The game's own saving and loading."""

from pokeai.console.emulator import Button, Emulator
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.input.controls import Controls, Stalled, StartMenu
from pokeai.emerald.state.field import Field
from pokeai.errors import SaveError

_LOADED, _LOADED_FROM_BACKUP = 1, 0xFF
_FRAMES_TO_LOAD = 300  # the game reads its save behind the copyright screen
_OTHER_GAMES = (0, 1)  # what Ruby and FireRed keep where Emerald has a random key
_FRAMES_TO_SAVE = 3000


def check_battery(rom: bytes, battery: bytes) -> None:
    """Asks the game itself, which would otherwise start afresh without a word."""
    with Emulator(rom, battery) as emulator:
        load_battery(emulator)


def load_battery(emulator: Emulator) -> None:
    """Lets a console that has just been switched on read its save, which must be Emerald's."""
    emulator.step(frames=_FRAMES_TO_LOAD)
    if emulator.u16(at.SAVE_FILE_STATUS) not in (_LOADED, _LOADED_FROM_BACKUP):
        raise SaveError("the battery save is empty, damaged or from another game")
    key = emulator.u32(emulator.u32(at.SAVE_BLOCK_2_POINTER) + at.ENCRYPTION_KEY_OFFSET)
    if key in _OTHER_GAMES:
        raise SaveError("the battery save is from another Pokémon game")


def save_game(emulator: Emulator) -> None:
    """Saves through the start menu. The player must be free to walk."""
    controls, field, before = Controls(emulator), Field(emulator), emulator.battery()
    controls.open_from_start_menu(StartMenu.SAVE)
    last_frame = emulator.frame + _FRAMES_TO_SAVE
    while not field.has_control and emulator.frame < last_frame:
        # The question about replacing another player's game starts on NO.
        controls.tap(Button.UP if emulator.u8(at.MENU_CURSOR) == 1 else Button.A)
        controls.wait(2)
    if emulator.battery() == before:
        raise Stalled("the game would not save")
