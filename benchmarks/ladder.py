"""Plays one version of the Showdown player against others, to see what a change is worth.

python benchmarks/ladder.py '{}' '{"clues": false}' '{"opponent": "best"}' --pairs 100

A player is a JSON object of pokeai.showdown.mind.Habits; its "weights" is an evaluator's file, or
an object of Weights. Showdown's simulator referees, so each side sees only what a server would
send it. Every pair of teams is played twice, with the players changing seats.
"""

import json
import subprocess
import time
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import click
import numpy as np
import showdown_server
from tqdm import trange

from pokeai import BattleError
from pokeai.battle import Evaluator, Strategy, Weights
from pokeai.showdown.mind import Habits, Mind

MAX_TURNS = 300  # then it is a draw


@dataclass
class Entrant:
    habits: Habits
    seconds: list = field(default_factory=list)  # of CPU, for each decision
    forecasts: list = field(default_factory=list)  # the chance of winning it gave, and the result

    @classmethod
    def of(cls, text, nodes):
        try:
            options = {"nodes": nodes} | json.loads(text)
            if (weights := options.get("weights")) is not None:
                is_file = isinstance(weights, str)
                options["weights"] = Evaluator.load(weights) if is_file else Weights(**weights)
            return cls(Habits(**options))
        except (BattleError, OSError, TypeError, ValueError) as error:
            raise click.ClickException(f"{text} is not a player: {error}") from error


@contextmanager
def referee():
    showdown_server.install()
    command = ["node", Path(__file__).resolve().with_suffix(".js")]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=showdown_server.PACKAGE, text=True, **pipes) as node:

        def ask(**message):
            print(json.dumps(message), file=node.stdin, flush=True)
            return json.loads(node.stdout.readline())

        yield ask


def play(ask, entrants, seed):
    """The first seat's score: 1, 0, or a half for a draw."""
    minds = [Mind(each.habits, 2 * seed + seat) for seat, each in enumerate(entrants)]
    chances = [], []
    news = ask(seed=seed)
    while not news["ended"] and minds[0].view.turn < MAX_TURNS:
        choices = [None, None]
        for seat, (mind, side) in enumerate(zip(minds, news["sides"], strict=True)):
            started = time.thread_time()
            mind.see(line.split("|") for line in side["lines"] if "|" in line)
            if not side["request"].get("wait"):
                analysis = mind.analyse(side["request"])
                choices[seat] = mind.choose(analysis, side["request"])
                entrants[seat].seconds.append(time.thread_time() - started)
                if isinstance(analysis, Strategy):
                    chances[seat].append(analysis.win_chance)
        news = ask(choices=choices)
        if news["refused"]:
            raise click.ClickException(f"game {seed}: the simulator refused one of {choices}")
    score = {"p1": 1, "p2": 0}.get(news.get("winner"), 0.5)
    for entrant, own, result in zip(entrants, chances, (score, 1 - score), strict=True):
        entrant.forecasts += [(chance, result) for chance in own]
    return score


def elo(share):
    share = np.clip(share, 1e-3, 1 - 1e-3)
    return round(400 * np.log10(share / (1 - share)))


def deciles(forecasts):
    """For each tenth of the scale: its number of forecasts, their mean, and the results' mean."""
    chances, results = np.array(forecasts).reshape(-1, 2).T
    tenths = np.minimum(9, (10 * chances).astype(int))
    bins = (tenths == tenth for tenth in np.unique(tenths))
    return [[int(b.sum()), chances[b].mean().round(3), results[b].mean().round(3)] for b in bins]


@click.command(context_settings={"show_default": True})
@click.argument("player")
@click.argument("rivals", nargs=-1, required=True)
@click.option("--pairs", default=100, type=click.IntRange(2), help="Of games, against each rival.")
@click.option("--nodes", default=10_000, type=click.IntRange(1), help="Unless a player says.")
@click.option("--seed", default=0, type=click.IntRange(0, 2**30), help="Of the first pair.")
def main(player, rivals, pairs, nodes, seed):
    """Prints a line of JSON for each rival: PLAYER's share of the points, with a 95% interval."""
    matches = [(Entrant.of(player, nodes), Entrant.of(rival, nodes)) for rival in rivals]
    with referee() as ask:
        for rival, match in zip(rivals, matches, strict=True):
            scores = [
                (play(ask, match, n) + 1 - play(ask, match[::-1], n)) / 2
                for n in trange(seed, seed + pairs, unit="pair", disable=None)
            ]
            # The two games of a pair share their luck, so the pair is the unit of the interval.
            share, margin = np.mean(scores), 1.96 * np.std(scores, ddof=1) / np.sqrt(pairs)
            bounds = np.clip([share, share - margin, share + margin], 0, 1)
            result = {
                "rival": json.loads(rival),
                "games": 2 * pairs,
                "share": bounds.round(3).tolist(),
                "elo": [elo(each) for each in bounds],
                "cpu_ms_per_move": [round(1000 * np.mean(each.seconds), 1) for each in match],
                "deciles": deciles(match[0].forecasts),
            }
            click.echo(json.dumps(result))


if __name__ == "__main__":
    main()
