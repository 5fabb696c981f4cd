"""What the environment and its demonstrations are made of. None of it needs Gymnasium."""
