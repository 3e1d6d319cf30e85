"""The collision model and the action filter, against what the engine then does."""

from itertools import product

import numba
import numpy as np
import pytest

from hrl_agent.action_filter import action_mask
from hrl_agent.collisions import HORIZON, NEVER, first_contact, predict_mario, predict_monster
from hrl_agent.learner import SarsaLearner
from hrl_agent.perception.objects import ObjectClass
from hrl_agent.perception.view import is_standing
from hrl_agent.settings import DEFAULTS
from mario_sim import Level
from mario_sim.controls import ACTIONS, IDLE, action_index
from mario_sim.physics import Physics
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.instances import INSTANCES
from mario_sim.tasks.spec import EpisodeSpec

PHYSICS = {f"instance {number}": INSTANCES[number].physics for number in (0, 5, 6, 7, 9)}
PHYSICS["short hops"] = Physics(jump=-9, jump_frames=2, fall_drag=1)
under_every_physics = pytest.mark.parametrize("physics", PHYSICS.values(), ids=PHYSICS)

WALK, RUN, JUMP = action_index(1), action_index(1, speed=True), action_index(0, jump=True)
RUN_AND_JUMP = action_index(1, jump=True, speed=True)
LEAPS = (RUN_AND_JUMP,), (RUN_AND_JUMP, RUN), *((JUMP, *[IDLE] * wait) for wait in (1, 2, 3, 4))
START, FEET_ROW = 20, 12


@numba.njit
def predict(records, action):
    agent = records[0]
    view = agent.observation
    predict_mario(view, agent.kinematics, is_standing(view), agent.last_action, action, HORIZON, agent.path)
    for monster in agent.objects[: agent.object_count]:
        if monster.group == ObjectClass.MONSTER:
            predict_monster(view, monster, HORIZON, agent.target_path)
            return first_contact(view, agent.path, monster, agent.target_path, 10)
    return NEVER, False


@numba.njit
def mask_of(records):
    return action_mask(records[0], records[0].observation)


class Scene:
    """Mario on level ground after some actions, and a learner that has seen it."""

    def __init__(self, physics=PHYSICS["instance 0"], actions=(), enemies=(), tiles=(), pit=(), **settings):
        rows = [["-"] * 70 for _ in range(FEET_ROW + 1)] + [["X"] * 70 for _ in range(2)]
        for column, row, symbol in (*tiles, *product(pit, (FEET_ROW + 1, FEET_ROW + 2), "-")):
            rows[row][column] = symbol
        level = Level(["".join(row) for row in rows], exit=68, start=(16 * START + 8, 207), enemies=enemies)
        self.spec, self.actions = EpisodeSpec.of("competition", level, physics=physics), (IDLE, *actions)
        self.learner = SarsaLearner("hrl", DEFAULTS["hrl"].changed(**settings), learning=False)
        self.learner.assume(physics)
        self.episode = self.after()
        self.learner.decide(self.episode.snapshot())
        self.learner.state["last_action"] = self.actions[-1]

    def after(self, *actions):
        episode = Episode(self.spec)
        for action in (*self.actions, *actions):
            if episode.outcome == "playing":
                episode.step(action)
        return episode

    def allowed(self):
        assert self.learner.state["way"] == 1
        return {action for action in range(ACTIONS) if mask_of(self.learner.records) >> action & 1}


@under_every_physics
@pytest.mark.parametrize("before", [(), (RUN,) * 4, (WALK,), (RUN, RUN, 0), *LEAPS])
def test_mario_is_where_the_model_says(physics, before):
    scene = Scene(physics, before)
    for action in range(ACTIONS):
        predict(scene.learner.records, action)
        path = scene.learner.state["path"]
        for steps in (1, 2):
            mario = scene.after(*[action] * steps).snapshot().bodies[0]
            assert path["x"][5 * steps - 1] == pytest.approx(mario["x"], abs=0.1)
            if steps == 1 or not (action & 2 and path["y"][6] == 207):  # a second jump is not foreseen
                assert path["y"][5 * steps - 1] == pytest.approx(mario["y"], abs=0.1)


@pytest.mark.parametrize(("kind", "winged"), [("goomba", False), ("green_koopa", True)])
def test_a_monster_is_where_the_model_says(kind, winged):
    for wait in range(5):
        scene = Scene(actions=(IDLE,) * wait, enemies=[(START + 7, FEET_ROW - 1, kind, winged)], monster_range=10)
        predict(scene.learner.records, IDLE)
        path, monster = scene.learner.state["target_path"], scene.after(IDLE, IDLE).snapshot().bodies[1]
        assert (path["x"][9], path["y"][9]) == pytest.approx((monster["x"], monster["y"]), abs=2)


def meetings(physics, kind):
    """Scenes with a monster near, on the ground and in the middle of jumps."""
    for away, run_up, leap in product(range(3, 12), range(3), ((), *LEAPS)):
        scene = Scene(physics, (RUN,) * run_up + leap, [(START + away, FEET_ROW, kind, False)], monster_range=10)
        in_range = scene.learner.state["object_count"] > 0
        if in_range and scene.episode.game.outcome == "playing" and scene.episode.total_reward < 0:
            yield scene


@under_every_physics
@pytest.mark.parametrize("kind", ["goomba", "spiky"])
def test_harm_and_stomps_are_foreseen(physics, kind):
    seen = []
    for scene, action in product(meetings(physics, kind), (0, IDLE, WALK, RUN)):
        frame, stomps = predict(scene.learner.records, action)
        episode = scene.after(action, action)
        happened = "harm" if episode.game.outcome == "dead" else "stomp" if episode.total_reward > 0 else "nothing"
        seen.append((happened, "nothing" if frame > HORIZON else "stomp" if stomps else "harm"))
    for happened in {"harm", "nothing"} | ({"stomp"} if kind == "goomba" else set()):
        foreseen = [said == happened for truth, said in seen if truth == happened]
        assert len(foreseen) >= 3
        assert np.mean(foreseen) >= 0.98, happened


@under_every_physics
def test_no_allowed_action_is_fatal_in_its_step_while_another_is_not(physics):
    choices = 0
    for scene in meetings(physics, "spiky"):
        fatal = {action for action in range(ACTIONS) if scene.after(action).game.outcome == "dead"}
        safe = {action for action in range(ACTIONS) if scene.after(action, action).game.outcome != "dead"}
        if fatal and safe:
            choices += 1
            assert not scene.allowed() & fatal
    assert choices


def test_on_open_ground_he_only_goes_ahead():
    assert {RUN} <= Scene(actions=(RUN,)).allowed() <= {WALK, RUN}


def test_a_pipe_is_a_reason_to_jump():
    pipe = [(START + 2, row, "t") for row in (FEET_ROW - 1, FEET_ROW)]
    assert RUN_AND_JUMP in Scene(tiles=pipe).allowed()


@pytest.mark.parametrize("name", ["instance 0", "instance 7"])
def test_he_does_not_run_into_a_pit(name):
    edge = Scene(PHYSICS[name], (RUN,) * 3).episode.snapshot().mario_cell[0] + 3
    scene = Scene(PHYSICS[name], (RUN,) * 3, pit=range(edge, edge + 5))
    assert RUN not in scene.allowed()
    assert RUN_AND_JUMP in scene.allowed()
    assert scene.after(RUN_AND_JUMP, *[RUN] * 5).game.outcome == "playing"


@pytest.mark.parametrize(("symbol", "height", "subtask"), [("o", 3, "GrabCoin"), ("Q", 3, "SearchQuestionBlock")])
def test_only_actions_that_get_the_prize_are_allowed_once_some_would(symbol, height, subtask):
    scene = Scene(tiles=[(START + 1, FEET_ROW - height, symbol)])
    assert scene.learner.overlay().label == subtask
    assert all(scene.after(action, action & ~2).total_reward > 0 for action in scene.allowed())


def test_a_brick_that_looks_like_a_wall_is_tried_once():
    scene = Scene(tiles=[(START + 2, FEET_ROW - 3, "U")])
    episode, learner, labels = scene.after(), scene.learner, []
    while episode.outcome == "playing" and episode.steps < 100:
        episode.step(learner.decide(episode.snapshot()))
        labels.append(learner.overlay().label)
    assert "GrabCoin" in labels  # the mushroom
    assert "SearchQuestionBlock" not in labels[labels.index("GrabCoin") :]
