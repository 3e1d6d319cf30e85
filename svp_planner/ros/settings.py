"""What the planner node and the controller node must agree on."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from mario_sim.settings import Settings
from svp_planner.model import Model, load_model


class Networks(Settings):
    agent: Literal["svp", "svp-basis", "svp-flexi"] = Field(default="svp", description="which recipe to play")
    weights: Path | None = Field(default=None, description="a folder of trained weights, in place of the shipped ones")

    def load(self, name: str) -> Model:
        return load_model(self.agent, self.weights, name)
