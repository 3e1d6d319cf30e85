"""Which hyperparameters each agent reads, and when."""

from collections.abc import Iterable

from hrl_agent.settings import ALGORITHMS, Algorithm, Hyperparameters
from mario_sim.errors import InputError

_OF_PERCEPTION = {"monster_range", "prize_range", "prize_range_behind", "terrain_range"}
_OF_STATES = {"grain", "similarity"}
_OF_CHOOSING_SUBTASKS = {"initial_choice_value", "order", "patience", "threat_range"}
_OF_LEARNING_SUBTASKS = {"choice_step_size", "choice_discount", "choice_harm_cost", "aftermath"}

_OF_PLAYING = _OF_PERCEPTION | _OF_STATES | _OF_CHOOSING_SUBTASKS


def _read_by(agent: str) -> set[str]:
    if ALGORITHMS[agent] == Algorithm.MEMORY:
        return _OF_PERCEPTION
    every = set(Hyperparameters.model_fields)
    return every if ALGORITHMS[agent] >= Algorithm.HRL_PLAIN else every - _OF_CHOOSING_SUBTASKS - _OF_LEARNING_SUBTASKS


def check_applicable(agent: str, given: Iterable[str], learning: bool = True) -> None:
    """Refuse a hyperparameter that could not take effect. Names that are not hyperparameters are passed over."""
    for name in given:
        if name not in Hyperparameters.model_fields:
            continue
        if name not in _read_by(agent):
            raise InputError(f"the setting '{name}' does not apply to {agent}")
        if not learning and name not in _OF_PLAYING:
            raise InputError(f"the setting '{name}' applies only while {agent} learns: add --set learn=true")
