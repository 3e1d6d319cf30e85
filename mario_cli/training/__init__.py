"""What `mario train` does for every trainer."""
