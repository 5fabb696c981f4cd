"""The default policy: the tree search for fighters, and a few rules for what it cannot weigh."""

from collections import Counter
from collections.abc import Sequence

from pokeai import battle as engine
from pokeai.emerald import roster, supplies
from pokeai.emerald.bag import BALLS, CURES, POTIONS, REVIVES, X_ITEMS, Item
from pokeai.emerald.pokemon import PARTY_SIZE, Pokemon
from pokeai.emerald.situation import Choice, Fight, Kind, Run, Situation, Switch, Use
from pokeai.emerald.tables import Tables
from pokeai.emerald.translation import Translation

_EASY_NODES, _HARD_NODES = 2_000, 20_000
_TRIAL_GAMES, _TRIAL_NODES = 24, 100
_FIGHTER = 8  # how many times a fighter's stages and ailments count more than a foe's or a helper's
_AILMENTS = {"sleep": 25, "freeze": 40, "paralysis": 22, "burn": 35, "poison": 12, "toxic": 22}
_A_HAIR = 0.5  # points


def battle_bag(pokemon: Pokemon, bag: Counter[int]) -> dict[int, int]:
    """The few items worth searching over: each one widens the tree."""
    potions = [item for item in POTIONS if bag[item] and 4 * POTIONS[item] >= pokemon.max_hp]
    ample = [item for item in potions if 4 * POTIONS[item] >= 3 * pokemon.max_hp]
    cures = [item for item in CURES if item != Item.FULL_RESTORE]
    kinds = [*(ample[:1] or potions[-1:]), Item.FULL_RESTORE, *cures, *X_ITEMS]
    return {item: bag[item] for item in kinds if bag[item]}


def weights_for(team: Sequence[Pokemon | None], n_hard_foes: int = 0) -> engine.Weights:
    """A raised stat pays for each hard foe still to come, beyond the turns that the search sees.

    A foe's lowered stat does not, since it leaves with the foe.
    """
    carrier = roster.carrier_of(team)
    stage = 18 * n_hard_foes or 8
    per_fighter = {"stage": stage, "damage_taken": 70, "fainting": 50, **_AILMENTS}
    return engine.Weights(
        importance=[_FIGHTER if p and roster.is_fighter(p, carrier) else 1 for p in team],
        item=12 if n_hard_foes else 40,
        victory=100 + 8 * stage,  # more than the stages that it ends
        defeat=400,
        patience=0.92 if n_hard_foes else 0.8,
        **{name: points / _FIGHTER for name, points in per_fighter.items()},
    )


class Tactics:
    def __init__(self, tables: Tables) -> None:
        self._tables = tables
        #: Wild Pokémon are fought rather than fled from.
        self.is_training = False
        #: The team is out to catch a helper.
        self.is_hunting = False

    def __call__(self, situation: Situation) -> Choice:
        carrier = roster.carrier_of(situation.party[: situation.n_own_slots])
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
        translation = Translation(situation, self._tables, bench)
        weights, nodes, opponent = weights_for(translation.team), _EASY_NODES, "random"
        if Kind.TRAINER in situation.kind:
            opponent, bag = "trainer", battle_bag(situation.active.pokemon, situation.bag)
            # X items and a long search are for fights that could be lost with an empty bag.
            trial = engine.estimate_odds(
                translation.battle, _TRIAL_GAMES, weights=weights, nodes=_TRIAL_NODES
            )
            if trial.win < 1:
                n_foes = sum(bool(foe and foe.hp) for foe in situation.foes)
                weights, nodes = weights_for(translation.team, n_foes), _HARD_NODES
            else:
                bag = {item: count for item, count in bag.items() if item not in X_ITEMS}
            translation = Translation(situation, self._tables, bench, bag)
        analysis = engine.search(
            translation.battle, nodes=nodes, opponent=opponent, weights=weights, table_mb=2
        )
        scores: dict[Choice, float] = {}
        for plan, score in analysis.ranking:
            action = plan.partner if situation.position and plan.partner else plan
            choice = translation.choice(action)
            if action.kind not in ("run", "pass") and choice not in situation.refused:
                scores.setdefault(choice, score + _A_HAIR * _plenty(choice, situation))
        return max(scores, key=scores.__getitem__, default=Fight(0))


def _plenty(choice: Choice, situation: Situation) -> float:
    """From 0 to 1. Of moves that do as well, the one with most PP left is spent."""
    if not isinstance(choice, Fight):
        return 0
    return min(situation.active.pokemon.pp[choice.slot] / 15, 1)
