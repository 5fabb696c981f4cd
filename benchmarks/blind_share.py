"""Plays a blind run, and prints the explorer's share of the CPU time in each half hour of it.

python benchmarks/blind_share.py --explore blind --until stone-badge    # as for `pokeai play`

The explorer's time is that of choosing moves, learning from them, and storing its chart.
"""

import functools
import time
from collections import Counter

from pokeai.commands.play import command
from pokeai.emerald.blind.body import BlindBody
from pokeai.explorer import Explorer, Memory
from pokeai.runs.recorder import Recorder

HALF_HOUR = 107_514  # frames
seconds = Counter()  # by half hour, and by whether they were the explorer's
tiles = {}
now = {"period": 0, "is_explorer": False, "since": time.process_time()}


def switch(is_explorer):
    was, clock = now["is_explorer"], time.process_time()
    seconds[now["period"], was] += clock - now["since"]
    now.update(is_explorer=is_explorer, since=clock)
    return was


def charge(owner, name, is_explorer):
    method = getattr(owner, name)

    @functools.wraps(method)
    def timed(self, *arguments):
        was = switch(is_explorer)
        try:
            return method(self, *arguments)
        finally:
            switch(was)
            if name == "checkpoint":
                now["period"] = self._run.frames // HALF_HOUR
                tiles[now["period"]] = len(self._journal.memory.chart)

    setattr(owner, name, timed)


if __name__ == "__main__":
    charge(Explorer, "explore", True)
    charge(Memory, "to_json", True)
    charge(BlindBody, "walk", False)
    charge(BlindBody, "press_a", False)
    charge(Recorder, "checkpoint", False)
    try:
        command()
    finally:
        for period, n_tiles in tiles.items():
            own, rest = seconds[period, True], seconds[period, False]
            print(f"to {(period + 1) / 2} h: {n_tiles:6,} tiles, {own / (own + rest or 1):.1%}")
        own = sum(spent for (_, is_explorer), spent in seconds.items() if is_explorer)
        print(f"in all: {own / seconds.total():.1%}")
