"""SARSA(lambda) on actions: the epsilon-greedy policy, and the update along an eligibility trace."""

from hrl_agent.agent_state import TRACE_STEPS, AgentState, bernoulli
from hrl_agent.q_table import QTable
from mario_sim.controls import ACTIONS
from mario_sim.jit import inlined, internal
from mario_sim.levels.java_random import draw


@internal
def epsilon_greedy(agent: AgentState, table: QTable, row: int, mask: int, epsilon: float) -> int:
    """Among the actions of an action mask. Ties are broken at random."""
    exploring = bernoulli(agent, epsilon)
    chosen, best, ties = 0, -1e30, 0
    for action in range(ACTIONS):
        value = 0 if exploring else table.values[row, action]
        if mask >> action & 1 and value >= best:
            ties = ties + 1 if value == best else 1
            best = value
            if ties == 1 or draw(agent.random, ties) == 0:
                chosen = action
    return chosen


@internal
def sarsa_update(agent: AgentState, table: QTable, target: float) -> None:
    """Move the latest action's Q-value toward a TD target, and those before it by their eligibility."""
    values = table.values
    if not agent.learning or not agent.trace_length:
        return
    latest = (agent.trace_length - 1) % TRACE_STEPS
    error = target - values[agent.trace_rows[latest], agent.trace_actions[latest]]
    change = agent.settings.step_size * 0.5**agent.settled * error
    for back in range(min(agent.trace_length, TRACE_STEPS)):
        at = (latest - back) % TRACE_STEPS
        values[agent.trace_rows[at], agent.trace_actions[at]] += change
        change *= agent.settings.discount * agent.settings.trace_decay


@inlined
def extend_trace(agent: AgentState, row: int, action: int) -> None:
    agent.trace_rows[agent.trace_length % TRACE_STEPS], agent.trace_actions[agent.trace_length % TRACE_STEPS] = (
        row,
        action,
    )
    agent.trace_length += 1
