"""The core's volatile conditions, as flags that Python can combine. The stub explains each."""

from enum import IntFlag

from pokeai.battle.core import _state

Volatile = IntFlag("Volatile", {"NONE": 0} | {bit.name: bit.value for bit in _state.Volatile})
Volatile.__doc__ = "What a Pokémon loses on leaving the field."
