"""The rules of the game, compiled. Every position and speed is a float32, rounded as in the original."""
