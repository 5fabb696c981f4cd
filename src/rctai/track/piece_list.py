"""Tracks as text: piece lists, and the builder's drafts, which are piece lists with a version."""

import json
import os
import re
from collections.abc import Iterable
from dataclasses import replace

from rctai.design import Design
from rctai.design.td6 import SUFFIXES, design_name, load
from rctai.errors import RctaiError, TrackError
from rctai.files import StrPath, read_file
from rctai.pieces import Element
from rctai.rides import DEFAULT_TYPE, RideType, ride_type_named
from rctai.track._geometry import PIECE_LIMIT
from rctai.track.track import Track

DRAFT_VERSION = 2  # which names its ride type; a draft of the default type is still version 1

_DRAFT_MARK = re.compile(r"\s*#\s*rctai draft,? version (\d{1,9})", re.IGNORECASE)
_TYPE_MARK = re.compile(r"#[ \t]*ride[ _-]?type[ \t]*[:=]([^\n,;\t\"]*)", re.I | re.M)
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


def draft_text(elements: Iterable[Element], ride_type: RideType = DEFAULT_TYPE) -> str:
    head = ["# rctai draft, version 1"]
    if not ride_type.is_default:
        head = [f"# rctai draft, version {DRAFT_VERSION}", f"# ride type: {ride_type.short_name}"]
    return "".join(f"{line}\n" for line in [*head, *elements])


def is_design_file(path: StrPath) -> bool:
    return os.fspath(path).lower().endswith(SUFFIXES)


def open_design(path: StrPath, ride_type: str | None = None) -> Design:
    """Loads a design, or makes a bare one of a draft or a piece list.

    `ride_type` is for a list that names none. A file of another type is refused.
    """
    asked = None if ride_type is None else ride_type_named(str(ride_type))
    design = load(path) if is_design_file(path) else _open_list(path, asked or DEFAULT_TYPE)
    if asked and asked.id != design.ride_type:
        raise TrackError(f"{os.fspath(path)} is not a {asked.title}, and its type cannot change")
    return design


def _open_list(path: StrPath, ride_type: RideType) -> Design:
    try:
        data = read_file(path)
        text = data.decode(json.detect_encoding(data), "replace")
        if "\0" in text:
            raise TrackError("it is not text, and a design's name ends in .td6")
        if not (elements := parse_pieces(text)):
            raise TrackError("it lists no pieces")
        if mark := _TYPE_MARK.search(text):
            ride_type = ride_type_named(mark[1])
    except RctaiError as error:
        raise TrackError(f"{os.fspath(path)}: {error}") from None
    return replace(Design.blank(ride_type), elements=elements, name=design_name(path))


def open_track(path: StrPath, ride_type: str | None = None) -> Track:
    """The track of a design, a draft or a piece list. Its pieces need not join or close."""
    return Track.from_design(open_design(path, ride_type))
