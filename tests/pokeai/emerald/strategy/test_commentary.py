from types import SimpleNamespace

from pokeai.emerald.cartridge.text import encode
from pokeai.emerald.strategy.commentary import Commentary


def test_each_message_is_told_once_and_never_stale_half_written_or_a_prompt():
    frames = [
        *["Got away safely!"] * 3,  # left from the battle before
        *["Foe ZUBAT used SUPERSONIC!"] * 3,
        "WhatZUBAT used SUPERSONIC!",
        *["What will MUDKIP do?"] * 3,
        *["Foe ZUBAT used SUPERSONIC!"] * 2,
    ]
    texts, told = iter(frames), []
    memory = SimpleNamespace(read=lambda address, size: encode(next(texts)) + b"\xffjunk")
    commentary = Commentary(memory, None, None, lambda *event: told.append(event))
    for _ in frames:
        commentary.listen()
    assert told == [("message", "Foe ZUBAT used SUPERSONIC!")] * 2
