"""The five agents of the paper, behind the interface that evaluation and ROS use."""

from pathlib import Path
from typing import Any, Protocol

from pydantic import Field

from hrl_agent.applicability import check_applicable
from hrl_agent.learner import SarsaLearner
from hrl_agent.settings import DEFAULTS, Hyperparameters
from mario_sim.agent import Overlay
from mario_sim.errors import InputError
from mario_sim.physics import Physics
from mario_sim.snapshot import Snapshot

SHIPPED = Path(__file__).parent / "weights"


class _Spec(Protocol):
    """All that an agent may know of an episode beforehand."""

    @property
    def physics(self) -> Physics: ...


class SarsaSettings(Hyperparameters):
    """Loaded tables have the hyperparameters that they were trained with, but for those that are given."""

    weights: str | None = Field(
        default=None, description="a folder of tables, or 'none' for empty ones; hrl's are shipped"
    )
    learn: bool | None = Field(
        default=None, description="learn while playing; by default, only if the tables are empty"
    )
    save: Path | None = Field(default=None, description="a new folder to keep the tables in, after each episode")
    rng: int | None = Field(
        default=None, ge=0, description="the agent's own random seed; by default 0, or where learning left off"
    )


class SarsaAgent:
    task = "competition"
    Settings = SarsaSettings

    def __init__(self, agent: str = "hrl", /, **given: Any) -> None:
        """`given` is only what the user gave: each one is obeyed or refused."""
        asked = self.defaults(agent).changed(**given)
        folder = Path(asked.weights) if asked.weights else SHIPPED / agent
        empty = asked.weights == "none" or (not asked.weights and not folder.exists())
        learning = empty if asked.learn is None else asked.learn
        check_applicable(agent, given, learning)
        if asked.save and not learning:
            raise InputError(f"the setting 'save' applies only while {agent} learns: add --set learn=true")
        if "similarity" in given and empty and not learning:
            raise InputError("the setting 'similarity' does not apply to tables that stay empty")
        changes = {name: getattr(asked, name) for name in given if name in Hyperparameters.model_fields}
        if empty:
            self._learner = SarsaLearner(agent, DEFAULTS[agent].changed(**changes), learning=learning)
        else:
            self._learner = SarsaLearner.load(agent, folder, changes, learning)[0]
        if asked.rng is not None:
            self._learner.reseed(asked.rng)
        if "epsilon" in given or "epsilon_decay" in given:
            self._learner.state["episodes"] = 0  # or the episodes of earlier training would have decayed it already
        self.settings = asked.changed(**dict(self._learner.hyperparameters), learn=learning)
        """Those in effect."""
        self.independent_episodes = not learning

    @staticmethod
    def defaults(agent: str) -> SarsaSettings:
        if agent not in DEFAULTS:
            raise InputError(f"unknown SARSA agent '{agent}' (known: {', '.join(DEFAULTS)})")
        return SarsaSettings(**dict(DEFAULTS[agent]))

    @property
    def overlay(self) -> Overlay:
        return self._learner.overlay()

    def begin(self, spec: _Spec) -> None:
        self._learner.assume(spec.physics)

    def act(self, snapshot: Snapshot) -> int:
        if snapshot.step == 0 and self.independent_episodes:
            self._learner.reseed(self.settings.rng or 0)
        action = self._learner.decide(snapshot)
        if snapshot.outcome != "playing" and self.settings.save:
            self._learner.save(self.settings.save)
        return action
