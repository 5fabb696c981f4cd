"""Whether the player can get somewhere, what must be learnt first, and if not, why not."""

import re
from collections.abc import Collection, Iterable
from functools import partial

from pokeai.emerald.cartridge.places import Place, name_of
from pokeai.emerald.cartridge.tables import FieldMove
from pokeai.emerald.deciding import errands, recruiting, training
from pokeai.emerald.input.controls import Stalled
from pokeai.emerald.jobs.gifts import POKEBLOCK_CASE, Gift
from pokeai.emerald.jobs.job import PROGRESS, REGROUPING, Refused
from pokeai.emerald.jobs.names import at, listed, spelt
from pokeai.emerald.jobs.worksite import Worksite
from pokeai.emerald.state.pokemon import PARTY_SIZE
from pokeai.emerald.story import BADGES
from pokeai.emerald.strategy import roster
from pokeai.emerald.travel import targets
from pokeai.emerald.travel.routes import Target

Need = FieldMove | Gift

_SAFARI_FARE = 500
_OPENING_MOVES: list[FieldMove] = [
    move for move in FieldMove if move not in (FieldMove.FLASH, FieldMove.FLY)
]
_BADGE_OF = {move: index for index, move in enumerate(FieldMove)}
_LEAGUE = r"Ever Grande City (\w+s Room|Hall [1-4]|Hall Of Fame)"
#: Maps that no route leads to for a reason of their own, by a pattern of their names.
_APART = {
    r".*(Unused|Prototype|High Tide|Game Corner B1F|Pyramid Square).*": "is never used",
    r"Battle Colosseum.*|Trade Center|Record Corner|Union Room|.*Events House B1F": (
        "takes a link with another game or a card reader"
    ),
    r"(Navel Rock|\w+ Island (Ex|In|En|Ha)).*": "takes a ticket from an event",
    r"Secret Base.*": "takes Secret Power, and the agent makes no base",
    r".*Tent (Corridor|Battle Room)|Contest Hall.*|Trainer Hill (\dF|Roof|Elevator)"
    r"|Battle Frontier Battle (?!.*Lobby).*|.*Trick House (?!Entrance).*|.*Lilycove Museum 2F": (
        "is only for those who take part in a contest or a challenge"
    ),
    r"Inside Of Truck": "is only for the start of the game",
    _LEAGUE: "is behind the League's locked doors: `beat Wallace` goes through them",
    r"Sky Pillar ([3-5]F|Top)|Mirage Tower [34]F": (
        "is past cracked floors, for which the Mach Bike must be registered to SELECT"
    ),
    r"Safari Zone North(west)?": "takes a bicycle up slopes or along rails, which the agent cannot",
    r"Cave Of Origin (Entrance|1F|B1F)": "is guarded, except when the story leads there",
    r"Mirage Tower [12]F": "is not there now: it comes and goes as Route 111 is entered",
    r"Shoal Cave Low Tide (Stairs|Lower|Ice) Room": (
        "is shut at high tide, and the tide stands still while the clock is unplugged"
    ),
    r"Scorched Slab": "is behind a Kecleon on Route 120, which the agent leaves where it is",
    r"SS Tidal.*|Battle Frontier.*": "takes the S.S. Tidal, which the agent does not board",
    r"Desert Ruins|Island Cave|Ancient Tomb|Sealed Chamber Inner Room": (
        "is sealed by a Braille riddle, and the agent solves none"
    ),
    r".*(Marine|Terra) Cave.*|Underwater Route 1(05|25|29)": "opens only under strange weather",
    r"New Mauville Inside": "is locked: Wattson has the key",
    r"Abandoned Ship Room B1F": "is locked: it takes the Storage Key",
    r".*Winstrate Familys House": "is shut until `beat Victor` has been done",
    r"Artisan Cave.*": "is behind Sudowoodo, who moves only for the Wailmer Pail",
}


def is_in_league(place: int) -> bool:
    return bool(re.fullmatch(_LEAGUE, name_of(place)))


def is_in_safari(place: int) -> bool:
    return name_of(place).startswith("Safari Zone")


def why_apart(place: int) -> str | None:
    return next((why for name, why in _APART.items() if re.fullmatch(name, name_of(place))), None)


def find(site: Worksite, target: Target, among: Iterable[int] = Place) -> list[int]:
    """The maps that have the target now, within reach or not."""
    region = site.walker.planner.region
    return [place for place in among if target(region[place])]


def require(
    site: Worksite,
    target: Target,
    subject: str = "",
    among: Iterable[int] | None = None,
    uses: Collection[FieldMove] = (),
) -> list[Need]:
    """What must be learnt or fetched next, for the player to get to `target` and use `uses` there.

    Raises Refused, with a reason that begins with `subject`, as in "Seviper lives". The target is
    on the maps `among`, which are searched for if need be. LookupError says that it is nowhere.
    """
    walker = site.walker
    abilities = walker.planner.region.abilities
    if (place := walker.destination(target)) is not None and abilities.issuperset(uses):
        _check_fare(site, subject, place)
        return []
    needed = [move for move in _OPENING_MOVES if move not in abilities]
    if (place := walker.destination(target, needed)) is None:
        places = find(site, target) if among is None else list(among)
        safari = [place for place in places if is_in_safari(place) and not why_apart(place)]
        gate = targets.anywhere_in(Place.ROUTE121_SAFARI_ZONE_ENTRANCE)
        if not safari or POKEBLOCK_CASE.is_had(site) or walker.destination(gate, needed) is None:
            raise _closed(site, subject, places)
        _check_fare(site, subject, safari[0])
        return require_gift(site, POKEBLOCK_CASE, "the Safari Zone")
    hindrances = {move: _hindrance(site, move) for move in needed}
    # A way that does without the moves that cannot be had is tried first.
    for move in sorted(needed, key=lambda move: (hindrances[move] is None, -_BADGE_OF[move])):
        rest = [other for other in needed if other != move]
        if move not in uses and (found := walker.destination(target, rest)) is not None:
            needed, place = rest, found
    if lacking := {spelt(m.name.replace("_", " ")): h for m in needed if (h := hindrances[m])}:
        details = "; ".join(
            f"{move if len(lacking) > 1 else 'that'} {why}" for move, why in lacking.items()
        )
        reason = _sentence(subject, place, f"needs {listed(lacking)} ({details})")
        if any(_BADGE_OF[move] > site.field.badges for move in needed):
            reason += ", unless the story opens another way first"
        raise Refused(reason, (*PROGRESS, *REGROUPING, "teach"))
    return [*needed]


def require_gift(site: Worksite, gift: Gift, wanted_for: str) -> list[Need]:
    if gift.is_had(site):
        return []
    subject = f"{wanted_for} takes the {spelt(site.tables.item(gift.item).name)}, given away"
    return [*require(site, gift.giver, subject, [gift.place]), gift]


def prepare(site: Worksite, needs: Iterable[Need]) -> None:
    for need in needs:
        if isinstance(need, Gift):
            need.fetch(site)
            continue
        site.run(partial(recruiting.learn_field_move, move=need))
        if not site.team.knows(need):
            raise Stalled(f"nobody has learnt {spelt(site.tables.move(need).name)}")


def can_pay_fare(site: Worksite) -> bool:
    return is_in_safari(site.field.map) or site.world.money >= _SAFARI_FARE


def _check_fare(site: Worksite, subject: str, place: int) -> None:
    if is_in_safari(place) and not can_pay_fare(site):
        why = f"costs ¥{_SAFARI_FARE} to enter, and there is only ¥{site.world.money}"
        raise Refused(_sentence(subject, place, why), PROGRESS)


def _sentence(subject: str, place: int, predicate: str) -> str:
    if subject:
        return f"{subject} {at(place)}, which {predicate}"
    return f"{name_of(place)} {predicate}"


def _closed(site: Worksite, subject: str, places: list[int]) -> Exception:
    if not places:
        return LookupError()
    place = min(places, key=lambda place: why_apart(place) is not None)
    why = why_apart(place) or "cannot be reached on foot at this point in the story"
    if (
        not subject
        or why_apart(place)
        or site.walker.destination(targets.anywhere_in(place)) is None
    ):
        return Refused(_sentence(subject, place, why), PROGRESS)
    return Refused(f"{subject} {at(place)}, in a part that {why}", PROGRESS)


def _hindrance(site: Worksite, move: FieldMove) -> str | None:
    """What keeps the team from coming to use the move."""
    world, tables = site.world, site.tables
    badge = _BADGE_OF[move]
    machine = next(item for item, taught in tables.machines.items() if taught == move)
    missing = [] if world.knows(move) or world.bag[machine] else [tables.item(machine).name]
    if not world.badge_flags[badge]:
        missing.append(f"the {spelt(BADGES[badge].replace('-', ' '))}")
    if missing:
        return f"takes {listed(missing)}"
    if roster.pupil_for(move, world.party, tables, world.keepsakes) is not None:
        return None
    if world.keepsakes.has_team and len(world.party) == PARTY_SIZE:
        return "fits no empty move slot in the party, which has no room for a helper"
    wilds = training.wilds(tables)
    slots = (slot for spot in world.near.spots(errands.ANY_DISTANCE) for slot in wilds[spot])
    if any(roster.would_help(slot.species, {move}, tables) for slot in slots):
        return None
    return "fits no empty move slot in the party, and no helper lives within reach"
