"""The commands of docs/own-skill.md that train, as they are written."""

import re
import shlex
import shutil
import sys

import pytest
from command import MARIO, PATIENCE, ROOT, start

pytestmark = pytest.mark.slow
BLOCKS = re.findall(r"^```text\n(.*?)^```", (ROOT / "docs/own-skill.md").read_text(), re.DOTALL | re.MULTILINE)


def output_of(lines):
    outputs = []
    for line in lines:
        program, *arguments = shlex.split(line)
        process = start(*{"mario": MARIO, "python": [sys.executable]}[program], *arguments)
        output, errors = process.communicate(timeout=10 * PATIENCE)
        assert process.returncode == 0, errors
        outputs.append(output)
        print(line, output, sep="\n")
    return "".join(outputs)


def percents_won(output):
    return [float(percent) for percent in re.findall(r"won \d+ of \d+ \(([\d.]+)%", output)]


def test_a_hand_written_controller_does_better_with_its_own_estimator(here):
    pytest.importorskip("torch", reason="the train extra is not installed")
    training, scoring = BLOCKS[0].splitlines()
    own, shipped = percents_won(output_of([training, scoring, re.sub(r"--weights \S+", "", scoring)]))
    assert own > shipped + 10


def test_a_skill_from_stable_baselines_learns_and_plays(here):
    pytest.importorskip("stable_baselines3", reason="the bench extra is not installed")
    for name in ("train_skill.py", "learned.py"):
        shutil.copy(ROOT / "docs/examples" / name, here)
    output = output_of(BLOCKS[1].splitlines())
    before, after = map(float, re.findall(r"^waypoints reached \w+: ([\d.]+)", output, re.MULTILINE))
    assert after > before + 0.3
    shipped, own, ours = percents_won(output)
    assert min(ours, own) > 80
    assert own > shipped - 4  # it is near enough to our skill that its own estimator gains little
