"""`rctai types`"""

from typing import Any

import click

from rctai.rides import RideType, ride_types_named, rules_of

COLUMNS = "{name:<23}{number:>3}  {drive:<9}{max_height:>7}{trains:>8}  {character}"
HEADINGS = {"name": "name", "number": "no.", "drive": "drive", "max_height": "height"}


def _facts(kind: RideType) -> dict[str, Any]:
    from rctai.pieces import PIECES
    from rctai.search.brief import Brief
    from rctai.simulation import METRES_PER_STEP

    brief, rules = Brief(ride_type=kind.name), rules_of(kind)
    return {
        "name": kind.short_name,
        "number": kind.id,
        "title": kind.title,
        "drive": brief.character.drive.name.lower(),
        "max_height": brief.max_steps * METRES_PER_STEP,
        "several_trains": brief.may_use("block_brakes"),
        "character": [trick.name for trick in brief.character.tricks],
        "trains": {train.code: train.name for train in rules.trains},
        "usual_train": brief.train_model.code,
        "pieces": [PIECES[number].name for number in sorted(rules.pieces)],
        "newer_pieces": [PIECES[number].name for number in sorted(rules.menu - rules.pieces)],
    }


def _row(facts: dict[str, Any]) -> str:
    shown = {
        "max_height": f"{facts['max_height']:.0f} m",
        "trains": "several" if facts["several_trains"] else "one",
        "character": ", ".join(facts["character"]),
    }
    return COLUMNS.format(**facts | shown).rstrip()


def _details(facts: dict[str, Any]) -> str:
    trains = (
        f"{code} ({name}{'; the default' * (code == facts['usual_train'])})"
        for code, name in facts["trains"].items()
    )
    lists = {"Trains": trains, "Pieces": facts["pieces"], "Newer pieces": facts["newer_pieces"]}
    paragraphs = (
        click.wrap_text(f"{name}: {', '.join(items) or 'none'}", 100, subsequent_indent="  ")
        for name, items in lists.items()
    )
    return "\n".join(["", facts["title"], *paragraphs])


@click.command()
@click.argument("names", nargs=-1)
@click.option("--json", "as_json", is_flag=True, help="Print one line of JSON for each type.")
def command(names: tuple[str, ...], as_json: bool) -> None:
    """List the coaster types. With NAMES, list their trains and pieces too."""
    import json

    kinds = ride_types_named(",".join(names) or "any")
    table = sorted(map(_facts, kinds), key=lambda facts: facts["name"])
    if as_json:
        click.echo("\n".join(map(json.dumps, table)))
        return
    click.echo(COLUMNS.format(**HEADINGS, trains="trains", character="every one has"))
    click.echo("\n".join([*map(_row, table), *map(_details, table if names else [])]))
