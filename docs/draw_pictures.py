"""Redraws the pictures in docs/pictures that the `mario` command makes in a few seconds. It needs the ros extra."""

import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image

DOCS = Path(__file__).resolve().parent

LEVEL = """\
-----------------------------------------------------------
-----------------------------------------------------------
-----------------------------------------------------------
-----------------------------------------------------------
-----------------------------------------------------------
----------------------ooo----------------------------------
-----------------------------------------------------------
-----SQS?S-----------%%%%%---------------------------------
---------------------|||||----------------------ooo--------
-------------TT------|||||----#----------------------------
-------------TT------|||||---##----------------------------
-M-------g---TT------||k||--###-------------------r-----F--
"""


def level_with_gap(width: int) -> str:
    return LEVEL + 2 * ("X" * 17 + "---" + "X" * 11 + "-" * width + "X" * (28 - width) + "\n")


def draw(scratch: Path) -> None:
    def mario(command: str) -> None:
        subprocess.run([sys.executable, "-m", "mario_cli", *command.split()], cwd=scratch, check=True)

    mario("run hybrid --level orchard --in-process --fast --gif hybrid.gif")
    mario("run svp --maze 2 --in-process --fast --gif maze.gif")

    mario("show --seed 1 --difficulty 5 --out course.png")
    Image.open(scratch / "course.png").crop((0, 0, 1120, 240)).save(scratch / "course.png")

    for name, gap in (("solved", 7), ("unsolved", 16)):
        (scratch / f"{name}.txt").write_text(level_with_gap(gap))
        mario(f"show --level {name}.txt --solution --out {name}.png")

    mario("run homework/both.yaml --maze 7 --fast --gif lost.gif")
    film = Image.open(scratch / "lost.gif")
    film.seek(147)  # the top of a jump that falls short
    film.crop((0, 336, 272, 528)).resize((544, 384), Image.Resampling.NEAREST).quantize().save(scratch / "too-high.png")

    mario("eval hrl --seed 0-49 --difficulty 1 --out hrl.jsonl")
    mario("eval hopper:Hopper --seed 0-49 --difficulty 1 --out hopper.jsonl")
    mario("compare hrl.jsonl hopper.jsonl --plot compare.png")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        scratch = Path(shutil.copytree(DOCS / "examples", folder, dirs_exist_ok=True))
        draw(scratch)
        for picture in (*scratch.glob("*.png"), scratch / "hybrid.gif", scratch / "maze.gif"):
            shutil.copy(picture, DOCS / "pictures")
