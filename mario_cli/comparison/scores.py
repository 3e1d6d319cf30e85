"""What a comparison keeps of a results file."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from mario_sim.errors import InputError
from mario_sim.physics import FRAMES_PER_SECOND
from mario_sim.tasks.results import Result, ResultsReader


class World(NamedTuple):
    """A hash of each thing that decides what an episode is. Its id and its file's path do not."""

    task: int
    level: int
    physics: int
    rewards: int
    limit: int
    goal: int


class Score(NamedTuple):
    loss: str | None
    """Its cause, as closely as the line gives it. None for a win."""
    seconds: float
    total_reward: float | None
    """None for an unsolved level, which was not played."""
    world: World | None
    """None in format 1."""
    name: str
    """All that format 1 says of what was played."""


@dataclass
class Scores:
    label: str
    agent: str
    episodes: list[Score]
    goals_moved: int
    is_cut_short: bool

    @classmethod
    def read(cls, path: Path, label: str) -> "Scores":
        reader, agents, episodes, moved = ResultsReader(path), dict[str, None](), [], 0
        for result in reader:
            agents[_agent_of(result)] = None
            episodes.append(_score_of(result))
            moved += bool(result.get("goal_moved"))
        if not episodes:
            raise InputError(f"{path} holds no results")
        return cls(printable(label), "; ".join(filter(None, agents)), episodes, moved, reader.is_cut_short)

    @property
    def winning_seconds(self) -> list[float]:
        return [score.seconds for score in self.episodes if not score.loss]

    @property
    def returns(self) -> list[float]:
        return [score.total_reward for score in self.episodes if score.total_reward is not None]

    @property
    def losses(self) -> Counter[str]:
        return Counter(score.loss for score in self.episodes if score.loss)

    @property
    def knows_its_worlds(self) -> bool:
        return all(score.world for score in self.episodes)


def printable(text: object) -> str:
    """A file's text must not start a new line, or steer the terminal."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in str(text))


def _agent_of(result: Result) -> str:
    settings = result["settings"] if isinstance(result.get("settings"), dict) else {}
    words = [result.get("agent") or "", *(f"{key}={value}" for key, value in settings.items())]
    return printable(" ".join(map(str, words)).strip())


def _score_of(result: Result) -> Score:
    outcome, spec, world = result["outcome"], result.get("spec"), None
    loss = None if outcome == "won" else printable(result.get("cause") or ("time" if outcome == "timeout" else outcome))
    if isinstance(spec, dict):
        facts = spec | {"goal": [spec.get("goal"), result.get("goal_moves") or []]}
        world = World(*(hash(repr(_canonical(facts.get(field)))) for field in World._fields))
    name = repr(_canonical([result.get(key) for key in ("task", "id", "family", "par")]))
    total_reward = None if outcome == "unsolved" else result["return"]
    return Score(loss, result["frames"] / FRAMES_PER_SECOND, total_reward, world, name)


def _canonical(value: Any) -> Any:
    """The same after a tool such as jq has sorted the keys, and written 1.0 as 1."""
    if isinstance(value, dict):
        return [(key, _canonical(value[key])) for key in sorted(value)]
    if isinstance(value, list):
        return [item if type(item) in (str, int) else _canonical(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() else value
