"""The state of the game in one place, for those who write an agent of their own."""

from collections import Counter

from pokeai.console.emulator import Emulator
from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.places import name_of
from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.situation import Kind, Situation, read_situation
from pokeai.emerald.state.bag import read_bag, read_money
from pokeai.emerald.state.field import Field
from pokeai.emerald.state.pokemon import Pokemon, read_party
from pokeai.emerald.state.screen import Screen

_MENUS = {
    at.YES_NO_TASK: "yes or no",
    at.CONFIRM_TASK: "yes or no",
    at.MULTICHOICE_TASK: "choices",
    at.BAG_TASK: "bag",
    at.PARTY_TASK: "party",
    at.SHOP_LIST_TASK: "shop",
    at.PC_MENU_TASK: "pc",
    at.OPTIONS_TASK: "options",
}


class Game(Field):
    """Reads Emerald as it is on this frame. Ids are the game's own, and `tables` describes them."""

    def __init__(self, emulator: Emulator, rom: bytes) -> None:
        super().__init__(emulator)
        self.tables = Tables(rom)

    @property
    def place(self) -> str:
        return name_of(self.map)

    @property
    def party(self) -> list[Pokemon]:
        """Raises TornRecord on the rare frame that ends with a Pokémon half decrypted."""
        return read_party(self.memory, self.tables)

    @property
    def bag(self) -> Counter[int]:
        return read_bag(self.memory)

    @property
    def money(self) -> int:
        return read_money(self.memory)

    @property
    def menu(self) -> str | None:
        """The menu that is waiting for a press."""
        screen = Screen(self.memory)
        if screen.in_start_menu:
            return "start"
        return next((_MENUS[task] for task in screen.tasks() & _MENUS.keys()), None)

    @property
    def activity(self) -> str:
        """What the present frame is being spent on."""
        if self.in_battle:
            is_trainer = self.memory.u32(at.BATTLE_KIND) & Kind.TRAINER
            return "trainer battles" if is_trainer else "wild battles"
        if self.has_control:
            return "surfing" if self.is_surfing else "cycling" if self.is_cycling else "on foot"
        on_the_map = Screen(self.memory).callback == at.OVERWORLD_SCREEN
        return "dialogue, scenes and doors" if on_the_map else "menus and other screens"

    @property
    def battle(self) -> Situation | None:
        """What a battle policy would be given. Raises TornRecord as `party` does."""
        if not self.in_battle:
            return None
        on_party_screen = Screen(self.memory).callback == at.PARTY_SCREEN
        return read_situation(self.memory, self.tables, on_party_screen)
