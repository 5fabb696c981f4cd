"""Looking after the team: carrying out its errands, its care and its training."""
