"""Everything that is particular to Pokémon Emerald."""
