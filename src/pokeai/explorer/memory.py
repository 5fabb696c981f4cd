"""All that the explorer has learnt and means to do, in a form that can be stored."""

import json
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from pokeai.errors import PokeaiError
from pokeai.explorer.chart import Chart, Move, Spot
from pokeai.pathfinding.grid import Side

FORMAT = 1


class Talker(NamedTuple):
    move: Move  # that bumps into them
    words: str
    n_repeats: int


class Loss(NamedTuple):
    spot: Spot
    level: int


@dataclass
class Memory:
    """Time is counted in moves."""

    chart: Chart = field(default_factory=Chart)
    n_moves: int = 0

    #: The tiles to go to, and the moves to try from each tile.
    frontier: set[Spot] = field(default_factory=set)
    untried: dict[Spot, list[Side]] = field(default_factory=dict)
    #: Moves left untried, as they are likely to meet an obstacle.
    passed_over: set[Move] = field(default_factory=set)
    #: Tiles of the frontier that were out of reach, and when to think of each again.
    put_off: dict[Spot, int] = field(default_factory=dict)
    #: Moves that someone is in the way of: when to think of each again, and where it led.
    blocked: dict[Move, tuple[int, Spot]] = field(default_factory=dict)
    #: How often in a row each move has been blocked, and each tile put off.
    n_blocks: Counter[Move] = field(default_factory=Counter)
    n_put_off: Counter[Spot] = field(default_factory=Counter)

    heard: set[str] = field(default_factory=set)
    talkers: dict[Spot, Talker] = field(default_factory=dict)
    #: The talkers who need not be spoken to again for now.
    asked: set[Spot] = field(default_factory=set)
    #: Moves that were turned back or barred, and when.
    gates: dict[Move, int] = field(default_factory=dict)
    #: When new words were last heard, the story last moved on, and each place was gone over.
    heard_at: int = 0
    news_at: int = 0
    swept_at: dict[int, int] = field(default_factory=dict)
    n_sweeps: int = 0

    #: Whoever says these words moves about, and whoever says those heals.
    strolling_words: set[str] = field(default_factory=set)
    healing_words: set[str] = field(default_factory=set)
    losses: list[Loss] = field(default_factory=list)
    train_until: int = 0

    def to_json(self) -> str:
        chart = self.chart
        values = {
            "format": FORMAT,
            "visits": [(p, *tile, n) for p, t in chart.visits.items() for tile, n in t.items()],
            "surprises": [pair for known in chart.surprises.values() for pair in known.items()],
            "wilds": sorted(chart.wilds),
        }
        for name, value in vars(self).items():
            if isinstance(value, set):
                values[name] = sorted(value)
            elif name != "chart":
                values[name] = list(value.items()) if isinstance(value, dict) else value
        return json.dumps(values, separators=(",", ":"))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        values = json.loads(text)
        if values.pop("format") > FORMAT:
            raise PokeaiError("the chart was written by a newer pokeai: upgrade to open it")
        chart = Chart()
        for place, x, y, time in values["visits"]:
            chart.visit(Spot(place, x, y), time)
        for move, end in values["surprises"]:
            chart.learn(_move(move), Spot(*end))
        chart.wilds = {Spot(*spot) for spot in values["wilds"]}
        return cls(
            chart,
            frontier={Spot(*spot) for spot in values["frontier"]},
            untried={Spot(*spot): list(map(Side, sides)) for spot, sides in values["untried"]},
            passed_over=set(map(_move, values["passed_over"])),
            put_off={Spot(*spot): time for spot, time in values["put_off"]},
            blocked={_move(move): (time, Spot(*end)) for move, (time, end) in values["blocked"]},
            n_blocks=Counter({_move(move): n for move, n in values["n_blocks"]}),
            n_put_off=Counter({Spot(*spot): n for spot, n in values["n_put_off"]}),
            heard=set(values["heard"]),
            talkers={Spot(*s): Talker(_move(m), *rest) for s, (m, *rest) in values["talkers"]},
            asked={Spot(*spot) for spot in values["asked"]},
            gates={_move(move): n for move, n in values["gates"]},
            swept_at=dict(values["swept_at"]),
            strolling_words=set(values["strolling_words"]),
            healing_words=set(values["healing_words"]),
            losses=[Loss(Spot(*spot), level) for spot, level in values["losses"]],
            **{name: value for name, value in values.items() if isinstance(value, int)},
        )

    @property
    def healers(self) -> dict[Spot, Side]:
        """Where to stand, and which way to face."""
        return dict(t.move for t in self.talkers.values() if t.words in self.healing_words)


def _move(values: list[Any]) -> Move:
    spot, side = values
    return Spot(*spot), Side(side)
