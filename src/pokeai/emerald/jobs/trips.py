"""The jobs that are one trip: to a place, to a nurse, or to a shop."""

from collections.abc import Collection
from dataclasses import dataclass

from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.places import Place, name_of
from pokeai.emerald.cartridge.tiles import Tile
from pokeai.emerald.deciding import steps
from pokeai.emerald.input.controls import Stalled
from pokeai.emerald.input.shop import LARGEST_STACK, Shop
from pokeai.emerald.jobs import reach
from pokeai.emerald.jobs.job import PROGRESS, Job, Refused
from pokeai.emerald.jobs.names import spelt
from pokeai.emerald.jobs.worksite import Worksite
from pokeai.emerald.state.bag import read_pocket
from pokeai.emerald.travel import targets
from pokeai.emerald.travel.routes import Aim, Target
from pokeai.emerald.travel.terrain import Terrain

_MACHINE_POCKET = 2  # which holds one stack of each


@dataclass(frozen=True)
class Go(Job):
    """To the nearest of the places."""

    places: tuple[int, ...]

    def is_done(self, site: Worksite) -> bool:
        return site.field.map in self.places

    def check(self, site: Worksite) -> list[reach.Need]:
        return reach.require(site, self._target, among=self.places)

    def advance(self, site: Worksite) -> None:
        if needs := self.check(site):
            return reach.prepare(site, needs)
        site.get_ready()
        site.walker.visit(self._target, done=lambda: self.is_done(site))
        if not self.is_done(site):
            raise Stalled(f"a scene took the player to {name_of(site.field.map)}")

    def result(self, site: Worksite) -> str:
        return f"the player is in {name_of(site.field.map)}"

    def _target(self, terrain: Terrain) -> dict[Tile, Aim]:
        if terrain.place not in self.places or reach.is_in_league(terrain.place):
            return {}
        return dict(targets.anywhere_in(terrain.place)(terrain))


@dataclass(frozen=True)
class Heal(Job):
    def is_done(self, site: Worksite) -> bool:
        return all(
            pokemon.hp == pokemon.max_hp
            and not pokemon.status
            and all(
                left >= site.tables.move(move).pp
                for move, left in zip(pokemon.moves, pokemon.pp, strict=True)
            )
            for pokemon in site.menus.party()
            if not pokemon.is_egg
        )

    def check(self, site: Worksite) -> list[reach.Need]:
        return require_center(site)

    def advance(self, site: Worksite) -> None:
        reach.prepare(site, self.check(site))
        site.run(lambda _: [steps.Heal()])
        if not self.is_done(site):
            raise Stalled("the nurse did not heal the party")

    def result(self, site: Worksite) -> str:
        return "the party is in full health"


def require_center(site: Worksite) -> list[reach.Need]:
    if reach.is_in_league(site.field.map):
        raise Refused("the League's doors have locked, and it has no Pokémon Center", ["beat"])
    among = [Place.OLDALE_TOWN_POKEMON_CENTER_1F]
    return reach.require(site, targets.nurse(), "a Pokémon Center is", among)


@dataclass(frozen=True)
class Buy(Job):
    """That many more than the bag had."""

    item: int
    count: int

    def is_done(self, site: Worksite) -> bool:
        return self._left(site) <= 0

    def check(self, site: Worksite) -> list[reach.Need]:
        world, facts, count = site.world, site.tables.item(self.item), self._left(site)
        name = spelt(facts.name)
        try:
            moves = reach.require(site, seller([self.item]), f"{name} is sold")
        except LookupError:
            raise Refused(f"no shop has {name} on its shelves", PROGRESS) from None
        if (cost := count * facts.price) > world.money:
            reason = f"{count} {name} would cost ¥{cost:,}, and there is only ¥{world.money:,}"
            raise Refused(reason, PROGRESS)
        if count > room_for(site, self.item):
            raise Refused(f"the bag has no room for {count} {name}", (*PROGRESS, "teach"))
        return moves

    def advance(self, site: Worksite) -> None:
        reach.prepare(site, self.check(site))
        site.get_ready()
        shop = enter_shop(site, [self.item])
        before = site.world.whole_bag[self.item]  # the way here may have used some
        shop.buy(self.item, self._left(site))
        site.menus.close()
        if not (bought := site.world.whole_bag[self.item] - before):
            raise Stalled("the clerk sold nothing")
        site.notes["bought"] += bought

    def result(self, site: Worksite) -> str:
        world, name = site.world, spelt(site.tables.item(self.item).name)
        return f"the bag has {world.whole_bag[self.item]} {name}, and ¥{world.money:,} is left"

    def _left(self, site: Worksite) -> int:
        return self.count - site.notes.setdefault("bought", 0)


def seller(items: Collection[int]) -> Target:
    """Market stalls and the herb shop count too, though their keepers do not dress as clerks."""
    return targets.anyone(lambda land, p: any(i in items for i in land.state.then(p.script).stock))


def enter_shop(site: Worksite, items: Collection[int]) -> Shop:
    site.walker.visit(seller(items), settle=False)
    return Shop(site.menus)


def room_for(site: Worksite, item: int) -> int:
    pocket = site.tables.item(item).pocket
    held = read_pocket(site.menus.emulator, pocket)
    stacks = [count for kind, count in held if kind == item]
    empty = 0 if stacks and pocket == _MACHINE_POCKET else at.POCKETS[pocket][1] - len(held)
    return LARGEST_STACK * (len(stacks) + empty) - sum(stacks)
