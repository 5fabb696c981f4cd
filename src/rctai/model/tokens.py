"""What a model chooses among: pieces, each with or without a chain."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import groupby

from rctai.pieces import PIECES, Joint
from rctai.rides import RIDE_TYPES, Rules, rules_of

Token = tuple[int, bool]  # a piece's id, and whether it carries a chain


def in_order(tokens: Iterable[Token]) -> list[Token]:
    """As the core needs them: by starting joint."""
    return sorted(set(tokens), key=lambda token: (PIECES[token[0]].start, token))


@cache
def tokens_of(rules: Rules) -> Sequence[Token]:
    """All that these rules build with."""
    plain = ((piece, False) for piece in rules.pieces - rules.always_chained)
    return in_order([*plain, *((piece, True) for piece in rules.pieces & rules.chained)])


def menu_of(ride_type: int) -> Sequence[Token]:
    """All that today's game offers a type, which is what a model learns and is scored on."""
    return tokens_of(rules_of(RIDE_TYPES[ride_type]).newer)


def first_vocabulary(piece_ids: Iterable[int]) -> list[Token]:
    """The tokens that a version 1 model of these pieces has."""
    return in_order(
        (piece.id, chain)
        for piece in (PIECES[i] for i in piece_ids)
        for chain in (False, True)
        if not chain
        or ("chain_allowed" in piece.traits and "chain_needs_steep_lift" not in piece.traits)
    )


def joins(tokens: Sequence[Token]) -> list[tuple[int, int]]:
    """For each piece in the game, the range of tokens that can follow it."""
    ranges: dict[Joint, tuple[int, int]] = {}
    end = 0
    for joint, group in groupby(tokens, key=lambda token: PIECES[token[0]].start):
        start, end = end, end + len(list(group))
        ranges[joint] = start, end
    return [ranges.get(piece.end, (0, 0)) for piece in PIECES]
