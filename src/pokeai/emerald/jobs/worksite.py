"""The agent as a job uses it: its legs, its team, and the care that it takes on the way."""

from collections.abc import Callable
from functools import partial

from pokeai.emerald.agent import Agent
from pokeai.emerald.cartridge.tables import N_TRAINERS
from pokeai.emerald.deciding import care, errands, training
from pokeai.emerald.deciding.steps import CloseMenus, Decision, Steps, Swap
from pokeai.emerald.deciding.world import World
from pokeai.emerald.jobs.names import spelt
from pokeai.emerald.state.pokemon import Pokemon

_HOUR = 60 * 3600  # frames


class Worksite:
    def __init__(self, agent: Agent, tell: Callable[[str, str], object]) -> None:
        self.agent, self.walker, self.team = agent, agent.walker, agent.team
        self.field, self.menus, self.tables = agent.field, agent.team.menus, agent.team.tables
        self._tell, self._is_on_errand = tell, False
        self.begin({})

    def begin(self, notes: dict[str, int]) -> None:
        #: What the present job must remember of its start, such as how many Potions there were.
        self.notes = notes
        #: The personality of the Pokémon that is to go first, if not the strongest.
        self.leader: int | None = None
        self.wants_wilds = False
        self.team.intent = lambda situation: None
        self.walker.on_pause = self._pause

    @property
    def world(self) -> World:
        return self.team.crew.look(self.walker)

    def name(self, species: int) -> str:
        return spelt(self.tables.species(species).name)

    def describe(self, pokemon: Pokemon) -> str:
        return f"{self.name(pokemon.species)} (level {pokemon.level})"

    def run(self, *steps: Decision) -> None:
        """An errand, in the middle of which no other is begun."""
        was_on_errand, self._is_on_errand = self._is_on_errand, True
        try:
            self.team.run_errand(self.walker, lambda _: [*steps, CloseMenus()])
        finally:
            self._is_on_errand = was_on_errand

    def allow_an_hour(self) -> None:
        """Winds up the watchdog."""
        controls = self.agent.controls
        controls.deadline = controls.emulator.frame + _HOUR

    def get_ready(self) -> None:
        self.run(_answer_losses, errands.recover, self._line_up)

    def play_story(self, until: str) -> None:
        self.walker.on_pause = partial(self.team.pause, self.walker)
        try:
            self.agent.play(until)
        finally:
            self.walker.on_pause = self._pause

    def _pause(self) -> None:
        self._tell("free", "")
        repel = [] if self.wants_wilds else [care.repel]
        if self._is_on_errand:
            aid: Steps = [partial(care.mend, share=0.4), self._line_up, *repel, CloseMenus()]
            self.team.crew.carry_out(lambda _: aid, self.walker)
        else:
            self.run(errands.recover, self._line_up, *repel)

    def _line_up(self, world: World) -> Steps:
        order = [pokemon.personality for pokemon in world.party]
        slot = order.index(self.leader) if self.leader in order else world.carrier_slot
        return [Swap(slot, 0)] if slot else []


def _answer_losses(world: World) -> Steps:
    if world.carrier.level >= world.least_level:
        return []
    return training.gain_level(world, "after a loss", range(N_TRAINERS), [_answer_losses])
