"""Playing many episodes, and summing them up."""

from statistics import mean, median
from typing import Any

from mario_sim.agent import Agent
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.spec import EpisodeSpec


def results_of(agent: Agent, specs: list[EpisodeSpec]) -> list[dict[str, Any]]:
    return [play(agent, Episode(spec)) for spec in specs]


def won(results: list[dict[str, Any]]) -> str:
    return f"{mean(result['outcome'] == 'won' for result in results):.1%}"


def times_par(results: list[dict[str, Any]]) -> str:
    return f"{median(r['frames'] / r['par'] if r['outcome'] == 'won' else float('inf') for r in results):.2f}"


def won_and_return(results: list[dict[str, Any]]) -> str:
    return f"{won(results)}, {mean(result['return'] for result in results):.1f}"
