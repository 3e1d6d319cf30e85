"""`mario train estimator`."""

import math
import sys
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from training import refused, train
from walker import Walker

from mario_bringup.pipeline import make_agent
from mario_cli.training.controller import UsersController
from mario_sim import Level
from mario_sim.controls import IDLE
from mario_sim.errors import InputError
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec
from svp_planner.agents import SHIPPED
from svp_planner.controller import greedy_actions
from svp_planner.model import Weights, load_model
from svp_planner.network import UNIT
from svp_planner.recipes import RECIPES
from svp_planner.training.env import End
from svp_planner.training.maze_env import MazeEnv
from svp_planner.training.replay_buffer import ReplayBuffer
from svp_planner.training.watching import WatchedPolicy

pytestmark = pytest.mark.usefixtures("here")
RECIPE = RECIPES["svp"].scaled(1e-4)
needs_torch = pytest.mark.skipif(not find_spec("torch"), reason="the train extra is not installed")


class Grounded(Walker):
    def act(self, snapshot, waypoint):
        return super().act(snapshot, waypoint) & ~2


class Remembering(Walker):
    episode = None

    def begin(self, spec):
        self.spec, self.steps = spec, 0

    def act(self, snapshot, waypoint):
        if snapshot.step == 0:
            assert snapshot.episode != self.episode
            self.episode, self.waypoint = snapshot.episode, waypoint
        assert (snapshot.episode, snapshot.step, waypoint) == (self.episode, self.steps, self.waypoint)
        assert np.array_equal(snapshot.tiles, self.spec.level.tiles)
        self.steps += 1
        return super().act(snapshot, waypoint)


class Batched(Walker):
    def act(self, snapshot, waypoint):
        raise AssertionError("it has a batched method")

    def act_batch(self, snapshots, waypoints):
        return np.array([Walker.act(self, *pair) for pair in zip(snapshots, waypoints, strict=True)])


class ShortOfActions(Walker):
    def act_batch(self, snapshots, waypoints):
        return [IDLE]


class Ours:
    def __init__(self):
        self.act = make_agent("svp").stages["controller"].act


@pytest.fixture(autouse=True)
def importable(monkeypatch):
    monkeypatch.setitem(sys.modules, "mine", sys.modules[__name__])


def watched(policy_for):
    env = MazeEnv(RECIPE, 8, np.random.default_rng(0))
    policy, buffer = policy_for(env), ReplayBuffer(120, env.worlds, env.features)
    for _ in buffer.ring.ends:
        env.observe(timestep := buffer.next_timestep())
        timestep.actions[:] = policy(timestep.features)
        env.play(timestep, 12)
    assert (buffer.ring.ends == End.ARRIVED).sum() > 30
    return buffer.ring.actions.tolist()


def users(name):
    return watched(lambda env: WatchedPolicy(UsersController(name, {}), env, RECIPE.physics))


def test_memory_and_batches_change_nothing():
    assert users("walker:Walker") == users("mine:Remembering") == users("mine:Batched")
    with pytest.raises(InputError, match="did not return an action for each"):
        users("mine:ShortOfActions")


def test_a_controller_is_shown_what_our_skill_is():
    """Given snapshots, our controller answers as its network does to the environment's own observations."""
    model = load_model("svp", None, "skill")
    arrays = Weights("svp", SHIPPED / "svp").arrays

    def network(features):
        activity = features.astype(np.float32) / UNIT
        for layer in range(len(model.inference.network.sizes) - 1):
            activity = np.maximum(activity, 0) if layer else activity
            activity = activity @ arrays[f"skill.{layer}.weight"].T + arrays[f"skill.{layer}.bias"]
        return greedy_actions(activity, model.caution)

    def compared(env):
        policy = WatchedPolicy(UsersController("mine:Ours", {}), env, RECIPE.physics)

        def act(features):
            agreed.extend((actions := policy(features)) == network(features))
            return actions

        return act

    agreed = []
    watched(compared)
    assert np.mean(agreed) > 0.995  # the two round differently


@needs_torch
@pytest.mark.lengthy
def test_the_estimator_learns_what_the_controller_cannot_do():
    command = "estimator", "--controller", "mine:Grounded", "--budget", 0.03, "--out", "fit"
    command += "--set", "estimator.batch=256", "--set", "estimator.learning_rate=0.005"
    assert "play with svp --controller mine:Grounded --weights fit" in train(*command, "--set", "foresight=3")
    level = Level(["-" * 12] * 8 + ["-" * 7 + "X" * 5] * 2 + ["X" * 12], start=(88, 159))
    episode = Episode(EpisodeSpec.of("navigation", level, (11, 7)))
    episode.step(IDLE)

    def chances(**weights):
        estimator = make_agent("svp", {"controller": "mine:Grounded", **weights}).stages["planner"].estimator
        seen = episode.snapshot()
        return [math.exp(-estimator.toward(seen.tiles, seen.bodies, cell, seen.goal)[0]) for cell in ((8, 7), (3, 9))]

    (ours_up, _), (up, along) = chances(), chances(weights="fit")
    assert up < 0.3 < 0.7 < min(ours_up, along)
    with pytest.raises(InputError, match="no skill: add --controller mine:Grounded"):
        make_agent("svp", {"weights": "fit"})
    weights = Path("fit/weights.npz").read_bytes()
    assert "another controller (settings.foresight differs)" in refused(*command, "--set", "foresight=4")
    assert "another agent" in refused("svp", "--out", "fit")
    assert Path("fit/weights.npz").read_bytes() == weights


@needs_torch
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("estimator", "needs --controller module:Class"),
        ("svp --controller walker:Walker", "--controller does not apply to training svp"),
        ("estimator --controller walker:Walker --maze 1", "--maze does not apply"),
        ("estimator --controller walker:Walker --set hindsight=1", "unknown setting 'hindsight'"),
        ("estimator --controller walker:Walker --set estimator.bach=1", "unknown setting 'bach'"),
        ("estimator --controller walker:Walker --settings deep.yaml", "layers does not apply"),
        ("estimator --controller walker:Walker --weights nowhere", "no such file"),
    ],
)
def test_bad_input_gets_one_line(arguments, cause):
    Path("deep.yaml").write_text("layers: [8, 8]")
    assert cause in refused(*arguments.split(), "--out", "fit")
    assert not Path("fit").exists()
