"""rosbag2 bags: writing, reading, and playing their episodes again."""

from pathlib import Path

from mario_sim.errors import InputError

STORAGE_SUFFIXES = ".mcap", ".db3"


def is_bag(source: Path) -> bool:
    """Or else a results file."""
    if not source.exists():
        raise InputError(f"{source}: no such bag or results file")
    return source.is_dir() or source.suffix in STORAGE_SUFFIXES


def whole_of(source: Path) -> Path:
    """What must be kept from being overwritten: for one file of a bag, its folder."""
    return source.parent if source.suffix in STORAGE_SUFFIXES and (source.parent / "metadata.yaml").exists() else source
