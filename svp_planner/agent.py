"""The planner and the controller as one agent, for playing without ROS."""

from pathlib import Path
from typing import Any

from mario_sim.agent import Overlay
from mario_sim.snapshot import Snapshot
from svp_planner.controller import Controller
from svp_planner.model import load_model
from svp_planner.planner import Planner
from svp_planner.recipes import PLANNING


class SvpAgent:
    task = "navigation"
    independent_episodes = True

    def __init__(self, agent: str = "svp", weights: str | Path | None = None, **planning: Any) -> None:
        folder = Path(weights) if weights else None
        self._planner = Planner(load_model(agent, folder, "estimator"), PLANNING[agent].changed(**planning))
        self._controller = Controller(load_model(agent, folder, "skill"))

    @property
    def overlay(self) -> Overlay:
        return self._planner.overlay

    def act(self, snapshot: Snapshot) -> int:
        return self._controller.act(snapshot, self._planner.decide(snapshot))
