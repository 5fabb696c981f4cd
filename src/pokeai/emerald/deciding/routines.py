"""What the team does before a goal, on the way to it, just short of its fight, and at the end."""

from functools import partial

from pokeai.emerald.cartridge.tables import FieldMove
from pokeai.emerald.deciding import care, coach, errands, recruiting, shortcuts, training
from pokeai.emerald.deciding.errands import ANY_DISTANCE, FAR, NEAR
from pokeai.emerald.deciding.steps import CloseMenus, SetOptions, Steps, Tell, Try
from pokeai.emerald.deciding.world import World
from pokeai.emerald.story import BADGES, Goal

_SET_OUT: Steps = (care.lead_with_carrier, CloseMenus())


def prepare(world: World, goal: Goal) -> Steps:
    """Before setting out for a goal: field moves, TMs, and supplies that are close by."""
    if not world.party:
        return []
    if goal.is_sealed:
        revive = partial(care.revive_helpers, keep=2)
        return [partial(care.mend, share=0.9), revive, care.restore_pp, *_SET_OUT]
    return [
        care.study,
        care.equip,
        CloseMenus(),
        partial(recruiting.learn_moves_for, goal=goal),
        Try("fly", partial(recruiting.learn_field_move, move=FieldMove.FLY)),
        Try("bike", shortcuts.get_bike),
        Try("ball", partial(shortcuts.get_master_ball, within=FAR)),
        Try("legend", shortcuts.catch_legend),
        Try("gather", errands.gather),
        Try("shop", partial(errands.restock, within=NEAR)),
        coach.set_pace,
        _top_up_pp,
        _move_bed,
        partial(coach.answer_losses, goal=goal),
        errands.recover,
        *_SET_OUT,
    ]


def _top_up_pp(world: World) -> Steps:
    return errands.heal(world, NEAR) if care.stamina(world) < 0.55 else []


def _move_bed(world: World) -> Steps:
    """A Center beside the way is worth a visit while a blackout would lead far back."""
    trip = errands.heal(world, NEAR // 2)
    return trip if trip and world.badges and not world.near.wakes_within(3 * NEAR // 2) else []


def tend(world: World) -> Steps:
    """After a battle on the way, or on meeting wild Pokémon."""
    if not world.party:
        return []
    return [
        Try("gather", errands.gather),
        Try("ball", partial(shortcuts.get_master_ball, within=NEAR)),
        errands.recover,
        _mend_for_a_leader,
        Try("spar", coach.spar_in_passing),
        care.repel,
        CloseMenus(),
        *_SET_OUT,
    ]


def _mend_for_a_leader(world: World) -> Steps:
    """A gym's own trainers come after the last rest."""
    return care.mend(world, 0.8) if world.goal in BADGES and world.near.in_gym() else []


def first_aid(world: World) -> Steps:
    """Errands have battles of their own, after which the bag must do."""

    def last_ether(world: World) -> Steps:
        return care.restore_pp(world, most=1) if care.stamina(world) < 0.05 else []

    return [*care.mend(world, 0.4), last_ether, care.lead_with_carrier, care.repel, CloseMenus()]


def brace(world: World, goal: Goal) -> Steps:
    """Just short of a goal's fight: shops, trains and heals as far as the odds demand."""
    if goal.is_sealed or not world.party:
        return []

    def tell_odds(world: World) -> Steps:
        return [Tell(f"odds of {training.chance(world, goal.trainers):.0%} for “{goal.name}”")]

    shop = partial(errands.restock, within=ANY_DISTANCE, for_gauntlet=True)
    shopping = [shop] if goal.is_gauntlet else []
    return [
        *recruiting.find_partner(world, goal.trainers),
        *shopping,
        partial(coach.train, goal=goal),
        *shopping,  # with the prize money
        partial(coach.rest, goal=goal),
        tell_odds,
        *_SET_OUT,
    ]


def tidy_up(world: World) -> Steps:
    """Puts the party's order and the options back as the player had them."""
    options = world.keepsakes.options
    reset = [] if options is None else [SetOptions(options)]
    return [*care.restore_order(world), *reset, CloseMenus()]
