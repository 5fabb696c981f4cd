"""Cheapest paths over tiles, by A*."""
