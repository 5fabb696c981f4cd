"""From a brief to a finished track: where to build, what to try, and the final check."""
