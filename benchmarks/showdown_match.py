"""Plays gen3randombattle against poke-env's SimpleHeuristicsPlayer, on a server of our own.

python benchmarks/showdown_match.py --games 300
"""

import asyncio
import gc
import json
import time
from collections import Counter

import click
import numpy as np
from poke_env import ServerConfiguration
from poke_env.data import GenData
from poke_env.player import SimpleHeuristicsPlayer
from showdown_server import serve
from tqdm import trange

from pokeai.showdown import SearchPlayer
from pokeai.showdown.player import DEFAULT_NODES

HANG_SECONDS = 30  # without a decision


class Watched(SearchPlayer):
    """Notes each decision's CPU time, and each choice that the server refuses."""

    def __init__(self, **options):
        self.seconds, self.n_refused = [], 0
        super().__init__(**options)

    def choose_move(self, battle):
        started = time.thread_time()
        order = super().choose_move(battle)
        self.seconds.append(time.thread_time() - started)
        return order

    async def _handle_battle_message(self, split_messages):
        self.n_refused += sum(line[1:2] == ["error"] for line in split_messages)
        await super()._handle_battle_message(split_messages)


async def play(player, rival, games):
    results = Counter()
    for n in (bar := trange(games, unit="game", disable=None)):
        game = asyncio.create_task(player.battle_against(rival))
        while not game.done():
            n_moves = len(player.seconds)
            await asyncio.wait([game], timeout=HANG_SECONDS)
            if not game.done() and len(player.seconds) == n_moves:
                raise click.ClickException(f"game {n + 1} hung")
        results.update(
            wins=player.n_won_battles, losses=player.n_lost_battles, ties=player.n_tied_battles
        )
        bar.set_postfix(results)
        player.reset_battles()  # poke-env keeps them all, which slows the garbage collector
        rival.reset_battles()
    for each in (player, rival):
        each.logger.setLevel("ERROR")  # closing is logged as a warning
        await each.ps_client.stop_listening()
    return results


@click.command(context_settings={"show_default": True})
@click.option("--games", default=300, type=click.IntRange(1))
@click.option("--nodes", default=DEFAULT_NODES, type=click.IntRange(1), help="For each move.")
def main(games, nodes):
    """Prints the result as one line of JSON. The first run installs the server with npm."""
    # A full collection walks poke-env's tables, which would add 70 ms or more to some move.
    GenData.from_gen(3)
    gc.freeze()
    with serve() as address:
        options = {
            "server_configuration": ServerConfiguration(address, authentication_url=""),
            "battle_format": "gen3randombattle",
        }
        player = Watched(nodes=nodes, **options)
        results = asyncio.run(play(player, SimpleHeuristicsPlayer(**options), games))
    times = np.percentile(1000 * np.array(player.seconds), [50, 99, 100]).round(1)
    result = {
        "games": results.total(),
        **results,
        "illegal_choices": player.n_refused,
        "moves": len(player.seconds),
        "nodes": nodes,
        "cpu_ms_per_move": dict(zip(("median", "p99", "max"), times, strict=True)),
    }
    click.echo(json.dumps(result))


if __name__ == "__main__":
    main()
