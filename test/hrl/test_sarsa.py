"""The table, the objects, and the five agents of the SARSA paper."""

import numba
import numpy as np
import pytest

from hrl_agent.agent import SarsaAgent
from hrl_agent.learner import SarsaLearner
from hrl_agent.perception.objects import ObjectClass
from hrl_agent.q_table import ENTITIES, STATE_SIZE, new_q_table, row_of, with_room
from hrl_agent.settings import DEFAULTS
from hrl_agent.training.rollouts import RolloutRunner
from hrl_agent.training.runs import Run, train
from mario_bringup.pipeline import make_agent
from mario_cli.reports.learning import summary_of
from mario_sim import Level
from mario_sim.controls import IDLE
from mario_sim.tasks.episode import Episode, play
from mario_sim.tasks.options import WorldOptions
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.worlds import Specs


@numba.njit
def look_up(table, state, threshold, learning):
    return row_of(table, state, -1.0, threshold, learning)


def state(entity, *attributes):
    row = np.zeros(STATE_SIZE, np.int8)
    row[0], row[ENTITIES + 2 : ENTITIES + 2 + len(attributes)] = entity, attributes
    return row


def test_a_new_state_starts_from_the_nearest_with_the_same_entities():
    table = new_q_table(spare=4)
    for value, known in enumerate((state(1, 0, 0), state(1, 4, 4), state(2, 3, 3)), 1):
        table.values[look_up(table, known, 0.0, True)] = value
    probes = (state(1, 3, 3), 5.0), (state(1, 3, 3), 2.0), (state(3, 3, 3), 5.0)
    assert [table.values[look_up(table, probe, threshold, False), 0] for probe, threshold in probes] == [2, -1, -1]
    assert table.size[0] == 4
    grown = with_room(table, 1000)
    assert len(grown.states) > 1000
    assert look_up(grown, state(1, 4, 4), 0.0, True) == 2


def objects_seen(rows, **level):
    episode, learner = (
        Episode(EpisodeSpec.of("competition", Level(rows, exit=len(rows[0]), **level))),
        SarsaLearner("hrl"),
    )
    episode.step(IDLE)
    learner.decide(episode.snapshot())
    found = learner.state["objects"][: learner.state["object_count"]]
    return {(ObjectClass(each["group"]).name, int(each["x"] // 16), int(each["extent"])) for each in found}, learner


def test_each_class_of_object_is_found_within_its_own_range():
    rows = ["-" * 24] * 9 + ["-----------Q-------S----", "--------%%%-------------", "-------t-o--------------"]
    rows += ["-------t------------o---", "XXXXXXXXXXXX--XXXXXXXXXX", "xxxxxxxxxxxX--Xxxxxxxxxx"]
    enemies = [(15, 12, "goomba", False), (20, 12, "goomba", False)]
    seen, _ = objects_seen(rows, start=(168, 207), enemies=enemies)
    assert seen == {
        ("BLOCK", 11, 1),
        ("PLATFORM", 10, 3),
        ("COIN", 9, 1),
        ("PIPE", 8, 2),
        ("PIT", 12, 2),
        ("MONSTER", 14, 1),
    }


def test_a_monster_has_priority_over_a_coin():
    rows = ["-" * 24] * 11 + ["---------o--------------", "-" * 24, "X" * 24]
    assert objects_seen(rows, start=(168, 207))[1].overlay().label == "GrabCoin"
    assert (
        objects_seen(rows, start=(168, 207), enemies=[(13, 12, "goomba", False)])[1].overlay().label == "TackleMonster"
    )


def returns(agent, episodes, difficulty=0, seed=0, instance=0):
    world = WorldOptions(seed="121", difficulty=difficulty, instance=instance)
    return train(Run(agent, DEFAULTS[agent], (world,), episodes, seed))["return"]


@pytest.mark.parametrize(
    ("agent", "least"),
    [("single-object", 125), ("multi-object", 125), ("hrl-plain", 135), ("hrl", 153), ("memory", 115)],
)
def test_each_agent_learns_the_papers_level(agent, least):
    learned = returns(agent, 800)
    assert learned[-100:].mean() > least
    assert learned[-100:].mean() > learned[:5].mean()


def test_hrl_learns_difficulty_1():
    assert np.median([returns("hrl", 600, 1, seed)[-100:].mean() for seed in range(3)]) > 131


@pytest.mark.parametrize(("agent", "instance"), [*((agent, 0) for agent in DEFAULTS), ("hrl", 6), ("hrl", 7)])
def test_playing_from_snapshots_learns_exactly_as_training_does(agent, instance):
    player = make_agent(agent, {"weights": "none", "rng": 5})
    spec = Specs.of(WorldOptions(seed="121", difficulty=1, instance=instance), "competition")[0]
    assert [play(player, Episode(spec))["return"] for _ in range(12)] == returns(agent, 12, 1, 5, instance).tolist()


def test_hrl_gains_from_being_told_the_physics():
    def mean_return(told):
        player = SarsaAgent("hrl", weights="none", learn=False)
        if not told:
            player.begin = lambda spec: None
        specs = Specs.of(WorldOptions(seed="0-59", instance=7), "competition")
        return np.mean([play(player, Episode(spec))["return"] for spec in specs])

    assert mean_return(told=True) > mean_return(told=False) + 10


def test_wins_settle_the_tables_and_losses_unsettle_them():
    def settled(**world):
        learner, runner = SarsaLearner("hrl"), RolloutRunner(Specs.of(WorldOptions(**world), "competition")[0])
        learner.state["settled"] = 5
        for _ in range(200):
            runner.play(learner)
        return learner.state["settled"], learner.state["losses"]

    halvings, losses = settled(seed="121")
    assert halvings > 5
    assert losses == 0
    assert settled(seed="121", time_limit=1) == (0, 200)


def test_memory_repeats_all_but_its_last_seven_steps():
    player, spec = make_agent("memory"), EpisodeSpec.of("competition", Level.generate(121, 1))
    first, second = (play(player, Episode(spec)) for _ in range(2))
    repeated = 5 + 5 * (first["steps"] - 7)
    assert first["keys"][:repeated] == second["keys"][:repeated]
    assert first["keys"] != second["keys"]


def test_a_state_has_no_absolute_position():
    def states(shift):
        rows = ["-" * (shift + 60)] * 11 + [
            "-" * (shift + 24) + "oo" + "-" * 34,
            "-" * (shift + 60),
            "X" * (shift + 60),
        ]
        player = make_agent("hrl", {"weights": "none"})
        play(
            player, Episode(EpisodeSpec.of("competition", Level(rows, exit=shift + 35, start=(16 * shift + 328, 207))))
        )
        table = player.stages["agent"]._learner.table
        return table.states[: table.size[0]].tolist()

    assert len(states(0)) > 10
    assert states(0) == states(7)


@pytest.mark.parametrize(("difficulty", "paper"), [(0, 149.48), (1, 127.64)])
def test_the_shipped_tables_beat_the_paper(difficulty, paper):
    assert (
        play(make_agent("hrl"), Episode(EpisodeSpec.of("competition", Level.generate(121, difficulty))))["return"]
        > paper
    )


def test_convergence_is_the_last_entry_into_the_band():
    curve = np.r_[np.zeros(100), np.full(100, 140.0), np.zeros(10), np.full(290, 140.0)][None]
    assert summary_of(curve) == (140, 0, 258)
    assert summary_of(np.full((1, 300), 50.0)).episodes is None
