"""A track under construction, and the game's rules for what may go where."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple, Self, overload

from rctai.errors import TrackError
from rctai.pieces import (
    ANY_BLOCK_BRAKES,
    BLOCK_BRAKES,
    CABLE_LIFT,
    END_STATION,
    FLAT,
    INVERTED_FLAG,
    PIECES,
    Element,
    Joint,
    Piece,
)
from rctai.rides import DEFAULT_TYPE, RIDE_TYPES, RideType, Rules, rules_of
from rctai.track._geometry import PLATFORM_LIMIT, Catalogue, Layout
from rctai.track._land import Land

if TYPE_CHECKING:
    from rctai.design import Design

# The kind of problem and the reason, for those of the core's faults that need no detail.
REASONS = {
    "no_chain": ("chain_not_allowed", "cannot carry a chain"),
    "steep_chain": ("chain_not_allowed", "is too steep for a chain"),
    "needs_chain": ("needs_chain", "must carry a chain"),
    "second_photo": ("second_photo", "is a second photo section, and a ride may have one"),
    "station_too_long": ("station_too_long", f"makes the station over {PLATFORM_LIMIT} tiles long"),
    "off_land": ("off_land", "leaves the land"),
    "in_ground": ("in_ground", "runs into the ground"),
    "obstructed": ("obstructed", "hits something that stands on the land"),
}

UNDER_CABLE = frozenset({FLAT, *range(4, 10), 118})  # straight track that is level or climbs

ElementLike = Element | Piece | str | int


class Pose(NamedTuple):
    """A place on the track, in tiles and steps from the start of its first piece."""

    x: int
    y: int
    z: int
    direction: int  # 0 faces -x, 1 +y, 2 +x, 3 -y


class Problem(NamedTuple):
    """One reason why a ride cannot be built or run."""

    kind: str
    message: str
    at: int | None = None  # the index of the piece at fault

    def __str__(self) -> str:
        return self.message


@cache
def catalogue_of(rules: Rules) -> Catalogue:
    return Catalogue(rules)


@cache
def _pieces_from(rules: Rules, joint: Joint) -> tuple[Piece, ...]:
    return tuple(p for p in PIECES if p.id in rules.pieces and p.start == joint)


def as_element(item: ElementLike) -> Element:
    if isinstance(item, Element):
        return item
    return Element.parse(item) if isinstance(item, str) else Element.of(item)


def is_station(element: Element) -> bool:
    return "is_station" in PIECES[element.id].traits


class Track(Sequence[Element]):
    """A sequence of pieces that knows where each lies.

    The constructor takes any pieces, so that `problems` can say what is wrong with them; `push`
    takes only a piece that fits. Without `land`, it stands on an empty flat field. On a flying
    coaster, each piece gets the flag that says which side of the track it is on.
    """

    def __init__(
        self,
        elements: Iterable[ElementLike] = (),
        ride_type: RideType = DEFAULT_TYPE,
        land: Land | None = None,
    ) -> None:
        self.ride_type = ride_type
        self.rules = rules_of(ride_type)
        self.layout = Layout(catalogue_of(self.rules), land)
        self._elements: list[Element] = []
        for item in elements:
            self._append(as_element(item))

    @classmethod
    def from_design(cls, design: "Design") -> Self:
        if design.ride_type not in RIDE_TYPES:
            raise TrackError(f"ride type {design.ride_type:#04x} has no track")
        return cls(design.elements, RIDE_TYPES[design.ride_type])

    def __len__(self) -> int:
        return len(self._elements)

    @overload
    def __getitem__(self, index: int) -> Element: ...
    @overload
    def __getitem__(self, index: slice) -> list[Element]: ...
    def __getitem__(self, index: int | slice) -> Element | list[Element]:
        return self._elements[index]

    def __iter__(self) -> Iterator[Element]:
        return iter(self._elements)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Track):
            return NotImplemented
        return (self.ride_type.id, self._elements) == (other.ride_type.id, other._elements)

    def __repr__(self) -> str:
        return f"Track({[str(element) for element in self]})"

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuild, (self._elements, self.ride_type.id, self.land)

    def copy(self) -> Self:
        return type(self)(self, self.ride_type, self.land)

    @property
    def land(self) -> Land | None:
        return self.layout.land

    @property
    def closed(self) -> bool:
        """Whether the last piece meets the first in place, direction, pitch and bank."""
        return self.layout.is_closed()

    @property
    def end(self) -> Pose:
        """Where the next piece would start."""
        return self.pose(len(self))

    @property
    def joint(self) -> Joint:
        """The pitch and bank that the next piece must start with."""
        return PIECES[self[-1].id if self else FLAT].end

    @property
    def height(self) -> int:
        """Steps from the ground to the highest rails, once the game has lifted the track clear."""
        summit = self.layout.summit()
        return summit[0] - self.rules.clearance if summit else 0

    @property
    def cost(self) -> float:
        """Pounds to build it."""
        return self.layout.cost() / 10

    def pose(self, index: int) -> Pose:
        """Where a piece starts."""
        return Pose(*self.layout.pose(index))

    def push(self, piece: ElementLike, *, chain: bool = False, speed: int | None = None) -> None:
        """Adds a piece, or raises TrackError saying why it cannot go there."""
        element = as_element(piece)
        if chain or speed is not None:
            speed = element.speed if speed is None else speed
            element = Element.of(element.id, chain or element.chain, speed)
        if problem := self.why_not(element):
            raise TrackError(problem.message)
        self._append(element)

    def pop(self) -> Element:
        if not self:
            raise TrackError("the track is empty")
        self.layout.pop()
        return self._elements.pop()

    def legal_next(self) -> list[Piece]:
        """The pieces that `push` would take, of those that the original game has for the type."""
        candidates = _pieces_from(self.rules, self.joint)
        chained = self.rules.always_chained
        return [p for p in candidates if not self.why_not(Element.of(p, p.id in chained))]

    def why_not(self, piece: ElementLike) -> Problem | None:
        """What stops a piece from going at the open end, if anything does."""
        element = as_element(piece)
        if self.closed:
            return Problem("closed", "the circuit is closed; there is no open end", len(self))
        if not self and element.piece.start != self.joint:
            return Problem("bad_join", f"a track starts level, and {element.name} does not", 0)
        faults = self._faults(element)
        if not faults:
            return None
        if problem := next(self._explain(element, faults), None):
            return problem
        self._append(element)
        problem = self._height_problem()
        self.pop()
        return problem

    def problems(self, *, block_sections: bool = False, shuttle: bool = False) -> list[Problem]:
        """Everything that keeps this track from being a circuit that the game can build.

        A shuttle's need not be closed.
        """
        found: list[Problem] = []
        partial = Track((), self.ride_type, self.land)
        for element in self:
            found += partial._explain(element, partial._faults(element))
            partial._append(element)
        found += filter(
            None, [self._height_problem(), None if shuttle else self._closure_problem()]
        )
        found += self._cable_problems()
        if not any(map(is_station, self)):
            found.append(Problem("no_station", "the track has no station"))
        if block_sections:
            found += self._block_problems()
        return found

    def from_station(self) -> Self:
        """The same circuit, starting with the first piece of a station."""
        for index, element in enumerate(self):
            if is_station(element) and not (self.closed and is_station(self[index - 1])):
                if index == 0 or self.closed:
                    land = self.land and self.land.seen_from(self.pose(index))
                    return type(self)(self[index:] + self[:index], self.ride_type, land)
                raise TrackError(f"an open track must start with its station, not {self[0].name}")
        raise TrackError("the track has no station")

    def _append(self, element: Element) -> None:
        try:
            self.layout.push(*element)
        except (ValueError, OverflowError) as error:
            raise TrackError(str(error)) from None
        if len(self.rules.sides) > 1:
            inverted = INVERTED_FLAG * self.rules.sides[self.layout.side(len(self))].is_inverted
            element = Element(element.id, element.flags & ~INVERTED_FLAG | inverted)
        self._elements.append(element)

    def _faults(self, element: Element) -> list[str]:
        """The core knows only the pieces that a search builds with, and not the whole menu."""
        faults = self.layout.faults(element.piece.id, element.chain)
        if "wrong_piece" in faults:
            menu = self.rules.sides[self.layout.side(len(self))].pieces if self else self.rules.menu
            if element.id in menu:
                faults.remove("wrong_piece")
        return faults

    def _explain(self, element: Element, faults: list[str]) -> Iterator[Problem]:
        """Puts a next piece's faults into words, apart from height: that is the whole track's."""
        index, piece = len(self), element.piece
        for fault in faults:
            kind = fault
            if fault in REASONS:
                kind, reason = REASONS[fault]
            elif fault == "wrong_piece":
                reason = f"is not a piece of the {self.ride_type.title}"
                reason += " on this side of its track" * (piece.id in self.rules.menu)
            elif fault == "bad_join" and index:  # a circuit may be listed from any of its pieces
                x, y, _, _ = self.end
                ending = f"{self[-1].name} before it ends {self.joint}"
                reason = f"starts {piece.start} at tile ({x}, {y}), but {ending}"
            elif fault == "collision" and (hit := self.layout.in_the_way(piece.id)):
                other, x, y = hit
                reason = f"hits {self[other].name} (piece {other}) at tile ({x}, {y})"
            else:
                continue
            yield Problem(kind, f"{piece.name} (piece {index}) {reason}", index)

    def _height_problem(self) -> Problem | None:
        summit, limit = self.layout.summit(), self.rules.max_height - self.rules.clearance
        if summit is None or summit[0] <= self.rules.max_height:
            return None
        _, x, y, index = summit
        where = f"{self[index].name} (piece {index}) at tile ({x}, {y})"
        message = f"{where} is {self.height} steps above the ground; supports reach {limit}"
        return Problem("too_high", message, index)

    def _closure_problem(self) -> Problem | None:
        if self.closed or not self:
            return None
        x, y, z, direction = self.end
        message = (
            f"the circuit is open: {self[-1].name} (piece {len(self) - 1}) ends at tile ({x}, {y}),"
            f" height {z}, direction {direction}, {self.joint}; {self[0].name} (piece 0) starts at"
            f" tile (0, 0), height 0, direction 0, {self[0].piece.start}"
        )
        return Problem("open_circuit", message, len(self) - 1)

    def _cable_problems(self) -> Iterator[Problem]:
        for number, index in enumerate(i for i, e in enumerate(self) if e.id == CABLE_LIFT):
            if number:
                message = f"cable_lift_hill (piece {index}) is a second, and a ride may have one"
                yield Problem("misplaced_cable_lift", message, index)
                continue
            before = reversed(self[index:] * self.closed + self[:index])
            foot = next((element for element in before if element.id not in UNDER_CABLE), None)
            if foot is None or not (is_station(foot) or foot.piece.plain == BLOCK_BRAKES):
                needs = "needs a straight climb from a station or block brakes"
                message = f"cable_lift_hill (piece {index}) {needs}"
                yield Problem("misplaced_cable_lift", message, index)

    def _block_problems(self) -> Iterator[Problem]:
        for index, element in enumerate(self):
            before = self[index - 1]
            ends_a_block = before.id in (END_STATION, *ANY_BLOCK_BRAKES) or (
                before.chain and not before.name.endswith("curved_lift_hill")
            )
            if element.id in ANY_BLOCK_BRAKES and ends_a_block:
                message = f"block_brakes (piece {index}) cannot come straight after {before}"
                yield Problem("misplaced_block_brakes", message, index)


def _rebuild(elements: list[Element], ride_type: int, land: Land | None) -> Track:
    return Track(elements, RIDE_TYPES[ride_type], land)
