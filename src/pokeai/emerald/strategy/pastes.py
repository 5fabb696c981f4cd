"""The game's Pokémon as a Showdown paste, which `pokeai battle` and the team builder read."""

from collections.abc import Iterable

from pokeai.emerald.cartridge.tables import Tables
from pokeai.emerald.state.pokemon import Pokemon
from pokeai.emerald.strategy.translation import translate_pokemon

_STATS = {"HP": 0, "Atk": 1, "Def": 2, "SpA": 4, "SpD": 5, "Spe": 3}  # the game has Speed fourth


def write_paste(team: Iterable[Pokemon], tables: Tables) -> str:
    """Eggs are left out."""
    return "\n\n".join(_entry(pokemon, tables) for pokemon in team if not pokemon.is_egg)


def _entry(pokemon: Pokemon, tables: Tables) -> str:
    named = translate_pokemon(pokemon, tables)  # which spells names as Showdown does
    lines = [
        named.species.name + (f" @ {named.item.name}" if named.item else ""),
        f"Ability: {named.ability.name}",
        f"Level: {pokemon.level}",
        f"Happiness: {pokemon.friendship}",
        *_spread("EVs", pokemon.evs, usual=0),
        f"{named.nature.name} Nature",
        *_spread("IVs", pokemon.ivs, usual=31),
        *(f"- {move.name}" for move in named.moves),
    ]
    return "\n".join(lines)


def _spread(title: str, values: tuple[int, ...], usual: int) -> list[str]:
    parts = [f"{values[i]} {name}" for name, i in _STATS.items() if values[i] != usual]
    return [f"{title}: {' / '.join(parts)}"] if parts else []
