"""An episode of any task, stepped from Python."""

from collections.abc import Callable
from typing import Any

import numpy as np

from mario_sim.agent import Agent
from mario_sim.controls import ACTION_KEYS, checked_action
from mario_sim.engine.loading import new_world
from mario_sim.engine.state import Buffer, record_at
from mario_sim.errors import InputError
from mario_sim.game import Game
from mario_sim.jit import compiled
from mario_sim.kinds import OUTCOME_NAMES
from mario_sim.levels.level import Level
from mario_sim.snapshot import BODY, Bodies, Snapshot
from mario_sim.tasks import competition, navigation
from mario_sim.tasks.competition_constants import VIEW_COLUMNS, VIEW_ROWS
from mario_sim.tasks.spec import NO_LIMIT, EpisodeSpec, frames_allowed
from mario_sim.tasks.state import EPISODE, REWARDS, WORLD_OFFSET, show_bodies
from mario_sim.tiles import Cell, Grid

RESULT_FORMAT = 1

_NO_GOAL = (-1000, -1000)
_HEX = bytes.maketrans(bytes(range(16)), b"0123456789abcdef")


def new_buffer(spec: EpisodeSpec) -> Buffer:
    """The state of an episode before its first frame."""
    level = spec.level
    world = new_world(level.tiles, level.spawns, level.exit, spec.physics, level.start)
    buffer = np.concatenate([np.zeros(WORLD_OFFSET, np.uint8), world])
    state = np.frombuffer(buffer, EPISODE, 1)[0]
    state["rewards"] = tuple(getattr(spec.rewards, name) for name in REWARDS.names or ())
    state["limit"] = spec.limit
    state["goal_column"], state["goal_row"] = spec.goal or _NO_GOAL
    return buffer


class Episode:
    """`Episode(spec)` is an instance of the subclass for the spec's task."""

    step_frames: int
    """How many frames a whole step plays."""
    action_keys: tuple[int, ...] = tuple(ACTION_KEYS.tolist())
    """The keys of each action, by its index."""

    def __new__(cls, spec: EpisodeSpec, number: int = 0) -> "Episode":
        return object.__new__(_BY_TASK[spec.task])

    def __init__(self, spec: EpisodeSpec, number: int = 0) -> None:
        self.spec, self.number, self.goal = spec, number, spec.goal
        self.buffer = new_buffer(spec)
        self.game = Game.over(spec.level, self.buffer[WORLD_OFFSET:])
        """The whole truth, for viewers. Only `step` may advance it."""
        self.steps = 0
        self.reward = self.total_reward = 0.0
        self.outcome = "playing"
        self._keys = bytearray()
        self._sprites = 0

    @property
    def frames(self) -> int:
        return len(self._keys)

    def step(self, action: int) -> None:
        if self.outcome != "playing":
            raise InputError("the episode is over")
        self.reward, outcome = self._play(self.action_keys[checked_action(action, len(self.action_keys))])
        self.outcome = OUTCOME_NAMES[outcome]
        self.total_reward += self.reward
        self.steps += 1

    def snapshot(self) -> Snapshot:
        tiles, origin, bodies = self._view()
        return Snapshot(
            self.spec.task, self.number, self.steps, self.frames, tiles, origin, self.spec.level.height, bodies,
            self.goal, self.reward, self.outcome,
        )  # fmt: skip

    def move_goal(self, goal: Cell) -> None:
        """Send Mario somewhere else, with time enough to get there."""
        if self.goal is None:
            raise InputError(f"this episode of the {self.spec.task} task has no goal to move")
        self.goal = Level.from_grids(self.game.tiles).open_cell(goal, "goal")
        state = np.frombuffer(self.buffer, EPISODE, 1)[0]
        state["goal_column"], state["goal_row"] = self.goal
        allowed = max(self.spec.limit, frames_allowed(self.snapshot().mario_cell, self.goal))
        state["limit"] = min(self.frames + allowed, NO_LIMIT)

    def result(self) -> dict[str, Any]:
        """A line of a results file. `keys` has a hex digit for every frame."""
        return {
            "format": RESULT_FORMAT,
            "id": self.spec.id,
            "task": self.spec.task,
            "outcome": self.outcome,
            "frames": self.frames,
            "steps": self.steps,
            "return": round(self.total_reward, 9),
            **self.spec.labels,
            "keys": self._keys.translate(_HEX).decode(),
        }

    def _play(self, keys: int) -> tuple[float, int]:
        raise NotImplementedError

    def _view(self) -> tuple[Grid, Cell, Bodies]:
        raise NotImplementedError


@compiled
def _hold_keys(buffer: Buffer, keys: int, frames: int) -> tuple[float, int, int, int]:
    episode = record_at(buffer, 0, EPISODE)
    reward = navigation.hold_keys(episode, keys, frames)
    return reward, episode.outcome, episode.world.frames, episode.world.listed


@compiled
def _show_bodies(buffer: Buffer, bodies: Bodies) -> None:
    show_bodies(record_at(buffer, 0, EPISODE).world, bodies)


class _NavigationEpisode(Episode):
    step_frames = navigation.ACTION_FRAMES

    def _play(self, keys: int) -> tuple[float, int]:
        reward, outcome, frames, self._sprites = _hold_keys(self.buffer, keys, self.step_frames)
        self._keys += bytes([keys]) * (frames - self.frames)
        return reward, outcome

    def _view(self) -> tuple[Grid, Cell, Bodies]:
        bodies = np.zeros(self._sprites + 1, BODY)
        _show_bodies(self.buffer, bodies)
        return self.game.tiles.copy(), (0, 0), bodies


class _ManualEpisode(_NavigationEpisode):
    step_frames = 1
    action_keys = tuple(range(16))


@compiled
def _begin(buffer: Buffer) -> tuple[int, int]:
    episode = record_at(buffer, 0, EPISODE)
    competition.begin(episode)
    return episode.world.frames, episode.world.listed


@compiled
def _step(buffer: Buffer, keys: int, played: Buffer) -> tuple[float, int, int, int]:
    episode = record_at(buffer, 0, EPISODE)
    for number in range(competition.STEP_FRAMES):
        played[number] = competition.keys_in_frame(number, episode.keys, keys)
    reward = competition.step(episode, keys)
    return reward, episode.outcome, episode.world.frames, episode.world.listed


@compiled
def _observe(buffer: Buffer, window: Grid, bodies: Bodies) -> tuple[Cell, int]:
    world = record_at(buffer, 0, EPISODE).world
    return competition.observe_tiles(world, window), competition.observe_bodies(world, bodies)


class _CompetitionEpisode(Episode):
    step_frames = competition.STEP_FRAMES

    def __init__(self, spec: EpisodeSpec, number: int = 0) -> None:
        super().__init__(spec, number)
        frames, self._sprites = _begin(self.buffer)
        self._keys += bytes(frames)
        self._played = np.empty(self.step_frames, np.uint8)

    def _play(self, keys: int) -> tuple[float, int]:
        reward, outcome, frames, self._sprites = _step(self.buffer, keys, self._played)
        self._keys += self._played.tobytes()[: frames - self.frames]
        return reward, outcome

    def _view(self) -> tuple[Grid, Cell, Bodies]:
        window, bodies = np.empty((VIEW_ROWS, VIEW_COLUMNS), np.uint8), np.zeros(self._sprites + 1, BODY)
        origin, count = _observe(self.buffer, window, bodies)
        return window, origin, bodies[:count]


_BY_TASK = {"navigation": _NavigationEpisode, "competition": _CompetitionEpisode, "manual": _ManualEpisode}


def play(agent: Agent, episode: Episode, watch: Callable[[Snapshot], None] | None = None) -> dict[str, Any]:
    """Play an episode to its end. `watch` is called with each snapshot, once the agent has answered it."""
    if hasattr(agent, "begin"):
        agent.begin(episode.spec)
    while True:
        snapshot = episode.snapshot()
        action = agent.act(snapshot)
        if watch:
            watch(snapshot)
        if snapshot.outcome != "playing":
            return episode.result()
        episode.step(action)
