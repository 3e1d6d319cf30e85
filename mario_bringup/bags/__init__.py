"""rosbag2 bags: writing, reading, and playing their episodes again."""

STORAGE_SUFFIXES = ".mcap", ".db3"
