import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from pokeai.battle import Analysis, Battle

TEAM = click.Path(dir_okay=False, path_type=Path)
SECONDS = 1
_SLEEP = {"sleep_clause": True}
FORMATS = {  # the clauses that act within a battle
    "gen3ou": _SLEEP | {"freeze_clause": True},
    **{f"gen3{tier}": _SLEEP for tier in ("ubers", "uu", "ru", "nu", "pu", "lc", "randombattle")},
    "gen3doublesou": _SLEEP,
}


@click.command()
@click.argument("team_a", type=TEAM)
@click.argument("team_b", type=TEAM)
@click.option("--out", multiple=True, metavar="WHO", help="Is out, in place of its team's first.")
@click.option("--hp", multiple=True, metavar="WHO=HP", help="Such as a=45% or Zapdos=120.")
@click.option("--status", multiple=True, metavar="WHO=STATUS", help="Such as b=burn.")
@click.option("--stages", multiple=True, metavar="WHO=STAGES", help="Such as a=+2atk,-1spe.")
@click.option("--spikes", multiple=True, metavar="SIDE=LAYERS", help="Lying on it, such as b=2.")
@click.option("--screen", multiple=True, metavar="SIDE=SCREEN", help="Such as a=reflect:3.")
@click.option("--weather", metavar="KIND", help="none, rain, sun, sand or hail; rain:3 ends.")
@click.option(
    "--format",
    "tier",
    type=click.Choice(list(FORMATS), case_sensitive=False),
    help="Play under its Sleep and Freeze Clauses.",
)
@click.option("--seconds", type=float, help="Think for at most this long.  [default: 1]")
@click.option("--nodes", type=int, help="Work out at most this many outcomes; repeats exactly.")
@click.option("--threads", type=int, help="Think on this many cores.  [default: all]")
@click.option("--depth", type=int, help="Rank actions by looking this many turns ahead.")
@click.option(
    "--opponent",
    type=click.Choice(["best", "greedy", "random", "trainer"], case_sensitive=False),
    help="Rank actions against a TEAM_B that plays like this.",
)
@click.option("--doubles", is_flag=True, help="Send out two Pokémon a side, and rank actions.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON.")
def command(
    team_a: Path,
    team_b: Path,
    weather: str | None,
    tier: str | None,
    threads: int | None,
    depth: int | None,
    opponent: str | None,
    doubles: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Say what TEAM_A should do against TEAM_B, and its chance of winning.

    Each is a file of Pokémon Showdown's team text, and its first Pokémon is out. A SIDE is a or b.
    WHO is a species, a SIDE for its Pokémon that is out, or both, as in b:Zapdos. Options that take
    either may be repeated.

    With --depth, --opponent or --doubles it ranks actions in points instead, within 200,000 nodes
    unless a budget is given.
    """
    from pokeai.battle import read_team, search, solve
    from pokeai.commands._position import Facts, read_position

    facts = Facts(*map(options.pop, Facts._fields))
    doubles |= tier == "gen3doublesou"
    teams = read_team(team_a), read_team(team_b)
    battle = read_position(teams, facts, weather, doubles, **FORMATS.get(tier or "", {}))
    if doubles or opponent or depth is not None:
        analysis = search(battle, depth=depth, opponent=opponent or "best", **options)
    else:
        from joblib import cpu_count

        if options["nodes"] is None and options["seconds"] is None:
            options["seconds"] = SECONDS
        analysis = solve(battle, threads=cpu_count() if threads is None else threads, **options)
    report = _report(battle, analysis)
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
    from pokeai.battle import Strategy

    report = {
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
    if isinstance(analysis, Strategy):
        report["win_chance"] = analysis.win_chance
        for name, mix in ("mix", analysis.mix), ("their_mix", analysis.their_mix):
            report[name] = [{"action": str(each), "share": share} for each, share in mix.items()]
    return report


def _health(out: dict[str, Any]) -> str:
    health = f"{out['hp']}/{out['max_hp']} {out['status'] or ''}" if out["hp"] else "fainted"
    return f"{out['species']} {health}".strip()


def _matchup(field: list[list[dict[str, Any]]]) -> str:
    return " v ".join(", ".join(map(_health, side)) for side in field)


def _advice(report: dict[str, Any]) -> list[str]:
    if "mix" not in report:
        rows = (f"{each['score']:+z7.1f}  {each['action']}" for each in report["ranking"])
        return ["  score  action", *rows]
    shares = {each["action"]: f"{each['share']:.0%}" for each in report["mix"]}
    replies = (f"{each['action']} {each['share']:.0%}" for each in report["their_mix"])
    return [
        f"Chance of winning: {report['win_chance']:.0%}",
        "",
        "   play   wins  action",
        *(
            f"{shares.get(each['action'], '-'):>7}{each['score']:6.0f}%  {each['action']}"
            for each in report["ranking"]
        ),
        "",
        f"Expect: {', '.join(replies)}",
    ]


def _text(report: dict[str, Any]) -> str:
    lines = [_matchup(report["field"]), "", *_advice(report)]
    lines += ["", f"Expected line (depth {report['depth']}, {report['nodes']:,} nodes):"]
    for step in report["line"]:
        ending = f"; {step['result']}" if step["result"] else ""
        lines.append(f"  {step['ours']} / {step['theirs']}")
        lines.append(f"    {step['probability']:4.0%}  {_matchup(step['field'])}{ending}")
    return "\n".join(lines)
