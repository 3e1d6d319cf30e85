"""`hybrid`'s objective, planner and controller, made from their settings."""

from typing import Any

from pydantic import Field

from hrl_agent.learner import Learner
from hybrid_agent.model import folder_for, load_model
from hybrid_agent.objective import Objective
from hybrid_agent.platformer.controller import PlatformerController
from hybrid_agent.platformer.objective import PlatformerObjective
from hybrid_agent.platformer.planner import PlatformerPlanner, PlatformerPlanning
from hybrid_agent.recipe import CAUTION, LEAST_CAUTION, MOST_CAUTION, PLANNING, PLATFORMER_CAUTION, PLATFORMER_CAUTIONS
from hybrid_agent.routing import CourseController, CoursePlanner
from mario_sim.training import refuse_without_effect
from svp_planner.stages import Networks, PlannerSettings


def _caution(default: float, least: float, most: float) -> Any:
    return Field(default=default, ge=least, le=most, description="how much the chance of harm weighs against arriving")


class ControllerSettings(Networks):
    caution: float = _caution(CAUTION, LEAST_CAUTION, MOST_CAUTION)


class PlatformerControllerSettings(Networks):
    caution: float = _caution(PLATFORMER_CAUTION, *PLATFORMER_CAUTIONS)


class PlatformerPlannerSettings(PlatformerPlanning, Networks):
    pass


def _learner(settings: Networks, task: str) -> Learner:
    return Learner.load("hybrid", folder_for(settings.weights, task), {}, learning=False)[0]


class ObjectiveStage(Objective):
    Settings = Networks

    def __init__(self, **changes: Any) -> None:
        self.settings = Networks(**changes)
        super().__init__(_learner(self.settings, "competition"))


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


class PlatformerObjectiveStage(PlatformerObjective):
    Settings = Networks

    def __init__(self, **changes: Any) -> None:
        self.settings = Networks(**changes)
        super().__init__(_learner(self.settings, "platformer"))


class PlatformerPlannerStage(PlatformerPlanner):
    Settings = PlatformerPlannerSettings

    def __init__(self, **changes: Any) -> None:
        self.settings = PlatformerPlannerSettings(**changes)
        super().__init__(load_model(self.settings.weights, "estimator", "platformer"), self.settings)


class PlatformerControllerStage(PlatformerController):
    Settings = PlatformerControllerSettings

    def __init__(self, **changes: Any) -> None:
        self.settings = PlatformerControllerSettings(**changes)
        super().__init__(load_model(self.settings.weights, "skill", "platformer"), self.settings.caution)
