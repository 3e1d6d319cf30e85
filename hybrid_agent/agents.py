"""The agent that is made from both papers."""

from pathlib import Path

from mario_sim.agent_spec import AgentSpec, Stage

SHIPPED = Path(__file__).parent / "weights/hybrid"

AGENTS = {
    "hybrid": AgentSpec(
        tasks=("competition", "platformer"),
        stages=tuple(
            Stage(role, f"hybrid_agent.stages:{prefix}{role.title()}Stage", task=task)
            for task, prefix in (("competition", ""), ("platformer", "Platformer"))
            for role in ("objective", "planner", "controller")
        ),
        default_tasks=dict.fromkeys(("level", "maze", "tasks"), "platformer"),
        independent_episodes=True,
        trainer="hybrid_agent.training.trainer:TRAINER",
        shipped_weights=SHIPPED,
        weight_files=("weights.npz", "tables.npz", "platformer/weights.npz", "platformer/tables.npz"),
    )
}
