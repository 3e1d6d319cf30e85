"""The five agents of the paper, behind the interface that evaluation and ROS use."""

from pathlib import Path
from typing import Any

from pydantic import Field

from hrl_agent.learner import FILE_NAME, SarsaLearner
from hrl_agent.settings import DEFAULTS, Hyperparameters
from mario_sim.agent import Overlay
from mario_sim.errors import InputError
from mario_sim.snapshot import Snapshot

SHIPPED = Path(__file__).parent / "weights"


class SarsaSettings(Hyperparameters):
    """The hyperparameters of loaded tables is the one that they were trained with, but for what is changed here."""

    weights: str | None = Field(
        default=None, description="a folder of tables, or 'none' for empty ones; hrl's are shipped"
    )
    learn: bool | None = Field(
        default=None, description="learn while playing; by default, only if the tables are empty"
    )
    save: Path | None = Field(default=None, description="a new folder to keep the tables in, after each episode")
    rng: int = Field(default=0, ge=0, description="the seed of the agent's own randomness")


class SarsaAgent:
    task = "competition"
    Settings = SarsaSettings

    def __init__(self, agent: str = "hrl", **changes: Any) -> None:
        defaults = self.defaults(agent)
        self._settings = settings = defaults.changed(**changes)
        hyperparameters = {
            name: value
            for name, value in settings
            if name in Hyperparameters.model_fields and value != getattr(defaults, name)
        }
        folder = Path(settings.weights) if settings.weights else SHIPPED / agent
        empty = settings.weights == "none" or (not settings.weights and not folder.exists())
        learning = empty if settings.learn is None else settings.learn
        if settings.save and (settings.save / FILE_NAME).exists():
            raise InputError(f"{settings.save} already holds tables: choose another folder")
        if empty:
            self._learner = SarsaLearner(agent, DEFAULTS[agent].changed(**hyperparameters), settings.rng, learning)
        else:
            self._learner = SarsaLearner.load(agent, folder, hyperparameters, learning)[0]
        self.independent_episodes = not learning

    @staticmethod
    def defaults(agent: str) -> SarsaSettings:
        return SarsaSettings(**dict(DEFAULTS[agent]))

    @property
    def overlay(self) -> Overlay:
        return self._learner.overlay()

    def act(self, snapshot: Snapshot) -> int:
        if snapshot.step == 0 and self.independent_episodes:
            self._learner.reseed(self._settings.rng)
        action = self._learner.decide(snapshot)
        if snapshot.outcome != "playing" and self._settings.save:
            self._learner.save(self._settings.save)
        return action
