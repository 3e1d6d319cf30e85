"""Scoring code that may crash or hang: it plays in processes of its own, and a referee keeps the real game."""
