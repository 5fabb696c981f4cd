"""The next-piece model: its file, its examples, its scores and its suggestions."""
