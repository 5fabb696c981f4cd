"""A small world of our own, in which the explorer can be tried without a ROM."""

import random
from collections.abc import Callable, Mapping

from pokeai.explorer import Spot
from pokeai.pathfinding.grid import Side

# `#` is a wall, `@` the start, and `v < >` are ledges. A digit is a door to its twin.
# `p` is someone strolling. A capital is a trainer, who leaves when beaten, and `g` is a guard,
# who steps aside if spoken to once every trainer has left.
MAPS = {
    "Home": """
        #######
        #.....#
        #.@.#.#
        #.....#
        ###1###
    """,
    "Town": """
        #########2######
        #..............#
        #.####....####.#
        #.#1##..p.#3##.#
        #..............#
        #...p....##....#
        #........##..#g#
        #vvvv#.......#.#
        #............#4#
        ################
    """,
    "Meadow": """
        ######5#######
        #..###A###...#
        #............#
        #.###vvvv###.#
        #.#.......p..#
        #.#..####....#
        #.>..#.##.##.#
        #.#....#..#..#
        ########2#####
    """,
    "Cave": """
        ###########
        #...#.....#
        #.#.#.###.#
        #.#.B.#...#
        #.#####vv##
        #.........#
        #####5#####
    """,
    "Shop": """
        #######
        #..#..#
        #.p...#
        ###3###
    """,
    "Garden": """
        ####4####
        #.......#
        #.##.##.#
        #...p...#
        #########
    """,
}
_LEDGES = {"v": Side.DOWN, "<": Side.LEFT, ">": Side.RIGHT}
_CHANCE_TO_STROLL = 0.3


class PracticeWorld:
    """A body for the explorer. `fight(letter)` plays a trainer, and says whether it was won."""

    def __init__(
        self, fight: Callable[[str], bool], seed: int = 0, maps: Mapping[str, str] = MAPS
    ) -> None:
        self.names = list(maps)
        self._tiles = {
            Spot(place, x, y): tile
            for place, drawing in enumerate(maps.values())
            for y, row in enumerate(drawing.split())
            for x, tile in enumerate(row)
        }
        self._people = {
            spot: tile for spot, tile in self._tiles.items() if tile in "pg" or tile.isupper()
        }
        (self._home,) = (spot for spot, tile in self._tiles.items() if tile == "@")
        #: Every tile that can be stood on, sooner or later.
        self.ground = {spot for spot, tile in self._tiles.items() if tile in ".@"} | {*self._people}
        self.spot, self._facing = self._home, Side.DOWN
        self._fight, self._random = fight, random.Random(seed)

    def walk(self, side: Side) -> str:
        self._stroll()
        self._facing, target = side, self.spot.ahead(side)
        tile = self._tiles.get(target, "#")
        if _LEDGES.get(tile) == side:
            target = target.ahead(side)
        elif tile.isdigit():
            (twin,) = (s for s, other in self._tiles.items() if other == tile and s != target)
            target = next(twin.ahead(way) for way in Side if twin.ahead(way) in self.ground)
        if self._is_vacant(target):
            self.spot = target
        return ""

    def press_a(self) -> str:
        self._stroll()
        ahead = self.spot.ahead(self._facing)
        person = self._people.get(ahead)
        if person is None:
            return ""
        if person == "p":
            return "Lovely weather."
        if person == "g" and any(other.isupper() for other in self._people.values()):
            return "Only those who beat every trainer may pass."
        if person != "g" and not self._fight(person):
            self.spot = self._home
            return "You blacked out, and woke at home."
        del self._people[ahead]
        return "In you go." if person == "g" else f"Trainer {person} is beaten, and leaves."

    def _is_vacant(self, spot: Spot) -> bool:
        return spot in self.ground and spot not in self._people and spot != self.spot

    def _stroll(self) -> None:
        for spot, person in list(self._people.items()):
            if person == "p" and self._random.random() < _CHANCE_TO_STROLL:
                target = spot.ahead(self._random.choice(list(Side)))
                if self._is_vacant(target):
                    self._people[target] = self._people.pop(spot)
