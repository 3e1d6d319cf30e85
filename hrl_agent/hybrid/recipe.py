"""How `hybrid`'s networks are trained, and how its planner uses them."""

from hrl_agent.settings import Tuning
from mario_sim.physics import Physics
from svp_planner.recipes import RECIPES, Planning

RECIPE = RECIPES["svp"].changed(
    physics=Physics(),
    sight={"ahead": 9, "behind": 3, "above": 6, "below": 6, "errands": True},
    terrain="courses",
    rounds=(1 / 3, 2 / 3),
    skill={
        "decisions": 67_500_000,
        "trial_steps": 16,
        "discount": 0.88,
        "return_steps": 1,
        "final_epsilon": 0.0133,
        "target_refresh": 10_000,
        "caution": 5,
    },
    estimator={"decisions": 4_500_000, "trial_steps": 16},
    air_practice=False,
)

PLANNING = Planning(k=0.2, duration_weight=1, risk_weight=8, failure_cost=4, shortcuts=True)

PREFERENCES = Tuning(
    epsilon=0.1,
    epsilon_decay=1,
    choice_step_size=0.001,
    choice_discount=0,
    choice_harm_cost=80,
    aftermath=25,
    patience=12,
    order=0.6,
    threat_range=4,
)
DECISIONS_A_PREFERENCE_EPISODE = 30_000
"""The last stage plays one course for so many of the skill's decisions, so that it scales with the budget."""
