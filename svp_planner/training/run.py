"""A whole training of a skill and its estimator: its phases, its checkpoints and its learning curve."""

import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from mario_sim.errors import InputError
from mario_sim.storage import load_arrays, save_arrays
from mario_sim.training import Monitor, Request, check_same_run, digest_of_files, run_with_checkpoints
from svp_planner.model import Weights, save_weights
from svp_planner.recipes import Recipe
from svp_planner.training.env import TrainingEnv
from svp_planner.training.learner import Learner
from svp_planner.training.mlp import MLP, device_named
from svp_planner.training.supervised import EstimatorLearner, greedy_policy
from svp_planner.training.trainer import CHECKPOINT
from svp_planner.training.warm_start import start_from

CHECKPOINT_FORMAT = 1
NUM_ENVS = 512

_KIND = "SVP training"
_CHECKPOINT_SECONDS = 30


class TrainerSpec(NamedTuple):
    """How one kind of skill is trained."""

    env: Callable[[Any, int, np.random.Generator], TrainingEnv]
    """From a recipe and a number of worlds."""
    learner: Callable[..., Learner]
    """Takes what `DQN` takes."""
    networks: Callable[[Any, torch.device], tuple[MLP, MLP]]
    """The skill and the estimator for a recipe, untrained."""


class Phase(NamedTuple):
    network: str
    decisions: int
    explored: float
    """The share of the network's budget that earlier rounds have spent."""
    share: float


class NetworkTraining:
    """Each round trains the skill and then the estimator, and ends with weights that can be played."""

    worlds = NUM_ENVS
    reports_a_phase = 40

    def __init__(self, request: Request, recipe: Recipe, spec: TrainerSpec, start: Weights | None = None) -> None:
        self._agent, self._folder, self._seed = request.agent, request.out, request.rng
        self._recipe, self._spec = recipe, spec
        torch.manual_seed(request.rng)
        torch.set_num_threads(request.options.get("jobs") or torch.get_num_threads())
        self._networks = self._new_networks(device_named(request.options.get("device", "cpu")))
        self._start_digest = start and digest_of_files([start.path])
        if start:
            for name, network in self._networks.items():
                start_from(start, name, network, recipe.sight.spec())
        self._phases = [
            Phase(name, max(round(getattr(recipe, name).decisions * share), 1), sum(recipe.rounds[:number]), share)
            for number, share in enumerate(recipe.rounds)
            for name in self._networks
        ]
        self._total = sum(phase.decisions for phase in self._phases)
        self._phase = self._done = 0
        self._seconds = 0.0
        self._curve: list[dict[str, Any]] = []
        self._learner: Learner | None = None

    def _new_networks(self, device: torch.device) -> dict[str, MLP]:
        """By name, in the order in which they are trained."""
        return dict(zip(("skill", "estimator"), self._spec.networks(self._recipe, device), strict=True))

    def _new_env(self, random: np.random.Generator) -> TrainingEnv:
        return self._spec.env(self._recipe, self.worlds, random)

    def can_resume(self) -> bool:
        return self._checkpoint() is not None

    def run(self, monitor: Monitor) -> str:
        arrays = self._resume()
        try:
            run_with_checkpoints(self._ticks(arrays, monitor), self._save, _CHECKPOINT_SECONDS)
        finally:
            if (self._folder / CHECKPOINT).exists():
                monitor.record_curve(self._folder, self._curve)
        last = self._curve[-1]
        return (
            f"{self._total:,} decisions in {last['seconds'] / 60:.1f} min; the skill reaches {last['success']:.1%} "
            f"of its waypoints; the estimator's squared error is {last['error']:.3f}"
        )

    @property
    def _decisions(self) -> int:
        return sum(phase.decisions for phase in self._phases[: self._phase]) + self._done

    def _ticks(self, resumed: dict[str, NDArray], monitor: Monitor) -> Iterator[None]:
        if self._phase == len(self._phases):
            return
        monitor.progress(self._agent, self._decisions, self._total, "making terrain")
        began = time.monotonic() - self._seconds
        env = self._new_env(np.random.default_rng([self._seed, 0, self._decisions]))
        for phase in self._phases[self._phase :]:
            random = np.random.default_rng([self._seed, self._phase + 1, self._done])
            self._learner = learner = self._learner_for(phase, env, random)
            if self._done:
                learner.restore(resumed)
            while self._done < phase.decisions:
                self._tick(phase, learner, began)
                success = f", {self._curve[-1]['success']:.1%} of waypoints reached" if self._curve else ""
                monitor.progress(self._agent, self._decisions, self._total, phase.network + success)
                yield
            learner.finish()
            if phase.network == "estimator":
                self._save_weights()
            self._phase, self._done, self._learner = self._phase + 1, 0, None
            self._save()

    def _learner_for(self, phase: Phase, env: TrainingEnv, random: np.random.Generator) -> Learner:
        recipe, skill, estimator = self._recipe, self._networks["skill"], self._networks["estimator"]
        if phase.network == "skill":
            exploration = (
                (1, 0) if self._start_digest else (phase.explored, phase.share)
            )  # a trained skill has explored
            return self._spec.learner(skill, env, recipe.skill, random, *exploration)
        if recipe.warm_estimator and not self._done:
            estimator.hidden().load_state_dict(skill.hidden().state_dict())
        policy = greedy_policy(skill, getattr(recipe.skill, "caution", 0))
        return EstimatorLearner(estimator, policy, env, recipe.estimator, random)

    def _tick(self, phase: Phase, learner: Learner, began: float) -> None:
        learner.tick(self._done / phase.decisions)
        self._seconds = time.monotonic() - began
        before, self._done = self._done, min(self._done + self.worlds, phase.decisions)
        interval = max(phase.decisions // self.reports_a_phase, 1)
        if self._done // interval > before // interval or self._done == phase.decisions:
            earlier = sum(done.decisions for done in self._phases[: self._phase] if done.network == phase.network)
            where = {"network": phase.network, "decisions": earlier + self._done, "seconds": round(self._seconds, 1)}
            self._curve.append(where | learner.report())

    def _identity(self) -> dict[str, Any]:
        recipe = self._recipe.model_dump(mode="json")
        return {"agent": self._agent, "seed": self._seed, "recipe": recipe, "start": self._start_digest}

    def _save_weights(self) -> None:
        arrays = self._networks["skill"].exported("skill") | self._networks["estimator"].exported("estimator")
        save_weights(self._folder, self._agent, self._recipe, arrays)

    def _save(self) -> None:
        facts = {"stage": self._phase, "done": self._done, "seconds": self._seconds, "curve": self._curve}
        arrays = {key: array for name, network in self._networks.items() for key, array in network.state(name).items()}
        arrays |= self._learner.state() if self._learner else {}
        save_arrays(self._folder / CHECKPOINT, _KIND, CHECKPOINT_FORMAT, self._identity() | facts, arrays)

    def _checkpoint(self) -> tuple[dict[str, Any], dict[str, NDArray]] | None:
        if not (self._folder / CHECKPOINT).exists():
            return None
        header, arrays = load_arrays(self._folder / CHECKPOINT, _KIND, CHECKPOINT_FORMAT)
        with suppress(InputError):  # settings that are newer than the checkpoint take their defaults
            header["recipe"] = type(self._recipe)(**header.get("recipe", {})).model_dump(mode="json")
        check_same_run(self._folder, header, self._identity())
        return header, arrays

    def _resume(self) -> dict[str, NDArray]:
        """Returns the checkpoint's arrays, if there is one."""
        if not (checkpoint := self._checkpoint()):
            return {}
        header, arrays = checkpoint
        self._phase, self._done = header["stage"], header["done"]
        self._seconds, self._curve = header["seconds"], header["curve"]
        for name, network in self._networks.items():
            network.restore(arrays, name)
        return arrays
