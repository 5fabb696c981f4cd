"""Makes rides for real parks, and has the plugin build each in the headless game.

    python -m benchmarks.park_campaign FOLDER_OF_PARKS [--rides 5] [--guests 1500]

Each ride gets a fresh copy of its park, and no cheat but money. Where the folder's `repaired`
holds a park of the same name, that is used: Debian's game lacks some of the objects.
"""

import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import rctai
from rctai.simulation.earnings import TICKS_PER_HOUR
from tests.rctai.openrct2.in_game import building_in

BUDGET = 20_000  # pounds
WARM_UP, COUNTED = 9000, 14_400  # ticks for which a ride is open to a crowd


def trial(file: Path, count: int, crowd: int, seed: int) -> list[dict]:
    terms = {"park": file, "budget": BUDGET, "seed": seed, "jobs": 1}
    terms |= {"ride_type": "wooden", "max_intensity": 6.5} if crowd else {}
    settings = {"cash": 5 * BUDGET, "crowd": crowd, "warmUp": WARM_UP, "openFor": crowd and COUNTED}
    with TemporaryDirectory() as folder:
        start = time.process_time()
        batch = rctai.generate_into(folder, count, **terms)
        seconds, results = (time.process_time() - start) / count, []
        for number, row in enumerate(batch.rows):
            with building_in(file, Path(folder), [number], **settings) as game:
                result = next(game) | {"seconds": seconds, "type": row.ride_type}
                if crowd and "outcome" in result:
                    result |= next(game)["open"][0] | {"capacity": row.earnings.capacity}
            click.echo(f"{file.stem[-24:]:24} {line(result)}")
            results.append(result)
    return results


def line(result: dict) -> str:
    if result.get("outcome") != "completed":
        return f"{result['type']}: {result.get('error') or result['outcome']}"
    guests = ""
    if "riders" in result:
        hourly = result["riders"] * TICKS_PER_HOUR // COUNTED
        guests = f"; {hourly} riders an hour (ours {result['capacity']})"
    return (
        f"{result['type']:24} excitement {result['ratings'][0] / 100:5.2f}"
        f" (ours {result['promised'][0]:5.2f}), cost {result['cost']:8.1f}"
        f" (ours {result['price']:8.1f}), {result['seconds']:.2f} s{guests}"
    )


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--rides", default=5, help="For each park.")
@click.option("--guests", default=0, help="Make gentle wooden rides, and let in this crowd.")
@click.option("--only", default="*", metavar="PATTERN", help="Of the parks' names.")
@click.option("--seed", default=1)
def main(folder: Path, rides: int, guests: int, only: str, seed: int) -> None:
    results = []
    for file in sorted(folder.glob(f"{only}.*")):
        repaired = folder / "repaired" / file.name
        try:
            results += trial(repaired if repaired.exists() else file, rides, guests, seed)
        except rctai.RctaiError as error:
            click.echo(f"{file.stem}: {error}")
    done = [result for result in results if result.get("outcome") == "completed"]
    gaps = [abs(result["ratings"][0] / 100 - result["promised"][0]) for result in done]
    click.echo(
        f"{len(done)} of {len(results)} completed. Excitement is out by"
        f" {statistics.median(gaps):.2f} at the median and {max(gaps):.2f} at most, and cost by"
        f" {max(abs(r['price'] / r['cost'] - 1) for r in done):.2%} at most."
        f" Median {statistics.median(r['seconds'] for r in results):.2f} CPU s a ride."
    )


if __name__ == "__main__":
    main()
