"""The default policy: the tree search for fighters, and a few rules for what it cannot weigh."""

from collections import Counter
from dataclasses import replace

from pokeai import battle as engine
from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.situation import Choice, Fight, Kind, Run, Situation, Switch, Use
from pokeai.emerald.state.bag import BALLS, CURES, POTIONS, REVIVES, X_ITEMS, Item
from pokeai.emerald.state.pokemon import PARTY_SIZE, Pokemon
from pokeai.emerald.strategy import roster, styles, supplies
from pokeai.emerald.strategy.keepsakes import FREE_HAND, Keepsakes
from pokeai.emerald.strategy.translation import Translation

_EASY_NODES, _HARD_NODES = 2_000, 20_000
_STYLE_GAMES = 40
_A_HAIR = 0.5  # points


def battle_bag(pokemon: Pokemon, bag: Counter[int]) -> dict[int, int]:
    """The few items worth searching over: each one widens the tree."""
    potions = [item for item in POTIONS if bag[item] and 4 * POTIONS[item] >= pokemon.max_hp]
    ample = [item for item in potions if 4 * POTIONS[item] >= 3 * pokemon.max_hp]
    cures = [item for item in CURES if item != Item.FULL_RESTORE]
    kinds = [*(ample[:1] or potions[-1:]), Item.FULL_RESTORE, *cures, *X_ITEMS]
    return {item: bag[item] for item in kinds if bag[item]}


class Tactics:
    def __init__(self, tables: Tables, keepsakes: Keepsakes = FREE_HAND) -> None:
        self._tables, self._keepsakes = tables, keepsakes
        #: Wild Pokémon are fought rather than fled from.
        self.is_training = False
        #: The field move for which the team is out to catch a helper.
        self.quarry: int | None = None
        #: What the last search made of each choice. Whoever reads them clears them.
        self.scores: dict[Choice, float] = {}
        self._for_second: Choice | None = None  # the other half of the plan, in doubles
        self._style: tuple[object, engine.Weights] | None = None

    def __call__(self, situation: Situation) -> Choice:
        situation = replace(situation, bag=self._keepsakes.spendable(situation.bag))
        carrier = roster.carrier_of(situation.party[: situation.n_own_slots])
        able, is_double = situation.bench, Kind.DOUBLE in situation.kind
        bench = [slot for slot in able if is_double or roster.is_fighter(able[slot], carrier)]
        planned, self._for_second = self._for_second if situation.position else None, None
        if situation.must_switch:
            if len(bench) > 1 and not is_double and situation.opponents:
                return self._search(situation, bench)
            return Switch(max(able, key=lambda slot: roster.might(able[slot])))
        for choice in (self._meet_wild(situation), self._assist(situation, carrier), planned):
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
        if ball and is_fit and len(party) < PARTY_SIZE and (any(situation.badges) or self.quarry):
            wanted = {self.quarry} if self.quarry else set()
            if not self._keepsakes.has_team:  # a player's party gets no helper ahead of need
                wanted |= roster.uncovered(party, self._tables)
            if roster.would_help(wild.species, wanted, self._tables):
                return Use(ball)
        return None if self.is_training and is_fit else Run()

    def _assist(self, situation: Situation, carrier: Pokemon) -> Choice | None:
        """A helper's turn goes to bringing the carrier back, which pays off past the horizon."""
        slot, bag = situation.party.index(carrier), situation.bag
        if roster.is_fighter(situation.active.pokemon, carrier):
            return None
        if not carrier.hp:
            revive = supplies.first_owned(REVIVES, bag)
            return Use(revive, slot) if revive else None
        if slot not in situation.bench:  # the two stand side by side, and the search plans for both
            return None
        # One that has just been revived can be mended too, while other helpers stand by.
        if len(situation.bench) > 1 and (item := _first_aid(carrier, bag)):
            return Use(item, slot)
        return Switch(slot)

    def _search(self, situation: Situation, bench: list[int]) -> Choice:
        translation = Translation(situation, self._tables, bench)
        weights, nodes, opponent = styles.weights_for(translation.team), _EASY_NODES, "random"
        if Kind.TRAINER in situation.kind:
            opponent, team = "trainer", translation.team
            bag = battle_bag(roster.carrier_of(team), situation.bag)
            # X items and a long search are for fights that could be lost with an empty bag.
            if styles.is_sure(translation.battle, team):
                bag = {item: count for item, count in bag.items() if item not in X_ITEMS}
                translation = Translation(situation, self._tables, bench, bag)
            else:
                translation = Translation(situation, self._tables, bench, bag)
                weights, nodes = self._style_for(situation, translation), _HARD_NODES
        analysis = engine.search(
            translation.battle, nodes=nodes, opponent=opponent, weights=weights, table_mb=2
        )
        scores: dict[tuple[Choice, Choice | None], float] = {}
        for plan, score in analysis.ranking:
            own, other = plan, plan.partner
            if situation.position and other:
                own, other = other, own
            # The search would like to choose for the other Pokémon even when it may not.
            is_ours = Kind.PARTNER not in situation.kind and not situation.position
            if own.kind in ("run", "pass") or (other and other.kind == "item" and not is_ours):
                continue
            if (choice := translation.choice(own)) not in situation.refused:
                second = (
                    translation.choice(other)
                    if other and is_ours and other.kind != "pass"
                    else None
                )
                scores.setdefault((choice, second), score + _A_HAIR * _plenty(choice, situation))
        self.scores = {choice: score for (choice, _), score in reversed(scores.items())}
        choice, self._for_second = max(scores, key=scores.__getitem__, default=(Fight(0), None))
        return choice

    def _style_for(self, situation: Situation, translation: Translation) -> engine.Weights:
        """Chosen anew only when somebody else comes out, so that a plan is seen through."""
        match = (
            situation.trainer,
            [b and b.pokemon.personality for b in situation.battlers],
            translation.slots,
        )
        if not situation.turn or self._style is None or self._style[0] != match:
            self._style = match, styles.fastest(translation.battle, translation.team, _STYLE_GAMES)
        return self._style[1]


def _first_aid(carrier: Pokemon, bag: Counter[int]) -> int | None:
    potion = supplies.potion_for(carrier, bag) if carrier.hp < 0.6 * carrier.max_hp else None
    return potion or supplies.cure_for(carrier, bag)


def _plenty(choice: Choice, situation: Situation) -> float:
    """From 0 to 1. Of moves that do as well, the one with most PP left is spent."""
    if not isinstance(choice, Fight):
        return 0
    return min(situation.active.pokemon.pp[choice.slot] / 15, 1)
