"""Track as geometry: pieces joined end to end, stations, and the land that they stand on."""
