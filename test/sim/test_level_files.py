"""Level files, task files and settings files, as people really write them."""

import gzip
import json
import pickle
import tracemalloc

import pytest
from reference import shared_path

from mario_sim import Level, Physics
from mario_sim.errors import InputError
from mario_sim.levels import task_file
from mario_sim.levels.mazes import generate_maze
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
    ]
    assert (level.start, level.exit) == ((24, 63), 16)


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\r\r\n"),
        "\ufeff" + CLEAN,
        "\n  \n" + CLEAN + "\n\n \n",
        CLEAN.rstrip(),
        CLEAN.replace("\n", " \t\n"),
        "\n".join(row.rstrip("-") for row in CLEAN.split("\n")),
    ],
)
def test_untidy_files_give_the_same_level(tmp_path, saved):
    assert Level.parse(saved) == read(tmp_path, saved) == read(tmp_path, CLEAN)


@pytest.mark.parametrize("title", ["1-1", "8-4", "2", "SMB1-1", "World 1-1", "Level 2", "# my castle", "Höhle"])
@pytest.mark.parametrize("gap", ["\n", "\r\n\r\n"])
def test_a_title_is_named(title, gap):
    with pytest.raises(InputError, match=f"line 2, '{title}', is likely a title"):
        Level.parse("\n" + title + gap + CLEAN)


@pytest.mark.parametrize("row", ["--1-1", "-2", "1-1--------------", "SSSS", "oQo", "M"])
def test_a_short_first_row_is_not_a_title(row):
    assert Level.parse(f"{row}\n{CLEAN}") == Level.parse(f"{row.ljust(17, '-')}\n{CLEAN}")


@pytest.mark.parametrize(("top", "columns"), [("T-TT-T", [2]), ("-Tt-T-", [1]), ("TTTT--", [0, 2])])
def test_only_a_pipe_of_two_columns_has_a_piranha(top, columns):
    assert [enemy[0] for enemy in Level.parse(f"------\n{top}\n{top}\nXXXXXX").enemies] == columns


@pytest.mark.parametrize(("row", "exit"), [("M-+--", None), ("M-+F-", 3), ("M-+-F", 4)])
def test_a_goal_is_read_and_written_with_or_without_an_exit(tmp_path, row, exit):
    level = Level.parse(f"{row}\nXXXXX")
    assert (level.goal, level.exit) == ((2, 0), exit)
    level.write(tmp_path / "level.txt")
    assert (tmp_path / "level.txt").read_text() == f"{row}\nXXXXX\n"
    assert pickle.loads(pickle.dumps(level)) == level != Level(level.rows, exit, start=level.start)


def test_a_maze_is_written_with_its_goal(tmp_path):
    maze = generate_maze(3)
    maze.level.write(tmp_path / "maze.txt")
    copy = Level.read(tmp_path / "maze.txt")
    assert (copy, copy.goal, copy.exit) == (maze.level, maze.goal, None)


def test_a_goal_in_a_wall_or_under_the_start_is_refused(tmp_path):
    with pytest.raises(InputError, match="inside a wall"):
        Level(["--", "XX"], goal=(0, 1))
    with pytest.raises(InputError, match="where Mario starts"):
        Level(["--", "XX"], start=(8, 15), goal=(0, 0)).write(tmp_path / "level.txt")


@pytest.mark.parametrize(("text", "cause"), [(["--", "XX"], "one string"), (" " * 7_000_000, "limit")], ids=range(2))
def test_bad_text_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        Level.parse(text)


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
        ("X\n" * 258, "258 rows"),
        ("X" * 7_000_000, "larger than the limit"),
        (b"\xff\xfeX\0", "not UTF-8"),
        ("XXZX\n----\nXXXX", "unknown symbol 'Z' at line 1, column 3"),
        ("----\n-é--\nXXXX", "unknown symbol 'é' at line 2, column 2"),
        ("M++\nXXX", "2 goals"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=f"level.txt.*{cause}"):
        read(tmp_path, content)


def test_a_level_of_10_000_by_64_plays(tmp_path):
    episode = Episode(EpisodeSpec.of("competition", read(tmp_path, "\n".join(["-" * 10_000] * 63 + ["X" * 10_000]))))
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
        for spec in (EpisodeSpec.of("competition", level), EpisodeSpec.of("navigation", level)):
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
        ("[" * 200_000, "line 2: .*JSON"),
        ("-" * 7_000_000, "line 2 is longer than the limit"),
    ],
    ids=range(6),
)
def test_a_bad_task_is_named_with_its_line(tmp_path, line, cause):
    (tmp_path / "tasks.jsonl").write_text(f"{json.dumps(TASK)}\n{line}")
    with pytest.raises(InputError, match=cause):
        read_tasks(tmp_path / "tasks.jsonl")


def write_tasks(path, ids, **changes):
    path.write_bytes(gzip.compress("".join(json.dumps(TASK | changes | {"id": id}) + "\n" for id in ids).encode(), 1))
    return path


def test_an_id_names_one_task(tmp_path):
    path = write_tasks(tmp_path / "tasks.gz", [0, 7, 5, 7])
    assert [maze.id for maze in read_tasks(path)] == [0, 7, 5, 7]
    assert [maze.id for maze in read_tasks(path, 0)] == [0]
    with pytest.raises(InputError, match="line 4: the id 7 is also on line 2"):
        read_tasks(path, 7)
    with pytest.raises(InputError, match="no task with the id 6"):
        read_tasks(path, 6)


def test_a_task_file_that_is_too_large_to_hold_still_gives_one_task(tmp_path):
    path = write_tasks(tmp_path / "tasks.gz", range(70), rows=["-" * 10_000] * 100)
    with pytest.raises(InputError, match=r"more than the limit .* by its id"):
        read_tasks(path)
    tracemalloc.start()
    (maze,) = read_tasks(path, 69)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (maze.id, maze.level.width) == (69, 10_000)
    assert peak < 20_000_000


@pytest.mark.parametrize(("limit", "id"), [("TASK_FILE_BYTES", 0), ("TASK_FILE_LINES", 0), ("KEPT_TASKS", None)])
def test_each_limit_of_a_task_file(tmp_path, monkeypatch, limit, id):
    monkeypatch.setattr(task_file, f"MAX_{limit}", 3)
    with pytest.raises(InputError, match="more than the limit"):
        read_tasks(write_tasks(tmp_path / "tasks.gz", range(4)), id)


def test_a_utf_16_task_file_is_named(tmp_path):
    (tmp_path / "tasks.jsonl").write_text(json.dumps(TASK), "utf-16")
    with pytest.raises(InputError, match=r"tasks\.jsonl is not UTF-8"):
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
