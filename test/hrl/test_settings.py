"""A setting of a SARSA agent is obeyed, or refused by name."""

from functools import cache

import pytest

from hrl_agent.agent import SarsaAgent
from hrl_agent.applicability import check_applicable
from hrl_agent.learner import SarsaLearner
from hrl_agent.settings import DEFAULTS, Hyperparameters
from hrl_agent.training.rollouts import RolloutRunner
from mario_sim import Level
from mario_sim.errors import InputError
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.spec import EpisodeSpec

FAR_FROM_DEFAULT = dict.fromkeys(Hyperparameters.model_fields, 0.2) | {
    "restlessness": 1, "unsettling": 0, "settling": 1, "similarity": 20, "patience": 2, "aftermath": 500,
    "initial_choice_value": -5, "prize_range_behind": 0, "order": 1,
}  # fmt: skip


@cache
def spec_of(seed, difficulty):
    return EpisodeSpec.of("competition", Level.generate(seed, difficulty))


def trained(agent, episodes=60, **changes):
    learner = SarsaLearner(agent, DEFAULTS[agent].changed(**changes))
    runners = [RolloutRunner(spec_of(121, difficulty)) for difficulty in (0, 1)]
    return learner, [runners[number % 2].play(learner) for number in range(episodes)]


def keys_of(agent, episodes=1):
    return [play(agent, Episode(spec_of(121, 1)))["keys"] for _ in range(episodes)]


def is_accepted(agent, name, learning):
    try:
        check_applicable(agent, [name], learning)
    except InputError as error:
        assert f"'{name}'" in str(error)
        return False
    return True


@pytest.mark.parametrize("learning", [True, False])
@pytest.mark.parametrize("agent", DEFAULTS)
def test_a_hyperparameter_is_accepted_exactly_if_it_changes_anything(agent, learning, tmp_path):
    trained(agent)[0].save(tmp_path)
    runners = [RolloutRunner(spec_of(seed, 0)) for seed in range(20)]

    def outcomes(**changes):
        if learning:
            learner, history = trained(agent, **changes)
            return history, learner.table.values[1:].tobytes()
        learner = SarsaLearner.load(agent, tmp_path, changes, learning=False)[0]
        learner.state["replayable"] = 0  # or `memory` would only repeat itself
        return [runner.play(learner) for runner in runners]

    usual = outcomes()
    effective = {name for name, value in FAR_FROM_DEFAULT.items() if outcomes(**{name: value}) != usual}
    assert effective == {name for name in FAR_FROM_DEFAULT if is_accepted(agent, name, learning)}


def test_what_is_given_wins_even_if_it_is_the_default(tmp_path):
    trained("hrl", 10, threat_range=5, patience=9)[0].save(tmp_path)
    own, given = SarsaAgent("hrl", weights=str(tmp_path)), SarsaAgent("hrl", weights=str(tmp_path), threat_range=2.3)
    assert (own.settings.threat_range, own.settings.patience, own.settings.learn) == (5, 9, False)
    assert (given.settings.threat_range, given.settings.patience) == (2.3, 9)
    assert keys_of(own) != keys_of(given)


@pytest.mark.parametrize(
    ("agent", "given", "name"),
    [
        ("hrl", {"epsilon": 1}, "epsilon"),
        ("hrl", {"step_size": 0.15}, "step_size"),
        ("hrl", {"save": "tables"}, "save"),
        ("hrl", {"agent": "memory"}, "agent"),
        ("hrl-plain", {"learn": False, "discount": 0.5}, "discount"),
        ("hrl-plain", {"learn": False, "similarity": 2}, "similarity"),
        ("single-object", {"patience": 3}, "patience"),
        ("memory", {"epsilon": 0.5}, "epsilon"),
    ],
)
def test_a_setting_that_cannot_take_effect_is_refused(agent, given, name):
    with pytest.raises(InputError, match=f"'{name}'"):
        SarsaAgent(agent, **given)


@pytest.mark.parametrize("given", [{"epsilon": 0.1}, {"rng": 7}])
def test_tables_that_go_on_learning_obey_their_exploration_settings(given, tmp_path):
    trained("hrl-plain")[0].save(tmp_path)
    going_on = {"weights": str(tmp_path), "learn": True, "grain": 0.2}  # so that new states have ties to break
    assert keys_of(SarsaAgent("hrl-plain", **going_on, **given), 3) != keys_of(SarsaAgent("hrl-plain", **going_on), 3)


def test_saved_tables_go_on_learning_where_they_left_off(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first = keys_of(SarsaAgent("hrl", weights="none", save="2024"), 3)
    rest = keys_of(SarsaAgent("hrl", weights="2024", learn=True), 3)
    assert first + rest == keys_of(SarsaAgent("hrl", weights="none"), 6)


def test_memory_repeats_its_loaded_episode_every_time(tmp_path):
    (learned,) = keys_of(SarsaAgent("memory", save=tmp_path, rng=1))
    first, second = keys_of(SarsaAgent("memory", weights=str(tmp_path)), 2)
    assert first == second
    assert first.startswith(learned[:-50])
