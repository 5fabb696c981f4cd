"""The team's manager: what the main loop calls for battles, menus and errands."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.places import Place
from pokeai.emerald.cartridge.tables import FieldMove, Tables
from pokeai.emerald.input.controls import Controls, Stalled
from pokeai.emerald.input.fighting import Fighter, Policy
from pokeai.emerald.input.menus import Menus
from pokeai.emerald.situation import Choice, Kind, Situation
from pokeai.emerald.state.bag import ETHERS, TYPE_BOOSTERS, Item
from pokeai.emerald.state.pokemon import PARTY_SIZE
from pokeai.emerald.story import Goal
from pokeai.emerald.strategy import roster, shinies, supplies
from pokeai.emerald.strategy.hits import Hit, HitWatch
from pokeai.emerald.strategy.keepsakes import FREE_HAND, Keepsakes
from pokeai.emerald.strategy.movesets import Movesets
from pokeai.emerald.strategy.supplies import Need
from pokeai.emerald.strategy.tactics import Tactics
from pokeai.emerald.team.care import Care
from pokeai.emerald.team.coach import LEAGUE_SIZE, Coach
from pokeai.emerald.team.errands import ANY_DISTANCE, FAR, NEAR, Errands
from pokeai.emerald.travel.walker import NoRoute, Walker

_CHOOSE_THREE = 4  # the kind of party screen before the battle beside Steven
_OUTCOMES = {1: "won", 2: "lost", 3: "lost", 4: "ran", 7: "caught"}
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
        seed: int = 0,
        policy: Policy | None = None,
        on_event: Callable[[str, str], object] = lambda kind, text: None,
        keepsakes: Keepsakes = FREE_HAND,
    ) -> None:
        self.tables = Tables(rom)
        self._keepsakes = keepsakes
        movesets = Movesets(self.tables, keepsakes)
        self.menus = Menus(controls, self.tables, movesets)
        self._care = Care(self.menus, movesets, keepsakes)
        self._errands = Errands(self.menus, self._care, keepsakes)
        self._tactics = Tactics(self.tables, keepsakes)
        self._policy = policy or self._tactics
        self._coach = Coach(self.menus, self._care, self._errands, self._tactics, seed, on_event)
        hits = HitWatch(controls.emulator, self.tables, self._review_hit)
        self._fighter = Fighter(self.menus, self._choose, hits.watch)
        self._tell = on_event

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
        self._errands.goal = goal.name
        if not self.menus.party():
            return
        with self._on_errands(walker):
            if goal.is_sealed:
                self._patch_up()
                return
            self._care.study()
            self._care.equip()
            self.menus.close()
            for move in self._moves_for(walker, goal):
                self._learn_field_move(walker, move)
            self._errands.attempt("fly", lambda: self._learn_field_move(walker, FieldMove.FLY))
            self._errands.attempt("gather", lambda: self._gather(walker))
            self._errands.attempt("shop", lambda: self._shop(walker, NEAR))
            if self._care.stamina() < 0.55:
                self._errands.heal(walker, NEAR)
            self._coach.answer_losses(walker, goal.trainers)
            self._errands.recover(walker)

    def tend(self, walker: Walker) -> None:
        """After a battle on the way, or on meeting wild Pokémon."""
        if not self.menus.party():
            return
        with self._on_errands(walker):
            self._errands.attempt("gather", lambda: self._gather(walker))
            self._errands.recover(walker)
            self._repel(walker)

    def brace(self, walker: Walker, goal: Goal) -> None:
        """Just short of a goal's fight: shops, trains and heals as far as the odds demand."""
        trainers = goal.trainers
        if goal.is_sealed or not self.menus.party():
            return
        with self._on_errands(walker):
            for_league = len(trainers) == LEAGUE_SIZE
            self._find_partner(walker, trainers)
            if for_league:
                self._shop(walker, ANY_DISTANCE, for_league)
            self._coach.train(walker, trainers)
            if for_league:
                self._shop(walker, ANY_DISTANCE, for_league)
            self._coach.rest(walker, trainers)
            self._tell("errand", f"odds of {self._coach.chance(trainers):.0%} for “{goal.name}”")

    def put_back(self, walker: Walker) -> None:
        """Leaves the party and the options as the player had them."""
        try:
            self._errands.reunite(walker)
        except (Stalled, NoRoute):
            self.tidy_up()
            raise
        self.tidy_up()

    def tidy_up(self) -> None:
        """As much of `put_back` as takes no walking."""
        self._care.restore_order()
        if self._keepsakes.options is not None:
            self.menus.set_options(self._keepsakes.options)
        self.menus.close()

    def wishes(self) -> list[str]:
        """What the player's keepsakes stand in the way of, in words."""
        return self._care.wishes()

    def _choose(self, situation: Situation) -> Choice:
        """No policy gets the chance to lose a shiny."""
        if not shinies.is_shiny_wild(self.menus.emulator, situation.kind):
            return self._policy(situation)
        if situation.must_switch:
            return self._tactics(situation)
        return shinies.ball_for(replace(situation, bag=self._care.bag), self.tables)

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
            self._coach.note_loss(self._errands.goal)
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
            self._tactics.is_training, self._tactics.quarry = False, None

    # Keeping fit

    def _patch_up(self) -> None:
        """Between the League's rooms."""
        self._care.mend(0.9)
        self._care.revive_helpers(keep=2)
        self._care.restore_pp()

    def _repel(self, walker: Walker) -> None:
        tactics = self._tactics
        if walker.in_grass and not tactics.is_training and not tactics.quarry:
            self._care.repel()
        self.menus.close()

    def _gather(self, walker: Walker) -> None:
        """Picks up what lies near the way and will pay for the steps."""
        if self.menus.field.badges and not self._keepsakes.has_team:
            carrier = self._care.carrier
            boosters = {
                TYPE_BOOSTERS.get(kind, 0) for kind in self.tables.species(carrier.species).types
            }
            walker.pick_up({*ETHERS, Item.RARE_CANDY, *boosters - {0}}, _A_FEW_STEPS)
            self._errands.fetch_machine(walker, 2 * _A_FEW_STEPS)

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

    def _moves_for(self, walker: Walker, goal: Goal) -> Sequence[int]:
        """An HM's move is for good, so a player's team gets one only when the way demands it."""
        # The goal in the tunnel is itself a rock, which no route has to break.
        if not self._keepsakes.has_team or goal.place == Place.RUSTURF_TUNNEL:
            return goal.moves
        return walker.moves_needed(goal.target, [m for m in goal.moves if m != FieldMove.FLY])

    def _pupil_for(self, move: int) -> int | None:
        return roster.pupil_for(move, self.menus.party(), self.tables, self._keepsakes)

    def _learn_field_move(self, walker: Walker, move: int) -> None:
        machine = self._care.machine_for(move)
        if machine is None or self.knows(move):
            return
        is_optional = move == FieldMove.FLY
        is_full = self._keepsakes.has_team and len(self.menus.party()) == PARTY_SIZE
        if is_optional and is_full and self._pupil_for(move) is None:
            return
        if not self._recruit(walker, move, FAR if is_optional else ANY_DISTANCE):
            if is_optional:
                return
            self._coach.gain_level(walker, (), "to earn money for balls")
            raise Stalled(f"found no Pokémon with room to learn {self.tables.move(move).name}")
        slot = self._pupil_for(move)
        if slot is not None and not self.knows(move):
            self.menus.use(machine, slot)
            self.menus.close()

    def _recruit(self, walker: Walker, move: int, within: int) -> bool:
        """Gets a Pokémon that can learn `move` into the party, from the PC or the wild."""
        for _ in range(_MOST_HUNTS):
            if self.knows(move) or self._pupil_for(move) is not None:
                return True
            self._errands.recover(walker)
            self._tactics.quarry = move
            errands = self._errands
            if not errands.withdraw_for(walker, move) and not errands.hunt(walker, move, within):
                break
        return False

    def _find_partner(self, walker: Walker, trainers: tuple[int, ...]) -> None:
        party = self.menus.party()
        if self._coach.lacks_partner(trainers) and sum(not p.is_egg for p in party) < 2:
            for move in sorted(roster.uncovered(party, self.tables))[:1]:
                self._recruit(walker, move, ANY_DISTANCE)
