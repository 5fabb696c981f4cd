"""The rides of one batch for a park: their types, their money and, if together, their room."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

from rctai.design import Design
from rctai.errors import BriefError
from rctai.model.model import Model
from rctai.parks.designer import ParkDesigner, Setback
from rctai.parks.excuses import what_is_in_the_way
from rctai.parks.park import Park
from rctai.parks.places import Place
from rctai.parks.ride import ParkRide
from rctai.parks.scouting import Area, Scout
from rctai.rides import coaster_types
from rctai.search.brief import ANY_TYPE, Brief

N_TYPES_TRIED = 4  # for one ride, unless it must differ in type from the rest
N_TAKES = 3  # of a type, each with more effort, for a ride that is not exciting enough
WITHIN_REACH = 0.6  # of excitement: what another take might add
PITTANCE = 300  # pounds: less than any station costs


@dataclass(frozen=True)
class Commission:
    """What is asked of a park, beside a Brief."""

    park: Park
    area: Area | None = None  # x, y, width and height; paths may leave it, and track may not
    together: bool = False  # the rides fit beside each other, and each is of another type
    budget: float | None = None  # pounds, in place of the park's cash
    ignore_research: bool = False

    def __post_init__(self) -> None:
        if self.area is not None:
            object.__setattr__(self, "area", _parse_area(self.area, self.park))
        if self.budget is not None and not (
            isinstance(self.budget, int | float) and 0 < self.budget < math.inf
        ):
            raise BriefError(f"budget is a number above 0, not {self.budget!r}")

    def terms(self) -> dict[str, object]:
        """All that decides its rides, as JSON keeps it."""
        park = self.park
        facts = park.size, park.cash, sorted(park.bans), sorted(park.researched)
        digest = hashlib.sha256(repr(facts).encode() + park.elements.tobytes()).hexdigest()[:16]
        return {
            "park": digest,
            "area": self.area and list(self.area),
            "together": bool(self.together),
            "budget": self.budget,
            "ignore_research": bool(self.ignore_research),
        }


class Planner:
    def __init__(self, commission: Commission, brief: Brief, model: Model, seed: int) -> None:
        self.commission, self.brief, self.model, self.seed = commission, brief, model, seed
        self.briefs = _buildable(brief, commission)
        cash = None if brief.max_cost else commission.park.cash
        self.budget = commission.budget or (math.inf if cash is None else cash)

    @cached_property
    def scout(self) -> Scout:
        return Scout(self.commission.park, self.commission.area)

    def alone(self, number: int) -> ParkRide:
        """One of a batch of rides to choose from. The types take turns."""
        turn = number % len(self.briefs)
        briefs = (self.briefs[turn:] + self.briefs[:turn])[:N_TYPES_TRIED]
        return self._first_to_fit(self.scout, briefs, number, self.budget)

    def together(self, count: int, built: Sequence[ParkRide]) -> Iterator[ParkRide]:
        """The rest of `count` rides, each in the park as those before it leave it."""
        if count > len(self.briefs):
            names = ", ".join(brief.ride_type for brief in self.briefs)
            remedy = "ask for fewer" + ", or ignore research" * (
                not self.commission.ignore_research
            )
            raise BriefError(
                f"{count} rides together need {count} types, and the choice is {names}: {remedy}"
            )
        park = self.commission.park
        rides: list[ParkRide] = []
        for number in range(count):
            if number < len(built):
                ride = built[number]
            else:
                used = {ride.design.ride_type for ride in rides}
                briefs = [brief for brief in self.briefs if brief.coaster_type.id not in used]
                share = (self.budget - sum(ride.cost for ride in rides)) / (count - number)
                try:
                    ride = self._first_to_fit(
                        Scout(park, self.commission.area), briefs, number, share
                    )
                except BriefError as error:
                    raise BriefError(f"ride {number + 1} of {count}: {error}") from None
                yield ride
            rides.append(ride)
            park = park.with_built(ride.things(), ride.cost)

    def restored(self, saved: Iterable[tuple[Design, Place]]) -> Iterator[ParkRide]:
        """The rides that a batch holds already, in its order."""
        park, is_together = self.commission.park, self.commission.together
        for design, place in saved:
            ride = ParkRide.on(park.land, design, place.origin, place.routes)
            park = park.with_built(ride.things(), ride.cost) if is_together else park
            yield ride

    def rated_together(self, rides: Sequence[ParkRide]) -> Iterator[ParkRide]:
        """Each ride as it will rate once all the others stand too."""
        things = [ride.things() for ride in rides]
        for number, ride in enumerate(rides):
            others = chain(*things[:number], *things[number + 1 :])
            land = self.commission.park.with_built(others, 0).land
            yield replace(ParkRide.on(land, ride.design, ride.origin, ride.routes), cost=ride.cost)

    def _first_to_fit(
        self, scout: Scout, briefs: list[Brief], number: int, money: float
    ) -> ParkRide:
        wanted, best = self.brief.min_excitement or 0, 0.0
        setbacks: Counter[Setback] = Counter()
        for brief in briefs if money > PITTANCE else ():
            for take in range(N_TAKES):
                designer = self._designer(scout, _within(brief, money), number, take)
                ride = designer.ride()
                setbacks += designer.setbacks
                if ride is None:
                    break
                if (excitement := ride.design.stats.excitement) >= wanted:
                    return ride
                best = max(best, excitement)
                if excitement + WITHIN_REACH < wanted:
                    break
        if best:
            cap = f", or find more than {money:,.0f} pounds" * (money < math.inf)
            raise BriefError(
                f"the most exciting ride that fits rates {best:.2f}:"
                f" relax min_excitement ({wanted:g}){cap}"
            )
        raise BriefError(self._excuse(scout, briefs[0], money, setbacks))

    def _designer(self, scout: Scout, brief: Brief, number: int, take: int) -> ParkDesigner:
        brief = replace(brief, min_excitement=None, effort=brief.effort + take / 2)
        return ParkDesigner(scout, brief, self.model, self.seed, number, take)

    def _excuse(self, scout: Scout, brief: Brief, money: float, setbacks: Counter[Setback]) -> str:
        """Blames the money or the brief if a ride fits without it, and otherwise the land."""

        def fits(loosened: Brief) -> bool:
            return self._designer(scout, loosened, 0, 0).finds_any()

        if money <= PITTANCE or (money < math.inf and fits(brief)):
            return f"found no ride that fits for {money:,.2f} pounds: give a larger budget"
        asked = self.brief.stated_limits()
        if asked and fits(Brief(brief.style, ride_type=brief.ride_type, train=brief.train)):
            return f"no ride that fits meets this brief: relax {' or '.join(asked)}"
        return what_is_in_the_way(scout, setbacks)


def _within(brief: Brief, money: float) -> Brief:
    return brief if money >= (brief.max_cost or math.inf) else replace(brief, max_cost=money)


def _buildable(brief: Brief, commission: Commission) -> list[Brief]:
    """A brief for each type that may be built, with a train that the park has."""
    researched, found = commission.park.researched, []
    for own in brief.by_type:
        trains = [own.train_model, *(() if own.train else own.rules.trains)]
        if train := next((train for train in trains if train.object_id in researched), None):
            found.append(replace(own, train=train.code))
        elif commission.ignore_research:
            found.append(replace(own, train=own.train_model.code))
        elif brief.ride_type != ANY_TYPE:
            what = f"{own.train} train" if own.train else own.coaster_type.title
            raise BriefError(_not_researched(f"the {what}", researched))
    if not found:
        raise BriefError(_not_researched("a coaster for this brief", researched))
    if brief.ride_type == ANY_TYPE:
        found.sort(key=lambda own: -own.rules.rating_base[0])
    return found


def _not_researched(what: str, researched: frozenset[str]) -> str:
    names = [
        kind.short_name
        for kind in coaster_types()
        if kind.rules and any(train.object_id in researched for train in kind.rules.trains)
    ]
    choice = f"choose from {', '.join(names)}, or " * bool(names)
    return f"the park has not researched {what}: {choice}ignore research"


def _parse_area(area: object, park: Park) -> Area:
    text = ",".join(map(str, area)) if isinstance(area, tuple | list) else str(area)
    found = re.fullmatch(r"[,; x]+".join(["([0-9]{1,4})"] * 4), text.strip(" ()").lower())
    if not found:
        raise BriefError(f"area is X,Y,W,H in tiles, such as 40,25,30,20, not {area!r}")
    x, y, width, height = map(int, found.groups())
    if not park.mask_of((x, y, width, height)).any():
        raise BriefError(f"the area {text} holds no tile of a {park.size[0]}x{park.size[1]} map")
    return x, y, width, height
