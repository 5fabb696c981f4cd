"""Getting ready for a hard fight: whatever shopping, training and rest saves more than it takes.

All is costed in frames. A fight's risk is the time that the losses before a win can be expected to
take, so poor odds are put up with where levels are dear, and good ones bettered where they are not.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pokeai.emerald import story
from pokeai.emerald.cartridge.tables import LEADERS
from pokeai.emerald.deciding import care, errands, training
from pokeai.emerald.deciding.errands import ANY_DISTANCE, FAR, NEAR
from pokeai.emerald.deciding.steps import Buy, CloseMenus, SetPace, Spar, Steps, Try
from pokeai.emerald.deciding.training import chance, gain_level, lacks_partner
from pokeai.emerald.deciding.world import World
from pokeai.emerald.story import Goal
from pokeai.emerald.strategy import supplies

_MOST_LEVELS_AHEAD = 25  # of the foe's best: past that, training is not the answer
_LEVELS_WEIGHED = (1, 2, 4, 7, 12)
# In frames. A loss takes the fight, the items used in it, the way back and half of the purse.
_A_LOSS, _A_HARD_FOE, _A_PURCHASE = 9000, 3500, 1500
_A_COIN = 0.4  # what money is worth: it buys Repels, and the X items for later fights
_A_FULL_PURSE = 20_000  # more is of little use
_WARINESS = 1.5  # as a power of the odds: the cartridge's trainers play better than the playouts'
_LEAST_ODDS = 0.02  # which the playouts cannot tell from none
_HOPELESS = 0.15  # below it, a level is gained even if the playouts see no good in it
_OF_LATER_USE = 0.4  # the share of training that a later fight would have called for anyway
_FORCED_FIGHTS_A_GOAL = 1.2
_BESIDE_THE_WAY = 250  # frames
_ON_COURSE, _WORTH_A_NEAR_BED = 0.8, 0.95  # odds
# What each must add to the odds.
_WORTH_MEDICINE, _WORTH_A_REST = 0.03, 0.1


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
        if best < _WORTH_A_NEAR_BED and not world.near.wakes_within(2 * NEAR):
            return errands.heal(world, NEAR)  # so that a blackout does not lead far away
        return []

    if chance(world, trainers) < best - _WORTH_MEDICINE:
        return [partial(care.mend, share=0.8), CloseMenus(), visit_center]
    return visit_center(world)


def set_pace(world: World) -> Steps:
    """Looks ahead to the next gym, with the experience that the story will bring by then."""
    carrier, n_goals = world.carrier, story.goals_before_badge(world.goal)
    if not n_goals or all(world.badge_flags):
        return [SetPace()]
    gain = n_goals * _FORCED_FIGHTS_A_GOAL * training.usual_fight(world)
    levels = sum(
        world.tables.experience_at(carrier.species, level) <= carrier.experience + gain
        for level in range(carrier.level + 1, 101)
    )
    needs = [*supplies.arms(carrier, care.boosts(world))]
    bought = errands.basket(world, needs, [item for need in needs for item in need.kinds]).items
    then = replace(rested(world, levels), whole_bag=world.whole_bag + bought)
    leader = LEADERS[list(world.badge_flags).index(False)]
    is_behind = chance(then, [leader]) < _ON_COURSE
    return [SetPace(training.worth_a_fight(world)) if is_behind else SetPace()]


def spar_in_passing(world: World) -> Steps:
    """A trainer beside the way is the cheapest experience there is."""
    wanted = world.wanted_trainers - world.spent
    for trainer in world.near.trainers(_BESIDE_THE_WAY) if wanted else ():
        if trainer in wanted and training.is_safe(world, trainer):
            return [Spar(trainer), set_pace, errands.recover, spar_in_passing]
    return []


def risk(world: World, trainers: Sequence[int]) -> float:
    """The frames that are expected to go on losses."""
    odds = max(chance(world, trainers) ** _WARINESS, _LEAST_ODDS)
    n_foes = sum(len(world.tables.trainer(trainer).team) for trainer in trainers)
    a_loss = _A_LOSS + _A_HARD_FOE * n_foes + _A_COIN * min(world.money, _A_FULL_PURSE) / 2
    return a_loss * (1 - odds) / odds


def train(world: World, goal: Goal) -> Steps:
    """Buys what betters the odds, fetches a TM, or gains a level, for as long as that pays."""
    trainers, again = goal.trainers, partial(train, goal=goal)
    at_stake = risk(rested(world), trainers)
    best_foe = max(foe.level for t in trainers for foe in world.tables.trainer(t).team)
    if at_stake < _A_PURCHASE or world.carrier.level >= min(best_foe + _MOST_LEVELS_AHEAD, 100):
        return []

    def fetch(now: World) -> Steps:
        if now.bag != world.bag:
            return [again]
        trip = Try("fetch", partial(errands.fetch_machine, within=min(FAR, int(at_stake / 4))))
        return [trip, partial(grow, moves=now.carrier.moves)]

    def grow(now: World, moves: tuple[int, ...]) -> Steps:
        if now.carrier.moves != moves:
            return [again]
        odds = chance(rested(now), trainers)
        if odds >= _HOPELESS and not _training_pays(now, goal):
            return []
        return gain_level(now, f"with odds of {odds:.0%}", trainers, [again])

    return [*_arm(world, goal, at_stake), fetch]


def _training_pays(world: World, goal: Goal) -> bool:
    if not (best := training.best_training(world, goal.trainers)):
        return False
    at_stake = risk(rested(world), goal.trainers)
    share = 1 if goal.is_gauntlet else 1 - _OF_LATER_USE
    for levels in _LEVELS_WEIGHED:
        level = min(world.carrier.level + levels, 100)
        frames = share * training.frames_to_reach(world, level, rate=best[1])
        if frames < at_stake and frames + risk(rested(world, levels), goal.trainers) < at_stake:
            return True
    return False


def _arm(world: World, goal: Goal, at_stake: float) -> Steps:
    """Buys the basket that saves most over its price and the trip. Near shops are tried first."""
    boosts, fresh = care.boosts(world), rested(world)
    for within, trip in ((NEAR, _A_PURCHASE), (FAR, FAR)):
        for stock in world.near.stocks(within) if trip < at_stake else ():
            offers: list[tuple[float, Buy]] = []
            for rounds in range(1, supplies.ROUNDS_OF_ARMS + 1):
                needs = [*supplies.arms(world.carrier, boosts, rounds)]
                basket = errands.basket(world, needs, stock).items
                price = sum(world.tables.item(item).price * n for item, n in basket.items())
                if basket and (outlay := trip + _A_COIN * price) < at_stake:
                    armed = replace(fresh, whole_bag=world.whole_bag + basket)
                    offers.append(
                        (
                            outlay + risk(armed, goal.trainers),
                            errands.purchase(world, stock, basket),
                        )
                    )
            if offers and (best := min(offers, key=lambda offer: offer[0]))[0] < at_stake:
                return [best[1]]
    return []
