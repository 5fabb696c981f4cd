"""The real game: running it headless as a judge, and suggesting pieces inside it."""
