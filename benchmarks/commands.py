"""Whole commands, each at a usual size and at ten times that, with the peak memory of the largest process."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import command
from mario_sim import Level


def _show(line: str, folder: Path, **env: str) -> None:
    seconds, megabytes = command(*(word.replace("DIR", str(folder)) for word in line.split()), env=env)
    print(f"  mario {line:<76}{seconds:>7.2f} s {megabytes:>6.0f} MB", flush=True)


def main() -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        for width in (400, 4000):
            Level.generate(9, 1, width=width).write(folder / f"{width}.txt")
        for line in (
            "eval svp --seed 1",
            "eval hrl",
            "eval hybrid",
            "eval hybrid --level meadow",
            "solve",
            "run svp --fast --gif DIR/a.gif",
        ):
            command(*line.replace("DIR", name).split())  # fills the cache
        _show("--help", folder)
        for lines in (
            "eval svp --maze 1-{100,1000}",
            "eval svp --level DIR/{400,4000}.txt",
            "eval hybrid --difficulty 3 --seed 1-{10,100}",
            "eval hybrid --task platformer --difficulty 3 --seed 1-{10,100}",
            "eval hybrid --level DIR/{400,4000}.txt",
            "eval docs.examples.hopper:Hopper --jobs 1 --seed 1-{100,1000} --out DIR/hopper{100,1000}",
            "compare DIR/hopper100 DIR/hopper{100,1000} --plot DIR/compare.png",
            "solve --difficulty 10 --cannons --seed 1-{100,1000}",
            "train hrl --episodes {200,2000} --out DIR/hrl{200,2000}",
            "show --level DIR/{400,4000}.txt --out DIR/level.png",
            "run svp --fast --in-process --level DIR/{400,4000}.txt --gif DIR/a.gif",
            "run hybrid --fast --in-process --level DIR/{400,4000}.txt --rrd DIR/{400,4000}.rrd",
            "run svp --fast --maze 1-{20,200} --record DIR/bag{20,200}",
            "replay DIR/bag{20,200} --verify",
        ):
            for size in (r"\1", r"\2"):
                _show(re.sub(r"\{(\d+),(\d+)\}", size, lines), folder)
        print("  with an empty compile cache:")
        _show("run svp --fast", folder, NUMBA_CACHE_DIR=f"{name}/cache")
