"""Chores that a player can hand to the agent, and the reasons why some cannot be done."""
