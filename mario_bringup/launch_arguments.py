"""The arguments of the launch files, which are known here by their names without `.launch.py`."""

from collections.abc import Collection
from difflib import get_close_matches

from mario_bringup.agents import BUILT_IN
from mario_bringup.defaults import as_typed, node_defaults, stage_defaults, world_defaults
from mario_bringup.executables import models_of
from mario_bringup.parts import Part
from mario_bringup.paths import config_folder
from mario_bringup.run import resolve_run
from mario_sim.errors import InputError
from mario_sim.tasks.options import WorldOptions

_OUTPUTS = ("out", "gif", "view", "rrd", "overwrite")
_FOR_LEADER = {
    "simulator": (*WorldOptions.model_fields, "task", "real_time", "stay_open", *_OUTPUTS),
    "player": ("bag", "only", "episode", "step"),
}
_PACE = ("fast", "rate", "start_paused")
_FOR_PLAYING = {
    "graph": "a graph file of your own, to start in the place of this file's graph",
    "record": "write a bag to this new folder",
}
_FOR_ALL = {
    "rviz": "open rviz, and wait for it",
    "namespace": "for every node and topic, below any that was pushed; the root gives way to /run2 if a run has it",
    "params_file": "a ROS parameter file, which overrides the graph's own and is overridden by these arguments",
    "end_launch": "shut the whole launch down once this graph, and every other of ours in it, has finished",
}
_SWITCHES = {"rviz": False, "end_launch": True}
_OTHER_AGENTS = {"hrl": "hrl, hrl-plain, multi-object, single-object or memory"}
_OF_ROS_LAUNCH = (
    "ros_namespace",
    "launch-prefix",
    "launch-prefix-filter",
    "emulate_tty",
    "sigterm_timeout",
    "sigkill_timeout",
)
_NEARNESS = 0.8


def agent_of(file: str) -> str:
    """As `resolve_run` takes it."""
    return file if file in BUILT_IN else str(config_folder() / f"{file}.yaml")


def _leader_of(file: str) -> str:
    return "player" if file == "replay" else "simulator"


def leader_arguments(file: str) -> dict[str, str]:
    """Those that are parameters of the simulator or the player, and their descriptions."""
    leader = _leader_of(file)
    fields = {name: field for model in models_of(leader) for name, field in model.model_fields.items()}
    return {name: fields[name].description for name in (*_FOR_LEADER[leader], *_PACE)}


def graph_arguments(file: str) -> dict[str, str]:
    """All but the agent's settings."""
    choice = {"agent": _OTHER_AGENTS[file]} if file in _OTHER_AGENTS else {}
    return choice | leader_arguments(file) | (_FOR_PLAYING if _leader_of(file) == "simulator" else {}) | _FOR_ALL


def descriptions(file: str) -> dict[str, str]:
    settings = Part(file).known_settings() if file in BUILT_IN else {}
    return graph_arguments(file) | {name: setting.description for name, setting in settings.items()}


def defaults(file: str) -> dict[str, str]:
    run = resolve_run(agent_of(file))
    values = node_defaults(_leader_of(file)) | {"agent": file, "namespace": "/"}
    values |= world_defaults(run.task) if run.graph.running("simulator") else {}
    values |= stage_defaults(Part(file)) if file in BUILT_IN else {}
    values |= {name: as_typed(value) for name, value in (_SWITCHES | run.given).items()}
    return {name: values.get(name, "") for name in descriptions(file)}


def is_on(switch: str, given: dict[str, str]) -> bool:
    text = given.get(switch, as_typed(_SWITCHES[switch]))
    if text.lower() not in ("true", "false", "1", "0"):
        raise InputError(f"{switch} must be true or false, not '{text}'")
    return text.lower() in ("true", "1")


def unknown_among(given: Collection[str], known: Collection[str]) -> dict[str, str | None]:
    """Each with the argument that it is a near miss of, if there is one."""
    unknown = [name for name in given if name not in known and name not in _OF_ROS_LAUNCH]
    return {name: next(iter(get_close_matches(name.lower(), known, 1, _NEARNESS)), None) for name in unknown}
