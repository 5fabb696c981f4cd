from .player import SearchPlayer as SearchPlayer
