"""Teams and positions that the battle tests and benchmarks share."""

import json
import random
from pathlib import Path

from hypothesis import strategies as st

from pokeai.battle import Active, Battle, Pokemon, Side, dex
from pokeai.battle.position import TERRAINS, WEATHERS

STATS = ("hp", "atk", "def", "spa", "spd", "spe")


def member(row):
    return Pokemon(
        row["species"],
        [move["id"] for move in row["moves"]],
        row["level"],
        ability=row["ability"],
        item=row["item"],
        stats=[row["stats"][stat] for stat in STATS],
        pp=[move["pp"] for move in row["moves"]],
    )


def standard_positions(size=6, doubles=False):
    """Twenty pairs of gen3randombattle teams."""
    pairs = json.loads(Path(__file__).with_name("battle_positions.json").read_text())
    return [
        Battle.start(*([member(row) for row in team[:size]] for team in pair), doubles=doubles)
        for pair in pairs
    ]


def any_pokemon(dice, n_moves):
    """Any move, ability and item on any species, which meets far more pairs than legal sets do."""
    return Pokemon(
        dice.choice(list(dex.SPECIES)),
        dice.sample(list(dex.MOVES), n_moves),
        dice.choice([1, 5, 45, 50, 55, 100]),
        ability=dice.choice(list(dex.ABILITIES)),
        item=dice.choice([item for item in dex.ITEMS if item.use != "inert"]),
        nature=dice.randrange(25),
        gender=dice.choice("MF"),
    )


def any_battle(seed, size=3, n_moves=4, doubles=False, bags=True):
    """A position some turns into a battle of random choices, and not yet over."""
    dice = random.Random(seed)
    sides = [
        Side(
            [any_pokemon(dice, n_moves) for _ in range(size)],
            [Active(i) for i in range(1 + doubles)],
            bag=dict.fromkeys(dice.sample(list(dex.ITEMS)[:46], 2 * bags), 1),
            badges=dice.sample(range(1, 9), 2),
        )
        for _ in range(2)
    ]
    battle = Battle.start(
        *sides,
        wild=not doubles and dice.random() < 0.25,
        weather=dice.choice(WEATHERS),
        terrain=dice.choice(list(TERRAINS)),
    )
    for _ in range(dice.randrange(8)):
        after = battle.play(*any_actions(battle, dice), seed=dice.getrandbits(32))
        battle = battle if after.result else after
    return battle


def any_actions(battle, dice):
    return [dice.choice(battle.actions(side)) for side in (0, 1)]


SEEDS = st.integers(0, 2**32)
