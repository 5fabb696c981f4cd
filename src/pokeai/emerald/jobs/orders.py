"""Reading a job as a player writes it, such as "train Ralts 20"."""

import re

from pokeai.emerald.cartridge.places import Place, name_of
from pokeai.emerald.cartridge.tables import N_TRAINERS, SPECIES, Tables
from pokeai.emerald.input.shop import LARGEST_STACK
from pokeai.emerald.jobs.battling import Beat, Train
from pokeai.emerald.jobs.catching import Catch
from pokeai.emerald.jobs.job import Job
from pokeai.emerald.jobs.names import N_ITEMS, Names, listed, places, spelt, words
from pokeai.emerald.jobs.party import Deposit, Teach, Withdraw
from pokeai.emerald.jobs.trips import Buy, Go, Heal
from pokeai.errors import JobError

_LONGEST_ORDER, _TOP_LEVEL = 200, 100
#: For each verb: how it is written, and the pattern of what follows it.
FORMS = {
    "go": ("go PLACE", r"(?:to )?(.+)"),
    "heal": ("heal", r""),
    "catch": ("catch POKEMON", r"(?:an? )?(.+)"),
    "train": ("train POKEMON LEVEL", r"(.+?)(?: to)? (?:level |lv\.? ?|l)?(\d+)"),
    "beat": ("beat TRAINER", r"(?:leader )?(.+)"),
    "buy": ("buy [COUNT] ITEM", r"(?:(-?\d+)x? |an? )?((?:[th]m )?.+?)(?: x?(\d+))?"),
    "teach": ("teach POKEMON MOVE [over MOVE]", r"((?:mr\.? )?\S+) (.+?)(?: over (.+))?"),
    "deposit": ("deposit POKEMON", r"(.+)"),
    "withdraw": ("withdraw POKEMON", r"(.+)"),
}


def read_order(order: str, names: Names) -> Job:
    """Raises JobError for a verb, a name or a number that the game does not have."""
    if not isinstance(order, str) or len(order) > _LONGEST_ORDER:
        raise JobError(
            f"a job is a line of at most {_LONGEST_ORDER} letters, such as 'catch Ralts'"
        )
    verb, _, rest = " ".join(order.split()).partition(" ")
    if (verb := verb.lower()) not in FORMS:
        raise JobError(
            f"{order!r} is not a job: each is one argument, in quotes, that begins with "
            f"{listed(FORMS, 'or')}"
        )
    form, pattern = FORMS[verb]
    if not (match := re.fullmatch(pattern, rest, re.IGNORECASE)):
        raise JobError(f"{order!r} is not a whole job: write it as '{form}', in quotes")
    match verb, *match.groups():
        case "go", place:
            return Go(tuple(places(place)))
        case "catch", species:
            return Catch(names.species[species][0])
        case "train", species, level:
            return Train(names.species[species][0], _number("a level", level, _TOP_LEVEL))
        case "beat", trainer:
            return Beat(tuple(names.trainers[trainer]))
        case "buy", before, item, after if not (before and after):
            count = _number("a count", before or after or "1", LARGEST_STACK)
            return Buy(names.items[item][0], count)
        case "teach", species, move, over:
            forgotten = names.moves[over][0] if over else None
            return Teach(names.species[species][0], names.moves[move][0], forgotten)
        case "deposit", species:
            return Deposit(names.species[species][0])
        case "withdraw", species:
            return Withdraw(names.species[species][0])
        case ("heal",):
            return Heal()
    raise JobError(f"{order!r} has two counts: write it as '{form}'")


def simple_orders(tables: Tables) -> tuple[str, ...]:
    """Every job that takes one name, or none."""
    species = [spelt(tables.species(n).name) for n in sorted(SPECIES)]
    items = (tables.item(n) for n in range(1, N_ITEMS))
    subjects = {
        "go": [name_of(place) for place in Place],
        "beat": [spelt(tables.trainer(n).name) for n in range(1, N_TRAINERS)],
        "buy": [spelt(item.name) for item in items if item.price],
        **dict.fromkeys(("catch", "deposit", "withdraw"), species),
    }
    orders = (f"{verb} {name}" for verb, names in subjects.items() for name in names if words(name))
    return ("heal", *dict.fromkeys(orders))


def _number(what: str, digits: str, most: int) -> int:
    if not 1 <= int(digits) <= most:
        raise JobError(f"{what} is from 1 to {most}, not {digits}")
    return int(digits)
