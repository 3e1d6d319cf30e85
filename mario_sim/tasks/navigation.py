"""The navigation task: reach a cell, with each action's keys held for four frames."""

from mario_sim.engine.blocks import cell
from mario_sim.engine.frame import play_frame
from mario_sim.engine.state import World
from mario_sim.jit import inlined, internal
from mario_sim.kinds import Outcome
from mario_sim.tasks.state import EpisodeState, end_episode, step_reward

ACTION_FRAMES = 4


@inlined
def is_in_cell(world: World, column: int, row: int) -> bool:
    return cell(world.mario.x) == column and cell(world.mario.y) == row and world.mario.y >= 0


@internal
def hold_keys(episode: EpisodeState, keys: int, frames: int) -> float:
    """One step, cut short by the frame that ends the episode. Returns its reward."""
    world = episode.world
    episode.steps += 1
    episode.keys = keys
    for _ in range(frames):
        play_frame(world, keys)
        if is_in_cell(world, episode.goal_column, episode.goal_row):
            return end_episode(episode, Outcome.WON.value)
        if world.outcome != Outcome.PLAYING:
            return end_episode(episode, world.outcome)
        if world.frames >= episode.limit:
            return end_episode(episode, Outcome.TIMEOUT.value)
    return step_reward(episode)
