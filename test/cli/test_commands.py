"""`mario eval`, `show`, `play` and `run --in-process`, none of which needs ROS."""

import sys

import pytest
from command import MARIO, ROOT, mario, mario_here, results_in, start
from PIL import Image

from mario_cli.commands.options import WORLD_OPTIONS
from mario_sim import Game, Level
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.worlds import Specs

WITHOUT = (
    "import sys; sys.modules.update(rclpy=None, torch=None, pygame=None); from mario_cli.__main__ import main; main()"
)


@pytest.mark.parametrize("command", ["run", "eval", "solve", "train", "replay", "play", "show", "reproduce"])
def test_help_has_an_example_and_loads_no_numpy(command):
    process = start(sys.executable, "-X", "importtime", *MARIO[1:], command, "--help")
    output, imports = process.communicate()
    assert f"Example: mario {command}" in output
    assert "numpy" not in imports


def test_the_world_options_are_the_worlds_settings():
    assert list(WORLD_OPTIONS) == list(WorldOptions.model_fields)


def test_results_are_the_same_for_any_number_of_jobs_and_in_process(tmp_path):
    world = "svp", "--maze", "0-29"
    mario_here("eval", *world, "--jobs", 1, "--out", tmp_path / "one")
    mario("eval", *world, "--jobs", 2, "--out", tmp_path / "two")
    process = start(sys.executable, "-c", WITHOUT, "run", *world, "--in-process", "--fast", "--out", tmp_path / "run")
    assert "svp: won" in process.communicate()[0]
    assert results_in(tmp_path / "one") == results_in(tmp_path / "two") == results_in(tmp_path / "run")
    assert [result["id"] for result in results_in(tmp_path / "one")] == list(range(30))


def test_a_lost_episode_is_a_result_whose_keys_replay(tmp_path):
    assert "dead after" in mario_here(
        "eval", "hopper:Hopper", "--seed", 5, "--difficulty", 9, "--out", tmp_path / "out"
    )
    (result,) = results_in(tmp_path / "out")
    game = Game(Level.generate(5, 9))
    for keys in result["keys"]:
        assert game.outcome == "playing"
        game.frame(int(keys, 16))
    assert (game.outcome, game.frames, result["format"]) == ("dead", result["frames"], 2)


@pytest.mark.parametrize(
    ("arguments", "extra"), [(["run", "svp"], "ros"), (["train", "svp", "--out", "x"], "train"), (["play"], "play")]
)
def test_a_missing_extra_is_named_with_its_command(arguments, extra):
    (line,) = start(sys.executable, "-c", WITHOUT, *arguments).communicate()[1].splitlines()
    assert f'pip install ".[{extra}]"' in line


def test_show_draws_and_writes_a_whole_level(tmp_path):
    mario_here("show", "--seed", 3, "--out", tmp_path / "level.txt")
    mario_here("show", "--level", tmp_path / "level.txt", "--out", tmp_path / "level.png")
    assert Image.open(tmp_path / "level.png").size == (370 * 16, 15 * 16)


def test_the_window_plays_the_keys_that_are_held(tmp_path):
    pygame = pytest.importorskip("pygame", reason="the play extra is not installed")
    from mario_cli.window import Window

    (tmp_path / "level.txt").write_text("-M-o-F\nXXXXXX")
    window = Window(Specs.of(WorldOptions(level=tmp_path / "level.txt"), "manual"))
    pygame.event.post(pygame.event.Event(pygame.KEYDOWN, key=pygame.K_RIGHT))
    window.play()
    assert str(window.tally).startswith("won after")
    assert str(window.tally).endswith("return 101.00")


def test_every_executable_has_its_script():
    from mario_bringup.executables import NODES, STAGES

    assert {
        path.name: f'main("{path.name}")' in path.read_text() for path in (ROOT / "scripts").iterdir()
    } == dict.fromkeys(NODES | STAGES, True)
