"""What a player asks of a coaster."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import cast

from rctai.errors import BriefError, RctaiError
from rctai.model.corpus import Example
from rctai.model.sources import Source, read_sources, shape_named
from rctai.pieces import PIECES, piece
from rctai.rides import (
    DEFAULT_TYPE,
    TILE_SPACING,
    RideType,
    Rules,
    Train,
    ride_types_named,
    rules_of,
)
from rctai.search.character import Character, character_of, fitted
from rctai.search.styles import STYLES, Style
from rctai.simulation import METRES_PER_STEP
from rctai.simulation._ratings import MAX_INTENSITY

METRES_PER_TILE = TILE_SPACING / 65536
ANY_TYPE = "any"
AIMS = "excitement", "profit"
USUAL_LIFT_SPEED = 5  # which every type allows
MAX_TRAINS, MAX_REQUIRED, MAX_EFFORT, MAX_BEAM_WIDTH = 6, 8, 3600, 2048
# The limits that a player can relax, in the order that a failed search tries doing without them.
LIMITS = (
    "min_excitement", "require", "trains", "min_length", "max_length", "max_cost", "size",
    "max_height", "max_nausea", "max_intensity", "forbid", "train", "shape", "like",
)  # fmt: skip


@dataclass(frozen=True)
class Brief:
    """Limits and wishes for a coaster. Every limit holds whichever way the design faces."""

    style: str = "classic"
    size: tuple[int, int] | None = None  # tiles, doors included, either way round
    max_height: float | None = None  # metres from the ground to the highest rails
    max_cost: float | None = None  # pounds
    max_intensity: float | None = None  # the style's own cap if None; always under 10
    max_nausea: float | None = None
    min_length: float | None = None  # metres
    max_length: float | None = None
    train: str | None = None  # a model's code, such as MFT or PTCT1
    trains: int | None = None  # two if None, or one where the plot has no room for more
    require: Sequence[str] = ()  # piece names; repeat a name to ask for more of it
    forbid: Sequence[str] = ()
    effort: float = 0.0  # about this many seconds of extra search for each coaster
    beam_width: int = 56
    temperature: float = 1.0  # more gives more varied coasters, and less gives more likely ones
    ride_type: str = DEFAULT_TYPE.short_name  # a name or number, several with commas, or "any"
    newer_pieces: bool = False  # those that only OpenRCT2 has, in a TD7
    min_excitement: float | None = None
    shape: str | None = None  # one of SHAPES; a mix like people's if None
    like: Iterable[Source] | Source = ()  # rides whose manner to follow: files, designs or tracks
    aim: str = "excitement"  # or "profit", for the quickest payback

    def __post_init__(self) -> None:
        self._set("style", str(self.style).lower())
        if self.style not in STYLES:
            raise BriefError(f"there is no style {self.style!r}; choose from {', '.join(STYLES)}")
        self._set("aim", str(self.aim).strip().lower())
        if self.aim not in AIMS:
            raise BriefError(f"there is no aim {self.aim!r}; choose from {', '.join(AIMS)}")
        self._set("ride_type", _type_names(self.ride_type))
        self._set("newer_pieces", bool(self.newer_pieces))
        self._set("shape", shape_named(self.shape))
        self._set("like", read_sources(self.like))
        if self.size is not None:
            self._set("size", _parse_size(self.size))
        for field in fields(self):
            if field.name.startswith(("max_", "min_")) and getattr(self, field.name) is not None:
                self._check_number(field.name, 0.01, math.inf)
        self._check_number("effort", 0, MAX_EFFORT)
        self._check_number("temperature", 0, 10)
        self._check_number("beam_width", 1, MAX_BEAM_WIDTH, int)
        if self.trains is not None:
            self._check_number("trains", 1, MAX_TRAINS, int)
        if self.min_length and self.max_length and self.min_length > self.max_length:
            raise BriefError("min_length is more than max_length")
        self._set("require", _piece_names(self.require))
        self._set("forbid", _piece_names(self.forbid))
        self._check_pieces()
        if not self.mixes_types:
            self._check_type()
        elif not self.by_type:
            raise BriefError(f"no coaster type takes this {' and '.join(self.stated_limits())}")

    @property
    def seeks_profit(self) -> bool:
        return self.aim == "profit"

    @property
    def mixes_types(self) -> bool:
        return self.ride_type == ANY_TYPE or "," in self.ride_type

    @cached_property
    def by_type(self) -> tuple["Brief", ...]:
        """A brief for each type that is asked for. "any" leaves out those that cannot take it."""
        if not self.mixes_types:
            return (self,)
        briefs = []
        for kind in ride_types_named(self.ride_type):
            try:
                briefs.append(replace(self, ride_type=kind.short_name))
            except RctaiError:
                if self.ride_type != ANY_TYPE:
                    raise
        return tuple(briefs)

    @cached_property
    def coaster_type(self) -> RideType:
        if self.mixes_types:
            raise BriefError(f"one ride type is needed here, not {self.ride_type!r}")
        return ride_types_named(self.ride_type)[0]

    @property
    def rules(self) -> Rules:
        rules = rules_of(self.coaster_type)
        return rules.newer if self.newer_pieces else rules

    @property
    def character(self) -> Character:
        return character_of(self.coaster_type)

    @cached_property
    def fitted(self) -> Style:
        """The style, scaled to the type."""
        style = fitted(STYLES[self.style], self.coaster_type, self.rules)
        return style._replace(sketching=0) if self.seeks_profit else style

    @property
    def sources(self) -> tuple[Example, ...]:
        """The rides of `like`."""
        return cast("tuple[Example, ...]", self.like)

    def may_use(self, name: str) -> bool:
        return piece(name).id in self.rules.pieces and name not in self.forbid

    @property
    def train_model(self) -> Train:
        rules = self.rules
        if self.train is None and rules.trains[0].derails:
            return rules.trains[0]  # which the game falls back on, and so must stay on the track
        return rules.train(self.train or rules.usual_train)

    @property
    def lift_speed(self) -> int:
        speeds = self.rules.lift_speeds
        return speeds[-1] if STYLES[self.style].fastest_lift else max(speeds[0], USUAL_LIFT_SPEED)

    @property
    def intensity_cap(self) -> float:
        # From 10 the game takes a quarter off the excitement, and guests refuse to ride.
        return min(self.max_intensity or STYLES[self.style].max_intensity, MAX_INTENSITY)

    @property
    def caps_intensity(self) -> bool:
        """Whether the player, or their choice of style, has set a cap on intensity."""
        return self.max_intensity is not None or self.intensity_cap < MAX_INTENSITY

    @property
    def nausea_cap(self) -> float:
        return min(self.max_nausea or STYLES[self.style].max_nausea, 99)

    @property
    def max_steps(self) -> int:
        """The greatest height of the rails above the ground."""
        most = self.rules.max_height - self.rules.clearance
        return int(min(most, (self.max_height or math.inf) / METRES_PER_STEP))

    def stated_limits(self) -> list[str]:
        """The names of the limits that the player has set."""
        return [name for name in LIMITS if getattr(self, name)]

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def _check_number(self, name: str, low: float, high: float, kind: type = float) -> None:
        value = getattr(self, name)
        try:
            fits = math.isfinite(value) and low <= value <= high and kind(value) == value
        except (TypeError, OverflowError):
            fits = False
        if not fits:
            span = "above 0" if high == math.inf else f"from {low} to {high}"
            raise BriefError(f"{name} is a {'whole ' * (kind is int)}number {span}, not {value!r}")
        self._set(name, kind(value))

    def _check_type(self) -> None:
        rules, title = self.rules, self.coaster_type.title
        if self.train is not None:
            self._set("train", self.train_model.code)
        for name in self.require:
            if piece(name).id not in rules.pieces:
                hint = "; newer_pieces allows it" * (piece(name).id in rules.menu)
                raise BriefError(f"{name} is not a piece of the {title}{hint}")
        if (self.shape or self.like) and not self.character.makes_circuits:
            raise BriefError(f"the {title} runs in a straight line, and takes no shape or like")
        if (self.trains or 1) > 1 and rules.modes.block_sections is None:
            raise BriefError(f"the {title} has no block sections, which several trains need")

    def _check_pieces(self) -> None:
        if clash := sorted(set(self.require) & set(self.forbid)):
            raise BriefError(f"{clash[0]} is both required and forbidden")
        if len(self.require) > 4 * MAX_REQUIRED or len(set(self.require)) > MAX_REQUIRED:
            most = f"{4 * MAX_REQUIRED} pieces of {MAX_REQUIRED} kinds"
            raise BriefError(f"require takes at most {most}")
        if station := [name for name in self.forbid if "is_station" in piece(name).traits]:
            raise BriefError(f"forbid cannot hold {station[0]}: every coaster has a station")
        if "block_brakes" in self.forbid and (self.trains or 1) > 1:
            raise BriefError("forbid holds block_brakes, which several trains need")
        if self.require.count("on_ride_photo") > 1:
            raise BriefError("require holds on_ride_photo twice, and a ride may have one")


def _parse_size(size: object) -> tuple[int, int]:
    text = "x".join(map(str, size)) if isinstance(size, tuple | list) else str(size)
    found = re.fullmatch(r"\s*([0-9]{1,4})\s*[x\u00d7,*]\s*([0-9]{1,4})\s*", text, re.IGNORECASE)
    if not found or 0 in (sides := (int(found[1]), int(found[2]))):
        raise BriefError(f"size is two numbers of tiles, such as 20x12, not {size!r}")
    return sides


def _type_names(asked: object) -> str:
    """Short names with commas between them, or "any"."""
    asked = DEFAULT_TYPE if asked is None else asked
    items = asked if isinstance(asked, list | tuple) else [asked]
    text = ",".join(item.name if isinstance(item, RideType) else str(item) for item in items)
    if text.strip().lower() == ANY_TYPE:
        return ANY_TYPE
    try:
        return ",".join(kind.short_name for kind in ride_types_named(text))
    except RctaiError as error:
        raise BriefError(str(error)) from None


def _piece_names(names: Iterable[str] | str) -> tuple[str, ...]:
    if isinstance(names, str):
        names = filter(str.strip, names.split(","))
    ids = sorted(piece(name).id for name in names)
    return tuple(PIECES[number].name for number in ids)
