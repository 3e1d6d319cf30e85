from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy

from mario_sim.envs.sb3 import make_vec_env

settings = {"level_seed": 121, "flat": True}
env = make_vec_env("mario_sim:InfiniteMario/Course-v0", n_envs=16, seed=0, env_kwargs=settings)
model = PPO("MlpPolicy", env, n_steps=256, batch_size=512, n_epochs=4, learning_rate=1e-3, seed=0)
print("before:", evaluate_policy(model, env, 32, deterministic=False)[0])
model.learn(500_000)
print("after:", evaluate_policy(model, env, 32, deterministic=False)[0])
