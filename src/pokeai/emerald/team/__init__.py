"""Playing the team's battles, and carrying out what is decided for it."""
