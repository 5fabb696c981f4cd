"""The story as data: what to do, in order, and how the game's flags show that it is done.

Each goal's prerequisites are the goals above it. People are given by their local id on the map,
and scenes by the variable that their tiles watch; how to get there is the planner's business.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

from pokeai.emerald.cartridge.flags import FIRST_BADGE_FLAG, FIRST_TRAINER_FLAG
from pokeai.emerald.cartridge.places import Place as P
from pokeai.emerald.cartridge.scripts import Facts, Forecast
from pokeai.emerald.cartridge.tables import LEADERS, FieldMove
from pokeai.emerald.input.scenes import YES
from pokeai.emerald.travel import targets
from pokeai.emerald.travel.routes import Target
from pokeai.emerald.travel.terrain import Terrain

BADGES = tuple(
    f"{name}-badge"
    for name in ("stone", "knuckle", "dynamo", "heat", "balance", "feather", "mind", "rain")
)
MILESTONES = ("starter", "pokedex", *BADGES, "hall-of-fame")


@dataclass(frozen=True)
class Done:
    """A flag is set, or a variable has reached a value; or else a later flag makes it needless."""

    number: int
    at_least: int = 0
    moot_after: tuple[int, ...] = ()

    def __call__(self, facts: Facts) -> bool:
        if any(map(facts.flag, self.moot_after)):
            return True
        return facts.var(self.number) >= self.at_least if self.at_least else facts.flag(self.number)


@dataclass(frozen=True)
class Goal:
    """With no person, scene or sign, the goal is to enter the map."""

    name: str
    is_done: Done
    place: int
    person: int | None = None
    scene: int | None = None
    sign: int | None = None
    answers: Sequence[int] = ()
    #: The field moves that the party should know, from this goal on.
    moves: tuple[int, ...] = ()
    #: Whom the goal fights. The agent reads these from the scripts unless they are given.
    trainers: tuple[int, ...] = ()
    #: Its trainers come one after another, and the goals that follow it are sealed.
    is_gauntlet: bool = False
    #: The door has shut behind the player, so there is no shop or Pokémon Center to go back to.
    is_sealed: bool = False
    #: The prerequisite of a side goal, which is pursued only if it saves more time than it takes.
    after: Done | None = None

    @property
    def target(self) -> Target:
        if self.person is not None:
            return targets.person(self.place, self.person)
        if self.scene is not None:
            return targets.trigger(self.place, self.scene)
        if self.sign is not None:
            return targets.sign(self.place, self.sign)
        return targets.anywhere_in(self.place)

    def foresee(self, terrain: Terrain) -> Forecast:
        """What the goal's script would do on that terrain."""
        scripts = [
            *(p.script for p in terrain.people if p.local_id == self.person),
            *(t.script for t in terrain.triggers if t.var == self.scene),
            *([] if self.sign is None else [terrain.map.signs[self.sign].script]),
            *(s for var, value, s in terrain.frame_scripts if terrain.state.var(var) == value),
            0,
        ]
        return terrain.state.then(scripts[0])


def _gym(number: int, place: int) -> Goal:
    won, leader = Done(FIRST_BADGE_FLAG + number - 1), LEADERS[number - 1]
    return Goal(BADGES[number - 1], won, place, person=1, trainers=(leader,))


def _normans_room(name: str, local_id: int, trainer: int) -> Goal:
    return Goal(name, Done(FIRST_TRAINER_FLAG + trainer), P.PETALBURG_CITY_GYM, local_id)


def _league_room(name: str, flag: int, place: int) -> Goal:
    return Goal(name, Done(flag), place, person=1, is_sealed=True)


# The variables that count the progress of a place's scenes.
_INTRO, _RIVAL, _PETALBURG_GYM, _WOODS, _RUSTBORO = 0x4092, 0x408D, 0x4085, 0x4098, 0x405A
_ROUTE110, _METEOR_FALLS, _INSTITUTE, _ROUTE119, _MT_PYRE = 0x4069, 0x40BF, 0x40B3, 0x4072, 0x40B9
_JAGGED_PASS, _SLATEPORT, _HARBOR, _MOSSDEEP = 0x40C8, 0x4058, 0x40A0, 0x405D
_SPACE_CENTER, _SEAFLOOR, _SOOTOPOLIS, _RAYQUAZA = 0x409F, 0x40A2, 0x405E, 0x40D7
_ROUTE101, _LAB, _SKY_PILLAR, _VICTORY_ROAD = 0x4060, 0x4084, 0x40CA, 0x40C3
_ROUTE121 = 0x4074
_LEAGUE = (261, 262, 263, 264, 335)

_, _, ROCK_SMASH, STRENGTH, SURF, FLY, DIVE, WATERFALL = FieldMove


def _opening(is_girl: bool) -> list[Goal]:
    houses = [
        (P.LITTLEROOT_TOWN_BRENDANS_HOUSE_1F, P.LITTLEROOT_TOWN_BRENDANS_HOUSE_2F, 15),
        (P.LITTLEROOT_TOWN_MAYS_HOUSE_1F, P.LITTLEROOT_TOWN_MAYS_HOUSE_2F, 16),
    ]
    (home, bedroom, _), (_, rivals_room, ball) = houses[::-1] if is_girl else houses
    return [
        Goal("arrive in the truck", Done(_INTRO, 1), P.INSIDE_OF_TRUCK, scene=_INTRO),
        Goal("move in", Done(_INTRO, 4), P.LITTLEROOT_TOWN),
        Goal("set the clock", Done(0x51), bedroom, sign=2),
        Goal("watch the television", Done(_INTRO, 7), home),
        Goal("meet the rival", Done(_RIVAL, 3), rivals_room, person=ball),
    ]


_ADVENTURE = [
    Goal("hear Birch call for help", Done(_ROUTE101, 2), P.ROUTE101),
    Goal("starter", Done(_LAB, 3), P.ROUTE101, person=3, answers=[YES]),
    Goal("beat the rival on Route 103", Done(0x82), P.ROUTE103, person=2),
    Goal("pokedex", Done(0x861), P.LITTLEROOT_TOWN_PROFESSOR_BIRCHS_LAB),
    Goal("help Wally catch a Pokémon", Done(_PETALBURG_GYM, 2), P.PETALBURG_CITY_GYM, person=1),
    Goal("save the researcher", Done(_WOODS, 1), P.PETALBURG_WOODS, scene=_WOODS),
    _gym(1, P.RUSTBORO_CITY_GYM),
    Goal("see the theft", Done(_RUSTBORO, 2), P.RUSTBORO_CITY, scene=_RUSTBORO),
    Goal("recover the goods", Done(0x8F), P.RUSTURF_TUNNEL, person=6),
    Goal("return the goods", Done(0xBC), P.RUSTBORO_CITY, scene=_RUSTBORO),
    Goal("learn to make a call", Done(_RUSTBORO, 7), P.RUSTBORO_CITY),
    Goal("deliver the letter", Done(0xBD), P.GRANITE_CAVE_STEVENS_ROOM, person=1),
    _gym(2, P.DEWFORD_TOWN_GYM),
    Goal("ask for Captain Stern", Done(0x94), P.SLATEPORT_CITY_STERNS_SHIPYARD_1F, person=1),
    Goal("deliver the goods", Done(0x95), P.SLATEPORT_CITY_OCEANIC_MUSEUM_2F, person=1),
    Goal("beat the rival on Route 110", Done(_ROUTE110, 1), P.ROUTE110, scene=_ROUTE110),
    Goal("get Rock Smash", Done(0x6B), P.MAUVILLE_CITY_HOUSE1, person=1),
    Goal("beat Wally in Mauville", Done(0xBE), P.MAUVILLE_CITY, person=6, answers=[YES]),
    _gym(3, P.MAUVILLE_CITY_GYM),
    Goal(
        "see the meteorite stolen",
        Done(0xCF),
        P.METEOR_FALLS_1F_1R,
        scene=_METEOR_FALLS,
        moves=(ROCK_SMASH,),
    ),
    Goal("get Strength", Done(0x6A), P.RUSTURF_TUNNEL, person=2),
    Goal("beat Maxie on Mt. Chimney", Done(0x8B), P.MT_CHIMNEY, person=2),
    _gym(4, P.LAVARIDGE_TOWN_GYM_1F),
    _normans_room("pass Norman's first room", 3, trainer=71),
    _normans_room("pass Norman's second room", 4, trainer=72),
    _normans_room("pass Norman's third room", 7, trainer=91),
    _gym(5, P.PETALBURG_CITY_GYM),
    Goal(
        "free the Weather Institute",
        Done(_INSTITUTE, 1),
        P.ROUTE119_WEATHER_INSTITUTE_2F,
        person=3,
        moves=(SURF,),
    ),
    Goal("beat the rival on Route 119", Done(_ROUTE119, 1), P.ROUTE119, scene=_ROUTE119),
    Goal("get the Devon Scope", Done(0x11D), P.ROUTE120, person=31, answers=[YES]),
    Goal("scare off Kecleon", Done(0x127), P.FORTREE_CITY, person=7),
    _gym(6, P.FORTREE_CITY_GYM),
    Goal("see Aqua set out", Done(_ROUTE121, 1), P.ROUTE121, scene=_ROUTE121),
    Goal("see Lilycove, to fly back to", Done(0x87B), P.LILYCOVE_CITY),
    Goal("climb Mt. Pyre", Done(0xD4), P.MT_PYRE_SUMMIT, scene=_MT_PYRE, moves=(FLY,)),
    Goal("open Magma's hideout", Done(_JAGGED_PASS, 2), P.JAGGED_PASS, scene=_JAGGED_PASS),
    Goal("beat Maxie in his hideout", Done(0x6F), P.MAGMA_HIDEOUT_4F, person=6, moves=(STRENGTH,)),
    Goal("hear Captain Stern", Done(_SLATEPORT, 2), P.SLATEPORT_CITY, person=11),
    Goal("see the submarine stolen", Done(0x61), P.SLATEPORT_CITY_HARBOR, scene=_HARBOR),
    Goal("beat Matt in Aqua's hideout", Done(0x70), P.AQUA_HIDEOUT_B2F, person=1),
    _gym(7, P.MOSSDEEP_CITY_GYM),
    Goal("see Magma arrive", Done(_MOSSDEEP, 2), P.MOSSDEEP_CITY, scene=_MOSSDEEP),
    Goal("beat the guard on the stairs", Done(0xBF), P.MOSSDEEP_CITY_SPACE_CENTER_1F, person=9),
    Goal("beat three grunts", Done(_SPACE_CENTER, 2), P.MOSSDEEP_CITY_SPACE_CENTER_2F),
    Goal(
        "fight beside Steven",
        Done(_SPACE_CENTER, 3),
        P.MOSSDEEP_CITY_SPACE_CENTER_2F,
        person=4,
        answers=[YES],
        trainers=(734, 514),
    ),
    Goal("get Dive", Done(0x7B), P.MOSSDEEP_CITY_STEVENS_HOUSE),
    Goal("beat Archie", Done(0x81), P.SEAFLOOR_CAVERN_ROOM9, scene=_SEAFLOOR, moves=(DIVE,)),
    Goal("see the legends clash", Done(_SOOTOPOLIS, 2), P.SOOTOPOLIS_CITY),
    Goal("follow Steven", Done(0x133), P.SOOTOPOLIS_CITY, person=7),
    Goal("name the Sky Pillar", Done(0x137), P.CAVE_OF_ORIGIN_B1F, person=1, answers=[2]),
    Goal("wake Rayquaza", Done(_RAYQUAZA, 1), P.SKY_PILLAR_TOP, scene=_RAYQUAZA),
    Goal("see Rayquaza come", Done(_SKY_PILLAR, 2), P.SOOTOPOLIS_CITY),
    Goal("hear Maxie", Done(0x135), P.SOOTOPOLIS_CITY, person=16),
    Goal("hear Archie", Done(0x134), P.SOOTOPOLIS_CITY, person=17),
    Goal("get Waterfall", Done(0x138), P.SOOTOPOLIS_CITY, person=18),
    _gym(8, P.SOOTOPOLIS_CITY_GYM_1F),
    Goal(
        "beat Wally on Victory Road",
        Done(0x7E),
        P.VICTORY_ROAD_1F,
        scene=_VICTORY_ROAD,
        moves=(WATERFALL,),
    ),
    Goal("show the badges", Done(0x107), P.EVER_GRANDE_CITY_POKEMON_LEAGUE_1F, person=3),
    Goal(
        "beat Sidney",
        Done(0x4FB),
        P.EVER_GRANDE_CITY_SIDNEYS_ROOM,
        person=1,
        trainers=_LEAGUE,
        is_gauntlet=True,
    ),
    _league_room("beat Phoebe", 0x4FC, P.EVER_GRANDE_CITY_PHOEBES_ROOM),
    _league_room("beat Glacia", 0x4FD, P.EVER_GRANDE_CITY_GLACIAS_ROOM),
    _league_room("beat Drake", 0x4FE, P.EVER_GRANDE_CITY_DRAKES_ROOM),
    Goal("hall-of-fame", Done(0x864), P.EVER_GRANDE_CITY_CHAMPIONS_ROOM, is_sealed=True),
]

MACH_BIKE = Goal(
    "get the Mach Bike", Done(0x5A), P.MAUVILLE_CITY_BIKE_SHOP, person=1, after=Done(_ROUTE110, 1)
)
LEGEND = Goal(
    "catch the Sky Pillar's legend",
    Done(0x1C0),
    P.SKY_PILLAR_TOP,
    person=2,
    after=Done(_SKY_PILLAR, 2),
)

# Any later badge makes a goal needless, whether the player went another way or the save was
# edited. These can be put off past a badge and still be needed: only the badges listed settle them.
_SETTLED_BY: dict[str, Sequence[int]] = {
    **dict.fromkeys(BADGES, ()),
    "deliver the letter": range(3, 9),
    "get Rock Smash": range(4, 9),
    "get Strength": (7, 8),
    "get the Devon Scope": (6,),
    "scare off Kecleon": (6,),
}


def goals(is_girl: bool = False) -> list[Goal]:
    return list(_story(is_girl))


@cache
def _story(is_girl: bool) -> tuple[Goal, ...]:
    story: list[Goal] = []
    moves: tuple[int, ...] = ()
    next_badge = 1
    for goal in _opening(is_girl) + _ADVENTURE:
        moves += goal.moves
        badges = _SETTLED_BY.get(goal.name, range(next_badge, len(BADGES) + 1))
        done = replace(goal.is_done, moot_after=tuple(FIRST_BADGE_FLAG + n - 1 for n in badges))
        story.append(replace(goal, is_done=done, moves=moves))
        next_badge += goal.name in BADGES
    return tuple(story)


def goals_before_badge(goal: str) -> int:
    """How many there are from this one up to the next gym's."""
    names = [each.name for each in goals()]
    ahead = names[names.index(goal) :] if goal in names else []
    return next((n for n, name in enumerate(ahead) if name in BADGES), len(ahead))


def next_goal(facts: Facts, until: str = MILESTONES[-1]) -> Goal | None:
    """The first goal that is still open, or None once the milestone has been reached."""
    story = goals(facts.is_girl)
    if any(goal.name == until and goal.is_done(facts) for goal in story):
        return None
    return next(goal for goal in story if not goal.is_done(facts))
