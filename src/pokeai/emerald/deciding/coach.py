"""Getting ready for a hard fight: as much shopping, training and rest as the odds demand."""

from dataclasses import replace
from functools import partial

from pokeai.emerald.deciding import care, errands
from pokeai.emerald.deciding.errands import ANY_DISTANCE, FAR
from pokeai.emerald.deciding.steps import Buy, CloseMenus, Steps, Try
from pokeai.emerald.deciding.training import chance, gain_level, lacks_partner
from pokeai.emerald.deciding.world import World
from pokeai.emerald.story import Goal
from pokeai.emerald.strategy import supplies

_MOST_LEVELS_AHEAD = 25  # of the foe's best: past that, training is not the answer
# By badges. A loss costs half of an ever fuller purse, and the League will need the levels anyway.
_GOOD_ODDS = (0.6, 0.65, 0.65, 0.65, 0.6, 0.75, 0.85, 0.85, 0.85)
_GOOD_GAUNTLET_ODDS = 0.4
_FAIR_ODDS = 0.45  # enough, if three more levels would hardly raise them
# What each must add to the odds.
_WORTH_MEDICINE, _WORTH_A_TRIP, _WORTH_A_REST = 0.03, 0.08, 0.1


def rested(world: World, levels: int = 0) -> World:
    """The world after a visit to a Pokémon Center, and that many more levels."""
    grown = (world.movesets.grown(p, min(p.level + levels, 100)) for p in world.party)
    return replace(world, party=tuple(grown))


def answer_losses(world: World, goal: Goal) -> Steps:
    if world.carrier.level >= world.least_level:
        return []
    return gain_level(world, "after a loss", goal.trainers, [partial(answer_losses, goal=goal)])


def rest(world: World, goal: Goal) -> Steps:
    """Medicine if it betters the odds, and a Pokémon Center if that does much more."""
    trainers = goal.trainers
    best = chance(rested(world), trainers)

    def visit_center(world: World) -> Steps:
        if (
            goal.is_gauntlet
            or chance(world, trainers) < best - _WORTH_A_REST
            or lacks_partner(world, trainers)
        ):
            return errands.heal(world, ANY_DISTANCE)
        return []

    if chance(world, trainers) < best - _WORTH_MEDICINE:
        return [partial(care.mend, share=0.8), CloseMenus(), visit_center]
    return visit_center(world)


def train(world: World, goal: Goal) -> Steps:
    """Until the odds are good enough, buys what betters them, fetches a TM, or gains a level."""
    trainers, again = goal.trainers, partial(train, goal=goal)
    odds = chance(rested(world), trainers)
    best_foe = max(foe.level for t in trainers for foe in world.tables.trainer(t).team)
    most = min(best_foe + _MOST_LEVELS_AHEAD, 100)
    enough = _GOOD_GAUNTLET_ODDS if goal.is_gauntlet else _GOOD_ODDS[world.badges]
    if odds >= enough or world.carrier.level >= most:
        return []

    def fetch(now: World) -> Steps:
        if now.bag != world.bag:
            return [again]
        trip = Try("fetch", partial(errands.fetch_machine, within=FAR))
        return [trip, partial(grow, moves=now.carrier.moves)]

    def grow(now: World, moves: tuple[int, ...]) -> Steps:
        if now.carrier.moves != moves:
            return [again]
        # Levels are no answer to the likes of Perish Song, and helpers may be.
        if odds >= _FAIR_ODDS and chance(rested(now, levels=3), trainers) < odds + _WORTH_A_TRIP:
            return []
        return gain_level(now, f"with odds of {odds:.0%}", trainers, [again])

    return [*_arm(world, goal, odds + _WORTH_A_TRIP), fetch]


def _arm(world: World, goal: Goal, odds: float) -> Steps:
    """Goes to the nearest shop whose goods would bring the odds up to those."""
    needs = [*supplies.arms(world.carrier, care.boosts(world))]
    for stock in world.near.stocks(FAR):
        basket = errands.basket(world, needs, stock).items
        armed = replace(rested(world), whole_bag=world.whole_bag + basket)
        if basket and chance(armed, goal.trainers) >= odds:
            return [Buy(stock, basket)]
    return []
