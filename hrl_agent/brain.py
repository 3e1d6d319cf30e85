"""An agent's mind and its table together: making them, deciding with them, and keeping them on disk."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hrl_agent.decision import ROWS_A_STEP, decide
from hrl_agent.memory import Script
from hrl_agent.mind import MIND, SUBTASK_NAMES
from hrl_agent.perception.view import look
from hrl_agent.settings import DEFAULTS, DESIGNS, Design, Tuning
from hrl_agent.table import Table, table_of, with_room
from mario_sim.agent import Overlay
from mario_sim.errors import InputError
from mario_sim.jit import kernel
from mario_sim.kinds import OUTCOME_NAMES
from mario_sim.levels.java_random import seed_random
from mario_sim.snapshot import Bodies, Snapshot
from mario_sim.storage import load_arrays, save_arrays
from mario_sim.tiles import Cell, Grid

FORMAT = 1
FILE_NAME = "tables.npz"

_KIND = "SARSA tables"
_KEPT = ("episodes", "settled", "losses", "replayable", "random")


class Brain:
    def __init__(self, agent: str, tuning: Tuning | None = None, seed: int = 0, learning: bool = True) -> None:
        self.agent, self.tuning = agent, tuning or DEFAULTS[agent]
        self.minds, self.table = np.zeros(1, MIND), table_of()
        self.script: Script = np.zeros(1024, np.uint8)
        self.mind: Any = self.minds[0]
        self.mind["tuning"], self.mind["ranges"] = tuple(dict(self.tuning).values()), self.tuning.ranges()
        self.mind["design"], self.mind["learning"] = DESIGNS[agent], learning
        self.reseed(seed)

    def reseed(self, seed: int) -> None:
        # Scrambled, because this generator's first draws from neighbouring seeds are alike.
        seed_random(self.mind["random"], int(np.random.SeedSequence(seed).generate_state(1)[0]))

    def make_room(self, last_step: int, decisions: int) -> None:
        """For so many more decisions, up to that step of an episode."""
        self.table = with_room(self.table, decisions * ROWS_A_STEP)
        if last_step >= len(self.script):
            self.script = np.pad(self.script, (0, last_step + 1))

    def decide(self, snapshot: Snapshot) -> int:
        self.make_room(snapshot.step, 1)
        seen = snapshot.tiles, snapshot.bodies, snapshot.origin, snapshot.height
        outcome = OUTCOME_NAMES.index(snapshot.outcome)
        return _decide(self.minds, self.table, self.script, *seen, snapshot.step, float(snapshot.reward), outcome)

    def overlay(self) -> Overlay:
        """The objects in range, the chosen one and the subtask."""
        mind = self.mind
        objects = tuple((x, y - 7) for x, y, *_ in mind["objects"][: mind["object_count"]].tolist())
        if mind["design"] < Design.HRL_PLAIN:
            return Overlay(objects=objects)
        chosen = (float(mind["target"]["x"]), float(mind["target"]["y"]) - 7) if mind["subtask"] else None
        return Overlay(objects=objects, chosen=chosen, label=SUBTASK_NAMES[mind["subtask"]])

    def save(self, folder: Path, facts: dict[str, Any] | None = None, **more: NDArray) -> None:
        size = self.table.size[0]
        kept = {name: self.mind[name].tolist() for name in _KEPT}
        header = {"agent": self.agent, "tuning": self.tuning.model_dump(), **kept, **(facts or {})}
        arrays = {"states": self.table.states[:size], "values": self.table.values[:size], "script": self.script}
        save_arrays(folder / FILE_NAME, _KIND, FORMAT, header, arrays | more)

    @classmethod
    def load(cls, agent: str, folder: Path, changes: dict[str, Any], learning: bool) -> tuple["Brain", dict[str, Any]]:
        """With the settings that it was trained with, but for `changes`. Also returns all else that the file holds."""
        header, arrays = load_arrays(folder / FILE_NAME, _KIND, FORMAT)
        if header["agent"] != agent:
            raise InputError(f"{folder / FILE_NAME} was trained for {header['agent']}, not {agent}")
        brain = cls(agent, Tuning(**header["tuning"]).changed(**changes), learning=learning)
        brain.table, brain.script = table_of(arrays["states"], arrays["values"]), arrays["script"]
        for name in _KEPT:
            brain.mind[name] = header[name]
        return brain, header | arrays


@kernel
def _decide(
    minds: NDArray[np.void],
    table: Table,
    script: Script,
    tiles: Grid,
    bodies: Bodies,
    origin: Cell,
    height: int,
    step: int,
    reward: float,
    outcome: int,
) -> int:
    look(minds[0].seen, tiles, bodies, origin, height)
    return decide(minds[0], table, script, step, reward, outcome)
