"""What belongs to the player of a save, and so is not the agent's to change or to spend."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, Self

from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.tables import FIRST_HM, FIRST_TM
from pokeai.emerald.game import Game
from pokeai.emerald.peeking import peek
from pokeai.emerald.state.bag import ETHERS, Item
from pokeai.emerald.state.pokemon import Pokemon, read_boxes, read_slots

#: Never spent in a player's game, even if the agent came by them itself.
_TREASURES = frozenset({Item.MASTER_BALL, Item.RARE_CANDY, *range(FIRST_TM, FIRST_HM)})
#: The rest of what the agent has a use for, and no shop sells. It may spend those that it finds.
_UNSOLD = (*ETHERS, Item.MAX_REVIVE, Item.PREMIER_BALL)


@dataclass(frozen=True)
class Keepsakes:
    """Pokémon go by their personality values. With nothing in it, the agent has a free hand."""

    party: tuple[int, ...] = ()  # in the player's order
    others: tuple[int, ...] = ()  # those not in the party, or about to be caught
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


@dataclass
class Outset:
    """What a job began from, which is all that it needs to be taken up again."""

    keepsakes: Keepsakes | None = None
    notes: dict[str, int] = field(default_factory=dict)

    @classmethod
    def from_json(cls, values: dict[str, Any]) -> Self:
        def frozen(value: Any) -> Any:
            return tuple(map(frozen, value)) if isinstance(value, list) else value

        kept = values["keepsakes"]
        return cls(kept and Keepsakes(**{k: frozen(v) for k, v in kept.items()}), values["notes"])


def read_keepsakes(rom: bytes, battery: bytes | None, state: bytes | None) -> Keepsakes:
    """Looks at a save or a state on a console of its own, so call it before opening another."""
    return peek(rom, battery, state, look_over)


def look_over(game: Game) -> Keepsakes:
    """All that the game holds now, taken as the player's."""
    emulator, tables = game.memory, game.tables
    # Beside Steven, half of the party waits in the save block.
    waiting = emulator.u32(at.SAVE_BLOCK_1_POINTER) + at.SAVED_PARTY_OFFSET
    party = tuple(pokemon.personality for pokemon in game.party)
    others = [*read_boxes(emulator, tables).values(), *read_slots(emulator, tables, waiting)]
    # A script's wild Pokémon, such as Sudowoodo, is gone for good once its battle ends.
    after_battle = emulator.u32(at.AFTER_BATTLE_CALLBACK) & ~1
    if game.in_battle and after_battle == at.END_SCRIPTED_WILD_BATTLE:
        others += read_slots(emulator, tables, at.ENEMY_PARTY)
    bag = game.bag
    return Keepsakes(
        party=party,
        others=tuple(sorted({p.personality for p in others if p}.difference(party))),
        items=tuple((int(item), bag[item]) for item in _UNSOLD if bag[item]),
        options=game.options,
    )
