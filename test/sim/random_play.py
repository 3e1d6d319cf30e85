"""Random keys on generated and random levels. As a script, it prints the digests that test_digests.py expects."""

import hashlib

import numpy as np

from mario_sim import Game, Level
from mario_sim.levels.generator import THEMES
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.instances import INSTANCES
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tiles import SYMBOLS, Tile


def generated_level(seed):
    return Level.generate(seed * 7919 - 5000, seed % 13, THEMES[seed % 3], 24 + seed * 37 % 400, cannons=seed % 2 == 0)


def random_level(seed):
    """Any tile anywhere, down to one cell. RandomState's stream is the same in every version of NumPy."""
    random = np.random.RandomState(seed)
    shape = random.randint(1, 30), random.randint(1, 50)
    tiles = random.randint(len(SYMBOLS), size=shape) * (random.rand(*shape) < random.rand() / 2)
    tiles[-1, random.rand(shape[1]) < 0.8] = Tile.GROUND
    spawns = random.choice([1, 2, 3, 4, 5, 9, 10, 11, 12], shape) * (random.rand(*shape) < random.rand() / 20)
    return Level.from_grids(tiles, spawns, shape[1], (random.rand() * 16 * shape[1], random.rand() * 16 * shape[0]))


def held_keys(seed, count, choices):
    random = np.random.RandomState(seed)
    return np.repeat(random.choice(choices, count), random.randint(1, 9, count))[:count].tolist()


def game_digest(make_level, seeds):
    digest = hashlib.sha256()
    for seed in seeds:
        level = make_level(seed)
        game = Game(level, INSTANCES[seed % 10].physics, size=2 - seed % 3)
        for keys in held_keys(seed, 400, [*range(16), *[2, 6, 10, 14] * 4]):
            game.frame(keys)
            digest.update(repr((game.mario[:5], [sprite[:3] for sprite in game.sprites])).encode())
        digest.update(repr((level.enemies, level.exit, game.rows, game.coins, game.kills, game.outcome)).encode())
    return digest.hexdigest()[:16]


def episode_digest(seeds):
    digest = hashlib.sha256()
    for seed in seeds:
        level, instance = (random_level if seed % 2 else generated_level)(seed), INSTANCES[seed % 10]
        episode = Episode(EpisodeSpec.of("competition", level, None, instance.physics, instance.rewards))
        for action in held_keys(seed, 150, [*range(12), *range(8, 12)]):
            if episode.outcome == "playing":
                episode.step(action)
                snapshot = episode.snapshot()
                digest.update(snapshot.tiles.tobytes() + snapshot.bodies.tobytes() + repr(snapshot.reward).encode())
    return digest.hexdigest()[:16]


def digests():
    return game_digest(generated_level, range(60)), game_digest(random_level, range(300)), episode_digest(range(200))


def play_environments():
    import gymnasium

    levels = [random_level(seed) for seed in range(100)]
    for flat in (False, True):
        envs = gymnasium.make_vec("InfiniteMario/Course-v0", num_envs=50, levels=levels, flat=flat, max_steps=60)
        envs.reset(seed=0)
        for actions in np.random.RandomState(0).randint(12, size=(300, 50)):
            assert envs.step(actions)[0] in envs.observation_space


if __name__ == "__main__":
    play_environments()
    print(*digests())
