"""What belongs to the player of a save, and so is not the agent's to change or to spend."""

from collections import Counter
from dataclasses import dataclass

from pokeai.emerald import addresses as at
from pokeai.emerald.bag import ETHERS, Item, read_bag
from pokeai.emerald.field import Field
from pokeai.emerald.pokemon import Pokemon, TornRecord, read_boxes, read_party, read_slots
from pokeai.emerald.tables import FIRST_HM, FIRST_TM, Tables
from pokeai.emulator import Emulator

#: Never spent in a player's game, even if the agent came by them itself.
_TREASURES = frozenset({Item.MASTER_BALL, Item.RARE_CANDY, *range(FIRST_TM, FIRST_HM)})
#: The rest of what the agent has a use for, and no shop sells. It may spend those that it finds.
_UNSOLD = (*ETHERS, Item.MAX_REVIVE, Item.PREMIER_BALL)
_FRAMES_TO_LOAD = 300  # the game reads its save behind the copyright screen


@dataclass(frozen=True)
class Keepsakes:
    """Pokémon go by their personality values. With nothing in it, the agent has a free hand."""

    party: tuple[int, ...] = ()  # in the player's order
    others: tuple[int, ...] = ()  # those not in the party
    items: tuple[tuple[int, int], ...] = ()  # (item, count)
    options: int | None = None

    @property
    def has_team(self) -> bool:
        """Until the player has a Pokémon, there is only the options screen to look after."""
        return bool(self.party)

    def owns(self, pokemon: Pokemon) -> bool:
        return pokemon.personality in self.party or pokemon.personality in self.others

    def forbids(self, item: int) -> bool:
        return self.has_team and item in _TREASURES

    def spendable(self, bag: Counter[int]) -> Counter[int]:
        allowed = Counter({item: n for item, n in bag.items() if not self.forbids(item)})
        return allowed - Counter(dict(self.items))


FREE_HAND = Keepsakes()


def read_keepsakes(rom: bytes, battery: bytes | None, state: bytes | None) -> Keepsakes:
    """Looks at a save or a state on a console of its own, so call it before opening another."""
    tables = Tables(rom)
    with Emulator(rom, battery, state=state) as emulator:
        if not emulator.u8(at.PLAYER_PARTY_COUNT):
            emulator.step(frames=_FRAMES_TO_LOAD)
        for _ in range(_FRAMES_TO_LOAD):
            try:
                return look_over(emulator, tables)
            except TornRecord:
                emulator.step()
        return look_over(emulator, tables)


def look_over(emulator: Emulator, tables: Tables) -> Keepsakes:
    """All that the game holds now, taken as the player's."""
    # Beside Steven, half of the party waits in the save block.
    waiting = emulator.u32(at.SAVE_BLOCK_1_POINTER) + at.SAVED_PARTY_OFFSET
    party = tuple(pokemon.personality for pokemon in read_party(emulator, tables))
    others = [*read_boxes(emulator, tables).values(), *read_slots(emulator, tables, waiting)]
    bag = read_bag(emulator)
    return Keepsakes(
        party=party,
        others=tuple(sorted({p.personality for p in others if p}.difference(party))),
        items=tuple((int(item), bag[item]) for item in _UNSOLD if bag[item]),
        options=Field(emulator).options,
    )
