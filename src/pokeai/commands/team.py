from pathlib import Path

import click

from pokeai.commands import _options


@click.command()
@click.argument("trainer", nargs=-1)
@click.option("--save", type=_options.FILE, help="Print the party in this battery save (.sav).")
@click.option("--state", type=_options.FILE, help="Print the party in this save state.")
@click.option("--nth", default=1, type=click.IntRange(1), help="Which of a trainer's teams.")
@_options.rom
def command(
    trainer: tuple[str, ...], save: Path | None, state: Path | None, nth: int, rom: Path | None
) -> None:
    """Print a save's party, or a TRAINER's team, as a Showdown paste."""
    from pokeai.emerald.cartridge.rom import read_rom
    from pokeai.emerald.cartridge.tables import Tables
    from pokeai.emerald.input.saving import check_battery
    from pokeai.emerald.jobs.names import Names
    from pokeai.emerald.peeking import peek
    from pokeai.emerald.state.pokemon import create_pokemon
    from pokeai.emerald.strategy.pastes import write_paste
    from pokeai.runs.playing import read_start

    if bool(trainer) == bool(save or state):
        raise click.ClickException("give either a trainer's name, or --save or --state")
    cartridge, name = read_rom(rom), " ".join(trainer)
    tables = Tables(cartridge)
    if trainer:
        numbers = Names(tables).trainers[name]
        if nth > len(numbers):
            raise click.ClickException(f"--nth is at most {len(numbers)} for {name}")
        if len(numbers) > 1:
            click.echo(f"Team {nth} of {len(numbers)} by that name; --nth picks another.", err=True)
        team = [create_pokemon(entry, tables) for entry in tables.trainer(numbers[nth - 1]).team]
    else:
        start = read_start(state, save)
        if save and start.battery:
            check_battery(cartridge, start.battery)
        team = peek(cartridge, start.battery, start.state, lambda game: game.party)
    if not (paste := write_paste(team, tables)):
        raise click.ClickException("there is no Pokémon in that team")
    click.echo(paste)
