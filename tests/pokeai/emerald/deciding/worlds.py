"""Worlds made of plain values, and a model of what actions do to them."""

from collections import Counter
from dataclasses import replace

from pokeai.emerald import story
from pokeai.emerald.cartridge.tables import FIRST_HM, FIRST_TM, Encounter, FieldMove, ItemFacts
from pokeai.emerald.deciding import coach, steps
from pokeai.emerald.deciding.world import Survey, World
from pokeai.emerald.state.bag import POTIONS, Item
from pokeai.emerald.strategy.movesets import Movesets
from tests.pokeai.battle.dex_tables import PRICES, DexTables, entry, moves, pokemon

ICE_BEAM_TM, MYSTIC_WATER, NUGGET = FIRST_TM + 12, 209, 110
HMS = {move: FIRST_HM + i for i, move in enumerate(FieldMove)}
MEADOW, POND, PEAK = (1, False), (2, True), (3, False)
RIVAL, PAIR = 0, 500
_NOTES = steps.CloseMenus | steps.Tell | steps.NoteProgress | steps.SetPace
FIGHT = replace(story.goals()[0], name="a fight", trainers=(RIVAL,))


class Tables(DexTables):
    encounters = (
        Encounter(*MEADOW, species=278, level=10, chance=1, steps=20),  # Wingull
        Encounter(*POND, species=183, level=10, chance=1, steps=20),  # Marill
        Encounter(*PEAK, species=74, level=60, chance=1, steps=20),  # Geodude
    )

    @property
    def machines(self):
        return {ICE_BEAM_TM: moves("Ice Beam")[0], **{item: move for move, item in HMS.items()}}

    def experience_at(self, species, level):
        return level**3

    def _item(self, item):
        return ItemFacts(f"item {item}", {**PRICES, NUGGET: 10_000}.get(item, 500), 0)

    def _trainer(self, trainer):
        return replace(super()._trainer(trainer), is_double=trainer == PAIR)


class Odds:
    """Two points for each level at full HP, and two for each potion."""

    def against(self, trainers, party, bag, badges):
        best = max(p.level * p.hp / p.max_hp for p in party)
        return min((best + sum(bag[item] for item in POTIONS)) / 50, 1)


TABLES = Tables(entry("Geodude", 30, "Tackle"))
MOVESETS = Movesets(TABLES)


def swampert(level=40, health=1.0, known="Surf, Earthquake", **changes):
    fresh = pokemon("Swampert", level, known, **{"experience": level**3, **changes})
    return replace(fresh, hp=round(health * fresh.max_hp))


def world(*party, bag=(), badges=0, **rest):
    near = {name: rest.pop(name) for name in list(rest) if name in Survey.__annotations__}
    flags = tuple(i < badges for i in range(8))
    plain = World(TABLES, MOVESETS, Odds(), party=party, badge_flags=flags, near=Survey(**near))
    return replace(plain, whole_bag=Counter(bag), **rest)


def after(now, action):
    """Each battle brings a level, and each hunt a Marill."""
    party, bag = list(now.party), now.whole_bag.copy()
    match action:
        case steps.UseItem(item, slot):
            bag[item] -= 1
            patient = party[slot]
            if item in TABLES.machines:
                known = (*patient.moves, TABLES.machines[item])
                party[slot] = replace(patient, moves=known, pp=(*patient.pp, 10))
            elif item == Item.REVIVE:
                party[slot] = replace(patient, hp=patient.max_hp // 2)
            elif item in POTIONS:
                party[slot] = replace(patient, hp=min(patient.hp + POTIONS[item], patient.max_hp))
            elif item == Item.FULL_HEAL:
                party[slot] = replace(patient, status=0)
        case steps.Heal():
            return coach.rested(now)
        case steps.Spar():
            return coach.rested(now, levels=1)
        case steps.Buy(_, items):
            bag.update(items)
        case steps.PickUp(items):
            bag.update(items & now.near.items.keys())
            now = replace(now, near=replace(now.near, items={}))
        case steps.Hunt():
            party.append(pokemon("Marill", 10))
        case steps.Deposit(slot):
            del party[slot]
        case steps.Withdraw(box, place):
            party.append(now.near.stored[box, place])
        case steps.Swap(slot, other):
            party[slot], party[other] = party[other], party[slot]
    return replace(now, party=tuple(party), whole_bag=+bag)


def play(now, decide, *args, **kwargs):
    """The actions that change the game, and the world after them."""
    actions = []

    def act(action):
        nonlocal now
        if isinstance(action, steps.Try):
            steps.follow([action.step], lambda: now, act)
        elif not isinstance(action, _NOTES):
            actions.append(action)
            now = after(now, action)

    steps.follow(decide(now, *args, **kwargs), lambda: now, act)
    return actions, now
