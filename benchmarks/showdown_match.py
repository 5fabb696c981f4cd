"""Plays gen3randombattle on a server of our own, against SimpleHeuristicsPlayer or another bot.

python benchmarks/showdown_match.py --games 300
python benchmarks/showdown_match.py --games 200 --rival "python my_bot.py"
"""

import asyncio
import gc
import json
import shlex
import subprocess
import time
from collections import Counter
from contextlib import ExitStack
from itertools import groupby

import click
import numpy as np
from poke_env import AccountConfiguration, ServerConfiguration
from poke_env.data import GenData
from poke_env.player import SimpleHeuristicsPlayer
from showdown_server import serve
from tqdm import trange

from pokeai.showdown import SearchPlayer
from pokeai.showdown.mind import DEFAULT_NODES

HANG_SECONDS = 120  # without a decision
NAME = "pokeai"


class Watched(SearchPlayer):
    """Notes each decision's CPU time, each choice that the server refuses, and runs of switches."""

    def __init__(self, **options):
        self.seconds, self.switched, self.n_refused = [], [], 0
        super().__init__(account_configuration=AccountConfiguration(NAME, None), **options)

    def choose_move(self, battle):
        started = time.thread_time()
        order = super().choose_move(battle)
        self.seconds.append(time.thread_time() - started)
        if not battle.force_switch:
            self.switched.append("switch" in order.message)
        return order

    async def _handle_battle_message(self, split_messages):
        self.n_refused += sum(line[1:2] == ["error"] for line in split_messages)
        await super()._handle_battle_message(split_messages)

    def longest_run_of_switches(self):
        return max((len(list(run)) for switch, run in groupby(self.switched) if switch), default=0)


async def play(player, rival, games, log):
    """With no rival of poke-env's, it accepts whoever challenges."""
    results, players = Counter(), [player, rival] if rival else [player]
    for n in (bar := trange(games, unit="game", disable=None)):
        start = player.battle_against(rival) if rival else player.accept_challenges(None, 1)
        game = asyncio.create_task(start)
        while not game.done():
            n_moves = len(player.seconds)
            await asyncio.wait([game], timeout=HANG_SECONDS)
            if not game.done() and len(player.seconds) == n_moves:
                raise click.ClickException(f"game {n + 1} hung")
        results.update(
            wins=player.n_won_battles, losses=player.n_lost_battles, ties=player.n_tied_battles
        )
        bar.set_postfix(results)
        if log:
            print(report(player, results), file=log, flush=True)
        for each in players:
            each.reset_battles()  # poke-env keeps them all, which slows the garbage collector
    for each in players:
        each.logger.setLevel("ERROR")  # closing is logged as a warning
        await each.ps_client.stop_listening()
    return results


def report(player, results):
    ms = 1000 * np.array(player.seconds)
    times = np.round([ms.mean(), *np.percentile(ms, [50, 99, 100])], 1)
    return json.dumps(
        {
            "games": results.total(),
            **results,
            "illegal_choices": player.n_refused,
            "longest_run_of_switches": player.longest_run_of_switches(),
            "moves": len(ms),
            "cpu_ms_per_move": dict(zip(("mean", "median", "p99", "max"), times, strict=True)),
        }
    )


@click.command(context_settings={"show_default": True})
@click.option("--games", default=300, type=click.IntRange(1))
@click.option("--nodes", default=DEFAULT_NODES, type=click.IntRange(1), help="For each move.")
@click.option(
    "--rival",
    metavar="COMMAND",
    help="Run with the server's address, our name and the games; it must challenge us that often.",
)
@click.option("--log", type=click.File("a"), help="Add the result so far after each game.")
def main(games, nodes, rival, log):
    """Prints the result as one line of JSON. The first run installs the server with npm."""
    # A full collection walks poke-env's tables, which would add 70 ms or more to some move.
    GenData.from_gen(3)
    gc.freeze()
    with ExitStack() as stack:
        address = stack.enter_context(serve())
        options = {
            "server_configuration": ServerConfiguration(address, authentication_url=""),
            "battle_format": "gen3randombattle",
            "open_timeout": HANG_SECONDS,  # a server that has just started is slow to answer
        }
        player = Watched(nodes=nodes, **options)
        if rival:
            asyncio.run(player.ps_client.wait_for_login(wait_for=HANG_SECONDS))
            command = [*shlex.split(rival), address, NAME, str(games)]
            stack.callback(stack.enter_context(subprocess.Popen(command)).kill)
        baseline = None if rival else SimpleHeuristicsPlayer(**options)
        results = asyncio.run(play(player, baseline, games, log))
    click.echo(report(player, results))


if __name__ == "__main__":
    main()
