"""How much sooner a ride that aims for profit pays back than the default.

python benchmarks/payback.py [--count 12] [--ride-type wooden]
"""

import time
from statistics import median

import click

import rctai


@click.command()
@click.option("--count", default=12)
@click.option("--ride-type", default="wooden")
@click.option("--seed", default=2)
def main(count: int, ride_type: str, seed: int) -> None:
    for aim in ("excitement", "profit"):
        start = time.process_time()
        rides = rctai.generate(count, aim=aim, ride_type=ride_type, seed=seed, jobs=1)
        seconds = (time.process_time() - start) / count
        earned = list(filter(None, map(rctai.earnings_of, rides)))
        paybacks = [earnings.payback or float("inf") for earnings in earned]
        click.echo(
            f"{aim:10} cost {median(rctai.simulate(ride).cost for ride in rides):,.0f},"
            f" willing {median(earnings.willing for earnings in earned):.0%},"
            f" profit {median(earnings.profit for earnings in earned):,.0f},"
            f" payback {median(paybacks):.2f} ({min(paybacks):.2f} to {max(paybacks):.2f}),"
            f" {seconds:.2f} CPU s a ride"
        )


if __name__ == "__main__":
    main()
