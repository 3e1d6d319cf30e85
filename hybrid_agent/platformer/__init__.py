"""What `hybrid` does differently on the whole game, where it sees the whole level."""
