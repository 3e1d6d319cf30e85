"""The agents of the hierarchical SARSA paper, and the competition's sample agent."""

from pathlib import Path

from mario_sim.agent_spec import AgentSpec, Stage

AGENTS = {
    name: AgentSpec(
        tasks=("competition",),
        stages=(Stage("agent", "hrl_agent.agent:SarsaAgent", (name,)),),
        trainer="hrl_agent.training.trainer:TRAINER",
        shipped_weights=Path(__file__).parent / "weights" / name,
        weight_files=("tables.npz",),
        outputs={"save": "tables.npz"},
    )
    for name in ("memory", "single-object", "multi-object", "hrl-plain", "hrl")
}
