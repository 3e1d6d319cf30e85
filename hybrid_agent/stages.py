"""`hybrid`'s objective, planner and controller, made from their settings."""

from typing import Any

from pydantic import Field

from hrl_agent.learner import Learner
from hybrid_agent.agents import SHIPPED
from hybrid_agent.model import load_model
from hybrid_agent.objective import Objective
from hybrid_agent.recipe import CAUTION, LEAST_CAUTION, MOST_CAUTION, PLANNING
from hybrid_agent.routing import CourseController, CoursePlanner
from mario_sim.training import refuse_without_effect
from svp_planner.stages import Networks, PlannerSettings


class ControllerSettings(Networks):
    caution: float = Field(
        default=CAUTION,
        ge=LEAST_CAUTION,
        le=MOST_CAUTION,
        description="how much the chance of harm weighs against arriving",
    )


class ObjectiveStage(Objective):
    Settings = Networks

    def __init__(self, **changes: Any) -> None:
        self.settings = Networks(**changes)
        super().__init__(Learner.load("hybrid", self.settings.weights or SHIPPED, {}, learning=False)[0])


class PlannerStage(CoursePlanner):
    Settings = PlannerSettings

    def __init__(self, **changes: Any) -> None:
        self.settings = PlannerSettings(**dict(PLANNING) | changes)
        super().__init__(load_model(self.settings.weights, "estimator"), self.settings)
        refuse_without_effect(changes, self.settings.without_effect(self.estimator.predicts_harm))


class ControllerStage(CourseController):
    Settings = ControllerSettings

    def __init__(self, **changes: Any) -> None:
        self.settings = ControllerSettings(**changes)
        super().__init__(load_model(self.settings.weights, "skill"), self.settings.caution)
