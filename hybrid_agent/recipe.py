"""How `hybrid`'s networks are trained, and how its planner uses them."""

from pydantic import Field

from hrl_agent.settings import Hyperparameters
from mario_sim.physics import Physics
from svp_planner.recipes import RECIPES, Layers, Learning, Planning, Recipe


class PolicyLearning(Learning):
    discount: float = Field(gt=0, lt=1, description="of arriving")
    harm_discount: float = Field(gt=0, le=1)
    harm_fade: float = Field(ge=0, le=1, description="how much less harm counts after each arrival")
    trace_decay: float = Field(ge=0, le=1, description="lambda")
    rollout: int = Field(ge=2, le=256, description="decisions that each world makes between two bouts of learning")
    entropy_weight: float = Field(ge=0, le=10, description="at the start of a round, over which it falls to a tenth")
    drill_share: float = Field(ge=0, le=0.9, description="of the worlds, which replay moments that led to harm")
    reckless_share: float = Field(gt=0, le=1, description="of the budget, over which caution rises to its full weight")


class CourseRecipe(Recipe):
    skill: PolicyLearning
    eyes: Layers = Field(description="the layers that read each sprite")


_SVP = RECIPES["svp"]

RECIPE = CourseRecipe(
    physics=Physics(),
    sight=_SVP.sight.changed(ahead=9, behind=3, above=6, below=6, errands=True),
    layers=_SVP.layers,
    eyes=(96, 96, 96),
    rounds=(0.36, 0.64),
    skill=PolicyLearning(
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

LEAST_CAUTION, CAUTION, MOST_CAUTION = 8.0, 64.0, 160.0
"""The skill is shown how cautious to be, and has practised over this range."""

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
DECISIONS_A_PREFERENCE_EPISODE = 40_000
"""The last stage plays one course for so many of the skill's decisions, so that it scales with the budget."""
