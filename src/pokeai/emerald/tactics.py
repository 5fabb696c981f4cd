"""The default policy: the tree search for fighters, and a few rules for what it cannot weigh."""

from collections import Counter

from pokeai import battle as engine
from pokeai.emerald import roster, supplies
from pokeai.emerald.bag import BALLS, CURES, POTIONS, REVIVES, X_ITEMS, Item
from pokeai.emerald.pokemon import PARTY_SIZE, Pokemon
from pokeai.emerald.situation import Choice, Fight, Kind, Run, Situation, Switch, Use
from pokeai.emerald.tables import Tables
from pokeai.emerald.translation import Translation

_EASY_NODES, _HARD_NODES = 2_000, 20_000
_EASY_LEAD = 8  # levels


def battle_bag(pokemon: Pokemon, bag: Counter[int]) -> dict[int, int]:
    """The few items worth searching over: each one widens the tree."""
    potions = [item for item in POTIONS if bag[item] and 4 * POTIONS[item] >= pokemon.max_hp]
    ample = [item for item in potions if 4 * POTIONS[item] >= 3 * pokemon.max_hp]
    cures = [item for item in CURES if item != Item.FULL_RESTORE]
    kinds = [*(ample[:1] or potions[-1:]), Item.FULL_RESTORE, *cures, *X_ITEMS]
    return {item: bag[item] for item in kinds if bag[item]}


def weights_for(n_foes: int) -> engine.Weights:
    """A raised stat pays for each foe still to come, beyond the turns that the search sees."""
    return engine.Weights(
        item=22, stage=4 + 7 * n_foes, defeat=400, victory=100, patience=0.85, damage_taken=70
    )


class Tactics:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        #: Wild Pokémon are fought rather than fled from.
        self.is_training = False
        #: The team is out to catch a helper.
        self.is_hunting = False
        #: Those who are worth X items and a longer search.
        self.hard_trainers: set[int] = set()

    def __call__(self, situation: Situation) -> Choice:
        carrier = situation.party[roster.carrier_slot(situation.party[: situation.n_own_slots])]
        assert carrier is not None
        bench = [slot for slot, p in situation.bench.items() if roster.is_fighter(p, carrier)]
        if situation.must_switch:
            if len(bench) > 1 and Kind.DOUBLE not in situation.kind and situation.opponents:
                return self._search(situation, bench)
            able = situation.bench
            return Switch(max(able, key=lambda slot: roster.might(able[slot])))
        rules = [self._meet_wild(situation), self._assist(situation, carrier)]
        for choice in rules:
            if choice and choice not in situation.refused:
                return choice
        return self._search(situation, bench)

    def _meet_wild(self, situation: Situation) -> Choice | None:
        if situation.kind & (Kind.TRAINER | Kind.FIRST):
            return None
        own, wild = situation.active.pokemon, situation.opponents[1].pokemon
        party = list(filter(None, situation.party))
        is_fit = 3 * own.hp > own.max_hp
        ball = supplies.first_owned(BALLS, situation.bag)
        if (
            ball
            and is_fit
            and len(party) < PARTY_SIZE
            and (any(situation.badges) or self.is_hunting)
        ):
            wanted = roster.uncovered(party, self._tables)
            if roster.would_help(wild.species, wanted, self._tables):
                return Use(ball)
        return None if self.is_training and is_fit else Run()

    def _assist(self, situation: Situation, carrier: Pokemon) -> Choice | None:
        """A helper's turn is best spent on the carrier."""
        if roster.is_fighter(situation.active.pokemon, carrier):
            return None
        slot, bag = situation.party.index(carrier), situation.bag
        if not carrier.hp:
            item = supplies.first_owned(REVIVES, bag)
        elif carrier.hp < 0.55 * carrier.max_hp:
            item = supplies.potion_for(carrier, bag)
        else:
            item = supplies.cure_for(carrier, bag)
        if item:
            return Use(item, slot)
        return Switch(slot) if slot in situation.bench else None

    def _search(self, situation: Situation, bench: list[int]) -> Choice:
        own = situation.active.pokemon
        foes = [foe for foe in situation.foes if foe and foe.hp]
        is_hard = situation.trainer in self.hard_trainers
        bag = battle_bag(own, situation.bag)
        if not is_hard:
            bag = {item: count for item, count in bag.items() if item not in X_ITEMS}
        if Kind.TRAINER not in situation.kind:
            bag = {}
        is_easy = all(foe.level + _EASY_LEAD <= own.level for foe in foes)
        translation = Translation(situation, self._tables, bench, bag)
        analysis = engine.search(
            translation.battle,
            nodes=_EASY_NODES if is_easy and not is_hard else _HARD_NODES,
            opponent="trainer" if Kind.TRAINER in situation.kind else "random",
            weights=weights_for(len(foes) if is_hard else 1),
            table_mb=2,
        )
        for plan, _ in analysis.ranking:
            action = plan.partner if situation.position and plan.partner else plan
            choice = translation.choice(action)
            if action.kind not in ("run", "pass") and choice not in situation.refused:
                return choice
        return Fight(0)
