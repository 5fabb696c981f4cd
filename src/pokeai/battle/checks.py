"""The checks that stand between a caller's numbers and the unchecked cores."""

import operator
import reprlib
from collections.abc import Collection, Iterable
from typing import Any, TypeVar

from pokeai.errors import BattleError

T = TypeVar("T")

Timer = int | tuple[int, int]
"""A countdown as the cartridge holds it, or the least and most that it could be."""


def whole(what: str, value: Any, least: int, most: int) -> int:
    try:
        if least <= (number := operator.index(value)) <= most:
            return number
    except TypeError:
        pass
    raise BattleError(
        f"{what} must be a whole number from {least} to {most}, not {reprlib.repr(value)}"
    )


def wholes(what: str, values: Iterable[Any], n: int, least: int, most: int) -> tuple[int, ...]:
    numbers = tuple(whole(what, value, least, most) for value in values)
    if len(numbers) != n:
        raise BattleError(f"{what} needs {n} numbers, not {len(numbers)}")
    return numbers


def one_of(what: str, value: T, options: Collection[T]) -> T:
    if value not in tuple(options):
        listed = ", ".join(map(repr, options))
        raise BattleError(f"{what} must be one of {listed}, not {reprlib.repr(value)}")
    return value


def pack_timer(what: str, timer: Timer) -> int:
    least, most = wholes(
        what, timer if isinstance(timer, tuple | list) else (timer, timer), 2, 0, 15
    )
    if least > most or (most and not least):
        raise BattleError(f"{what} cannot be from {least} to {most} turns")
    return least | most << 4


def unpack_timer(byte: int) -> Timer:
    most, least = divmod(byte, 16)
    return least if least == most else (least, most)
