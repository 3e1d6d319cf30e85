"""The recordings of the original game and the sample files, which lie beside the checkout."""

import gzip
import json
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


def shared_path(name):
    path = SHARED / name
    if not path.exists():
        pytest.skip(f"../shared/{name} is absent")
    return path


def recorded(name):
    with gzip.open(shared_path(f"reference/{name}.jsonl.gz")) as lines:
        return [json.loads(line) for line in lines]
