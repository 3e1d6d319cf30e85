"""What `mario train` does for each family of agents."""
