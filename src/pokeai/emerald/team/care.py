"""Looking after the team from the bag, with no walking: medicine, TMs, held items and order."""

from collections import Counter

from pokeai.emerald.cartridge.tables import FIRST_SPECIAL_TYPE, HM_MOVES, FieldMove
from pokeai.emerald.input.menus import Menus
from pokeai.emerald.state.bag import ETHERS, REPELS, REVIVES, TYPE_BOOSTERS, Item, read_bag
from pokeai.emerald.state.pokemon import Pokemon
from pokeai.emerald.strategy import roster, supplies
from pokeai.emerald.strategy.keepsakes import Keepsakes
from pokeai.emerald.strategy.movesets import Movesets

_REPEL_STEPS = 0x4021  # the game's variable
_WORTH_A_TM = 0.035  # the gain in the worth of a moveset


class Care:
    """Each method leaves the menus as they are, for the next: end with `Menus.close`."""

    def __init__(self, menus: Menus, movesets: Movesets, keepsakes: Keepsakes) -> None:
        self._menus, self._movesets, self._keepsakes = menus, movesets, keepsakes
        self._tables = menus.tables

    @property
    def bag(self) -> Counter[int]:
        """What the agent may spend."""
        return self._keepsakes.spendable(read_bag(self._menus.emulator))

    @property
    def slot(self) -> int:
        return roster.carrier_slot(self._menus.party())

    @property
    def carrier(self) -> Pokemon:
        return roster.carrier_of(self._menus.party())

    def attack_pp(self, pokemon: Pokemon) -> dict[int, tuple[int, int]]:
        """By slot, the PP left and the PP when full of the attacks that it relies on."""
        powers = [self._movesets.power(pokemon, move) for move in pokemon.moves]
        return {
            slot: (pokemon.pp[slot], self._tables.move(move).pp)
            for slot, move in enumerate(pokemon.moves)
            if powers[slot] >= 0.4 * max(powers)
        }

    def stamina(self) -> float:
        """The share of its attacks' PP that the carrier has left."""
        shares = [left / full for left, full in self.attack_pp(self.carrier).values()]
        return sum(shares) / len(shares)

    def boosts(self) -> list[int]:
        """The X items that would strengthen or hasten the attacks that the carrier relies on."""
        carrier = self.carrier
        types = (self._tables.move(carrier.moves[slot]).type for slot in self.attack_pp(carrier))
        kinds = {Item.X_SPECIAL if t >= FIRST_SPECIAL_TYPE else Item.X_ATTACK for t in types}
        return [*sorted(kinds), Item.X_SPEED]

    def mend(self, share: float) -> None:
        """Revives and cures the carrier, and brings it up to that share of its HP."""
        for _ in range(8):
            carrier, bag = self.carrier, self.bag
            if not carrier.hp:
                item = supplies.first_owned(REVIVES, bag)
            else:
                item = supplies.cure_for(carrier, bag)
                if item is None and carrier.hp < share * carrier.max_hp:
                    item = supplies.potion_for(carrier, bag)
            if item is None:
                return
            self._menus.use(item, self.slot)

    def revive_helpers(self, keep: int) -> None:
        """A helper left standing can revive the carrier in turn."""
        for slot, pokemon in enumerate(self._menus.party()):
            if not pokemon.hp and not pokemon.is_egg and self.bag[Item.REVIVE] > keep:
                self._menus.use(Item.REVIVE, slot)

    def restore_pp(self, most: int = 8) -> None:
        """Uses Ethers and Elixirs where little of them goes to waste."""
        for _ in range(most):
            used = {i: full - left for i, (left, full) in self.attack_pp(self.carrier).items()}
            slot = max(used, key=used.__getitem__)
            kinds = list(ETHERS[:2]) if used[slot] >= 7 else []
            if sum(used.values()) >= 18:
                kinds[:0] = ETHERS[2:]
            if not (item := supplies.first_owned(kinds, self.bag)):
                return
            self._menus.use(item, self.slot, slot)

    def repel(self) -> None:
        item = supplies.first_owned(REPELS, self.bag)
        if item and not self._menus.field.var(_REPEL_STEPS):
            self._menus.use(item)

    def lead_with_carrier(self) -> None:
        if self.slot:
            self._menus.swap(self.slot, 0)

    def restore_order(self) -> None:
        """The player's Pokémon as they stood, and then any helpers."""
        slot = 0
        for personality in self._keepsakes.party:
            rest = [pokemon.personality for pokemon in self._menus.party()[slot:]]
            if personality in rest:
                if offset := rest.index(personality):
                    self._menus.swap(slot + offset, slot)
                slot += 1

    def eat_candy(self) -> None:
        if self.bag[Item.RARE_CANDY]:
            self._menus.use(Item.RARE_CANDY, self.slot)

    def equip(self) -> None:
        """Gives an empty-handed carrier whatever strengthens its best attack."""
        carrier = self.carrier
        best = max(carrier.moves, key=lambda move: self._movesets.power(carrier, move))
        item = TYPE_BOOSTERS.get(self._tables.move(best).type, 0)
        if self.bag[item] and not carrier.item and not self._keepsakes.owns(carrier):
            self._menus.give(item, self.slot)

    def useful_machines(self) -> list[int]:
        """The TMs and HMs, owned or not, that would better the carrier's moves. Best first."""
        return [] if self._keepsakes.has_team else self._better_machines()

    def wishes(self) -> list[str]:
        """What a free hand would do for the carrier, in words."""
        if not self._keepsakes.has_team:
            return []
        bag = read_bag(self._menus.emulator)
        kept = bag - self.bag
        name = self._tables.species(self.carrier.species).name
        moves = (self._tables.machines[item] for item in self._better_machines() if bag[item])
        wishes = [f"teach {name} {self._tables.move(move).name}" for move in moves][:3]
        wishes += [
            f"use {self._tables.item(item).name} ({kept[item]} in the bag)"
            for item in (Item.RARE_CANDY, *ETHERS, *REVIVES)
            if kept[item]
        ]
        return [*wishes, "let the team evolve and replace its moves"]

    def _better_machines(self) -> list[int]:
        carrier = self.carrier
        learnable = self._tables.species(carrier.species).machine_moves
        gains = {
            item: self._movesets.gain(carrier, move)[0]
            for item, move in self._tables.machines.items()
            if move in learnable - (HM_MOVES - roster.FIGHTING_HMS)
        }
        return sorted((i for i in gains if gains[i] >= _WORTH_A_TM), key=lambda i: -gains[i])

    def study(self) -> None:
        for _ in range(4):
            if item := supplies.first_owned(self.useful_machines(), self.bag):
                self._menus.use(item, self.slot)

    def machine_for(self, move: int) -> int | None:
        """The HM for a field move, once it is owned and a badge allows the move."""
        item = next(item for item, taught in self._tables.machines.items() if taught == move)
        allowed = self._menus.field.badge_flags[list(FieldMove).index(FieldMove(move))]
        return item if allowed and self.bag[item] else None
