"""Whole runs of the real game: playing, keeping, showing and replaying them."""
