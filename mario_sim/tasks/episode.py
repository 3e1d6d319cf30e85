"""An episode of any task, stepped from Python."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from mario_sim import __version__
from mario_sim.agent import Agent
from mario_sim.controls import checked_action
from mario_sim.engine.loading import header_in, new_world
from mario_sim.engine.state import NOTHING, Buffer, record_at
from mario_sim.errors import InputError
from mario_sim.game import Game
from mario_sim.jit import compiled
from mario_sim.kinds import KIND_NAMES, OUTCOME_NAMES
from mario_sim.levels.generator import THEMES
from mario_sim.levels.level import Level
from mario_sim.snapshot import Snapshot
from mario_sim.tasks import task_named
from mario_sim.tasks.results import FORMAT, Result
from mario_sim.tasks.spec import EpisodeSpec, Opening
from mario_sim.tasks.state import EPISODE, NO_GOAL, REWARDS, WORLD_OFFSET, begin_episode
from mario_sim.tasks.task import NO_LIMIT
from mario_sim.tiles import Cell


@compiled
def _begin(buffer: Buffer) -> tuple[int, int]:
    episode = record_at(buffer, 0, EPISODE)
    begin_episode(episode)
    return episode.world.frames, episode.world.listed


@cache
def _callable_from_python(step: Any) -> Any:
    @compiled
    def step_in(buffer: Buffer, keys: int) -> tuple[float, int, int, int, int]:
        episode = record_at(buffer, 0, EPISODE)
        reward = step(episode, keys)
        return reward, episode.outcome, episode.world.frames, episode.history, episode.world.listed

    return step_in


class Episode:
    def __init__(self, spec: EpisodeSpec, number: int = 0) -> None:
        self.spec, self.number, self.goal = spec, number, spec.goal
        self.task, level = task_named(spec.task), spec.level
        world = new_world(level.tiles, level.spawns, level.exit, spec.physics, level.start)
        self.buffer = np.concatenate([np.zeros(WORLD_OFFSET, np.uint8), world])
        state = self._state()
        state["rewards"] = tuple(getattr(spec.rewards, name) for name in REWARDS.names or ())
        state["limit"], state["step_frames"] = spec.limit, self.task.step_frames
        state["idle_frames"], state["theme"] = self.task.idle_frames, THEMES.index(level.theme)
        state["goal_column"], state["goal_row"] = spec.goal or (NO_GOAL, NO_GOAL)
        self.game = Game.over(level, self.buffer[WORLD_OFFSET:])
        """The whole truth, for viewers. Only `step` may advance it."""
        self.frames, self._sprites = _begin(self.buffer) if self.task.idle_frames else (0, 0)
        self.steps = 0
        self.reward = self.total_reward = 0.0
        self.outcome = "playing"
        self.goal_moves: list[list[int]] = []
        """The step after which each took place, and the new column and row."""
        self._keys = ["0" * self.frames]
        self._step = _callable_from_python(self.task.step)
        if opening := spec.opening:
            self.replay(opening.keys, opening.goal_moves, opening.steps)
            if (self.steps, self.keys, self.outcome) != (opening.steps, opening.keys, "playing"):
                raise InputError("the episode's spec is damaged: its opening does not replay")

    @property
    def keys(self) -> str:
        """A hex digit for every frame so far."""
        return "".join(self._keys)

    @property
    def takes_goals(self) -> bool:
        return self.task.takes_goals or self.goal is not None

    def step(self, action: int) -> None:
        if self.outcome != "playing":
            raise InputError("the episode is over")
        choices, before = self.task.action_keys, self.frames
        keys = choices[checked_action(action, len(choices))]
        self.reward, outcome, self.frames, history, self._sprites = self._step(self.buffer, keys)
        self._keys.append(f"{history:016x}"[16 + before - self.frames :])
        self.outcome = OUTCOME_NAMES[outcome]
        self.total_reward += self.reward
        self.steps += 1

    def replay(self, keys: str, goal_moves: Iterable[Sequence[int]] = (), most_steps: int | None = None) -> None:
        """As far as the keys go. A step's last frame has its action's keys, even in one that an ending cut short."""
        moves = {step: (column, row) for step, column, row in goal_moves if [step, column, row] not in self.goal_moves}
        actions = {f"{held:x}": action for action, held in enumerate(self.task.action_keys)}
        while self.outcome == "playing":
            if self.steps in moves:
                self.move_goal(moves[self.steps])
            if self.steps == most_steps:
                break
            digits = keys[self.frames : self.frames + self.task.step_frames]
            if digits and digits[-1] not in actions:
                task = self.spec.task
                raise InputError(f"the keys '{digits[-1]}' after frame {self.frames} are not an action of {task}")
            self.step(actions[digits[-1]] if digits else 0)  # the competition reports some endings a step late
            if not digits:
                break

    def spec_from_here(self) -> EpisodeSpec:
        """Of an episode that begins where this one has come to."""
        return replace(self.spec, opening=Opening(self.steps, self.keys, [*self.goal_moves]) if self.steps else None)

    def snapshot(self) -> Snapshot:
        tiles, origin, bodies = self.task.view.look(self.game, self._sprites)
        return Snapshot(
            self.spec.task, self.number, self.steps, self.frames, tiles, origin, self.spec.level.height, bodies,
            self.goal, self.reward, self.outcome, self.spec.level.exit if self.task.view.shows_exit else None,
        )  # fmt: skip

    def move_goal(self, goal: Cell) -> None:
        """Send Mario somewhere else, with time enough to get there."""
        if not self.takes_goals:
            raise InputError(f"this episode of the {self.spec.task} task has no goal to move")
        level = Level.from_grids(self.game.tiles)
        self.goal = level.open_cell(goal, "goal")
        self.goal_moves.append([self.steps, *self.goal])
        state = self._state()
        state["goal_column"], state["goal_row"] = self.goal
        needed = self.task.limit_for((level.width, level.height), self.snapshot().mario_cell, self.goal)
        state["limit"] = min(self.frames // self.task.limit_frames + max(self.spec.limit, needed), NO_LIMIT)

    def result(self) -> Result:
        """A line of a results file, but for who played."""
        spec = self.spec
        killer = int(header_in(self.game.buffer)["killer"]) if self.game.outcome == "dead" else None
        return {
            "format": FORMAT,
            "id": spec.id,
            "task": spec.task,
            "outcome": self.outcome,
            "cause": cause_of_loss(self.outcome, killer),
            "frames": self.frames,
            "steps": self.steps,
            "return": round(self.total_reward, 9),
            "goal_moved": bool(self.goal_moves),
            **spec.labels,
            **({"taken_over_at": spec.opening.steps} if spec.opening else {}),
            "version": __version__,
            "keys": self.keys,
            "goal_moves": self.goal_moves,
            "spec": spec.to_facts(),
        }

    def _state(self) -> Any:
        return np.frombuffer(self.buffer, EPISODE, 1)[0]


def cause_of_loss(outcome: str, killer: int | None) -> str | None:
    """By the game's own rules. `killer` is the world's, if Mario has died in it."""
    if outcome != "dead" or killer is None:
        return "time" if outcome == "timeout" else None
    return "pit" if killer == NOTHING else KIND_NAMES[killer]


def play(agent: Agent, episode: Episode, watch: Callable[[Snapshot], None] | None = None) -> Result:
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
