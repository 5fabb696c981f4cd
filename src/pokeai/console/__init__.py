"""A headless Game Boy Advance and its save files. Nothing here knows the game."""
