"""The agent that is made from both papers."""

from pathlib import Path

from mario_sim.agent_spec import AgentSpec, Stage

SHIPPED = Path(__file__).parent / "weights/hybrid"

AGENTS = {
    "hybrid": AgentSpec(
        tasks=("competition", "platformer"),
        stages=(
            Stage("objective", "hybrid_agent.objective:Objective", task="competition"),
            Stage("planner", "hybrid_agent.routing:CoursePlanner", task="competition"),
            Stage("controller", "hybrid_agent.routing:CourseController", task="competition"),
            Stage("objective", "hybrid_agent.platformer.objective:PlatformerObjective", task="platformer"),
            Stage("planner", "hybrid_agent.platformer.planner:PlatformerPlanner", task="platformer"),
            Stage("controller", "hybrid_agent.platformer.controller:PlatformerController", task="platformer"),
        ),
        default_tasks=dict.fromkeys(("level", "maze", "tasks"), "platformer"),
        independent_episodes=True,
        trainer="hybrid_agent.training.trainer:TRAINER",
        shipped_weights=SHIPPED,
        weight_files=("weights.npz", "tables.npz", "platformer/weights.npz", "platformer/tables.npz"),
    )
}
