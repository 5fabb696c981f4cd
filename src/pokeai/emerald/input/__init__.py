"""Pressing buttons: scenes, menus, shops and battles. Nothing here decides what to do."""
