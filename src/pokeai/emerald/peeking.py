"""Looking into a save or a state without playing it."""

from collections.abc import Callable
from typing import TypeVar

from pokeai.console.emulator import Emulator
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.game import Game
from pokeai.emerald.state.pokemon import TornRecord

_T = TypeVar("_T")
_FRAMES_TO_LOAD = 300  # the game reads its save behind the copyright screen


def peek(rom: bytes, battery: bytes | None, state: bytes | None, read: Callable[[Game], _T]) -> _T:
    """Uses a console of its own, so call it before opening another."""
    with Emulator(rom, battery, state=state) as emulator:
        return read_loaded(Game(emulator, rom), read)


def read_loaded(game: Game, read: Callable[[Game], _T]) -> _T:
    """Lets frames pass until the game has read its save, and no Pokémon is half decrypted."""
    emulator = game.memory
    if not (emulator.u8(at.PLAYER_PARTY_COUNT) or game.has_control):
        emulator.step(frames=_FRAMES_TO_LOAD)
    for _ in range(_FRAMES_TO_LOAD):
        try:
            return read(game)
        except TornRecord:
            emulator.step()
    return read(game)
