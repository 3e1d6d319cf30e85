"""The commands, examples and links of the docs."""

import re
import shlex
import sys
from importlib.util import find_spec

import pytest
from command import PATIENCE, ROOT, mario, mario_here, start

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {path.read_text() for path in (ROOT / "docs/examples").rglob("*.py")}


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [page for page in PAGES if blocks(page, language)], ids=lambda page: page.name
    )


@pages_with("sh")
def test_commands(page, here):
    lines = "".join(blocks(page, "sh")).splitlines()
    if any("mario run" in line for line in lines) and not find_spec("rclpy"):
        pytest.skip("the ros extra is not installed")
    for line in lines:
        program, *arguments = shlex.split(line, comments=True)
        assert program == "mario"
        starts_nodes = arguments[0] == "run" and "--in-process" not in arguments
        assert (mario if starts_nodes or arguments[0] == "train" else mario_here)(*arguments)


def test_python_blocks(here):
    quoted = {block for page in PAGES for block in blocks(page, "python")}
    assert quoted > EXAMPLES, "the docs quote each example as it is; other tests run those"
    for block in quoted - EXAMPLES:
        exec(block, {})


def gain_of(example, *arguments):
    """By how much an example's score is higher after its training than before."""
    output, errors = start(sys.executable, ROOT / "docs/examples" / example, *arguments).communicate(
        timeout=5 * PATIENCE
    )
    scores = re.findall(r"^\w+: (-?[\d.]+)", output, re.MULTILINE)
    assert len(scores) == 2, errors
    return float(scores[1]) - float(scores[0])


@pytest.mark.slow
def test_ppo_learns():
    pytest.importorskip("stable_baselines3", reason="the bench extra is not installed")
    assert gain_of("train_ppo.py") > 20


@pytest.mark.slow
def test_the_cnn_learns():
    pytest.importorskip("torch", reason="the train extra is not installed")
    assert gain_of("train_cnn.py", 50_000) > 20


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), (page.name, target)
            if anchor:
                heads = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", head).lower().replace(" ", "-") for head in heads], (
                    page.name,
                    anchor,
                )
