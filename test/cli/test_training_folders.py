"""`mario train` loses no work, and reports no stale result."""

import shutil

import pytest
from command import MARIO, ROOT, start, wait_until
from training import contents_of, refused, train

from mario_cli.__main__ import make_app
from mario_sim.errors import InputError

SAMPLES = ROOT / "test/samples/format-1"
BRIEF = "hrl", "--episodes", 3


def flat_level(width):
    return ("-" * width + "\n") * 12 + "--M".ljust(width, "-") + "\n" + ("X" * width + "\n") * 2


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_a_second_training_into_a_folder_is_refused_and_the_first_stops_at_a_checkpoint(tmp_path):
    command = "hrl", "--episodes", 10**8, "--out", tmp_path / "a"
    first = start(*MARIO, "train", *command)
    try:
        wait_until((tmp_path / "a/tables.npz").exists)
        assert "another run is writing" in refused(*command, "--overwrite")
    finally:
        first.terminate()
        errors = first.communicate()[1]
    assert (first.returncode, "the same command resumes" in errors) == (130, True)


@pytest.mark.parametrize(
    ("agent", "sample"), [("hybrid", "hrl"), ("svp", "hybrid"), ("svp", "hrl"), ("hrl", "svp"), ("memory", "hrl")]
)
def test_another_agents_folder_is_refused_before_any_work(agent, sample, tmp_path):
    pytest.importorskip("torch", reason="the train extra is not installed")
    shutil.copytree(SAMPLES / sample, "a")
    assert "--overwrite" in refused(agent, "--out", "a")
    assert contents_of(tmp_path / "a") == contents_of(SAMPLES / sample)


@pytest.mark.parametrize("name", ["curve.png", "episodes.csv", "tables.npz"])
def test_a_file_that_would_be_replaced_is_refused(name, tmp_path):
    (tmp_path / name).write_text("mine")
    line = refused(*BRIEF, "--out", tmp_path)
    assert name in line and "--overwrite" in line
    assert contents_of(tmp_path) == {name: b"mine"}


def test_overwrite_starts_afresh_and_removes_only_what_a_training_wrote(tmp_path):
    train("memory", "--episodes", 5, "--runs", 3, "--out", "a")
    shutil.copy(SAMPLES / "svp/checkpoint.npz", "a")
    shutil.copytree("a/run-1", "a/run-1-kept")
    for name in ("notes.txt", "run-2/notes.txt"):
        (tmp_path / "a" / name).write_text("mine")
    train(*BRIEF, "--out", "a", "--overwrite")
    train(*BRIEF, "--out", "fresh")
    after, fresh = contents_of(tmp_path / "a"), contents_of(tmp_path / "fresh")
    assert after.items() >= fresh.items()
    assert after.keys() - fresh.keys() == {"notes.txt", "run-2/notes.txt", "run-1-kept/tables.npz"}


def test_a_users_file_with_the_name_of_another_trainers_is_left_alone(tmp_path):
    (tmp_path / "weights.npz").write_text("mine")
    train(*BRIEF, "--out", tmp_path)
    train(*BRIEF, "--out", tmp_path, "--overwrite")
    assert (tmp_path / "weights.npz").read_text() == "mine"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--weights", "a", "--overwrite"), "over the input a"),
        (("--weights", "a/run-1", "--overwrite"), "over the input a/run-1"),
        (("--weights", "missing", "--overwrite"), "no such file"),
        (("--level", "missing.txt", "--overwrite"), "missing.txt"),
        (("--resume", "--overwrite"), "do not go together"),
        (("--episodes", 2), "3 episodes, which is past --episodes 2"),
        (("--runs", 1), "2 runs, which is more than --runs 1"),
        (("--set", "discount=0.5"), "(discount differs)"),
    ],
)
def test_a_refusal_leaves_the_folder_as_it_was(options, cause, tmp_path):
    train(*BRIEF, "--runs", 2, "--out", "a")
    before = contents_of(tmp_path)
    assert cause in refused("hrl", "--out", "a", *options)
    assert contents_of(tmp_path) == before


@pytest.mark.parametrize(
    ("option", "given", "edited", "part"),
    [
        ("--physics", "physics.yaml", "physics.yaml", "physics"),
        ("--level", "levels/1.txt", "levels/1.txt", "levels"),
        ("--level", "levels", "levels/2.txt", "levels"),
        ("--weights", "start", "start/tables.npz", "weights"),
    ],
)
def test_a_run_is_known_by_the_contents_of_its_inputs(option, given, edited, part, tmp_path):
    (tmp_path / "in/levels").mkdir(parents=True)
    (tmp_path / "in/levels/1.txt").write_text(flat_level(40))
    (tmp_path / "in/physics.yaml").write_text("jump_frames: 8")
    shutil.copytree(SAMPLES / "hrl", "in/start")
    first = train(*BRIEF, option, f"in/{given}", "--out", "a")
    (tmp_path / "in").rename("moved")
    assert train(*BRIEF, option, f"moved/{given}", "--out", "a", "--resume") == first

    (tmp_path / "moved").rename("in")
    edits = {"physics": b"jump_frames: 9", "levels": flat_level(50).encode()}
    (tmp_path / "in" / edited).write_bytes(edits.get(part) or (tmp_path / "a/tables.npz").read_bytes())
    line = refused(*BRIEF, option, f"in/{given}", "--out", "a")
    assert f"another input ({part} differs)" in line and "--overwrite" in line


def test_released_tables_that_hold_paths_resume_and_then_hold_contents(tmp_path):
    shutil.copytree(SAMPLES / "hrl-level", tmp_path, dirs_exist_ok=True)
    command = "hrl", "--level", "level.txt", "--physics", "physics.yaml", "--episodes", 4, "--out", "."
    assert "another world" in refused("hrl", "--level", "level.txt", "--out", ".")
    (tmp_path / "episodes.csv").unlink()
    train(*command)
    assert (tmp_path / "episodes.csv").read_text().startswith((SAMPLES / "hrl-level/episodes.csv").read_text())
    (tmp_path / "physics.yaml").write_text("jump_frames: 9")
    assert "physics differs" in refused(*command)


def test_a_bad_level_file_is_named_and_the_others_are_trained_on(tmp_path, capsys):
    (tmp_path / "levels").mkdir()
    for name, text in (("1", flat_level(40)), ("2", ""), ("3", flat_level(60))):
        (tmp_path / f"levels/{name}.txt").write_text(text)
    with pytest.raises(InputError, match="without 1 of the level files"):
        make_app()(["train", "hrl", "--episodes", "4", "--level", "levels", "--out", "a"], standalone_mode=False)
    output, errors = capsys.readouterr()
    assert "mean return" in output
    assert errors.count("levels/2.txt") == 1
    (tmp_path / "levels/2.txt").unlink()
    train("hrl", "--episodes", 4, "--level", "levels", "--out", "b")
    assert (tmp_path / "a/episodes.csv").read_text() == (tmp_path / "b/episodes.csv").read_text()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("hrl", "--budget", 2), "--budget does not apply"),
        (("single-object", "--set", "patience=3"), "'patience' does not apply"),
        (("svp", "--runs", 2), "--runs does not apply"),
        (("hybrid", "--time-limit", 5), "--time-limit does not apply"),
        (("astar",), "cannot train 'astar'"),
    ],
)
def test_what_a_trainer_would_ignore_is_refused(arguments, cause):
    assert cause in refused(*arguments, "--out", "a")
