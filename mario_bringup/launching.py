"""What a launch file starts. `ros2 launch` may lack our libraries, so it asks this program and reads the answer.

The other side is launch/infinite_mario_launch.py.
"""

import io
import json
import socket
import sys
from contextlib import redirect_stderr
from pathlib import Path
from typing import Any

from mario_bringup import launch_arguments
from mario_bringup.executables import BAD_INPUT, LEADERS
from mario_bringup.graph import Node
from mario_bringup.launch_arguments import agent_of, graph_arguments, is_on, leader_arguments, unknown_among
from mario_bringup.namespaces import checked_namespace, claim_namespace
from mario_bringup.paths import config_folder
from mario_bringup.processes import REMAPPINGS, SAVING_SECONDS, STOPPING_SECONDS, Process, processes_of
from mario_bringup.run import Run, resolve_run
from mario_sim.agent_spec import REPLACEABLE
from mario_sim.errors import InputError, cause_of
from mario_sim.ros.discovery import discovery_environment
from mario_sim.text import Typed

Json = dict[str, Any]


def plan(file: str, given: dict[str, str], is_included: bool, pushed: str, folder: str, claim: int) -> Json:
    """`given` has every launch configuration, a parent's too. `pushed` is the parent's namespace.

    The launch keeps the `folder`, for parameter files, and the socket `claim`, which is to hold the namespace.
    """
    given = {name: value for name, value in given.items() if value}
    run, warnings = _resolve(file, given, is_included)
    nodes = [_node(process) for process in processes_of(run, Path(folder))]
    nodes += [_rviz()] if is_on("rviz", given) else []
    ends_launch = is_on("end_launch", given)
    wanted = _below(pushed, given.get("namespace"))
    with socket.fromfd(claim, socket.AF_UNIX, socket.SOCK_STREAM) as holder:
        # Nodes without a simulator or a player are there to join a run.
        namespace = claim_namespace(wanted, holder)[0] if run.graph.running(*LEADERS) else checked_namespace(wanted)
    in_group = namespace == pushed != "/"
    return {
        "namespace": namespace,
        "nodes": nodes,
        "warnings": warnings,
        "ends_launch": ends_launch,
        "remappings": REMAPPINGS,
        "group_remappings": [(old, f"{namespace}/{new}") for old, new in REMAPPINGS.items() if in_group],
    }


def _below(pushed: str, wanted: str | None) -> str | None:
    """A parent often pushes its own argument `namespace`, which then reaches us too, and must not count twice."""
    if pushed == "/" or (wanted or "").startswith("/"):
        return wanted
    return pushed if not wanted or pushed.endswith(f"/{wanted.strip('/')}") else f"{pushed}/{wanted}"


def _resolve(file: str, given: dict[str, str], is_included: bool) -> tuple[Run, list[str]]:
    declared = launch_arguments.descriptions(file)
    own = {name: given[name] for name in graph_arguments(file) if name in given}
    if "graph" in own and "agent" in own:
        raise InputError("graph and agent do not go together")
    if "graph" in own and not own["graph"].lower().endswith((".yaml", ".yml")):
        raise InputError(f"graph must be a .yaml file, not '{own['graph']}'")
    agent = own.get("graph") or own.get("agent") or agent_of(file)
    params_file, record = (Path(own[name]) if name in own else None for name in ("params_file", "record"))
    arguments: Json = {name: own.get(name) for name in leader_arguments(file)}
    arguments["viewers"] = 1 + ("record" in own) if is_on("rviz", own) else None
    rest = {name: Typed(value) for name, value in given.items() if name not in own}
    # The nodes, and the classes that they run, decide which of the rest are settings.
    classes = {name: rest[name] for name in REPLACEABLE if name in rest and (name in declared or "graph" in own)}
    with redirect_stderr(io.StringIO()):  # its notices come again below
        players = resolve_run(agent, arguments, classes, params_file).graph.players
    settings, warnings = _settings_among(rest, list(declared), players, is_included)
    return resolve_run(agent, arguments, settings, params_file, record), warnings


def _settings_among(rest: Json, declared: list[str], players: list[Node], is_included: bool) -> tuple[Json, list[str]]:
    """The agent's settings, and warnings. An unknown argument is refused, unless it may be a parent's."""
    known = [*declared, *(name for node in players for name in node.known_settings())]
    settings, warnings = {name: value for name, value in rest.items() if name in known}, []
    for name, meant in unknown_among(rest, known).items():
        if is_included:
            warnings += [f"ignored the argument '{name}': did you mean '{meant}'?"] if meant else []
        elif not meant and any(node.takes(name) or not node.is_ours for node in players):
            settings[name] = rest[name]
        else:
            hint = f"did you mean '{meant}'?" if meant else f"known: {', '.join(dict.fromkeys(known))}"
            raise InputError(f"unknown argument '{name}' ({hint})")
    return settings, warnings


def _node(process: Process) -> Json:
    options = {
        "executable": process.program[0],
        "arguments": process.program[1:],
        "name": process.name,
        "exec_name": process.name,
        "parameters": [str(process.parameters)],
        "additional_env": process.environment,
        "output": "screen",
        "sigterm_timeout": str(SAVING_SECONDS if process.writes else STOPPING_SECONDS),
    }
    return {
        "options": options,
        # A stage is not, since it may be stopped and started again.
        "is_essential": process.leads or process.writes,
        "refusals": [BAD_INPUT] if process.is_ours else [],
    }


def _rviz() -> Json:
    options = {
        "package": "rviz2",
        "executable": "rviz2",
        "exec_name": "rviz2",
        "arguments": ["-d", str(config_folder() / "mario.rviz")],
        "parameters": [{"use_sim_time": True}],
        "additional_env": discovery_environment(),
    }
    return {"options": options, "is_essential": True, "refusals": []}


_QUESTIONS: Json = {"descriptions": launch_arguments.descriptions, "defaults": launch_arguments.defaults, "plan": plan}


def main() -> None:
    """The answer goes to a file, since a user's module may print as it is imported."""
    question, details, answer_file = sys.argv[1:]
    try:
        answer = {"answer": _QUESTIONS[question](**json.loads(details))}
    except (InputError, OSError) as error:
        answer = {"refusal": cause_of(error)}
    Path(answer_file).write_text(json.dumps(answer))
