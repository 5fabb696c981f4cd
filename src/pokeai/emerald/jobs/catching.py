"""The job of catching a Pokémon: the quickest place to meet it, the balls, and the battle."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from pokeai.emerald.cartridge import addresses as at
from pokeai.emerald.cartridge.tables import FieldMove, Tables
from pokeai.emerald.input import fishing
from pokeai.emerald.input.scenes import YES
from pokeai.emerald.jobs import blows, names, reach
from pokeai.emerald.jobs.habitats import ROAMERS, RODS, SELF_DESTRUCTING, Way, habitats, haunts
from pokeai.emerald.jobs.job import PROGRESS, Job, Refused
from pokeai.emerald.jobs.party import PC_SIZE, owned, whereabouts
from pokeai.emerald.jobs.trips import enter_shop, seller
from pokeai.emerald.jobs.worksite import Worksite
from pokeai.emerald.situation import SAFARI_BALL, Choice, Fight, Kind, Run, Situation, Use
from pokeai.emerald.state.bag import BALLS, Item
from pokeai.emerald.state.pokemon import PARTY_SIZE
from pokeai.emerald.strategy import rarities
from pokeai.emerald.strategy.keepsakes import Keepsakes
from pokeai.emerald.stuck import Stuck
from pokeai.emerald.travel.routes import Target

# Frames to meet one Pokémon and leave it. One that will not come again is spared for a short hunt.
_FRAMES = dict.fromkeys(Way, 1100) | dict.fromkeys(RODS, 2200)
_FRAMES |= {Way.ROCK_SMASH: 3000, Way.FIXED: 30_000}
_TRIES_A_MEETING = 10  # at the worst, as with rocks
_PATIENCE = 15  # times the expected wait: bad luck outlasts it once in three million
_SHOP_BALLS = (Item.POKE_BALL, Item.GREAT_BALL, Item.ULTRA_BALL)  # most catches for the money first
_MOST_BALLS = 99
# The chance that the balls must have between them: to set out with no more, and after shopping.
_ODDS, _ONE_TIME_ODDS = (0.5, 0.8), (0.95, 0.95)
_GOOD_THROW, _LAST_WEAKENING_TURN = 0.4, 6
_SLEEP, _PARALYSIS, _FALSE_SWIPE = 1, 67, 101  # effects of moves


class Hunt(NamedTuple):
    way: Way
    place: int
    share: float


@dataclass(frozen=True)
class Catch(Job):
    species: int

    @property
    def deeds(self) -> set[str]:
        return {self.verb, f"catch {self.species}"}

    def is_done(self, site: Worksite) -> bool:
        return bool(owned(site, self.species))

    def check(self, site: Worksite) -> Hunt | list[reach.Need]:
        """Where to hunt, or else what will open a place."""
        world, name = site.world, site.name(self.species)
        homes = habitats(self.species, site.walker.atlas, site.tables)
        number = site.tables.species(self.species).number
        if number in ROAMERS and not homes:
            raise Refused(f"{name} roams and flees at once, so the agent does not hunt it")
        if not homes:
            raise Refused(f"{name} does not live in the wild in this game")
        plan = self._quickest(site, homes) or self._needs(site, homes)
        if len(world.party) == PARTY_SIZE and len(world.near.boxes()) == PC_SIZE:
            raise Refused("the party and every box of the PC are full")
        is_fixed = plan.way is Way.FIXED if isinstance(plan, Hunt) else [*homes] == [Way.FIXED]
        if is_fixed and number in SELF_DESTRUCTING and world.keepsakes.has_team:
            raise Refused(
                f"{name} can be met only once and may blow itself up, so it takes --free-hand"
            )
        places = [plan.place] if isinstance(plan, Hunt) else [p for m in homes.values() for p in m]
        if not all(map(reach.is_in_safari, places)):  # which has balls of its own
            self._check_balls(site, is_fixed)
        return plan

    def advance(self, site: Worksite) -> None:
        hunt = self.check(site)
        if not isinstance(hunt, Hunt):
            reach.prepare(site, hunt)
            return
        is_fixed = hunt.way is Way.FIXED
        throw = partial(
            go_for,
            tables=site.tables,
            species=self.species,
            is_one_time=is_fixed,
            keepsakes=site.world.keepsakes,
        )
        # One may be met on the way to the hunting ground.
        site.team.intent = lambda situation: None if self.is_done(site) else throw(situation)
        site.get_ready()
        if hunt.way in RODS:
            reach.prepare(site, [RODS[hunt.way]])
        is_safari = reach.is_in_safari(hunt.place)
        if not is_safari:
            self._stock_up(site, is_fixed)
        site.wants_wilds = not is_fixed
        target = self._haunts(site, hunt.way, [hunt.place])
        for _ in range(math.ceil(_TRIES_A_MEETING * _PATIENCE / hunt.share)):
            has_balls = (
                reach.can_pay_fare(site) if is_safari else self._chance(site, site.world.bag)
            )
            if self.is_done(site) or not (is_fixed or has_balls):
                return
            site.get_ready()
            site.allow_an_hour()
            _meet(site, hunt, target)
            if is_fixed and not self.is_done(site):
                raise Stuck(f"no ball held {site.name(self.species)}, and the battle is over")
        raise Stuck(f"no {site.name(self.species)} was caught {names.at(hunt.place)}")

    def result(self, site: Worksite) -> str:
        return whereabouts(site, owned(site, self.species)[0])

    def _haunts(self, site: Worksite, way: Way, places: list[int]) -> Target:
        emulator = site.menus.emulator
        trend = emulator.u16(emulator.u32(at.SAVE_BLOCK_1_POINTER) + at.TREND_SEED_OFFSET)
        return haunts(self.species, way, places, trend)

    def _quickest(self, site: Worksite, homes: dict[Way, dict[int, float]]) -> Hunt | None:
        walker = site.walker
        least: int | None = None
        can_pay = reach.can_pay_fare(site)
        best = None
        for way, shares in homes.items():
            detour: int | None = 0
            if (
                way is Way.ROCK_SMASH
                and FieldMove.ROCK_SMASH not in walker.planner.region.abilities
            ):
                continue
            if way in RODS and not RODS[way].is_had(site):
                detour = walker.frames_until(RODS[way].giver, least)
            if detour is None:
                continue
            floor = detour + _FRAMES[way] / max(shares.values())
            for frames, (terrain, _, _), _ in walker.planner.matches(
                self._haunts(site, way, [*shares]), least
            ):
                if least is not None and frames + floor >= least:
                    break
                if reach.is_in_safari(terrain.place) and not can_pay:
                    continue
                share = shares[terrain.place]
                cost = round(frames + detour + _FRAMES[way] / share)
                if least is None or cost < least:
                    least, best = cost, Hunt(way, terrain.place, share)
        return best

    def _needs(self, site: Worksite, homes: dict[Way, dict[int, float]]) -> list[reach.Need]:
        """Raises the refusal that the player can do most about."""
        refusals = []
        for way, shares in homes.items():
            try:
                return self._open(site, way, [*shares])
            except Refused as refusal:
                refusals.append(refusal)
        raise max(refusals, key=lambda refusal: len(refusal.remedies))

    def _open(self, site: Worksite, way: Way, places: list[int]) -> list[reach.Need]:
        name, target = site.name(self.species), self._haunts(site, way, places)
        is_left = reach.find(site, target, places) or any(map(reach.why_apart, places))
        if way is Way.FIXED and not is_left:
            raise Refused(f"{name} is not to be seen {names.at(places[0])} now", PROGRESS)
        uses = [FieldMove.ROCK_SMASH] if way is Way.ROCK_SMASH else []
        lives = {Way.ROCK_SMASH: "lives under rocks", Way.SURFING: "lives in the water"}
        moves = reach.require(site, target, f"{name} {lives.get(way, 'lives')}", places, uses)
        return moves + (reach.require_gift(site, RODS[way], name) if way in RODS else [])

    def _chance(self, site: Worksite, bag: Counter[int]) -> float:
        return rarities.catch_chance(site.tables.species(self.species), bag)

    def _check_balls(self, site: Worksite, is_fixed: bool) -> None:
        world, name = site.world, site.name(self.species)
        bag, least = world.bag.copy(), rarities.FAIR_CHANCE if is_fixed else 0
        if self._chance(site, bag) > least or (is_fixed and bag[Item.MASTER_BALL]):
            return
        if site.walker.destination(seller(_SHOP_BALLS)) is None:
            raise Refused(
                f"there are too few balls for {name}, and no shop sells any yet", PROGRESS
            )
        price = site.tables.item(Item.POKE_BALL).price
        bag[Item.POKE_BALL] += min(world.money // price, _MOST_BALLS)
        if (chance := self._chance(site, bag)) <= least:
            reason = (
                f"{name} can be met only once, and the balls to be had give a {chance:.0%} chance"
                if is_fixed
                else f"there are no balls, and ¥{world.money:,} buys none"
            )
            raise Refused(reason, (*PROGRESS, "buy"))

    def _stock_up(self, site: Worksite, is_fixed: bool) -> None:
        enough, wanted = _ONE_TIME_ODDS if is_fixed else _ODDS
        world = site.world
        if self._chance(site, world.bag) >= enough or (is_fixed and world.bag[Item.MASTER_BALL]):
            return
        kinds = [kind for kind in _SHOP_BALLS if site.tables.item(kind).price <= world.money]
        if not kinds or site.walker.destination(seller(kinds)) is None:
            return
        shop = enter_shop(site, kinds)
        ball, bag = next(kind for kind in kinds if kind in shop.stock), site.world.bag
        counts = (
            n for n in range(_MOST_BALLS) if self._chance(site, bag + Counter({ball: n})) >= wanted
        )
        shop.buy(ball, next(counts, _MOST_BALLS))
        site.menus.close()


def _meet(site: Worksite, hunt: Hunt, target: Target) -> None:
    """One try for a wild battle, which is played if it comes."""
    walker = site.walker
    if hunt.way in RODS:
        if walker.face(target):
            fishing.cast(site.menus, RODS[hunt.way].item)
        walker.settle()
    elif hunt.way in (Way.ROCK_SMASH, Way.FIXED):
        walker.visit(target, [YES])
    else:
        walker.pace(hunt.place, hunt.way is Way.SURFING)


def go_for(
    situation: Situation, tables: Tables, species: int, is_one_time: bool, keepsakes: Keepsakes
) -> Choice | None:
    """Weakens the quarry with blows that cannot fell it, until a ball has a good chance."""
    if situation.must_switch or situation.kind & (Kind.TRAINER | Kind.TUTORIAL):
        return None
    own, wild = situation.active.pokemon, situation.opponents[1].pokemon
    if Kind.SAFARI in situation.kind:
        return Use(SAFARI_BALL) if wild.species == species else Run()
    bag = keepsakes.spendable(situation.bag)
    balls = [ball for ball in BALLS if bag[ball] and Use(ball) not in situation.refused]
    if wild.species != species or not balls or (4 * own.hp < own.max_hp and not is_one_time):
        return None
    facts, may_part = tables.species(species), rarities.may_part(wild, tables)
    if may_part and is_one_time and bag[Item.MASTER_BALL]:  # which only a free hand may spend
        return Use(Item.MASTER_BALL)
    for ball in reversed(balls):  # the cheapest that will do
        if rarities.catch_chance(facts, Counter([ball]), wild) >= _GOOD_THROW:
            return Use(ball)
    if situation.turn <= _LAST_WEAKENING_TURN and not may_part:
        slot = _weakening(situation, tables, is_one_time)
        if slot is not None and Fight(slot) in situation.choices():
            return Fight(slot)
    return Use(balls[0])


def _weakening(situation: Situation, tables: Tables, is_one_time: bool) -> int | None:
    own, wild = situation.active.pokemon, situation.opponents[1].pokemon
    effects = [tables.move(move).effect for move in own.moves]
    safe = {
        slot: blow.least
        for slot, blow in blows.ours(situation, tables).items()
        if 10 * min(blow.least, wild.hp - 1) >= wild.max_hp
        if effects[slot] == _FALSE_SWIPE or (blow.critical if is_one_time else blow.most) < wild.hp
    }
    if safe:
        return max(safe, key=safe.__getitem__)
    numbing = (
        i for i, effect in enumerate(effects) if effect in (_SLEEP, _PARALYSIS) and own.pp[i]
    )
    return None if wild.status else next(numbing, None)
