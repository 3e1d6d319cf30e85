"""The compiled networks, their observations, and the replay buffer."""

import numpy as np
import pytest

from mario_sim import Level
from mario_sim.controls import IDLE
from mario_sim.levels.mazes import generate_maze
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tiles import feet_in, standing_cells
from svp_planner.controller import Controller
from svp_planner.estimator import Estimator
from svp_planner.inference import forward_for
from svp_planner.model import load_model
from svp_planner.network import UNIT
from svp_planner.training.env import End
from svp_planner.training.replay_buffer import ReplayBuffer


def settled(level, goal):
    episode = Episode(EpisodeSpec.of("navigation", level, goal))
    episode.step(IDLE)
    return episode.snapshot()


@pytest.mark.parametrize("agent", ["svp", "svp-basis"])
def test_the_compiled_network_computes_what_plain_numpy_does(agent):
    (model, encoder, _), maze = load_model(agent, None, "skill"), generate_maze(1)
    snapshot = settled(maze.level, maze.goal)
    forward_for(encoder)(
        model, snapshot.tiles, snapshot.bodies, snapshot.mario_cell[0] + 2, snapshot.mario_cell[1] - 1, False
    )
    network, activity = model.network, model.features.astype(float)
    for layer, (inputs, outputs) in enumerate(zip(network.sizes, network.sizes[1:], strict=False)):
        activity = np.maximum(activity, 0) if layer else activity
        activity = activity @ network.weights[layer, :inputs, :outputs] + network.biases[layer, :outputs]
    assert network.activity[-1, : network.sizes[-1]] == pytest.approx(activity, abs=1e-3)
    assert model.features.max() >= UNIT


def test_estimates_for_many_waypoints_equal_those_for_one():
    estimator, maze = Estimator(load_model("svp", None, "estimator")), generate_maze(0)
    snapshot = settled(maze.level, maze.goal)
    steps = estimator.from_state(snapshot.tiles, snapshot.bodies, standing_cells(snapshot.tiles), maze.goal)
    assert len(steps) > 10
    for _, target, *estimate, _ in steps.tolist():
        alone = estimator.toward(snapshot.tiles, snapshot.bodies, divmod(target, 33)[::-1], maze.goal)
        assert alone == pytest.approx(estimate, rel=1e-3, abs=1e-4)


def test_a_mirrored_world_gets_the_mirrored_action():
    controller, rows = Controller(load_model("svp", None, "skill")), ["#-------#"] * 5 + ["#----##-#", "#########"]
    right = controller.act(settled(Level(rows, start=feet_in((2, 5))), (1, 1)), (6, 4))
    left = controller.act(settled(Level([row[::-1] for row in rows], start=feet_in((6, 5))), (1, 1)), (2, 4))
    assert (right // 4, left // 4, right % 4) == (2, 0, left % 4)


def test_replay_sums_rewards_up_to_the_end_of_a_trial():
    replay = ReplayBuffer(ticks=40, worlds=1, features=1)
    trials = [End.GOES_ON, End.GOES_ON, End.ARRIVED, End.GOES_ON, End.CUT, End.HURT]
    for number in range(60):
        tick, place = replay.next_timestep(), number % 6
        tick.features[:], tick.ends[:], tick.rewards[:] = place, trials[place], place + 1
        tick.ages[:] = (0, 1, 2, 0, 1, 0)[place]
    states, later, _, rewards, weights, harms = replay.transitions(300, 2, 0.5, np.random.default_rng(0))
    seen = set(zip(states[:, 0], rewards, weights, np.where(weights, later[:, 0], -1), harms, strict=True))
    assert seen == {(0, 2, 0.25, 2, 0), (1, 3.5, 0, -1, 0), (2, 3, 0, -1, 0), (3, 4, 0.5, 4, 0), (5, 6, 0, -1, 1)}
    states, ends, lasted = replay.outcomes(300, 2, np.random.default_rng(0))
    assert set(zip(states[:, 0], ends, lasted, strict=True)) == {
        (0, End.ARRIVED, 3),
        (1, End.ARRIVED, 2),
        (3, End.CUT, 2),
        (4, End.CUT, 1),
        (5, End.HURT, 1),
    }


@pytest.mark.parametrize("end", [End.ARRIVED, End.FAILED])
def test_a_sample_takes_no_harm_from_the_next_trial(end):
    buffer, trials = ReplayBuffer(ticks=30, worlds=1, features=1), [End.GOES_ON, end, End.HURT]
    for number in range(30):
        timestep = buffer.next_timestep()
        timestep.features[:], timestep.ends[:] = number % 3, trials[number % 3]
    states, *_, harms = buffer.transitions(100, 3, 0.9, np.random.default_rng(0))
    assert set(zip(states[:, 0], harms, strict=True)) == {(0, 0), (1, 0), (2, 1)}
