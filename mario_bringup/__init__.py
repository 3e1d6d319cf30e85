"""Graphs of nodes: resolving, launching and supervising them, and their bags."""
