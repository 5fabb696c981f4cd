"""Side goals, which save more time than they take: the Mach Bike, and a legend to take over."""

from pokeai.emerald import story
from pokeai.emerald.deciding import care, errands, recruiting, training
from pokeai.emerald.deciding.errands import ANY_DISTANCE, FAR, NEAR
from pokeai.emerald.deciding.steps import CloseMenus, PickUp, Pursue, Register, Steps
from pokeai.emerald.deciding.world import World
from pokeai.emerald.state.bag import Item
from pokeai.emerald.state.pokemon import average_pokemon

_BADGES_TO_SEEK_THE_BALL = 6  # Aqua's hideout, which has one, comes next
_CATCHING = 2500  # frames: the battle, the Pokédex, teaching it and flying back


def get_bike(world: World) -> Steps:
    """A player's game keeps the key items that it has, and what SELECT does."""

    def register(world: World) -> Steps:
        if not world.bag[Item.MACH_BIKE] or world.registered_item == Item.MACH_BIKE:
            return []
        return [Register(Item.MACH_BIKE), CloseMenus()]

    if world.keepsakes.has_team:
        return []
    is_near = world.near.frames_to(story.MACH_BIKE, NEAR) is not None
    return [Pursue(story.MACH_BIKE), register] if is_near else register(world)


def get_master_ball(world: World, within: int) -> Steps:
    """Ahead of need, while the story passes by it."""
    return _fetch_ball(world, within) if world.badges == _BADGES_TO_SEEK_THE_BALL else []


def _fetch_ball(world: World, within: int) -> Steps:
    ball = frozenset({Item.MASTER_BALL})
    if world.keepsakes.has_team or world.bag[Item.MASTER_BALL]:
        return []
    return [PickUp(ball)] if world.near.has_item(ball, within) else []


def catch_legend(world: World) -> Steps:
    """If the trip is shorter than training the carrier up to the legend's strength would be."""
    if (
        world.keepsakes.has_team
        or (frames := world.near.frames_to(story.LEGEND, ANY_DISTANCE)) is None
    ):
        return []
    if not (wild := world.near.wild_of(story.LEGEND)):
        return []
    movesets, carrier = world.movesets, world.carrier
    aim = movesets.strength(average_pokemon(*wild, world.tables))
    while carrier.level < 100 and movesets.strength(carrier) < aim:
        carrier = movesets.grown(carrier, carrier.level + 1)
    training_frames = training.frames_to_reach(world, carrier.level, training.usual_rate(world))
    if (saving := int(training_frames) - frames - _CATCHING) <= 0:
        return []

    def catch(world: World) -> Steps:
        if not world.bag[Item.MASTER_BALL]:  # any other ball would take a hundred throws
            return []
        settle_in = care.study, care.lead_with_carrier, CloseMenus()
        return [recruiting.make_room, errands.recover, Pursue(story.LEGEND), *settle_in]

    return [*_fetch_ball(world, within=min(saving // 2, 3 * FAR)), catch]
