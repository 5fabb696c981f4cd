import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from pokeai.battle import Analysis, Battle

TEAM = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("team_a", type=TEAM)
@click.argument("team_b", type=TEAM)
@click.option("--depth", type=int, help="Look at most this many turns ahead.")
@click.option("--nodes", type=int, help="Work out at most this many outcomes; repeats exactly.")
@click.option("--seconds", type=float, help="Think for at most this long.")
@click.option(
    "--opponent",
    default="best",
    type=click.Choice(["best", "greedy", "random", "trainer"], case_sensitive=False),
    help="How TEAM_B is expected to play.",
)
@click.option("--doubles", is_flag=True, help="Send out two Pokémon a side.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(team_a: Path, team_b: Path, doubles: bool, as_json: bool, **options: Any) -> None:
    """Rank TEAM_A's first actions against TEAM_B.

    Each is a file of Pokémon Showdown's team text, and its first Pokémon leads. The search stops
    at the first budget that runs out; with none given, at 200,000 nodes.
    """
    from pokeai.battle import Battle, read_team, search

    battle = Battle.start(read_team(team_a), read_team(team_b), doubles=doubles)
    report = _report(battle, search(battle, **options))
    click.echo(json.dumps(report) if as_json else _text(report))


def _field(battle: "Battle") -> list[list[dict[str, Any]]]:
    return [
        [
            {
                "species": str(out.species),
                "hp": out.hp,
                "max_hp": out.stats.hp,
                "status": out.status,
            }
            for out in side.out
        ]
        for side in battle.sides
    ]


def _report(battle: "Battle", analysis: "Analysis") -> dict[str, Any]:
    return {
        "version": 1,
        "field": _field(battle),
        "depth": analysis.depth,
        "nodes": analysis.nodes,
        "ranking": [{"action": str(action), "score": score} for action, score in analysis.ranking],
        "line": [
            {
                "ours": str(step.ours),
                "theirs": str(step.theirs),
                "probability": step.probability,
                "field": _field(step.battle),
                "result": step.battle.result,
            }
            for step in analysis.line
        ],
    }


def _health(out: dict[str, Any]) -> str:
    health = f"{out['hp']}/{out['max_hp']} {out['status'] or ''}" if out["hp"] else "fainted"
    return f"{out['species']} {health}".strip()


def _matchup(field: list[list[dict[str, Any]]]) -> str:
    return " v ".join(", ".join(map(_health, side)) for side in field)


def _text(report: dict[str, Any]) -> str:
    lines = [_matchup(report["field"]), "", "  score  action"]
    lines += [f"{each['score']:+z7.1f}  {each['action']}" for each in report["ranking"]]
    lines += ["", f"Expected line (depth {report['depth']}, {report['nodes']:,} nodes):"]
    for step in report["line"]:
        ending = f"; {step['result']}" if step["result"] else ""
        lines.append(f"  {step['ours']} / {step['theirs']}")
        lines.append(f"    {step['probability']:4.0%}  {_matchup(step['field'])}{ending}")
    return "\n".join(lines)
