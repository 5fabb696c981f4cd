"""The chance of beating trainers, from battles played out by the engine before the real one."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial

from pokeai import battle as engine
from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.state.bag import ETHERS
from pokeai.emerald.state.pokemon import Pokemon, create_pokemon
from pokeai.emerald.strategy import roster, styles
from pokeai.emerald.strategy.tactics import battle_bag
from pokeai.emerald.strategy.translation import NOBODY, badge_numbers, translate_pokemon

_GAMES, _STYLE_GAMES = 96, 12
_PP_IN_AN_ETHER = 10
_SPARE_PP = 1.15  # for misses, and for attacks that a foe's type makes useless
_ATTACKS_A_TURN = 0.7  # a judgement: the other turns go on items, switches and setting up
_STEEPNESS = 3  # a fifth too little PP halves the odds, as it runs out against the hardest foe


class Odds:
    def __init__(self, tables: Tables, seed: int) -> None:
        self._tables, self._seed = tables, seed
        self._play = lru_cache(256)(self._play_out)

    def against(
        self,
        trainers: Sequence[int],
        party: Sequence[Pokemon],
        bag: Counter[int],
        badges: Sequence[bool],
    ) -> float:
        """For all the trainers in a row, each with a share of the bag."""
        carrier = roster.carrier_of(party)
        team = tuple(sorted((p for p in party if p.can_fight), key=roster.might, reverse=True))
        if not team:
            return 0.0
        n_hard = (len(trainers) + 1) // 2
        share = Counter({item: -(-count // n_hard) for item, count in bag.items()})
        items = tuple(battle_bag(carrier, share).items())
        chance, turns = 1.0, 0.0
        for trainer in trainers:
            odds = self._play(trainer, team, items, tuple(badges))
            chance *= odds.win
            turns += odds.turns
        if len(trainers) > 1:
            pp = _PP_IN_AN_ETHER * sum(bag[item] for item in ETHERS) + sum(
                left
                for pokemon in team
                if roster.is_fighter(pokemon, carrier)
                for move, left in zip(pokemon.moves, pokemon.pp, strict=True)
                if self._tables.move(move).power
            )
            chance *= min(1.0, pp / (_SPARE_PP * _ATTACKS_A_TURN * turns)) ** _STEEPNESS
        return chance

    def _play_out(
        self,
        trainer: int,
        team: tuple[Pokemon, ...],
        items: tuple[tuple[int, int], ...],
        badges: tuple[bool, ...],
    ) -> engine.Odds:
        tables, facts = self._tables, self._tables.trainer(trainer)
        if not facts.is_double:  # beside the carrier, even a helper draws fire and brings medicine
            team = tuple(pokemon for pokemon in team if roster.is_fighter(pokemon, team[0]))
        ours = [translate_pokemon(pokemon, tables) for pokemon in team]
        theirs = [translate_pokemon(create_pokemon(foe, tables), tables) for foe in facts.team]
        out = [engine.Active(i) for i in range(1 + facts.is_double)]
        if len(ours) < len(out):
            ours.append(NOBODY)
        battle = engine.Battle.start(
            engine.Side(ours, out, bag=dict(items), badges=badge_numbers(badges)),
            engine.Side(theirs, out, bag=Counter(facts.items)),
        )
        weights, games = styles.weights_for(team), _GAMES // 4
        if not styles.is_sure(battle, team):
            weights, games = styles.fastest(battle, team, _STYLE_GAMES), _GAMES // len(out)
        # On other dice than chose the style, which would flatter it. The worse mind counts.
        play = partial(engine.estimate_odds, seed=self._seed + 1, nodes=styles.NODES_A_TURN)
        return min(play(battle, games, opponent=mind, weights=weights) for mind in styles.MINDS)
