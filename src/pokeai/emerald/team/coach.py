"""Getting ready for a hard fight: as much shopping, training and rest as the odds demand."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from pokeai.emerald.input.menus import Menus
from pokeai.emerald.state.pokemon import Pokemon
from pokeai.emerald.strategy import supplies
from pokeai.emerald.strategy.odds import Odds
from pokeai.emerald.strategy.tactics import Tactics
from pokeai.emerald.team.care import Care
from pokeai.emerald.team.errands import ANY_DISTANCE, FAR, Errands
from pokeai.emerald.travel.walker import Walker

LEAGUE_SIZE = 5
_MOST_LEVELS_AHEAD = 25  # of the foe's best: past that, training is not the answer
# By badges. A loss costs half of an ever fuller purse, and the League will need the levels anyway.
_GOOD_ODDS = (0.6, 0.65, 0.65, 0.65, 0.6, 0.75, 0.85, 0.85, 0.85)
_GOOD_LEAGUE_ODDS = 0.4
_FAIR_ODDS = 0.45  # enough, if three more levels would hardly raise them
_WORTH_A_TRIP = 0.08  # what a shop's goods must add to the odds


class Coach:
    def __init__(
        self,
        menus: Menus,
        care: Care,
        errands: Errands,
        tactics: Tactics,
        seed: int,
        tell: Callable[[str, str], object],
    ) -> None:
        self._menus, self._tables, self._care = menus, menus.tables, care
        self._errands, self._tactics, self._tell = errands, tactics, tell
        self._odds = Odds(menus.tables, seed)
        self._losses = Counter[str]()
        self._least_level = 0

    def note_loss(self, goal: str) -> None:
        """Each loss calls for one more level than the last one for the same goal did."""
        self._losses[goal] += 1
        self._least_level = min(self._care.carrier.level + self._losses[goal], 100)

    def answer_losses(self, walker: Walker, trainers: tuple[int, ...]) -> None:
        while self._care.carrier.level < self._least_level:
            if not self.gain_level(walker, trainers, "after a loss"):
                return

    def rest(self, walker: Walker, trainers: tuple[int, ...]) -> None:
        """Medicine if it betters the odds, and a Pokémon Center if that does much more."""
        best = self.chance(trainers, rested=True)
        if self.chance(trainers) < best - 0.03:
            self._care.mend(0.8)
            self._menus.close()
        for_league = len(trainers) == LEAGUE_SIZE
        if for_league or self.chance(trainers) < best - 0.1 or self.lacks_partner(trainers):
            self._errands.heal(walker, ANY_DISTANCE)

    def chance(
        self,
        trainers: tuple[int, ...],
        rested: bool = False,
        bought: Counter[int] | None = None,
        levels: int = 0,
    ) -> float:
        """The odds as things stand, or after a rest, some shopping or some more levels."""
        party = self._menus.party()
        if rested:
            party = [self._rested(pokemon, levels) for pokemon in party]
        badges = self._menus.field.badge_flags
        return self._odds.against(trainers, party, self._care.bag + Counter(bought), badges)

    def _rested(self, pokemon: Pokemon, levels: int) -> Pokemon:
        if levels:
            level, species = min(pokemon.level + levels, 100), self._tables.species(pokemon.species)
            stats = species.stats_at(level, pokemon.ivs, pokemon.evs, pokemon.nature)
            pokemon = replace(pokemon, level=level, stats=stats)
        pp = tuple(self._tables.move(move).pp for move in pokemon.moves)
        return replace(pokemon, hp=pokemon.max_hp, status=0, pp=pp)

    def train(self, walker: Walker, trainers: tuple[int, ...]) -> None:
        """Buys what betters the odds, or else gains a level, until they are good enough."""
        enough = _GOOD_ODDS[self._menus.field.badges]
        if len(trainers) == LEAGUE_SIZE:
            enough = _GOOD_LEAGUE_ODDS
        best_foe = max(foe.level for t in trainers for foe in self._tables.trainer(t).team)
        most = min(best_foe + _MOST_LEVELS_AHEAD, 100)
        while True:
            level, chance = self._care.carrier.level, self.chance(trainers, rested=True)
            if chance >= enough or level >= most:
                return
            if self._arm(walker, trainers, chance + _WORTH_A_TRIP):
                continue
            if self._errands.attempt("fetch", lambda: self._errands.fetch_machine(walker, FAR)):
                continue
            # Levels are no answer to the likes of Perish Song, and helpers may be.
            later = self.chance(trainers, rested=True, levels=3)
            if chance >= _FAIR_ODDS and later < chance + _WORTH_A_TRIP:
                return
            if not self.gain_level(walker, trainers, f"with odds of {chance:.0%}"):
                return

    def _arm(self, walker: Walker, trainers: tuple[int, ...], chance: float) -> bool:
        """Goes to the nearest shop whose goods would bring the odds up to `chance`."""
        needs = [*supplies.arms(self._care.carrier, self._care.boosts())]
        for stock in walker.marts_near(FAR):
            basket = self._errands.basket(needs, stock).items
            if basket and self.chance(trainers, rested=True, bought=basket) >= chance:
                return self._errands.buy(walker, stock, basket)
        return False

    def gain_level(self, walker: Walker, rivals: tuple[int, ...], why: str) -> bool:
        def is_safe(trainer: int) -> bool:
            if trainer in rivals or self.lacks_partner((trainer,)):
                return False
            return self.chance((trainer,)) >= 0.95

        controls, level, ground = self._menus.controls, self._care.carrier.level, None
        started = controls.emulator.frame
        self._tell("errand", f"training from level {level}, {why}")
        # Candy gives a whole level, so it is best kept for the dearest levels.
        if self._menus.field.badges == 8:
            self._care.eat_candy()
            self._menus.close()
        while self._care.carrier.level == level:
            self._errands.recover(walker)
            if not isinstance(ground, tuple):
                ground = self._errands.sparring(walker, is_safe)
            if ground is None:
                return False
            self._tactics.is_training = isinstance(ground, tuple)
            self._errands.spar(walker, ground)
            self._tactics.is_training = False
        if controls.deadline:  # a level is progress, so its time does not count
            controls.deadline += controls.emulator.frame - started
        self._care.study()
        self._menus.close()
        return True

    def lacks_partner(self, trainers: tuple[int, ...]) -> bool:
        """A pair of trainers will not fight fewer than two Pokémon."""
        able = sum(pokemon.can_fight for pokemon in self._menus.party())
        return able < 2 and any(self._tables.trainer(trainer).is_double for trainer in trainers)
