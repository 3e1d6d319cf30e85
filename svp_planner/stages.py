"""SVP's planner and controller, made from their settings."""

from pathlib import Path
from typing import Any

from pydantic import Field

from mario_sim.settings import Settings
from mario_sim.training import refuse_without_effect
from svp_planner.controller import Controller
from svp_planner.model import load_model
from svp_planner.planner import Planner
from svp_planner.recipes import EPSILON, PLANNING, Planning


class Networks(Settings):
    weights: Path | None = Field(default=None, description="a folder of trained weights, in place of the shipped ones")


class PlannerSettings(Planning, Networks):
    pass


class ControllerSettings(Networks):
    epsilon: float = Field(ge=0, le=1, description="the chance that an action is a random one")


class PlannerStage(Planner):
    Settings = PlannerSettings

    def __init__(self, agent: str, /, **changes: Any) -> None:
        self.settings = PlannerSettings(**dict(PLANNING[agent]) | changes)
        super().__init__(load_model(agent, self.settings.weights, "estimator"), self.settings)
        refuse_without_effect(changes, self.settings.without_effect(self.estimator.predicts_harm))


class ControllerStage(Controller):
    Settings = ControllerSettings

    def __init__(self, agent: str, /, **changes: Any) -> None:
        self.settings = ControllerSettings(epsilon=EPSILON[agent]).changed(**changes)
        super().__init__(load_model(agent, self.settings.weights, "skill"), self.settings.epsilon)
