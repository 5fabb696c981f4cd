"""A small world of our own, in which the explorer can be tried without a ROM."""

import random
from collections.abc import Callable, Mapping

from pokeai.explorer import Aim, Overtaken, Spot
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
# What the real game adds. `,` is grass, where wild fights cost health and bring levels, and `n` is
# a nurse. `r` is a rival, who beats anyone hurt or under level 7. `!` turns the player back until
# `?`, a scene that plays only once the rival has left. `=` is high ground, which only the stairs
# `s` join to the rest, and `f` is a ferryman, who sails to his twin. `e` is an escalator,
# which is stood on before it leads to its twin.
JOURNEY = {
    "Village": """
        ######2#######
        #....#!#.....#
        #.#1#...#3#..#
        #.....@......#
        #.p..........4
        ##############
    """,
    "Lab": """
        #####
        #...#
        #.?.#
        ##1##
    """,
    "Center": """
        ##n##
        e...#
        #...#
        ##3##
    """,
    "Upstairs": """
        ######
        e....#
        #....#
        ######
    """,
    "Heath": """
        ####################
        4..,,,,,,,.=====####
        #..,,,,,,,.=====sr.#
        #..,,,,,,,.s====####
        #..,,,,,,,......####
        ####################
    """,
    "Quay": """
        ####f#
        #....#
        #2####
    """,
    "Island": """
        #f######
        #......#
        #..##..#
        #......#
        ########
    """,
}
_LEDGES = {"v": Side.DOWN, "<": Side.LEFT, ">": Side.RIGHT}
_CHANCE_TO_STROLL = 0.3
_CHANCE_OF_WILDS, _WILDS_PER_LEVEL, _HARM = 0.2, 6, 0.15
_FIRST_LEVEL, _RIVALS_LEVEL = 1, 7


class PracticeWorld:
    """A body and a party. `fight(letter)` plays a trainer, and says whether it was won."""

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
            spot: tile for spot, tile in self._tiles.items() if tile in "pgr" or tile.isupper()
        }
        (self._home,) = (spot for spot, tile in self._tiles.items() if tile == "@")
        #: Every tile that can be stood on, sooner or later.
        self.ground = {s for s, tile in self._tiles.items() if tile in ".@,!?=se"} | {*self._people}
        self.spot, self._facing = self._home, Side.DOWN
        self.aim, self.health, self.level = Aim.EXPLORE, 1.0, _FIRST_LEVEL
        self.n_losses = self.n_wild_battles = self._n_wins = 0
        self._fight, self._random = fight, random.Random(seed)
        self._has_leave = False
        self._came_from: Spot | None = None  # until the tile stepped on has had its say

    def walk(self, side: Side) -> str:
        came_from, self._came_from = self._came_from, None
        if came_from and (said := self._set_off(came_from)) is not None:
            raise Overtaken(said)
        self._stroll()
        self._facing, target = side, self.spot.ahead(side)
        tile = self._tiles.get(target, "#")
        if _LEDGES.get(tile) == side:
            target = target.ahead(side)
        elif tile.isdigit():
            target = self._beside_twin(target)
        levels = {self._tiles[self.spot], tile}
        if self._is_vacant(target) and ("=" not in levels or levels <= {"=", "s"}):
            self.spot, self._came_from = target, self.spot
        return ""

    def press_a(self) -> str:
        self._stroll()
        ahead = self.spot.ahead(self._facing)
        if self._tiles.get(ahead) == "n":
            self.health = 1.0
            return "There, all better."
        if self._tiles.get(ahead) == "f":
            if self.aim is Aim.STAY:
                return "Another time, then."
            self.spot = self._beside_twin(ahead)
            return "Anchors aweigh."
        person = self._people.get(ahead)
        if person is None:
            return ""
        if person == "p":
            return "Lovely weather."
        if person == "g" and any(other.isupper() for other in self._people.values()):
            return "Only those who beat every trainer may pass."
        if person == "r" and (self.level < _RIVALS_LEVEL or self.health < 0.5):
            return self._black_out()
        if person.isupper() and not self._fight(person):
            return self._black_out()
        del self._people[ahead]
        return "In you go." if person == "g" else f"Trainer {person} is beaten, and leaves."

    def _set_off(self, came_from: Spot) -> str | None:
        """What is said, if the tile underfoot makes anything happen."""
        tile = self._tiles[self.spot]
        if tile == "e":
            self.spot = self._beside_twin(self.spot)
            return ""
        if tile == "!" and not self._has_leave:
            self.spot = came_from
            return "It is not safe yet."
        if tile == "?" and not self._has_leave and "r" not in self._people.values():
            self._has_leave = True
            return "Well fought. You may go north."
        if tile != "," or self._random.random() > _CHANCE_OF_WILDS:
            return None
        self.n_wild_battles += 1
        if self.aim is not Aim.HEAL:  # else it runs away
            self._n_wins += 1
            self.level = _FIRST_LEVEL + self._n_wins // _WILDS_PER_LEVEL
            self.health -= _HARM
        return "" if self.health > 0 else self._black_out()

    def _black_out(self) -> str:
        self.spot, self.health = self._home, 1.0
        self.n_losses += 1
        return "You blacked out, and woke at home."

    def _beside_twin(self, spot: Spot) -> Spot:
        tile = self._tiles[spot]
        (twin,) = (s for s, other in self._tiles.items() if other == tile and s != spot)
        return next(twin.ahead(way) for way in Side if twin.ahead(way) in self.ground)

    def _is_vacant(self, spot: Spot) -> bool:
        return spot in self.ground and spot not in self._people and spot != self.spot

    def _stroll(self) -> None:
        for spot, person in list(self._people.items()):
            if person == "p" and self._random.random() < _CHANCE_TO_STROLL:
                target = spot.ahead(self._random.choice(list(Side)))
                if self._is_vacant(target):
                    self._people[target] = self._people.pop(spot)
