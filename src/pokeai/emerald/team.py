"""The team's manager: what the main loop calls for battles, menus and errands."""

from collections.abc import Callable
from typing import Any

from pokeai.emerald import addresses as at
from pokeai.emerald.bag import read_bag
from pokeai.emerald.controls import Controls
from pokeai.emerald.fighting import Fighter, Policy
from pokeai.emerald.menus import Menus
from pokeai.emerald.situation import Choice, Fight, Kind, Run, Situation
from pokeai.emerald.tables import Tables


class Team:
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
        self._fighter = Fighter(self.menus, policy or self._hit_hardest, lambda: None)

    def handle(self) -> bool:
        """Plays on if a battle or one of the team's screens is up, and says whether one was."""
        menus = self.menus
        if menus.field.in_battle:
            self._fighter.play()
        elif menus.controls.callback == at.OVERWORLD_SCREEN:
            return False
        elif menus.showing(at.PARTY_TASK) and menus.emulator.u8(at.PARTY_MENU_KIND) & 15 == 4:
            party = menus.party()
            able = [i for i, pokemon in enumerate(party) if pokemon.can_fight]
            menus.enter(sorted(able, key=lambda i: -party[i].level))
        else:
            return menus.attend_to_growth()
        return True

    def prepare(self, walker: Any, goal: Any) -> None:
        lead = self.menus.party()[:1]
        if lead and goal.trainers and lead[0].hp < 0.8 * lead[0].max_hp:
            walker.heal()

    brace = prepare

    def fly(self, section: int) -> None:
        self.menus.fly(self.tables.town_map_square(section))

    def tend(self, walker: Any) -> None:
        lead = self.menus.party()[:1]
        if lead and lead[0].hp < 0.35 * lead[0].max_hp:
            walker.heal()

    def knows(self, move: int) -> bool:
        return any(move in pokemon.moves for pokemon in self.menus.party())

    def has_item(self, item: int) -> bool:
        return read_bag(self.menus.emulator)[item] > 0

    def _hit_hardest(self, situation: Situation) -> Choice:
        wild = not situation.kind & (Kind.TRAINER | Kind.FIRST)
        if wild and not situation.must_switch and Run() not in situation.refused:
            return Run()

        def damage(choice: Choice) -> float:
            if not isinstance(choice, Fight):
                return -1
            pokemon = situation.active.pokemon
            move = pokemon.moves[choice.slot]
            return self.menus.movesets.power(pokemon, move) * self.tables.effectiveness(
                self.tables.move(move).type, situation.opponents[choice.target].types
            )

        return max(situation.choices(), key=damage, default=Fight(0))
