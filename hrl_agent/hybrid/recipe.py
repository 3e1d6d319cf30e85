"""How `hybrid`'s networks are trained, and how its planner uses them."""

from hrl_agent.settings import Tuning
from mario_sim.physics import Physics
from svp_planner.recipes import RECIPES, Planning

RECIPE = RECIPES["svp"].changed(
    physics=Physics(),
    sight={"ahead": 9, "behind": 3, "above": 6, "below": 6, "errands": True},
    terrain="courses",
    rounds=(0.25, 0.75),
    skill={
        "decisions": 90_000_000,
        "trial_steps": 16,
        "discount": 0.88,
        "return_steps": 1,
        "final_epsilon": 0.01,
        "target_refresh": 10_000,
        "caution": 5,
    },
    estimator={"decisions": 6_000_000, "trial_steps": 16},
    air_practice=False,
)

PLANNING = Planning(k=0.2, duration_weight=1, risk_weight=8, failure_cost=4, shortcuts=True)

PREFERENCES = Tuning(
    epsilon=0.2, epsilon_decay=0.998, choice_step_size=0.002, choice_discount=0, choice_harm_cost=30,
    patience=12, order=0.6, threat_range=4,
)  # fmt: skip
DECISIONS_A_PREFERENCE_EPISODE = 60_000
"""The last stage plays one course for so many of the skill's decisions, so that it scales with the budget."""
