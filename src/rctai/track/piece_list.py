"""Tracks as text: piece lists, and the builder's drafts, which are piece lists with a version."""

import json
import os
import re
from collections.abc import Iterable

from rctai.design import Design
from rctai.design.td6 import SUFFIXES, design_name, load
from rctai.errors import RctaiError, TrackError
from rctai.files import StrPath, read_file
from rctai.pieces import Element
from rctai.track._geometry import PIECE_LIMIT
from rctai.track.track import Track

DRAFT_VERSION = 1

_DRAFT_MARK = re.compile(r"\s*#\s*rctai draft,? version (\d{1,9})", re.IGNORECASE)
_BULLET = re.compile(r"^\s*(?:[-*\u2022]|\d{1,5}[.):])\s+")
_WRAPPING = " \u00a0\u200b\ufeff\x1a\"'\u2018\u2019\u201c\u201d[]"
_HEADINGS = ("piece", "pieces", "name", "sep=")  # as a spreadsheet begins


def parse_pieces(text: str) -> list[Element]:
    """Reads pieces separated by line ends, commas, semicolons or tabs. `#` starts a comment."""
    if (mark := _DRAFT_MARK.match(text)) and int(mark[1]) > DRAFT_VERSION:
        raise TrackError(f"it is a draft of version {mark[1]}; upgrade rctai to open it")
    elements: list[Element] = []
    by_number = None
    for number, line in enumerate(text.splitlines(), 1):
        cells = re.split(r"[,;\t]", _BULLET.sub("", line.partition("#")[0]))
        for word in filter(None, (cell.strip(_WRAPPING) for cell in cells)):
            if not elements and word.lower() in _HEADINGS:
                continue
            try:
                elements.append(Element.parse(word))
            except TrackError as error:
                raise TrackError(f"line {number}: {error}") from None
            # Among names, a number is more likely a row number or a count than a piece's id.
            if by_number is (not word[0].isdecimal()):
                raise TrackError(f"line {number}: give every piece by name or every one by number")
            by_number = word[0].isdecimal()
            if len(elements) > PIECE_LIMIT:
                raise TrackError(f"a track holds at most {PIECE_LIMIT} pieces")
    return elements


def draft_text(elements: Iterable[Element]) -> str:
    return "".join(f"{line}\n" for line in [f"# rctai draft, version {DRAFT_VERSION}", *elements])


def is_design_file(path: StrPath) -> bool:
    return os.fspath(path).lower().endswith(SUFFIXES)


def open_design(path: StrPath) -> Design:
    """Loads a design, or makes a bare one of a draft or a piece list."""
    if is_design_file(path):
        return load(path)
    try:
        data = read_file(path)
        text = data.decode(json.detect_encoding(data), "replace")
        if "\0" in text:
            raise TrackError("it is not text, and a design's name ends in .td6")
        if not (elements := parse_pieces(text)):
            raise TrackError("it lists no pieces")
    except RctaiError as error:
        raise TrackError(f"{os.fspath(path)}: {error}") from None
    return Design(elements=elements, name=design_name(path))


def open_track(path: StrPath) -> Track:
    """The track of a design, a draft or a piece list. Its pieces need not join or close."""
    return Track.from_design(open_design(path))
