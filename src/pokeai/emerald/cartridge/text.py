"""The game's own character set."""

import re

END = 0xFF
_RUNS = {
    0x00: " ÀÁÂÇÈÉÊËÌ",
    0x0B: "ÎÏÒÓÔŒÙÚÛÑßàá",
    0x19: "çèéêëì",
    0x20: "îïòóôœùúûñºª",
    0x2D: "&+",
    0x35: "=;",
    0x51: "¿¡",
    0x5A: "Í%()",
    0x79: "↑↓←→",
    0x85: "<>",
    0xA1: "0123456789!?.-·…“”‘'♂♀¥,×/",  # noqa: RUF001
    0xBB: "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz▶:ÄÖÜäöü",
}
_LINE_BREAKS = (0xFA, 0xFB, 0xFE)
_CHARACTERS = (
    dict.fromkeys(range(256), "")
    | {first + i: character for first, run in _RUNS.items() for i, character in enumerate(run)}
    | {0x34: "Lv", 0x53: "PK", 0x54: "MN", 0x55: "PO", 0x56: "Ké", 0x57: "BL", 0x58: "OC"}
    | {0x59: "K"}
    | dict.fromkeys(_LINE_BREAKS, " ")
)
_CODES = {text: code for code, text in reversed(_CHARACTERS.items()) if len(text) == 1}
# Colours, pauses, sounds and placeholders, with their arguments; then the end and all after it.
_NOT_TEXT = re.compile(
    rb"\xfc(?:\x04...|[\x0b\x10]..|[\x01-\x03\x05\x06\x08\x0c-\x0e\x11-\x14].|.)"
    rb"|[\xf7-\xf9\xfd].|\xff.*",
    re.DOTALL,
)


def decode(data: bytes) -> str:
    """The text up to its end mark, on one line and without control codes."""
    return _NOT_TEXT.sub(b"", data).decode("latin-1").translate(_CHARACTERS)


def encode(text: str) -> bytes:
    """Without the end mark. Raises KeyError for a character that the game lacks."""
    return bytes(_CODES[character] for character in text)
