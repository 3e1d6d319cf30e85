"""The objective, the planner and the controller as one agent, for playing without ROS."""

from pathlib import Path
from typing import Any

from pydantic import Field

from hybrid_agent.model import load_model
from hybrid_agent.objective import Objective
from hybrid_agent.recipe import CAUTION, LEAST_CAUTION, MOST_CAUTION, PLANNING
from hybrid_agent.routing import CourseController, CoursePlanner
from mario_sim.agent import Overlay
from mario_sim.settings import Settings
from mario_sim.snapshot import Snapshot
from svp_planner.model import Model


class Weights(Settings):
    weights: Path | None = Field(default=None, description="a folder of trained weights, in place of the shipped ones")

    @property
    def folder(self) -> Path:
        return self.weights or Path(__file__).parent / "weights/hybrid"

    def load(self, name: str) -> Model:
        return load_model(self.folder, name)


class Control(Weights):
    caution: float = Field(
        default=CAUTION,
        ge=LEAST_CAUTION,
        le=MOST_CAUTION,
        description="how much the chance of harm weighs against arriving",
    )


class HybridAgent:
    task = "competition"
    independent_episodes = True

    def __init__(self, objective: Objective | None = None, **settings: Any) -> None:
        control = Control(**{name: settings.pop(name) for name in Control.model_fields if name in settings})
        self._objective = objective or Objective.load(control.folder)
        self._planner = CoursePlanner(control.load("estimator"), PLANNING.changed(**settings))
        self._controller = CourseController(control.load("skill"), control.caution)

    @property
    def overlay(self) -> Overlay:
        return self._objective.overlay._replace(plan=self._planner.overlay.plan, chances=self._planner.overlay.chances)

    def act(self, snapshot: Snapshot) -> int:
        objective = self._objective.decide(snapshot)
        return self._controller.act(snapshot, self._planner.decide(snapshot, objective), objective)
