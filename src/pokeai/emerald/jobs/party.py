"""The jobs that arrange the party: depositing, withdrawing and teaching."""

from dataclasses import dataclass

from pokeai.emerald.cartridge.tables import HM_MOVES
from pokeai.emerald.deciding import steps
from pokeai.emerald.input.controls import Stalled
from pokeai.emerald.input.menus import Menus
from pokeai.emerald.jobs import reach
from pokeai.emerald.jobs.job import PROGRESS, REGROUPING, Job, Refused
from pokeai.emerald.jobs.names import listed, spelt
from pokeai.emerald.jobs.trips import require_center
from pokeai.emerald.jobs.worksite import Worksite
from pokeai.emerald.state.pokemon import BOX_SIZE, N_BOXES, PARTY_SIZE, Pokemon
from pokeai.emerald.strategy import roster

PC_SIZE = N_BOXES * BOX_SIZE


def owned(site: Worksite, species: int) -> list[Pokemon]:
    """Those in the party first, in its order. What an egg holds is not let out."""
    everyone = [*site.menus.party(), *site.world.near.boxes().values()]
    return [p for p in everyone if p.species == species and not p.is_egg]


def slot_of(site: Worksite, pokemon: Pokemon) -> int | None:
    party = site.menus.party()
    return next((i for i, p in enumerate(party) if p.personality == pokemon.personality), None)


def whereabouts(site: Worksite, pokemon: Pokemon) -> str:
    if slot_of(site, pokemon) is not None:
        return f"{site.describe(pokemon)} is in the party"
    return f"{site.describe(pokemon)} is in box {_place_of(site, pokemon)[0] + 1}"


def _place_of(site: Worksite, pokemon: Pokemon) -> tuple[int, int]:
    boxes = site.world.near.boxes()
    return next(place for place, p in boxes.items() if p.personality == pokemon.personality)


@dataclass(frozen=True)
class PokemonJob(Job):
    """About the first of a species in the party, or else in the PC."""

    species: int

    def pokemon(self, site: Worksite) -> Pokemon:
        """The same one all through the job, though it evolve or change places."""
        if "pokemon" not in site.notes:
            if not (found := owned(site, self.species)):
                reason = f"there is no {site.name(self.species)} in the party or the PC"
                evolving = () if site.world.keepsakes.has_team else PROGRESS
                raise Refused(reason, (f"catch {self.species}", *evolving))
            site.notes["pokemon"] = found[0].personality
        for group in (site.menus.party, lambda: site.world.near.boxes().values()):
            for pokemon in group():
                if pokemon.personality == site.notes["pokemon"]:
                    return pokemon
        raise Stalled(f"{site.name(self.species)} has left the party")

    def check_at_hand(self, site: Worksite) -> list[reach.Need]:
        if slot_of(site, self.pokemon(site)) is not None:
            return []
        if len(site.menus.party()) == PARTY_SIZE:
            reason = f"{site.name(self.species)} is in the PC and the party is full"
            raise Refused(f"{reason}: deposit one first", ["deposit"])
        return require_center(site)

    def fetch(self, site: Worksite) -> int:
        """Returns its slot in the party."""
        pokemon = self.pokemon(site)
        if slot_of(site, pokemon) is None:
            reach.prepare(site, self.check_at_hand(site))
            site.run(lambda _: [steps.StartPC(), steps.Withdraw(*_place_of(site, pokemon))])
        if (slot := slot_of(site, pokemon)) is None:
            raise Stalled(f"the PC did not give up {site.name(self.species)}")
        return slot


@dataclass(frozen=True)
class Withdraw(PokemonJob):
    def is_done(self, site: Worksite) -> bool:
        return slot_of(site, self.pokemon(site)) is not None

    def check(self, site: Worksite) -> None:
        self.check_at_hand(site)

    def advance(self, site: Worksite) -> None:
        self.fetch(site)

    def result(self, site: Worksite) -> str:
        return whereabouts(site, self.pokemon(site))


@dataclass(frozen=True)
class Deposit(PokemonJob):
    def is_done(self, site: Worksite) -> bool:
        return slot_of(site, self.pokemon(site)) is None

    def check(self, site: Worksite) -> list[reach.Need]:
        pokemon, name = self.pokemon(site), site.name(self.species)
        if sum(not p.is_egg for p in site.menus.party()) == 1:
            raise Refused(f"{name} is the only Pokémon in the party", REGROUPING)
        if pokemon.item in roster.MAIL:
            raise Refused(f"{name} holds mail, which the PC does not take")
        if len(site.world.near.boxes()) == PC_SIZE:
            raise Refused("every box of the PC is full", ["withdraw"])
        return require_center(site)

    def advance(self, site: Worksite) -> None:
        reach.prepare(site, self.check(site))
        site.run(lambda _: [steps.Heal()] if self._others_have_fainted(site) else [])
        site.run(lambda _: [steps.StartPC(), lambda _: [steps.Deposit(self.fetch(site))]])

    def result(self, site: Worksite) -> str:
        return whereabouts(site, self.pokemon(site))

    def _others_have_fainted(self, site: Worksite) -> bool:
        """The PC will not take the last Pokémon that can fight."""
        own = self.pokemon(site).personality
        return not any(p.can_fight and p.personality != own for p in site.menus.party())


@dataclass(frozen=True)
class Teach(PokemonJob):
    """From a TM or an HM in the bag, in place of the move `over` if all four slots are taken."""

    move: int
    over: int | None = None

    def is_done(self, site: Worksite) -> bool:
        return self.move in self.pokemon(site).moves

    def check(self, site: Worksite) -> None:
        pokemon, tables = self.pokemon(site), site.tables
        name, move = site.name(self.species), spelt(tables.move(self.move).name)
        if (machine := self._machine(site)) is None:
            raise Refused(f"no TM or HM teaches {move}")
        if self.move not in tables.species(pokemon.species).machine_moves:
            raise Refused(f"{name} cannot learn {move} from {tables.item(machine).name}")
        if not site.world.whole_bag[machine]:
            reason = f"{move} is taught by {tables.item(machine).name}, which is not in the bag"
            raise Refused(reason, (*PROGRESS, "buy"))
        self._slot(site)
        self.check_at_hand(site)

    def advance(self, site: Worksite) -> None:
        self.check(site)
        slot = self.fetch(site)
        menus = Menus(site.menus.controls, site.tables, _Forgetting(self._slot(site)))
        menus.use(self._machine(site) or 0, slot)
        menus.close()
        if not self.is_done(site):
            raise Stalled("the move was not learnt")

    def result(self, site: Worksite) -> str:
        pokemon = self.pokemon(site)
        moves = (spelt(site.tables.move(move).name) for move in pokemon.moves)
        return f"{site.describe(pokemon)} knows {listed(moves)}"

    def _machine(self, site: Worksite) -> int | None:
        return next((i for i, move in site.tables.machines.items() if move == self.move), None)

    def _slot(self, site: Worksite) -> int | None:
        """Of the move to forget."""
        pokemon, world, name = self.pokemon(site), site.world, site.name(self.species)
        if self.over is not None:
            over = spelt(site.tables.move(self.over).name)
            if self.over not in pokemon.moves:
                raise Refused(f"{name} does not know {over}", (*PROGRESS, "teach"))
            if self.over in HM_MOVES and len(pokemon.moves) == 4:
                raise Refused(f"{over} is an HM's move, which only the Move Deleter can remove")
            return pokemon.moves.index(self.over)
        if len(pokemon.moves) < 4:
            return None
        spare = [spelt(site.tables.move(m).name) for m in pokemon.moves if m not in HM_MOVES]
        if not spare:
            raise Refused(f"{name} knows four HMs' moves, which only the Move Deleter can remove")
        if world.keepsakes.owns(pokemon):
            choices = listed((f"`over {move}`" for move in spare), "or")
            raise Refused(f"{name} knows four moves: to forget one, add {choices}")
        return world.movesets.gain(pokemon, self.move)[1]


@dataclass(frozen=True)
class _Forgetting:
    slot: int | None

    def slot_to_forget(self, pokemon: Pokemon, move: int) -> int | None:
        return self.slot

    def may_evolve(self, pokemon: Pokemon) -> bool:
        return False
