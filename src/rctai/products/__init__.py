"""What a player asks for: new coasters, batches, and their own track finished or improved."""
