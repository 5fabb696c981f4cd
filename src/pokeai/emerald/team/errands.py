"""The team's trips: to a Pokémon Center, a shop or a PC, and out to catch or to train."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cached_property, partial

from pokeai.emerald.cartridge import tiles
from pokeai.emerald.cartridge.maps import Template
from pokeai.emerald.cartridge.tables import Encounter
from pokeai.emerald.input import pc
from pokeai.emerald.input.menus import Menus
from pokeai.emerald.input.shop import Shop
from pokeai.emerald.state.bag import BALLS, read_money
from pokeai.emerald.state.pokemon import PARTY_SIZE, Pokemon, read_boxes
from pokeai.emerald.strategy import roster, supplies
from pokeai.emerald.strategy.keepsakes import Keepsakes
from pokeai.emerald.strategy.supplies import Basket, Need
from pokeai.emerald.team.care import Care
from pokeai.emerald.travel import targets
from pokeai.emerald.travel.terrain import Terrain
from pokeai.emerald.travel.walker import Walker

Spot = tuple[int, bool]  # a map, and whether its water is meant

# In frames.
NEAR, FAR, ANY_DISTANCE = 1200, 4000, 40_000
_WILD_BATTLE, _TRAINER_GREETING, _TRAINER_POKEMON, _STEP = 1100, 900, 750, 12


class Errands:
    def __init__(self, menus: Menus, care: Care, keepsakes: Keepsakes) -> None:
        self._keepsakes = keepsakes
        self._menus, self._care, self._tables = menus, care, menus.tables
        #: The name of the story's goal that the errands serve.
        self.goal = ""
        self._dropped: set[tuple[str, str]] = set()
        self._spent: set[Spot | int] = set()  # trainers tried, and grass where something went wrong

    def heal(self, walker: Walker, within: int) -> bool:
        if is_in_reach := walker.frames_until(targets.nurse(), within) is not None:
            walker.heal()
        return is_in_reach

    def recover(self, walker: Walker) -> None:
        """The worse the carrier's state, the further it is worth walking to a Center."""
        care = self._care

        def need() -> float:
            carrier = care.carrier
            ailing = 0.55 if carrier.status else 0.0
            return max(1 - carrier.hp / carrier.max_hp, 1 - care.stamina(), ailing)

        if need() > 0.4 and self.heal(walker, NEAR // 2):
            return
        if care.stamina() < 0.35 and self.heal(walker, 2 * NEAR):
            return
        care.mend(0.55)
        self._menus.close()
        if need() > 0.5:
            self.heal(walker, ANY_DISTANCE if need() > 0.85 else FAR if need() > 0.7 else NEAR)

    def fetch_machine(self, walker: Walker, within: int) -> bool:
        """Fetches a TM from the ground, and says whether the carrier learnt from it."""
        moves, wanted = self._care.carrier.moves, self._care.useful_machines()
        if wanted and walker.pick_up(wanted, within):
            self._care.study()
            self._menus.close()
        return self._care.carrier.moves != moves

    def attempt(self, name: str, errand: Callable[[], object]) -> object:
        """An errand that can be done without is dropped, until the next goal, once it fails."""
        if (self.goal, name) in self._dropped:
            return None
        self._dropped.add((self.goal, name))
        result = errand()
        self._dropped.remove((self.goal, name))
        return result

    def shop(self, walker: Walker, wanted: Collection[Need], within: int) -> None:
        """Makes one list for all the shops in reach, so that the first does not take every coin."""
        if not self.basket(wanted, [item for need in wanted for item in need.kinds]).urgent:
            return
        stocks = walker.marts_near(within)
        items, urgent = self.basket(wanted, {item for stock in stocks for item in stock})
        for stock in stocks:
            if urgent.intersection(stock, items):
                self.buy(walker, stock, {item: items.pop(item) for item in stock if item in items})

    def basket(self, wanted: Collection[Need], stock: Collection[int]) -> Basket:
        money = read_money(self._menus.emulator)
        return supplies.basket(wanted, stock, self._care.bag, money, self._tables)

    def buy(self, walker: Walker, stock: list[int], items: Mapping[int, int]) -> bool:
        """Goes to the clerk who has that stock, and says whether anything was bought."""
        walker.visit(targets.anyone(partial(_sells, stock)), settle=False)
        shop, before = Shop(self._menus), self._care.bag
        for item in shop.stock:
            shop.buy(item, items.get(item, 0))
        self._menus.close()
        return self._care.bag != before

    def make_room(self, walker: Walker) -> None:
        party = self._menus.party()
        if len(party) == PARTY_SIZE:
            walker.use_pc()
            pc.deposit(self._menus, roster.most_spare(party, self._keepsakes))

    def withdraw_for(self, walker: Walker, move: int) -> bool:
        """Fetches a Pokémon that knows or can learn `move` from the PC, if one is there.

        Those that the player left there stay in their places.
        """
        keepsakes = self._keepsakes
        for (box, place), pokemon in self._boxes().items():
            if pokemon.personality in keepsakes.others:
                continue
            if move in pokemon.moves or roster.has_room_for(pokemon, move, self._tables, keepsakes):
                self.make_room(walker)
                walker.use_pc()
                pc.withdraw(self._menus, box, place)
                return True
        return False

    def reunite(self, walker: Walker) -> None:
        """Fetches the player's party back from the PC, where helpers go if they are in the way."""
        for (box, place), pokemon in self._boxes().items():
            party = [member.personality for member in self._menus.party()]
            if party.count(pokemon.personality) >= self._keepsakes.party.count(pokemon.personality):
                continue
            if len(party) == PARTY_SIZE:
                walker.use_pc()
                helper = next(p for p in reversed(party) if p not in self._keepsakes.party)
                pc.deposit(self._menus, party.index(helper))
            walker.use_pc()
            pc.withdraw(self._menus, box, place)

    def _boxes(self) -> dict[tuple[int, int], Pokemon]:
        return self._menus.whole(lambda: read_boxes(self._menus.emulator, self._tables))

    def hunt(self, walker: Walker, move: int, within: int) -> bool:
        """Has one wild battle where a pupil for `move` is soonest met. False if it cannot."""
        self.make_room(walker)
        if not supplies.first_owned(BALLS, self._care.bag):
            self.shop(walker, [Need(BALLS[::-1], 6, True), Need(BALLS, 1, True)], within)
            if not supplies.first_owned(BALLS, self._care.bag):
                return False
        costs = {}
        for spot, frames in self._spots_near(walker, within):
            slots = self._wilds[spot]
            chance = sum(
                slot.chance
                for slot in slots
                if roster.would_help(slot.species, {move}, self._tables)
            )
            if chance:
                costs[spot] = 2 * frames + (_WILD_BATTLE + _STEP * slots[0].steps) / chance
        if costs:
            walker.pace(*min(costs, key=costs.__getitem__))
        return bool(costs)

    def sparring(self, walker: Walker, is_safe: Callable[[int], bool]) -> Spot | int | None:
        """The trainer, or the wild Pokémon, that promise most experience for the time."""
        carrier = self._care.carrier
        # A walk is weighed against the next two levels.
        due = self._tables.experience_at(carrier.species, min(carrier.level + 2, 100))
        due = max(due - carrier.experience, 1)
        rates: dict[Spot | int, float] = {}
        for spot, frames in self._spots_near(walker, 2 * FAR):
            slots = self._wilds[spot]
            if max(slot.level for slot in slots) <= carrier.level:
                gain = sum(slot.chance * self._yield(slot.species, slot.level) for slot in slots)
                battles = due / gain
                rates[spot] = due / (2 * frames + battles * (_WILD_BATTLE + _STEP * slots[0].steps))
        for trainer, frames in walker.trainers_near(2 * FAR):
            team = self._tables.trainer(trainer).team
            # Half as much again from a trainer, and as much again in prize money.
            gain = 2 * sum(self._yield(member.species, member.level) for member in team)
            rates[trainer] = gain / (
                1.5 * frames + _TRAINER_GREETING + _TRAINER_POKEMON * len(team)
            )
        ranked = sorted((c for c in rates if c not in self._spent), key=lambda c: -rates[c])
        return next((c for c in ranked if isinstance(c, tuple) or is_safe(c)), None)

    def spar(self, walker: Walker, ground: Spot | int) -> None:
        """Has one battle."""
        self._spent.add(ground)
        if isinstance(ground, tuple):
            walker.pace(*ground)
            self._spent.remove(ground)
        else:
            walker.fight(ground)

    def _yield(self, species: int, level: int) -> float:
        return self._tables.species(species).experience_yield * level / 7

    @cached_property
    def _wilds(self) -> dict[Spot, list[Encounter]]:
        wilds = defaultdict(list)
        for encounter in self._tables.encounters:
            wilds[encounter.place, encounter.in_water].append(encounter)
        return dict(wilds)

    def _spots_near(self, walker: Walker, within: int) -> Iterable[tuple[Spot, int]]:
        found: dict[Spot, int] = {}
        for in_water, behaviours in ((False, tiles.GRASS), (True, tiles.WILD_WATER)):
            matches = walker.planner.matches(
                lambda terrain: (
                    targets.wilds(terrain.place, behaviours)(terrain)  # noqa: B023
                    if (terrain.place, in_water) in self._wilds  # noqa: B023
                    else {}
                ),
                within,
            )
            for frames, (terrain, _, _), _ in matches:
                found.setdefault((terrain.place, in_water), frames)
        return found.items()


def _sells(stock: list[int], terrain: Terrain, person: Template) -> bool:
    return terrain.stocks.get(person.local_id) == stock
