"""The team's manager: what the main loop calls for battles, menus and errands."""

import enum
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.deciding import care, recruiting, routines
from pokeai.emerald.deciding.steps import Decision
from pokeai.emerald.deciding.world import World
from pokeai.emerald.input.controls import Controls, Stalled
from pokeai.emerald.input.fighting import Fighter, Policy
from pokeai.emerald.input.menus import Menus
from pokeai.emerald.situation import Choice, Situation
from pokeai.emerald.state.bag import Item, read_bag
from pokeai.emerald.story import Goal
from pokeai.emerald.strategy import rarities, roster
from pokeai.emerald.strategy.commentary import Commentary
from pokeai.emerald.strategy.hits import Hit, HitWatch
from pokeai.emerald.strategy.keepsakes import FREE_HAND, Keepsakes
from pokeai.emerald.strategy.movesets import Movesets
from pokeai.emerald.strategy.odds import Odds
from pokeai.emerald.strategy.tactics import Tactics
from pokeai.emerald.team.crew import Crew
from pokeai.emerald.travel.walker import NoRoute, Walker

_CHOOSE_THREE = 4  # the kind of party screen before the battle beside Steven


class _Duty(enum.Enum):
    """Why the player is walking."""

    STORY = enum.auto()
    ERRANDS = enum.auto()
    PUTTING_BACK = enum.auto()


class Team:
    """Plays the battles and keeps the team fit for them. It can take over any party.

    `policy` replaces the tree search. `on_event` hears the `Commentary`, of each "errand", of each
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
        self.tables, self._keepsakes = Tables(rom), keepsakes
        movesets = Movesets(self.tables, keepsakes)
        self.menus = Menus(controls, self.tables, movesets)
        self._tactics = Tactics(self.tables, keepsakes)
        self._policy = policy or self._tactics
        world = World(self.tables, movesets, Odds(self.tables, seed), keepsakes)
        self.crew = Crew(world, self.menus, self._tactics, on_event)
        self._duty = _Duty.STORY
        self._commentary = Commentary(controls.emulator, self.tables, self._tactics, on_event)
        self._hits = HitWatch(controls.emulator, self.tables, self._review_hit)
        self._fighter = Fighter(self.menus, self._choose, self._watch, self._commentary.note)
        self._tell = on_event
        #: Asked before the policy, which chooses whenever this does not.
        self.intent: Callable[[Situation], Choice | None] = lambda situation: None

    def handle(self) -> bool:
        """Plays on if a battle or one of the team's screens is up, and says whether one was."""
        menus = self.menus
        if menus.field.in_battle:
            self._fighter.play()
            if self._commentary.sum_up() == "lost":
                self.crew.note_loss()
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

    def may_escape(self) -> bool:
        """Not on an errand, which would have to walk all the way back in."""
        return self._duty is _Duty.STORY and read_bag(self.menus.emulator)[Item.ESCAPE_ROPE] > 0

    def escape(self) -> None:
        self.menus.escape()

    def prepare(self, walker: Walker, goal: Goal) -> None:
        self.crew.goal = goal.name
        self._set_about(_Duty.ERRANDS, partial(routines.prepare, goal=goal), walker)

    def brace(self, walker: Walker, goal: Goal) -> None:
        self._set_about(_Duty.ERRANDS, partial(routines.brace, goal=goal), walker)

    def run_errand(self, walker: Walker, decision: Decision) -> None:
        self._set_about(_Duty.ERRANDS, decision, walker)

    def pause(self, walker: Walker) -> None:
        """The player has been stopped on the way. No errand is begun in the middle of another."""
        self._tell("free", "")
        if self._duty is _Duty.STORY:
            self._set_about(_Duty.ERRANDS, routines.tend, walker)
        elif self._duty is _Duty.ERRANDS:
            self.crew.carry_out(routines.first_aid, walker)

    def put_back(self, walker: Walker) -> None:
        """Leaves the party and the options as the player had them."""
        try:
            self._set_about(_Duty.PUTTING_BACK, recruiting.reunite, walker)
        except (Stalled, NoRoute):
            self.tidy_up()
            raise
        self.tidy_up()

    def tidy_up(self) -> None:
        """As much of `put_back` as takes no walking."""
        self.crew.carry_out(routines.tidy_up)

    def wishes(self) -> list[str]:
        """What the player's keepsakes stand in the way of, in words."""
        return care.wishes(self.crew.look())

    def _set_about(self, duty: _Duty, decision: Decision, walker: Walker) -> None:
        self._duty = duty
        try:
            self.crew.carry_out(decision, walker)
        finally:
            self._duty = _Duty.STORY
            self._tactics.is_training, self._tactics.quarry = False, None

    def _choose(self, situation: Situation) -> Choice:
        """No policy gets the chance to lose a rare Pokémon."""
        rarity = rarities.rarity_of(self.menus.emulator, situation.kind, self._keepsakes)
        if rarity is None:
            return self.intent(situation) or self._policy(situation)
        if situation.must_switch:
            return self._tactics(situation)
        bag = self._keepsakes.spendable(situation.bag)
        return rarities.ball_for(replace(situation, bag=bag), self.tables, rarity)

    @property
    def _party_screen_kind(self) -> int:
        return self.menus.emulator.u8(at.PARTY_MENU_KIND) & 15

    def _review_hit(self, hit: Hit) -> None:
        self._tell("hit" if hit.was_predicted else "surprise", str(hit))

    def _watch(self, command: int) -> None:
        self._commentary.listen()
        self._hits.watch(command)
