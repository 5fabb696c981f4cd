"""The blind explorer in the real game. Nothing here may import the story, a map or a script."""
