"""Tasks and agents as a user would write them, outside our packages."""

import json
import time
from pathlib import Path

from mario_sim.agent_spec import AgentSpec, Stage
from mario_sim.controls import action_index


class Ahead:
    def __init__(self, tiles: int = 3):
        self.tiles = tiles

    def decide(self, snapshot):
        column, row = snapshot.mario_cell
        return None if snapshot.step % 7 == 6 else (column + self.tiles, row)


class Toward:
    """Its actions are those of `Dash`: walk left, run right, and jump right."""

    def __init__(self, hop_every: int = 4):
        self.hop_every = hop_every

    def act(self, snapshot, waypoint):
        assert snapshot.tiles.shape == (7, 9)
        if waypoint is None or waypoint[0] < snapshot.mario_cell[0]:
            return 0
        return 2 if snapshot.step % self.hop_every else 1


TWO_STAGES = AgentSpec(("toy_task:Dash",), (Stage("planner", Ahead), Stage("controller", Toward)))


class Runner:
    tasks = "platformer", "competition"
    independent_episodes = True

    def act(self, snapshot):
        return action_index(1, jump=snapshot.step % 8 < 6, speed=True)


class Counter(Runner):
    """It plays each episode in another way, as an agent that learns does."""

    independent_episodes = False
    episodes = 0

    def act(self, snapshot):
        self.episodes += snapshot.step == 0
        return action_index(1, jump=snapshot.step % (self.episodes + 1) > 0)


class Diarist(Runner):
    """It saves its settings on its last snapshot, which takes a while."""

    def __init__(self, diary: str, seconds=0, **more):
        self.diary, self.seconds, self.more = diary, seconds, more

    def act(self, snapshot):
        if snapshot.outcome != "playing":
            time.sleep(self.seconds)
            Path(self.diary).write_text(json.dumps(self.more))
        return super().act(snapshot)


class Careless(Runner):
    def act(self, snapshot):
        return int(Path("no_such_policy.txt").read_text())


class Purposeful:
    """A controller for an agent that has an objective."""

    def act(self, snapshot, waypoint, objective):
        return action_index(1)
