import numpy as np
from stable_baselines3 import DQN

from svp_planner.skill_observation import observe


class Learned:
    independent_episodes = True

    def __init__(self, model: str = "skill.zip"):
        self.model = DQN.load(model, device="cpu", buffer_size=1, replay_buffer_class=None, replay_buffer_kwargs={})

    def act(self, snapshot, waypoint):
        return int(self.model.predict(observe(snapshot, waypoint), deterministic=True)[0])

    def act_batch(self, snapshots, waypoints):
        rows = list(map(observe, snapshots, waypoints))
        batch = {key: np.stack([row[key] for row in rows]) for key in rows[0]}
        return self.model.predict(batch, deterministic=True)[0]
