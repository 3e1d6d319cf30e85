"""Synoptic Vision Planning (Dann, Zambetta and Thangarajah, 2017), and its A* baseline."""
