"""Deciding, from plain values: whom to use, what to buy and teach, and how to fight."""
