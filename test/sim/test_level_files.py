"""Level files, task files and settings files, as people really write them."""

import gzip
import json

import pytest
from reference import shared_path

from mario_sim import Level, Physics
from mario_sim.errors import InputError
from mario_sim.levels.task_file import read_tasks
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec

CLEAN = """\
--!@1L-----------
-----------------
x----*--TT-T-<>--
-M-gK*--TT-T-[]-F
XXXXXXXXXXXXXXX-X
"""


def read(tmp_path, content):
    (tmp_path / "level.txt").write_bytes(content if isinstance(content, bytes) else content.encode())
    return Level.read(tmp_path / "level.txt")


def test_every_kind_of_symbol(tmp_path):
    level = read(tmp_path, CLEAN)
    assert level.rows[0::2] == ["--Q?2C-----------", "-----B--tt-t-tt--", "XXXXXXXXXXXXXXX-X"]
    assert level.rows[3] == "-----b--tt-t-tt--"
    assert level.enemies == [
        (3, 3, "goomba", False),
        (4, 3, "green_koopa", True),
        (8, 2, "piranha", False),
        (11, 2, "piranha", False),
    ]
    assert (level.start, level.exit) == ((24, 63), 16)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        "\ufeff" + CLEAN,
        "\n  \n" + CLEAN + "\n\n \n",
        CLEAN.rstrip(),
        CLEAN.replace("\n", " \t\n"),
        "\n".join(row.rstrip("-") for row in CLEAN.split("\n")),
    ],
)
def test_untidy_files_give_the_same_level(tmp_path, saved):
    assert read(tmp_path, saved) == read(tmp_path, CLEAN)


def test_a_missing_start_or_exit_and_an_exit_in_the_ground(tmp_path):
    level = read(tmp_path, "-----\n-#---\n-----\n-XXXX\n")
    assert (level.start, level.exit) == ((24, 47), 4)
    level = read(tmp_path, "-----\nXXFXX\n")
    assert (level.rows[1], level.exit) == ("XXXXX", 2)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("\n\n---\n-Z-\nXXX", "unknown symbol 'Z' at line 4, column 2"),
        (" \n\n", "empty"),
        ("---\n---", "no place for Mario"),
        ("X" * 20_001, "20,001 columns"),
        ("X\n" * 257, "257 rows"),
        ("X" * 7_000_000, "larger than the limit"),
        (b"\xff\xfeX\0", "not UTF-8"),
    ],
    ids=range(7),
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"level.txt.*{cause}"):
        read(tmp_path, content)


def test_a_level_of_10_000_by_64_plays(tmp_path):
    episode = Episode(EpisodeSpec.competition(read(tmp_path, "\n".join(["-" * 10_000] * 63 + ["X" * 10_000]))))
    for _ in range(100):
        episode.step(9)
    snapshot = episode.snapshot()
    assert snapshot.origin[1] == 48
    assert snapshot.origin[0] > 250
    assert snapshot.tiles[14, 10] == 1


def test_every_sample_loads_plays_and_is_written_back_the_same(tmp_path):
    paths = sorted(shared_path("levels").glob("*/*.txt"))
    assert len(paths) == 26
    for path in paths:
        level = Level.read(path)
        level.write(tmp_path / "copy.txt")
        assert Level.read(tmp_path / "copy.txt") == level, path
        for spec in (EpisodeSpec.competition(level), EpisodeSpec.navigation(level)):
            episode = Episode(spec)
            while episode.outcome == "playing":
                episode.step(11)


def test_a_generated_level_is_written_with_its_exit_and_enemies(tmp_path):
    level = Level.generate(8, difficulty=6, cannons=True)
    level.write(tmp_path / "level.txt")
    copy = Level.read(tmp_path / "level.txt")
    assert (copy.exit, copy.enemies) == (level.exit, level.enemies)


TASK = {"id": 4, "rows": ["#####", "#---#", "#####"], "start": [1, 1], "goal": [3, 1]}


def test_task_files_plain_or_gzipped(tmp_path):
    text = "\ufeff" + json.dumps(TASK | {"note": "mine"}) + "\r\n\r\n"
    (tmp_path / "tasks.jsonl").write_bytes(text.encode())
    (tmp_path / "tasks.jsonl.gz").write_bytes(gzip.compress(text.encode()))
    (maze,) = read_tasks(tmp_path / "tasks.jsonl")
    assert [maze] == read_tasks(tmp_path / "tasks.jsonl.gz")
    assert (maze.id, maze.level.start, maze.goal) == (4, (24, 31), (3, 1))


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (json.dumps(TASK | {"goal": [4, 1]}), "line 2: the goal .* is inside a wall"),
        (json.dumps(TASK | {"start": [9, 1]}), "line 2: the start .* is outside"),
        (json.dumps({"id": 1}), "line 2: 'rows' is missing"),
        ("{oops", "line 2: not JSON"),
    ],
)
def test_a_bad_task_is_named_with_its_line(tmp_path, line, cause):
    (tmp_path / "tasks.jsonl").write_text(f"{json.dumps(TASK)}\n{line}")
    with pytest.raises(InputError, match=cause):
        read_tasks(tmp_path / "tasks.jsonl")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("fall_darg: 0.5", "unknown setting 'fall_darg'"),
        ("run: -1", "run = -1"),
        ("run: .nan", "run = nan"),
        ("", "holds no"),
        ("a: [", "not YAML"),
    ],
)
def test_a_bad_settings_file_is_named_with_its_cause(tmp_path, text, cause):
    (tmp_path / "physics.yaml").write_text(text)
    with pytest.raises(InputError, match=f"physics.yaml.*{cause}"):
        Physics().changed_by_file(tmp_path / "physics.yaml")
