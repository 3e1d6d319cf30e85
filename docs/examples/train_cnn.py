import sys

import gymnasium
import numpy as np
import torch
from torch import nn
from torch.distributions import Categorical

STEPS, WORLDS, HELD_OUT = int(sys.argv[1]) if sys.argv[1:] else 1_500_000, 64, 200
COURSES = {"id": "mario_sim:InfiniteMario/Course-v0", "difficulty": 1, "pixels": (64, 64)}

torch.manual_seed(0)
network = nn.Sequential(
    nn.Conv2d(2, 8, 4, stride=4),  # a tile at a time
    nn.ReLU(),
    nn.Conv2d(8, 32, (7, 8), padding=(3, 0)),  # around Mario, for each row that he might be in
    nn.MaxPool2d((16, 1)),
    nn.Flatten(),
    nn.ReLU(),
    nn.Linear(32, 64),
    nn.ReLU(),
    nn.Linear(64, 12 + 1),
)
optimiser = torch.optim.Adam(network.parameters(), 2e-3)


def look(previous, pictures):
    """A policy and a value for each world. It takes two pictures to show speed."""
    both = np.stack([previous, pictures], 1)[..., 24:56]  # from two tiles behind Mario to six ahead
    outputs = network(torch.from_numpy(both) / 64 - 0.5)
    return Categorical(logits=outputs[:, :12], validate_args=False), outputs[:, 12]


@torch.no_grad()
def score(label):
    envs = gymnasium.make_vec(**COURSES, num_envs=HELD_OUT, autoreset_mode="Disabled")
    previous = pictures = envs.reset(options={"level_seed": range(HELD_OUT)})[0]
    actions, playing = np.zeros(HELD_OUT, int), np.ones(HELD_OUT, bool)
    while playing.any():
        actions[playing] = look(previous[playing], pictures[playing])[0].sample()
        previous, (pictures, _, terminated, truncated, info) = pictures, envs.step(actions)
        playing = ~(terminated | truncated)
    print(f"{label}: {info['x'].mean() / 16:.0f} tiles, {info['won'].mean():.0%} won")


score("before")
envs = gymnasium.make_vec(**COURSES, num_envs=WORLDS, autoreset_mode="SameStep", level_seed=range(HELD_OUT, 2**31))
pictures, info = envs.reset(seed=0)
previous = pictures
for _ in range(STEPS // WORLDS // 8):  # advantage actor-critic, rewarded for moving right and for staying alive
    rollout, loss = [], 0
    for _ in range(8):
        policy, values = look(previous, pictures)
        actions, x = policy.sample(), info["x"]
        previous, (pictures, _, terminated, truncated, info) = pictures, envs.step(actions.numpy())
        ended, won = terminated | truncated, info.get("final_info", {}).get("won", False)
        previous[ended] = pictures[ended]
        rewards = np.where(ended, np.where(won, 1, -1), (info["x"] - x) / 500)
        rollout.append((policy, actions, values, torch.tensor(rewards), torch.tensor(~ended)))
    returns = look(previous, pictures)[1].detach()
    for policy, actions, values, rewards, alive in reversed(rollout):
        returns = rewards + 0.9 * alive * returns
        advantages = returns - values
        loss += advantages**2 / 2 - advantages.detach() * policy.log_prob(actions) - 0.01 * policy.entropy()
    optimiser.zero_grad()
    loss.mean().backward()
    optimiser.step()
score("after")
