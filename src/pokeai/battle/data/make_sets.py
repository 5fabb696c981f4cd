"""Tabulates the sets that npm's pokemon-showdown (MIT) deals in gen3randombattle.

python -m pokeai.battle.data.make_sets FOLDER_WHERE_NPM_INSTALLED_IT
"""

import sys
from collections import Counter, defaultdict

from pokeai.battle import dex
from pokeai.battle.data import ask_node, write_tables

DEAL = """
const {Dex, Teams} = require("pokemon-showdown");
const dealer = Teams.getGenerator("gen3randombattle", [1, 2, 3, 4]);
const sets = Array.from({length: 10000}, () => dealer.getTeam()).flat();
const stats = set => Object.entries(Dex.forGen(3).species.get(set.species).baseStats).map(
  ([stat, base]) => stat == "hp" && base == 1 ? 1 : (stat == "hp" ? set.level + 10 : 5)
    + Math.floor((2 * base + set.ivs[stat] + (set.evs[stat] >> 2)) * set.level / 100));
console.log(JSON.stringify({version: require("pokemon-showdown/package.json").version,
  sets: sets.map(set =>
    [set.species, set.level, set.ability, set.item, ...stats(set), ...set.moves.sort()])}));
"""


def main(folder: str) -> None:
    dealt = ask_node(DEAL, folder)
    counts: dict[tuple[str, int], Counter[tuple[str, ...]]] = defaultdict(Counter)
    for species, level, *rest in dealt["sets"]:
        counts[dex.SPECIES[species].name, level][tuple(rest)] += 1
    rows = [
        [*key, [[n, *each] for each, n in sets.most_common()]]
        for key, sets in sorted(counts.items())
    ]
    write_tables("sets", f"pokemon-showdown {dealt['version']} (MIT licence)", {"sets": rows})


if __name__ == "__main__":
    main(sys.argv[1])
