"""A learner is an agent state and its Q-table: making one, showing it a snapshot, and keeping it on disk."""

from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from hrl_agent.agent_state import AGENT_STATE, SUBTASK_NAMES
from hrl_agent.decision import decide
from hrl_agent.kinematics import kinematics_of
from hrl_agent.memory import Actions
from hrl_agent.perception.objects import MOST_OBJECTS
from hrl_agent.perception.view import fill_view
from hrl_agent.q_table import QTable, new_q_table, with_room
from hrl_agent.settings import ALGORITHMS, DEFAULTS, Algorithm, Hyperparameters
from mario_sim.agent import Overlay
from mario_sim.errors import InputError
from mario_sim.jit import kernel
from mario_sim.kinds import OUTCOME_NAMES
from mario_sim.levels.java_random import seed_random
from mario_sim.physics import Physics
from mario_sim.snapshot import Bodies, Snapshot
from mario_sim.storage import load_arrays, save_arrays
from mario_sim.tiles import Cell, Grid

FORMAT = 1
FILE_NAME = "tables.npz"
ROWS_A_STEP = MOST_OBJECTS + 2
"""The most that one decision adds to the Q-table."""

_KIND = "SARSA tables"
_KEPT = ("episodes", "settled", "losses", "replayable", "random")
_FOOT_TO_MIDDLE = 7  # pixels

_Self = TypeVar("_Self", bound="Learner")


class Learner:
    """What every agent that chooses subtasks needs, whatever carries them out."""

    def __init__(self, agent: str, hyperparameters: Hyperparameters, seed: int = 0, learning: bool = True) -> None:
        self.agent, self.hyperparameters, self.table = agent, hyperparameters, new_q_table()
        self.records = np.zeros(1, AGENT_STATE)
        """Compiled code takes the agent state as an array of one."""
        self.state: Any = self.records[0]
        self.state["settings"], self.state["ranges"] = tuple(dict(hyperparameters).values()), hyperparameters.ranges()
        self.state["learning"] = learning
        self.reseed(seed)

    def reseed(self, seed: int) -> None:
        # Scrambled, because this generator's first draws from neighbouring seeds are alike.
        seed_random(self.state["random"], int(np.random.SeedSequence(seed).generate_state(1)[0]))

    def make_room(self, last_step: int, decisions: int) -> None:
        """For so many more decisions, up to that step of an episode."""
        self.table = with_room(self.table, decisions * ROWS_A_STEP)

    def observe(self, snapshot: Snapshot) -> tuple[int, float, int]:
        """Make ready to decide on a snapshot. Returns its step, reward and outcome, as compiled code takes them."""
        self.make_room(snapshot.step, 1)
        _fill_view(self.records, snapshot.tiles, snapshot.bodies, snapshot.origin, snapshot.height)
        return snapshot.step, float(snapshot.reward), OUTCOME_NAMES.index(snapshot.outcome)

    def overlay(self) -> Overlay:
        """The objects in range, the chosen one and the subtask."""
        state, target = self.state, self.state["target"]
        objects = tuple((x, y - _FOOT_TO_MIDDLE) for x, y, *_ in state["objects"][: state["object_count"]].tolist())
        chosen = (float(target["x"]), float(target["y"]) - _FOOT_TO_MIDDLE) if state["subtask"] else None
        return Overlay(objects=objects, chosen=chosen, label=SUBTASK_NAMES[state["subtask"]])

    def save(self, folder: Path, facts: dict[str, Any] | None = None, **more: NDArray) -> None:
        kept = {name: self.state[name].tolist() for name in _KEPT}
        header = {"agent": self.agent, "tuning": self.hyperparameters.model_dump(), **kept, **(facts or {})}
        save_arrays(folder / FILE_NAME, _KIND, FORMAT, header, self._arrays() | more)

    @classmethod
    def load(
        cls: type[_Self], agent: str, folder: Path, changes: dict[str, Any], learning: bool
    ) -> tuple[_Self, dict[str, Any]]:
        """With the settings that it was trained with, but for `changes`. Also returns all else that the file holds."""
        header, arrays = load_arrays(folder / FILE_NAME, _KIND, FORMAT)
        if header["agent"] != agent:
            raise InputError(f"{folder / FILE_NAME} was trained for {header['agent']}, not {agent}")
        learner = cls(agent, Hyperparameters(**header["tuning"]).changed(**changes), learning=learning)
        learner._restore(arrays)
        for name in _KEPT:
            learner.state[name] = header[name]
        return learner, header | arrays

    def _arrays(self) -> dict[str, NDArray]:
        size = self.table.size[0]
        return {"states": self.table.states[:size], "values": self.table.values[:size]}

    def _restore(self, arrays: dict[str, NDArray]) -> None:
        self.table = new_q_table(arrays["states"], arrays["values"])


class SarsaLearner(Learner):
    """Of one of the paper's five agents, which choose their actions too."""

    def __init__(
        self, agent: str, hyperparameters: Hyperparameters | None = None, seed: int = 0, learning: bool = True
    ) -> None:
        super().__init__(agent, hyperparameters or DEFAULTS[agent], seed, learning)
        self.state["algorithm"] = ALGORITHMS[agent]
        self.last_episode: Actions = np.zeros(1024, np.uint8)
        self.assume(Physics())

    def assume(self, physics: Physics) -> None:
        """For the action filter, from now on."""
        self.state["kinematics"] = kinematics_of(physics)

    def make_room(self, last_step: int, decisions: int) -> None:
        super().make_room(last_step, decisions)
        if last_step >= len(self.last_episode):
            self.last_episode = np.pad(self.last_episode, (0, last_step + 1))

    def decide(self, snapshot: Snapshot) -> int:
        step, reward, outcome = self.observe(snapshot)
        return _decide(self.records, self.table, self.last_episode, step, reward, outcome)

    def overlay(self) -> Overlay:
        overlay = super().overlay()
        return overlay if self.state["algorithm"] >= Algorithm.HRL_PLAIN else Overlay(objects=overlay.objects)

    def _arrays(self) -> dict[str, NDArray]:
        return super()._arrays() | {"script": self.last_episode}

    def _restore(self, arrays: dict[str, NDArray]) -> None:
        super()._restore(arrays)
        self.last_episode = arrays["script"]


@kernel
def _fill_view(records: NDArray[np.void], tiles: Grid, bodies: Bodies, origin: Cell, height: int) -> None:
    fill_view(records[0].observation, tiles, bodies, origin, height)


@kernel
def _decide(
    records: NDArray[np.void], table: QTable, last_episode: Actions, step: int, reward: float, outcome: int
) -> int:
    return decide(records[0], table, last_episode, step, reward, outcome)
