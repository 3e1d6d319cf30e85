"""A run as processes: the command line and the parameter file of each node, for `mario run` and for launch files."""

import json
import os
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from mario_bringup.executables import LEADERS, STAGE_SETTINGS
from mario_bringup.graph import Node, Parameters
from mario_bringup.run import Run
from mario_sim.agent_spec import ROLES
from mario_sim.errors import InputError
from mario_sim.outputs import check_outputs
from mario_sim.ros.discovery import discovery_environment
from mario_sim.simulator_settings import MODELS, Outputs

REMAPPINGS = {f"/{name}": name for name in ("clock", "tf", "tf_static")}
"""ROS's libraries look for these at the root, and each run has its own."""
SAVING_SECONDS = 120.0
"""For a node that has files to finish."""
STOPPING_SECONDS = 15.0
"""For another. No longer, since rclpy's own spin() sometimes sleeps through a signal."""


class Process(NamedTuple):
    name: str
    program: list[str]
    parameters: Path
    leads: bool
    """The graph ends when it does."""
    is_ours: bool
    writes: bool
    """It has files to finish, however the run ends."""
    environment: dict[str, str]
    """What differs from ours."""

    def command(self, namespace: str) -> list[str]:
        remappings = {"__node": self.name, "__ns": namespace} | REMAPPINGS
        rules = [part for old, new in remappings.items() for part in ("-r", f"{old}:={new}")]
        return [*self.program, "--ros-args", *rules, "--params-file", str(self.parameters)]


def processes_of(run: Run, folder: Path) -> list[Process]:
    """Refuses outputs that would destroy something. The parameter files are written to `folder`."""
    overwrite = run.settings(Outputs).overwrite
    check_outputs(run.outputs(), run.inputs(), overwrite)
    processes, environment = [], discovery_environment()
    if run.graph.module_folder:
        folders = str(run.graph.module_folder), os.environ.get("PYTHONPATH")
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    for name, node in run.graph.nodes.items():
        path = folder / f"{name}.yaml"
        parameters = _parameters_of(run, node, overwrite)
        # Ours keep wall time, whatever a parent launch sets. ROS refuses a file with no parameter.
        parameters = ({"use_sim_time": False} if node.is_ours else {"executable": node.executable}) | parameters
        # As JSON, which is YAML in which every text is quoted, and so stays text.
        path.write_text(json.dumps({"/**": {"ros__parameters": parameters}}, default=str, ensure_ascii=False), "utf-8")
        writes = node.runs("simulator", "recorder")
        processes.append(Process(name, node.program(), path, node.runs(*LEADERS), node.is_ours, writes, environment))
    return processes


def _parameters_of(run: Run, node: Node, overwrite: bool) -> Parameters:
    if node.part:
        # A ROS parameter cannot hold a dict, None or a mixed list, and a setting can.
        stage = {"agent": node.part.agent, STAGE_SETTINGS: yaml.safe_dump(node.part.settings, sort_keys=False)}
        stage |= {"task": run.task} if run.graph.running("simulator") else {}
        return node.parameters | stage | ({"overwrite": overwrite} if node.part.outputs() else {})
    if node.runs("simulator"):
        return {"label": run.name} | node.parameters | _for_the_simulator(run)
    if node.runs("recorder"):
        return node.parameters | {"awaited": _awaited_topics(run, node), "overwrite": overwrite}
    parameters = {key: "" if value is None else value for key, value in node.parameters.items()}
    for key, value in node.parameters.items():
        if not _fits_a_parameter(value) and (value is not None or key in run.graph.unconfirmed):
            raise InputError(f"{key} = {value!r:.60} is not a value that a ROS parameter of '{node.name}' can hold")
    return parameters


def _for_the_simulator(run: Run) -> Parameters:
    derived: Parameters = {}
    for model in MODELS:  # with their own types, where a launch argument was text
        derived |= run.settings(model).model_dump(mode="json", exclude_unset=True, exclude_none=True)
    derived |= {"task": run.task, "player": json.dumps(run.player)}
    if run.graph.running("recorder"):
        derived["await_recorder"] = True
    if any(ROLES[part.role].output == "action" for part in run.parts):
        derived["await_last_answer"] = True
    if run.graph.unconfirmed:
        derived["awaited_settings"] = json.dumps(run.graph.unconfirmed)
    return derived


def _awaited_topics(run: Run, recorder: Node) -> list[str]:
    """What is sure to be published. A planner of a user's own need not publish `plan`, whatever its graph file says."""
    roles = [part.role for part in run.parts]
    awaited = ["action", *(ROLES[role].output for role in roles), *recorder.parameters.get("awaited", ())]
    awaited = [name for name in awaited if name not in ("plan", "overlay")]
    return list(dict.fromkeys(awaited + ["plan", "overlay"] * ("planner" in roles)))


def _fits_a_parameter(value: Any) -> bool:
    if isinstance(value, dict):
        return bool(value) and all(map(_fits_a_parameter, value.values()))
    if isinstance(value, list):
        return len({type(item) for item in value}) == 1 and not isinstance(value[0], list | dict | None)
    return value is not None
