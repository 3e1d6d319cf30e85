"""The agent that is made from both papers."""

from pathlib import Path

from mario_sim.agent_spec import AgentSpec, Stage

SHIPPED = Path(__file__).parent / "weights/hybrid"

AGENTS = {
    "hybrid": AgentSpec(
        tasks=("competition",),
        stages=(
            Stage("objective", "hybrid_agent.stages:ObjectiveStage"),
            Stage("planner", "hybrid_agent.stages:PlannerStage"),
            Stage("controller", "hybrid_agent.stages:ControllerStage"),
        ),
        independent_episodes=True,
        trainer="hybrid_agent.training.trainer:TRAINER",
        shipped_weights=SHIPPED,
        weight_files=("weights.npz", "tables.npz"),
    )
}
