"""A user's controller, as `mario train estimator` watches it: in many worlds at once."""

from collections.abc import Mapping, Sequence
from typing import Any

from mario_bringup.agents import running_code_of
from mario_bringup.parts import Part
from mario_bringup.pipeline import Pipeline
from mario_sim.controls import checked_action
from mario_sim.errors import InputError
from mario_sim.snapshot import Snapshot
from mario_sim.tasks.results import as_json
from mario_sim.tasks.spec import EpisodeSpec
from mario_sim.tiles import Cell
from mario_sim.training import digest_of_files
from svp_planner.training.trainer import FITTED_SETTINGS


class UsersController:
    """A `svp_planner.training.env.Watched`.

    Each world has an object of its own, so that it may have a memory, unless one object can act for all in a batch.
    """

    def __init__(self, name: str, settings: Mapping[str, Any]) -> None:
        """It takes the settings that are not the training's own."""
        self.name, self._part = name, Part("svp", "controller")
        self.settings = {key: value for key, value in settings.items() if key.split(".")[0] not in FITTED_SETTINGS}
        if "controller" in self.settings:
            raise InputError("the setting controller is given twice")
        self._part.change({"controller": name, **self.settings})
        self._pipelines = [Pipeline([self._part])]
        self._act_batch = getattr(self._pipelines[0].stages["controller"], "act_batch", None)
        self.needs_specs = self._pipelines[0].needs_specs
        self.identity = {"settings": as_json(self._part.settings), "code": digest_of_files(self._part.source_files())}

    def _pipeline(self, world: int) -> Pipeline:
        while len(self._pipelines) <= world:
            self._pipelines.append(self._pipelines[0] if self._act_batch else Pipeline([self._part]))
        return self._pipelines[world]

    def begin(self, world: int, spec: EpisodeSpec) -> None:
        self._pipeline(world).begin(spec)

    def act_batch(self, snapshots: Sequence[Snapshot], waypoints: Sequence[Cell]) -> list[int]:
        if self._act_batch:
            with running_code_of(self.name):
                actions = self._act_batch(snapshots, waypoints)
            actions = actions.tolist() if hasattr(actions, "tolist") else actions  # an array, or a tensor
            if not isinstance(actions, Sequence) or len(actions) != len(snapshots):
                raise InputError(f"act_batch of {self.name} did not return an action for each of its snapshots")
        else:
            inputs = len(self._pipelines[0].inputs)
            steps = enumerate(zip(snapshots, waypoints, strict=True))
            actions = [self._pipeline(world).act(snapshot, *[cell] * inputs) for world, (snapshot, cell) in steps]
        return [*map(checked_action, actions)]
