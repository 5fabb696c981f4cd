"""One module per command. Each imports its work lazily, which keeps `--help` quick."""
