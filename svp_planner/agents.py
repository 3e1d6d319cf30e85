"""The agents of the SVP paper, and ours."""

from pathlib import Path

from mario_sim.agent_spec import AgentSpec, Stage

SHIPPED = Path(__file__).parent / "weights"


def _svp(name: str) -> AgentSpec:
    return AgentSpec(
        tasks=("navigation",),
        stages=(
            Stage("planner", "svp_planner.stages:PlannerStage", (name,)),
            Stage("controller", "svp_planner.stages:ControllerStage", (name,)),
        ),
        independent_episodes=True,
        trainer="svp_planner.training.trainer:TRAINER",
        shipped_weights=SHIPPED / name,
        weight_files=("weights.npz",),
    )


AGENTS = {
    **{name: _svp(name) for name in ("svp", "svp-basis", "svp-flexi")},
    "astar": AgentSpec(("navigation",), (Stage("agent", "svp_planner.astar:AStarAgent"),), independent_episodes=True),
}
