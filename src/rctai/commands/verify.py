"""`rctai verify`"""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from rctai.commands._skipping import skipping_bad_files

if TYPE_CHECKING:
    from rctai.openrct2.judge import Site, Verdict


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--direction",
    type=click.Choice(["0", "1", "2", "3", "all"]),
    default="0",
    help="Which way to face each design.",
)
@click.option("--laps", type=click.IntRange(1, 100), default=1, help="For every train.")
@click.option("--loaded", is_flag=True, help="Give the trains the weight of a full load.")
@click.option("--openrct2", metavar="PROGRAM", help="The game, if it is not on the PATH.")
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each test.")
def command(
    files: tuple[Path, ...],
    direction: str,
    laps: int,
    loaded: bool,
    openrct2: str | None,
    as_json: bool,
) -> None:
    """Build and test-run designs in OpenRCT2, and compare its ratings with ours.

    The game runs without a window, in a park and a settings folder of its own. The exit status
    is 1 unless every ride completes.
    """
    import json

    from tqdm import tqdm

    from rctai.design.td6 import scan
    from rctai.errors import RctaiError
    from rctai.openrct2.game import differences, find_game
    from rctai.openrct2.judge import survey, verdicts

    directions = range(4) if direction == "all" else [int(direction)]
    with skipping_bad_files() as skip:
        tests = []
        for path, design in scan(files, skip):
            try:
                tests += [(path, survey(design, facing)) for facing in directions]
            except RctaiError as error:
                skip(RctaiError(f"{path}: {error}"))
        if not tests:
            raise click.ClickException("there is no roller coaster to verify")
        if note := differences(find_game(openrct2)):
            click.echo(note, err=True)
        judged = verdicts((site for _, site in tests), laps, loaded, openrct2)
        progress = tqdm(judged, total=len(tests), unit="ride", leave=False, disable=None)
        n_completed = 0
        for (path, site), verdict in zip(tests, progress, strict=True):
            row = _compare(path, site, verdict, loaded)
            progress.write(json.dumps(row) if as_json else _describe(row))
            n_completed += verdict.completed
        click.echo(f"{n_completed} of {len(tests)} completed in the game.", err=as_json)
        if n_completed < len(tests):
            raise SystemExit(1)


def _compare(path: Path, site: "Site", verdict: "Verdict", loaded: bool) -> dict[str, Any]:
    from dataclasses import asdict

    from rctai.simulation import Ratings
    from rctai.simulation.inspection import inspect

    def named(ratings: Ratings | None) -> dict[str, Any]:
        return ratings._asdict() if ratings else dict.fromkeys(Ratings._fields)

    report = inspect(site.design, site.direction, loaded)
    game = asdict(verdict) | named(verdict.ratings)
    del game["ratings"]
    ours = {
        "valid": report.valid,
        "problems": [problem.message for problem in report.problems],
        "cost": site.track.cost,
    }
    where = {"file": click.format_filename(path), "direction": site.direction}
    return where | {"game": game, "ours": ours | named(report.ratings)}


def _describe(row: dict[str, Any]) -> str:
    def figures(side: dict[str, Any]) -> str:
        if side["excitement"] is None:
            return ""
        ratings = "excitement {excitement:.2f}, intensity {intensity:.2f}, nausea {nausea:.2f}"
        return f"{ratings}, {{cost:,.0f}} pounds".format(**side)

    game, ours = row["game"], row["ours"]
    piece = "" if game["refused_piece"] is None else f"piece {game['refused_piece']}: "
    return (
        f"{row['file']}, facing {row['direction']}\n"
        f"  game: {game['outcome'].replace('_', ' '):12}{piece}{game['reason']}{figures(game)}\n"
        f"  ours: {'valid' if ours['valid'] else 'not valid':12}"
        + (ours["problems"][0] if ours["problems"] else figures(ours))
    )
