"""The explorer and the battle search together in the practice world."""

import random
from dataclasses import dataclass
from pathlib import Path

from pokeai.battle import Battle, Pokemon, search
from pokeai.explorer import Chart, Explorer
from pokeai.explorer.practice import PracticeWorld
from pokeai.files import StrPath, refuse_to_replace
from pokeai.pictures import charted_terrain, draw_map, save_picture, side_by_side

_TEAM = [
    Pokemon("Mudkip", ["Tackle", "Water Gun", "Mud-Slap", "Growl"], level=12),
    Pokemon("Taillow", ["Peck", "Quick Attack"], level=10),
]
_TRAINERS = {
    "A": [
        Pokemon("Poochyena", ["Tackle", "Howl"], level=11),
        Pokemon("Shroomish", ["Absorb", "Stun Spore"], level=11),
    ],
    "B": [
        Pokemon("Zubat", ["Leech Life", "Supersonic"], level=11),
        Pokemon("Geodude", ["Rock Throw", "Defense Curl"], level=13),
    ],
}
_NODES = 5000
_LETTERS = " .#*"  # by Terrain


@dataclass(frozen=True)
class Tour:
    """What the explorer learnt. It prints as text maps."""

    names: list[str]
    chart: Chart
    n_moves: int
    battles: list[str]

    def __str__(self) -> str:
        lines = []
        for place, name in enumerate(self.names):
            rows = ("".join(_LETTERS[t] for t in row) for row in charted_terrain(self.chart, place))
            lines += [name, *(row.rstrip() for row in rows if row.strip()), ""]
        return "\n".join(
            [
                *lines,
                ". walked   # obstacle   * door or ledge",
                *self.battles,
                f"Stood on all {len(self.chart)} tiles in {self.n_moves:,} moves.",
            ]
        )

    def draw(self, path: StrPath) -> None:
        """Writes a PNG file, which must be new."""
        refuse_to_replace(Path(path))
        maps = {
            name: draw_map(charted_terrain(self.chart, place), zoom=14)
            for place, name in enumerate(self.names)
        }
        save_picture(side_by_side(maps), Path(path))


def tour(seed: int = 0) -> Tour:
    """Explores until every tile has been stood on."""
    dice, battles = random.Random(seed), []

    def fight(trainer: str) -> bool:
        battle, choices = Battle.start(_TEAM, _TRAINERS[trainer]), []
        while not battle.result:
            ours = search(battle, nodes=_NODES, opponent="random", table_mb=1).best
            battle = battle.play(ours, dice.choice(battle.actions(1)), dice.getrandbits(64))
            choices += [] if ours.kind == "pass" else [ours.name]
        battles.append(f"Trainer {trainer}, {battle.result}: {', '.join(choices)}")
        return battle.result == "won"

    world = PracticeWorld(fight, seed)
    explorer = Explorer(world, world)
    explorer.explore(lambda: len(explorer.chart) == len(world.ground))
    return Tour(world.names, explorer.chart, explorer.n_moves, battles)
