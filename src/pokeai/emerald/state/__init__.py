"""What RAM says now: the overworld, the Pokémon and the bag."""
