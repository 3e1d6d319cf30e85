"""What a task shows of the game: as a snapshot, and as Gymnasium observations."""
