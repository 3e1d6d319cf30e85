"""How `hybrid`'s networks are trained, and how its planner uses them."""

from typing import Any, Literal

from pydantic import Field

from hrl_agent.settings import Hyperparameters
from hybrid_agent.observation import extended
from hybrid_agent.platformer import observation as platformer
from mario_sim.physics import CLASSIC, Physics
from svp_planner.observation import ObservationSpec
from svp_planner.recipes import RECIPES, Layers, LearnerSettings, ObservationSettings, Planning, Recipe


def caution_field(default: float, least: float, most: float) -> Any:
    return Field(default=default, ge=least, le=most, description="how much the chance of harm weighs against arriving")


class CourseObservation(ObservationSettings):
    ranges: Literal[False] = False
    errands: Literal[True] = Field(default=True, description="marks a stored recipe as hybrid's")

    def spec(self) -> ObservationSpec:
        return extended(super().spec())


class PlatformerObservation(CourseObservation):
    def spec(self) -> ObservationSpec:
        return platformer.extended(super().spec())


class PPOSettings(LearnerSettings):
    discount: float = Field(gt=0, lt=1, description="of arriving")
    harm_discount: float = Field(gt=0, le=1)
    harm_fade: float = Field(ge=0, le=1, description="how much less harm counts after each arrival")
    trace_decay: float = Field(ge=0, le=1, description="the lambda of GAE")
    rollout: int = Field(ge=2, le=256, description="decisions that each world makes between two updates")
    entropy_weight: float = Field(ge=0, le=10, description="at the start of a round, over which it falls to a tenth")
    drill_share: float = Field(ge=0, le=0.9, description="of the worlds, which start from the reset-state buffer")
    reckless_share: float = Field(gt=0, le=1, description="of the budget, over which caution rises to its full weight")


class CourseRecipe(Recipe):
    sight: CourseObservation
    skill: PPOSettings
    eyes: Layers = Field(description="the layers of the sprite encoder")


class PlatformerRecipe(CourseRecipe):
    task: Literal["platformer"] = Field(default="platformer", description="marks a stored recipe as this task's")
    sight: PlatformerObservation


_SVP = RECIPES["svp"]

RECIPE = CourseRecipe(
    physics=Physics(),
    sight=CourseObservation(ahead=9, behind=3, above=6, below=6, margin=1, mirrored=True, most_detour=8, landing=True),
    layers=_SVP.layers,
    eyes=(96, 96, 96),
    rounds=(0.36, 0.64),
    skill=PPOSettings(
        decisions=120_000_000,
        learning_rate=2e-3,
        optimizer="muon",
        batch=2048,
        decay=True,
        trial_steps=16,
        discount=0.92,
        harm_discount=0.995,
        harm_fade=0.4,
        trace_decay=0.6,
        rollout=16,
        entropy_weight=0.08,
        drill_share=0.4,
        reckless_share=0.06,
    ),
    estimator=_SVP.estimator.changed(decisions=5_000_000, trial_steps=16),
    warm_estimator=True,
)

PLATFORMER_RECIPE = PlatformerRecipe(
    physics=CLASSIC,
    sight=PlatformerObservation(**dict(RECIPE.sight.changed(ahead=13, behind=3, above=6, below=6, most_detour=0))),
    layers=(256, 192, 128),
    eyes=RECIPE.eyes,
    skill=RECIPE.skill.changed(
        decisions=108_000_000,
        trial_steps=28,
        discount=0.965,
        harm_discount=0.998,
        trace_decay=0.82,
        rollout=32,
        entropy_weight=0.05,
        drill_share=0.35,
        reckless_share=0.1,
    ),
    estimator=RECIPE.estimator.changed(decisions=6_000_000, trial_steps=28),
    warm_estimator=True,
)
PLATFORMER_CAUTION, PLATFORMER_CAUTIONS = 48.0, (1.5, 48.0)

LEAST_CAUTION, CAUTION, MOST_CAUTION = 8.0, 64.0, 160.0
"""Caution is an input of the skill, which is trained over this range."""

PLANNING = Planning(k=0.2, duration_weight=1, risk_weight=8, harm_weight=300, failure_cost=4, shortcuts=True, spacing=3)

PREFERENCES = Hyperparameters(
    epsilon=0.1,
    epsilon_decay=1,
    settling=0,
    choice_step_size=0.001,
    choice_discount=0,
    choice_harm_cost=120,
    aftermath=25,
    patience=12,
    order=0.6,
    threat_range=4,
)
PLATFORMER_PREFERENCES = PREFERENCES.changed(aftermath=60, patience=28)  # the same times, in shorter steps
DECISIONS_A_PREFERENCE_EPISODE = {"competition": 40_000, "platformer": 90_000}
"""The last phase of training plays one level for so many of the skill's decisions, to scale with the budget."""
