"""The team's manager: what the main loop calls for battles, menus and errands."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from pokeai.emerald import addresses as at
from pokeai.emerald import roster, supplies
from pokeai.emerald.bag import ETHERS, TYPE_BOOSTERS, Item
from pokeai.emerald.care import Care
from pokeai.emerald.controls import Controls, Stalled
from pokeai.emerald.errands import ANY_DISTANCE, FAR, NEAR, Errands
from pokeai.emerald.field import FIRST_BADGE_FLAG
from pokeai.emerald.fighting import Fighter, Policy
from pokeai.emerald.hits import Hit, HitWatch
from pokeai.emerald.menus import Menus
from pokeai.emerald.odds import Odds
from pokeai.emerald.pokemon import Pokemon
from pokeai.emerald.situation import Kind
from pokeai.emerald.story import Goal
from pokeai.emerald.supplies import Need
from pokeai.emerald.tables import FieldMove, Tables
from pokeai.emerald.tactics import Tactics
from pokeai.emerald.walker import Walker

_CHOOSE_THREE = 4  # the kind of party screen before the battle beside Steven
_OUTCOMES = {1: "won", 2: "lost", 3: "lost", 4: "ran", 7: "caught"}
_LEAGUE_SIZE = 5
_MOST_LEVELS_AHEAD = 25  # of the foe's best: past that, training is not the answer
# By badges. A loss costs half of an ever fuller purse, and the League will need the levels anyway.
_GOOD_ODDS = (0.6, 0.65, 0.65, 0.65, 0.6, 0.75, 0.85, 0.85, 0.85)
_GOOD_LEAGUE_ODDS = 0.4
_FAIR_ODDS = 0.45  # enough, if three more levels would hardly raise them
_NURSING = 0.15  # what a helper's medicine adds in doubles, unseen by the engine
_WORTH_A_TRIP = 0.08  # what a shop's goods must add to the odds
_MOST_HUNTS = 60
_A_FEW_STEPS = 350  # frames


class Team:
    """Plays the battles and keeps the team fit for them. It can take over any party.

    `policy` replaces the tree search. `on_event` hears of each "battle" and "errand", of each
    "hit" that does the damage that the engine predicts, and of each "surprise" that does not.
    """

    def __init__(
        self,
        controls: Controls,
        rom: bytes,
        starter: str = "mudkip",
        seed: int = 0,
        policy: Policy | None = None,
        on_event: Callable[[str, str], object] = lambda kind, text: None,
    ) -> None:
        self.tables = Tables(rom)
        self.menus = Menus(controls, self.tables)
        self._care = Care(self.menus)
        self._errands = Errands(self.menus, self._care)
        self._odds = Odds(self.tables, seed)
        self._tactics = Tactics(self.tables)
        hits = HitWatch(controls.emulator, self.tables, self._review_hit)
        self._fighter = Fighter(self.menus, policy or self._tactics, hits.watch)
        self._tell = on_event
        self._goal, self._losses = "", Counter[str]()
        self._dropped: set[tuple[str, str]] = set()
        self._least_level = 0  # raised by each loss, and further by each one for the same goal

    def handle(self) -> bool:
        """Plays on if a battle or one of the team's screens is up, and says whether one was."""
        menus = self.menus
        if menus.field.in_battle:
            self._fighter.play()
            self._review_battle()
        elif menus.controls.callback == at.OVERWORLD_SCREEN:
            return False
        elif menus.showing(at.PARTY_TASK) and self._party_screen_kind == _CHOOSE_THREE:
            party = menus.party()
            able = [slot for slot, pokemon in enumerate(party) if pokemon.can_fight]
            menus.enter(sorted(able, key=lambda slot: -roster.might(party[slot])))
        else:
            return menus.attend_to_growth()
        return True

    def knows(self, move: int) -> bool:
        return any(move in pokemon.moves for pokemon in self.menus.party())

    def fly(self, section: int) -> None:
        """Flies to the town with that number on the map of Hoenn."""
        self.menus.fly(self.tables.town_map_square(section))

    def prepare(self, walker: Walker, goal: Goal) -> None:
        """Before setting out for a goal: field moves, TMs, and supplies that are close by."""
        self._goal = goal.name
        if not self.menus.party():
            return
        with self._on_errands(walker):
            if goal.is_sealed:
                self._patch_up()
                return
            self._care.study()
            self._care.equip()
            self.menus.close()
            for move in goal.moves:
                self._learn_field_move(walker, move)
            self._try("fly", lambda: self._learn_field_move(walker, FieldMove.FLY))
            self._try("gather", lambda: self._gather(walker))
            self._try("shop", lambda: self._shop(walker, NEAR))
            if self._care.stamina() < 0.55:
                self._errands.heal(walker, NEAR)
            while self._care.carrier.level < self._least_level:
                if not self._gain_level(walker, goal.trainers, "after a loss"):
                    break
            self._recover(walker)

    def tend(self, walker: Walker) -> None:
        """After a battle on the way, or on meeting wild Pokémon."""
        if not self.menus.party():
            return
        with self._on_errands(walker):
            self._try("gather", lambda: self._gather(walker))
            self._recover(walker)
            self._repel(walker)

    def brace(self, walker: Walker, goal: Goal) -> None:
        """Just short of a goal's fight: shops, trains and heals as far as the odds demand."""
        trainers = goal.trainers
        if goal.is_sealed or not self.menus.party():
            return
        with self._on_errands(walker):
            for_league = len(trainers) == _LEAGUE_SIZE
            self._find_partner(walker, trainers)
            if for_league:
                self._shop(walker, ANY_DISTANCE, for_league)
            self._train(walker, trainers)
            if for_league:
                self._shop(walker, ANY_DISTANCE, for_league)
            best = self._chance(trainers, rested=True)
            if self._chance(trainers) < best - 0.03:
                self._care.mend(0.8)
                self.menus.close()
            if for_league or self._chance(trainers) < best - 0.1 or self._lacks_partner(trainers):
                self._errands.heal(walker, ANY_DISTANCE)
            self._tell("errand", f"odds of {self._chance(trainers):.0%} for “{goal.name}”")

    @property
    def _party_screen_kind(self) -> int:
        return self.menus.emulator.u8(at.PARTY_MENU_KIND) & 15

    def _review_hit(self, hit: Hit) -> None:
        self._tell("hit" if hit.was_predicted else "surprise", str(hit))

    def _review_battle(self) -> None:
        emulator = self.menus.emulator
        outcome = _OUTCOMES.get(emulator.u8(at.BATTLE_OUTCOME), "left")
        foe = "the wild"
        if emulator.u32(at.BATTLE_KIND) & Kind.TRAINER:
            foe = self.tables.trainer(emulator.u16(at.BATTLE_OPPONENT)).name.title()
        if outcome == "lost":
            self._losses[self._goal] += 1
            self._least_level = min(self._care.carrier.level + self._losses[self._goal], 100)
        self._tell("battle", f"{foe}: {outcome}")

    @contextmanager
    def _on_errands(self, walker: Walker) -> Iterator[None]:
        """Errands have battles of their own, after which the bag must do."""
        on_pause = walker.on_pause

        def first_aid() -> None:
            on_pause()
            self._care.mend(0.4)
            if self._care.stamina() < 0.05:
                self._care.restore_pp(most=1)
            self._care.lead_with_carrier()
            self._repel(walker)

        walker.on_pause = first_aid
        try:
            yield
            self._care.lead_with_carrier()
            self.menus.close()
        finally:
            walker.on_pause = on_pause
            self._tactics.is_training = self._tactics.is_hunting = False

    def _try(self, name: str, errand: Callable[[], object]) -> object:
        """An errand that can be done without is dropped, until the next goal, once it fails."""
        if (self._goal, name) in self._dropped:
            return None
        self._dropped.add((self._goal, name))
        result = errand()
        self._dropped.remove((self._goal, name))
        return result

    # Keeping fit

    def _recover(self, walker: Walker) -> None:
        """The worse the carrier's state, the further it is worth walking to a Center."""
        care = self._care

        def need() -> float:
            carrier = care.carrier
            ailing = 0.55 if carrier.status else 0.0
            return max(1 - carrier.hp / carrier.max_hp, 1 - care.stamina(), ailing)

        if need() > 0.4 and self._errands.heal(walker, NEAR // 2):
            return
        if care.stamina() < 0.35 and self._errands.heal(walker, 2 * NEAR):
            return
        care.mend(0.55)
        self.menus.close()
        if need() > 0.5:
            self._errands.heal(
                walker, ANY_DISTANCE if need() > 0.85 else FAR if need() > 0.7 else NEAR
            )

    def _patch_up(self) -> None:
        """Between the League's rooms."""
        self._care.mend(0.9)
        self._care.revive_helpers(keep=2)
        self._care.restore_pp()

    def _repel(self, walker: Walker) -> None:
        tactics = self._tactics
        if walker.in_grass and not tactics.is_training and not tactics.is_hunting:
            self._care.repel()
        self.menus.close()

    def _gather(self, walker: Walker) -> None:
        """Picks up what lies near the way and will pay for the steps."""
        if self.menus.field.badges:
            carrier = self._care.carrier
            boosters = {
                TYPE_BOOSTERS.get(kind, 0) for kind in self.tables.species(carrier.species).types
            }
            walker.pick_up({*ETHERS, Item.RARE_CANDY, *boosters - {0}}, _A_FEW_STEPS)
            self._fetch_machine(walker, 2 * _A_FEW_STEPS)

    def _fetch_machine(self, walker: Walker, within: int) -> bool:
        """Fetches a TM from the ground, and says whether the carrier learnt from it."""
        moves, wanted = self._care.carrier.moves, self._care.useful_machines()
        if wanted and walker.pick_up(wanted, within):
            self._care.study()
            self.menus.close()
        return self._care.carrier.moves != moves

    def _needs(self, for_league: bool = False) -> list[Need]:
        party, badges, care = self.menus.party(), self.menus.field.badges, self._care
        if for_league:
            needs = list(supplies.league_needs(care.boosts()))
        else:
            wants_balls = badges > 0 and bool(roster.uncovered(party, self.tables))
            needs = list(supplies.needs(party, badges, wants_balls, care.boosts()))
        if badges >= 6:
            machines = [item for item in care.useful_machines() if self.tables.item(item).price]
            needs.insert(0, Need(tuple(machines), 1, is_worth_a_trip=True))
        return needs

    def _shop(self, walker: Walker, within: int, for_league: bool = False) -> None:
        self._errands.shop(walker, self._needs(for_league), within)
        self._care.study()
        self.menus.close()

    # Field moves and partners

    def _learn_field_move(self, walker: Walker, move: int) -> None:
        machine = self._care.machine_for(move)
        if machine is None or self.knows(move):
            return
        is_optional = move == FieldMove.FLY
        if not self._recruit(walker, move, FAR if is_optional else ANY_DISTANCE):
            if is_optional:
                return
            raise Stalled(f"found no Pokémon to learn {self.tables.move(move).name}")
        slot = roster.pupil_for(move, self.menus.party(), self.tables)
        if slot is not None and not self.knows(move):
            self.menus.use(machine, slot)
            self.menus.close()

    def _recruit(self, walker: Walker, move: int, within: int) -> bool:
        """Gets a Pokémon that can learn `move` into the party, from the PC or the wild."""
        for _ in range(_MOST_HUNTS):
            party = self.menus.party()
            if self.knows(move) or roster.pupil_for(move, party, self.tables) is not None:
                return True
            self._recover(walker)
            self._tactics.is_hunting = True
            errands = self._errands
            if not errands.withdraw_for(walker, move) and not errands.hunt(walker, move, within):
                break
        return False

    def _lacks_partner(self, trainers: tuple[int, ...]) -> bool:
        """A pair of trainers will not fight fewer than two Pokémon."""
        able = sum(pokemon.can_fight for pokemon in self.menus.party())
        return able < 2 and any(self.tables.trainer(trainer).is_double for trainer in trainers)

    def _find_partner(self, walker: Walker, trainers: tuple[int, ...]) -> None:
        party = self.menus.party()
        if self._lacks_partner(trainers) and sum(not p.is_egg for p in party) < 2:
            for move in sorted(roster.uncovered(party, self.tables))[:1]:
                self._recruit(walker, move, ANY_DISTANCE)

    # Hard fights

    def _chance(
        self,
        trainers: tuple[int, ...],
        rested: bool = False,
        bought: Counter[int] | None = None,
        levels: int = 0,
    ) -> float:
        """The odds as things stand, or after a rest, some shopping or some more levels."""
        party = self.menus.party()
        if rested:
            party = [self._rested(pokemon, levels) for pokemon in party]
        badges = [self.menus.field.flag(FIRST_BADGE_FLAG + i) for i in range(8)]
        return self._odds.against(trainers, party, self._care.bag + Counter(bought), badges)

    def _rested(self, pokemon: Pokemon, levels: int) -> Pokemon:
        if levels:
            level, species = min(pokemon.level + levels, 100), self.tables.species(pokemon.species)
            stats = species.stats_at(level, pokemon.ivs, pokemon.evs, pokemon.nature)
            pokemon = replace(pokemon, level=level, stats=stats)
        pp = tuple(self.tables.move(move).pp for move in pokemon.moves)
        return replace(pokemon, hp=pokemon.max_hp, status=0, pp=pp)

    def _train(self, walker: Walker, trainers: tuple[int, ...]) -> None:
        """Buys what betters the odds, or else gains a level, until they are good enough."""
        enough = _GOOD_ODDS[self.menus.field.badges]
        if len(trainers) == _LEAGUE_SIZE:
            enough = _GOOD_LEAGUE_ODDS
        elif self.tables.trainer(trainers[0]).is_double:
            enough -= _NURSING
        best_foe = max(foe.level for t in trainers for foe in self.tables.trainer(t).team)
        most = min(best_foe + _MOST_LEVELS_AHEAD, 100)
        while True:
            level, chance = self._care.carrier.level, self._chance(trainers, rested=True)
            if chance >= enough or level >= most:
                return
            if self._arm(walker, trainers, chance + _WORTH_A_TRIP):
                continue
            if self._try("fetch", lambda: self._fetch_machine(walker, FAR)):
                continue
            # Levels are no answer to the likes of Perish Song, and helpers may be.
            later = self._chance(trainers, rested=True, levels=3)
            if chance >= _FAIR_ODDS and later < chance + _WORTH_A_TRIP:
                return
            if not self._gain_level(walker, trainers, f"with odds of {chance:.0%}"):
                return

    def _arm(self, walker: Walker, trainers: tuple[int, ...], chance: float) -> bool:
        """Goes to the nearest shop whose goods would bring the odds up to `chance`."""
        needs = [*supplies.arms(self._care.carrier, self._care.boosts())]
        for stock in walker.marts_near(FAR):
            basket = self._errands.basket(needs, stock).items
            if basket and self._chance(trainers, rested=True, bought=basket) >= chance:
                return self._errands.buy(walker, stock, basket)
        return False

    def _gain_level(self, walker: Walker, rivals: tuple[int, ...], why: str) -> bool:
        def is_safe(trainer: int) -> bool:
            if trainer in rivals or self._lacks_partner((trainer,)):
                return False
            return self._chance((trainer,)) >= 0.95

        controls, level, ground = self.menus.controls, self._care.carrier.level, None
        started = controls.emulator.frame
        self._tell("errand", f"training from level {level}, {why}")
        # Candy gives a whole level, so it is best kept for the dearest levels.
        if self.menus.field.badges == 8:
            self._care.eat_candy()
            self.menus.close()
        while self._care.carrier.level == level:
            self._recover(walker)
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
        self.menus.close()
        return True
