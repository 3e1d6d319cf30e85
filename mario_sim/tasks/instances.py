"""The practice instances of the RL Competition 2009."""

from mario_sim.errors import InputError
from mario_sim.physics import Physics
from mario_sim.settings import Settings
from mario_sim.tasks.rewards import Rewards


class Instance(Settings):
    """The settings of the competition's episode. `width` is that of the levels that it generates."""

    physics: Physics = Physics()
    rewards: Rewards = Rewards()
    width: int = 370
    max_steps: int = 1000


INSTANCES = (
    Instance(),
    Instance(rewards=Rewards(goal=0, death=0, coin=0)),
    Instance(rewards=Rewards(goal=10, death=-100, coin=0, kill=0)),
    Instance(width=200, rewards=Rewards(goal=0, death=0, kill=0)),
    Instance(width=200, rewards=Rewards(goal=0, coin=0, kill=0)),
    Instance(physics=Physics(walk=0.3, run=0.6, jump=-1, wall_jump=-1, fall_drag=0.42)),
    Instance(physics=Physics(jump_frames=15)),
    Instance(physics=Physics(walk=1.2, run=2.4, jump=-3.9, fall_drag=0.92)),
    Instance(width=670, max_steps=2000),
    Instance(physics=Physics(fall_drag=0.42)),
)


def practice_instance(number: int) -> Instance:
    if number not in range(len(INSTANCES)):
        raise InputError(f"there is no instance {number!r}: they are 0 to {len(INSTANCES) - 1}")
    return INSTANCES[number]
