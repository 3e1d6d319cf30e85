"""The settings of the five agents. One set serves every level."""

from enum import IntEnum

import numpy as np
from pydantic import Field

from hrl_agent.perception.objects import ObjectClass, Ranges
from mario_sim.settings import Settings


class Algorithm(IntEnum):
    MEMORY = 0
    SINGLE_OBJECT = 1
    MULTI_OBJECT = 2
    HRL_PLAIN = 3
    HRL = 4


ALGORITHMS = {algorithm.name.lower().replace("_", "-"): algorithm for algorithm in Algorithm}


class Hyperparameters(Settings):
    """Distances are in tiles."""

    step_size: float = Field(default=0.15, gt=0, le=1, description="of SARSA on actions")
    discount: float = Field(default=0.82, ge=0, lt=1, description="for each step")
    trace_decay: float = Field(default=0.87, ge=0, le=1, description="lambda")
    epsilon: float = Field(default=0.1, ge=0, le=1, description="the chance of exploring in the first episode")
    epsilon_decay: float = Field(default=0.95, ge=0, le=1, description="each episode")
    settling: float = Field(
        default=3e-4, ge=0, le=1, description="a win halves step sizes this often, for each past episode"
    )
    unsettling: float = Field(default=0.3, ge=0, le=100, description="times that a loss doubles them again")
    restlessness: float = Field(default=0.0005, ge=0, le=1, description="added to epsilon for each loss in a row")
    initial_value: float = Field(default=-2.2, ge=-100, le=100, description="of an action that has not been tried")
    similarity: float = Field(
        default=5.5, ge=0, le=1000, description="a similar state is nearer than this, by equation 3"
    )
    progress_reward: float = Field(
        default=0.17, ge=0, le=100, description="for each tile nearer to the subtask's object"
    )
    step_cost: float = Field(default=0.38, ge=0, le=100, description="of each step, to the learner of actions")
    harm_cost: float = Field(default=11, ge=0, le=1000, description="of dying or shrinking, to the learner of actions")

    choice_step_size: float = Field(default=0.035, gt=0, le=1, description="of SMDP SARSA on objects")
    choice_discount: float = Field(default=0.1, ge=0, lt=1, description="for each subtask")
    choice_harm_cost: float = Field(default=0.6, ge=0, le=1000, description="of dying or shrinking, to that learner")
    initial_choice_value: float = Field(
        default=0.5, ge=-100, le=100, description="of an object that has not been tried"
    )
    aftermath: float = Field(default=0, ge=0, le=1000, description="steps for which a tackle is blamed for a death")
    order: float = Field(
        default=0.68, gt=0, le=1, description="an object's worth counts this much less for each tile to the right"
    )
    patience: float = Field(default=13, ge=1, le=1000, description="steps after which a subtask is given up")

    monster_range: float = Field(default=6, ge=0, le=10, description="to either side")
    threat_range: float = Field(default=2.3, ge=0, le=10, description="a monster this near has priority")
    prize_range: float = Field(default=6, ge=0, le=10, description="of coins and blocks, ahead")
    prize_range_behind: float = Field(default=7, ge=0, le=10, description="of coins and blocks")
    terrain_range: float = Field(default=4, ge=0, le=10, description="of pits, pipes and platforms")
    grain: float = Field(default=0.5, ge=0.1, le=4, description="of sideways distances in a state")

    def ranges(self) -> Ranges:
        ranges = np.full((len(ObjectClass), 4), (self.terrain_range, self.terrain_range, 7, 4), np.float32)
        ranges[ObjectClass.MONSTER] = self.monster_range, self.monster_range, 4.5, 6
        ranges[[ObjectClass.COIN, ObjectClass.BLOCK]] = self.prize_range_behind, self.prize_range, 7, 6
        return ranges


HYPERPARAMETERS = np.dtype([(name, "f8") for name in Hyperparameters.model_fields])

_FLAT = Hyperparameters(
    prize_range=3, prize_range_behind=1, monster_range=4, terrain_range=3, grain=1, similarity=0, discount=0.9
)
DEFAULTS = {name: _FLAT if name.endswith("object") else Hyperparameters() for name in ALGORITHMS}
