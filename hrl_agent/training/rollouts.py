"""Whole episodes in compiled code, with the very decisions that the agent makes from snapshots."""

import numpy as np
from numpy.typing import NDArray

from hrl_agent.decision import decide
from hrl_agent.learner import SarsaLearner
from hrl_agent.memory import Actions
from hrl_agent.perception.view import fill_view
from hrl_agent.q_table import QTable
from mario_sim.controls import ACTION_KEYS
from mario_sim.engine.loading import header_in
from mario_sim.engine.state import Buffer, record_at
from mario_sim.jit import kernel
from mario_sim.kinds import Outcome
from mario_sim.snapshot import BODY, Bodies
from mario_sim.tasks import competition
from mario_sim.tasks.competition import observe_tiles
from mario_sim.tasks.competition_constants import VIEW_COLUMNS, VIEW_ROWS
from mario_sim.tasks.episode import Episode
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tasks.state import EPISODE
from mario_sim.tasks.views.window import observe_bodies
from mario_sim.tiles import Grid

RECORD = np.dtype([("return", "f8"), ("steps", "i4"), ("outcome", "u1")])

_STEPS_A_CALL = 1000


class RolloutRunner:
    """An episode's start, to be played again and again."""

    def __init__(self, spec: EpisodeSpec) -> None:
        episode = Episode(spec)
        self._start, self._physics = episode.buffer, spec.physics
        self._tiles = np.empty((VIEW_ROWS, VIEW_COLUMNS), np.uint8)
        self._bodies = np.zeros(header_in(episode.game.buffer)["capacity"] + 1, BODY)

    def play(self, learner: SarsaLearner) -> tuple[float, int, int]:
        """The episode's RECORD."""
        learner.assume(self._physics)
        buffer, reward, total, steps, outcome = self._start.copy(), 0.0, 0.0, 0, 0
        while not outcome:
            learner.make_room(steps + _STEPS_A_CALL, _STEPS_A_CALL)
            learning = learner.records, learner.table, learner.last_episode
            reward, total, steps, outcome = _play(*learning, buffer, self._tiles, self._bodies, reward, total)
        return round(total, 9), steps, outcome


@kernel
def _play(
    records: NDArray[np.void],
    table: QTable,
    last_episode: Actions,
    buffer: Buffer,
    tiles: Grid,
    bodies: Bodies,
    reward: float,
    total: float,
) -> tuple[float, float, int, int]:
    agent, episode = records[0], record_at(buffer, 0, EPISODE)
    world = episode.world
    for _ in range(_STEPS_A_CALL):
        origin, count = observe_tiles(world, tiles), observe_bodies(world, bodies)
        fill_view(agent.observation, tiles, bodies[:count], origin, world.height)
        action = decide(agent, table, last_episode, episode.steps, reward, episode.outcome)
        if episode.outcome != Outcome.PLAYING:
            return reward, total, episode.steps, episode.outcome
        reward = competition.step(episode, ACTION_KEYS[action])
        total += reward
    return reward, total, episode.steps, Outcome.PLAYING.value
