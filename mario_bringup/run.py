"""A run: the agent, its settings, the task and the world. Every route resolves its request here."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from mario_bringup.agents import check_can_play
from mario_bringup.executables import LEADERS
from mario_bringup.extras import require_viewer
from mario_bringup.graph import Graph
from mario_bringup.parts import Part
from mario_bringup.paths import config_folder
from mario_sim.agent_spec import ROLES
from mario_sim.errors import InputError
from mario_sim.outputs import Output, bag_output
from mario_sim.settings import Settings
from mario_sim.simulator_settings import MODELS, Outputs, Startup
from mario_sim.storage import digest_of
from mario_sim.tasks import checked_name
from mario_sim.tasks.options import WorldOptions, source_of
from mario_sim.tasks.results import as_json

Model = TypeVar("Model", bound=Settings)

_GRAPHS = ("teleop",)
"""Those in config/ that can be named like an agent."""


@dataclass(frozen=True)
class Run:
    name: str
    """The agent or the graph file, as the user gave it."""
    graph: Graph
    files: tuple[Path, ...]
    """The graph file and the parameter file."""

    @property
    def parts(self) -> list[Part]:
        """In the order in which they decide."""
        parts = [node.part for node in self.graph.nodes.values() if node.part]
        return sorted(parts, key=lambda part: list(ROLES).index(part.role))

    @cached_property
    def given(self) -> dict[str, Any]:
        """The simulator's parameters."""
        return next((node.parameters for node in self.graph.running("simulator")), {})

    def settings(self, model: type[Model]) -> Model:
        return model(**{key: value for key, value in self.given.items() if key in model.model_fields})

    @property
    def task(self) -> str:
        spec = self.parts[0].spec if self.parts else None
        default = spec.default_tasks.get(source_of(self.given) or "", spec.tasks[0]) if spec else Startup().task
        return checked_name(self.given.get("task", default))

    @property
    def player(self) -> dict[str, Any]:
        """What a result says of who played. Weights and a user's code are known by their contents, not their paths."""
        agents = {part.agent for part in self.parts}
        is_one_agent = len(agents) == 1 and all(node.part for node in self.graph.players)
        return {
            "agent": agents.pop() if is_one_agent else self.name,
            "settings": as_json(self._agent_settings()),
            "weights": _digest([file for part in self.parts for file in part.weight_files()]),
            "code": _digest(self._source_files()),
        }

    def outputs(self) -> list[Output]:
        recorders = [node for node in self.graph.running("recorder") if node.parameters.get("folder")]
        bags = [bag_output(Path(str(node.parameters["folder"]))) for node in recorders]
        return [*self.settings(Outputs).files(), *bags, *(output for part in self.parts for output in part.outputs())]

    def inputs(self) -> list[Path]:
        weights = [file for part in self.parts for file in part.weight_files()]
        return [*self.files, *self.settings(WorldOptions).files(), *weights, *self._source_files()]

    def _source_files(self) -> list[Path]:
        programs = [Path(node.program()[-1]) for node in self.graph.players if not node.is_ours]
        return [*programs, *(file for part in self.parts for file in part.source_files())]

    def _agent_settings(self) -> dict[str, Any]:
        """One that differs between nodes is named with its node."""
        by_key: dict[str, dict[str, Any]] = {}
        for node in self.graph.players:
            places = ("weights", *node.part.spec.outputs) if node.part else ()
            for key, value in (node.part.settings if node.part else node.parameters).items():
                if key not in places or (key == "weights" and node.part and not node.part.weight_files()):
                    by_key.setdefault(key, {})[node.name] = value
        settings: dict[str, Any] = {}
        for key, values in sorted(by_key.items()):
            first, *others = values.values()
            agreed = all(value == first for value in others)
            settings |= {key: first} if agreed else {f"{name}.{key}": value for name, value in values.items()}
        return settings


def _digest(files: list[Path]) -> str | None:
    return digest_of(*dict.fromkeys(file.read_bytes() for file in dict.fromkeys(files))) if files else None


def resolve_run(
    agent: str,
    arguments: Mapping[str, Any] | None = None,
    settings: Mapping[str, Any] | None = None,
    params_file: Path | None = None,
    record: Path | None = None,
    needs_simulator: bool = False,
) -> Run:
    """The agent's own graph or a graph file, changed by the parameter file, and then by what is given here.

    `arguments` are for the simulator or the player, where None is not given. `settings` are for the agent.
    """
    is_file = agent.lower().endswith((".yaml", ".yml"))
    path = Path(agent) if is_file else config_folder() / f"{agent}.yaml" if agent in _GRAPHS else None
    graph = Graph.read(path, needs_simulator) if path else Graph.of_agent(agent)
    if params_file:
        graph.replace_stages(graph.players, settings or {})  # the file may hold their settings
        graph.apply_file(params_file)
    graph.change(graph.players, settings or {})
    given = {key: value for key, value in (arguments or {}).items() if value is not None}
    if given and not graph.running(*LEADERS):
        raise InputError(f"{agent} starts no simulator, so {next(iter(given))} cannot take effect")
    graph.change(graph.running(*LEADERS), given)
    if record:
        graph.recorder.change({"folder": record})
        graph.nodes[graph.recorder.name] = graph.recorder
    run = Run(agent, graph, tuple(filter(None, (path, params_file))))
    if graph.running("simulator"):
        for model in MODELS:
            run.settings(model)
        require_viewer(run.settings(Outputs))
        for part in run.parts:
            check_can_play(part.agent, run.task)
    return run
