"""Where levels come from: the original generator, our mazes, and files."""
