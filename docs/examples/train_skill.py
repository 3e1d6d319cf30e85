import torch
from stable_baselines3 import DQN, HerReplayBuffer
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.torch_layers import BaseFeaturesExtractor

from svp_planner.skill_observation import MARIO_AT, WINDOW

(ROW, COLUMN), TILES = MARIO_AT, WINDOW[0] * WINDOW[1]


class Nearby(BaseFeaturesExtractor):
    """The 7 by 9 nearest tiles, the rest of `observation`, and the way from Mario to the waypoint."""

    def __init__(self, space):
        super().__init__(space, features_dim=7 * 9 + space["observation"].shape[0] - TILES + 2 * 21 + 3)

    def forward(self, parts):
        tiles, rest = parts["observation"].tensor_split([TILES], 1)
        near = tiles.view(-1, *WINDOW)[:, ROW - 4 : ROW + 3, COLUMN - 4 : COLUMN + 5]
        way = (parts["desired_goal"] - parts["achieved_goal"])[:, :2].clamp(-10, 10)
        cells = torch.nn.functional.one_hot(way.long() + 10, 21)
        return torch.cat([near.flatten(1), rest, cells.flatten(1), way / 4, parts["desired_goal"][:, 2:]], 1)


class EndingOnArrival(HerReplayBuffer):
    """Reaching a relabelled goal ends the trial, as reaching a real one does."""

    def sample(self, *arguments, **options):
        batch = super().sample(*arguments, **options)
        return batch._replace(dones=torch.maximum(batch.dones, batch.rewards))


env = make_vec_env("mario_sim:InfiniteMario/Skill-v0", n_envs=32, seed=0)
model = DQN(
    "MultiInputPolicy",
    env,
    learning_rate=lambda remaining: 1e-3 * min(2 * remaining + 0.02, 1),
    buffer_size=100_000,
    learning_starts=2000,
    batch_size=256,
    gamma=0.85,
    train_freq=1,
    target_update_interval=2000,
    exploration_fraction=0.3,
    exploration_final_eps=0.1,
    replay_buffer_class=EndingOnArrival,
    replay_buffer_kwargs={"n_sampled_goal": 1},
    policy_kwargs={"features_extractor_class": Nearby, "net_arch": [128, 128]},
    seed=0,
)
print("waypoints reached before:", evaluate_policy(model, env, 2000)[0])
model.learn(300_000).save("skill.zip")
print("waypoints reached after:", evaluate_policy(model, env, 2000)[0])
