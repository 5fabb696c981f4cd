"""The blind explorer's party: its battles, and how it is faring."""

from collections.abc import Callable
from dataclasses import replace

from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.tables import HM_MOVES, Tables
from pokeai.emerald.input.controls import Controls
from pokeai.emerald.input.fighting import Fighter, Policy
from pokeai.emerald.input.menus import Menus
from pokeai.emerald.situation import Choice, Kind, Situation
from pokeai.emerald.state.pokemon import Pokemon, Status
from pokeai.emerald.strategy import rarities, roster
from pokeai.emerald.strategy.commentary import Commentary
from pokeai.emerald.strategy.keepsakes import Keepsakes
from pokeai.emerald.strategy.movesets import Movesets
from pokeai.emerald.strategy.tactics import Tactics
from pokeai.explorer import Aim

_WORTH_FIGHTING = 7  # levels below ours, at most, for a wild Pokémon met on the way
_POISONED, _AILING = 0.3, 0.8  # the most health that the party then has


class BlindParty:
    """The explorer's `Party`. Its strongest Pokémon stands for it."""

    def __init__(
        self,
        controls: Controls,
        rom: bytes,
        policy: Policy | None,
        tell: Callable[[str, str], object],
        keepsakes: Keepsakes,
    ) -> None:
        self.aim, self.health, self.level = Aim.EXPLORE, 1.0, 0
        self.n_losses = self.n_wild_battles = 0
        self._tables, self._keepsakes = Tables(rom), keepsakes
        self._power = Movesets(self._tables).power
        self._menus = Menus(controls, self._tables, self)
        self._tactics = Tactics(self._tables, keepsakes)
        self._policy = policy or self._tactics
        self._commentary = told = Commentary(controls.emulator, self._tables, self._tactics, tell)
        self._fighter = Fighter(self._menus, self._choose, lambda _: told.listen(), told.note)

    def handle(self) -> bool:
        """Plays on if a battle is up or a Pokémon is growing, and says whether it was."""
        menus, emulator = self._menus, self._menus.emulator
        if not menus.field.in_battle:
            return menus.controls.callback != at.OVERWORLD_SCREEN and menus.attend_to_growth()
        self._fighter.play()
        kind = emulator.u32(at.BATTLE_KIND)
        self.n_wild_battles += not kind & (Kind.TRAINER | Kind.FIRST | Kind.TUTORIAL)
        self._commentary.sum_up()
        return True

    def look_over(self) -> None:
        """Brings `health` and `level` up to date."""
        if not (party := self._menus.party()):
            return
        carrier = roster.carrier_of(party)
        moves = [self._tables.move(move) for move in carrier.moves]
        attacks = [
            (pp, move.pp) for pp, move in zip(carrier.pp, moves, strict=True) if move.power > 1
        ]
        stamina = sum(pp for pp, _ in attacks) / sum(pp for _, pp in attacks) if attacks else 1
        self.level = carrier.level
        self.health = min(carrier.hp / carrier.max_hp, stamina**0.5, 1)
        if carrier.status:
            is_poisoned = carrier.status & (Status.POISON | Status.TOXIC)
            self.health = min(self.health, _POISONED if is_poisoned else _AILING)

    def put_back(self) -> None:
        """The options are all that it changes: the party's order is never touched."""
        if self._keepsakes.options is not None:
            self._menus.set_options(self._keepsakes.options)
            self._menus.close()

    def slot_to_forget(self, pokemon: Pokemon, move: int) -> int | None:
        """The weakest move goes, for a stronger."""
        powers = {
            slot: self._power(pokemon, known)
            for slot, known in enumerate(pokemon.moves)
            if known not in HM_MOVES
        }
        if self._keepsakes.owns(pokemon) or not powers:
            return None
        weakest = min(powers, key=powers.__getitem__)
        return weakest if powers[weakest] < self._power(pokemon, move) else None

    def may_evolve(self, pokemon: Pokemon) -> bool:
        return not self._keepsakes.owns(pokemon)

    def _choose(self, situation: Situation) -> Choice:
        situation = in_sight(situation)
        rarity = rarities.rarity_of(self._menus.emulator, situation.kind, self._keepsakes)
        if rarity and situation.must_switch:
            return self._tactics(situation)
        if rarity:
            bag = self._keepsakes.spendable(situation.bag)
            return rarities.ball_for(replace(situation, bag=bag), self._tables, rarity)
        foe = max((foe.pokemon.level for foe in situation.opponents.values()), default=0)
        self._tactics.is_training = self.aim is Aim.TRAIN or (
            self.aim is not Aim.HEAL and self.level <= foe + _WORTH_FIGHTING
        )
        return self._policy(situation)


def in_sight(situation: Situation) -> Situation:
    """Without the foe's Pokémon that are still in their balls, and the badges, which are flags."""
    out = {battler.slot for battler in situation.battlers[1::2] if battler}
    foes = tuple(foe if slot in out else None for slot, foe in enumerate(situation.foes))
    return replace(situation, foes=foes, badges=(False,) * len(situation.badges))
