"""A player's park: reading it, choosing a site in it, and fitting a ride and its paths there."""
