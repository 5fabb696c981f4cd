"""Battles as games of simultaneous choices: a learnt score, and a search for mixed strategies."""
