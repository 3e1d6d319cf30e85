"""A node around any agent that is one object: a built-in one, or a user's `module:Class`."""

import inspect
from typing import Any

from pydantic import Field
from rcl_interfaces.msg import ParameterDescriptor

from mario_bringup.agents import agent_class, make_agent
from mario_sim.controls import ACTION_KEYS, IDLE, checked_action
from mario_sim.errors import InputError
from mario_sim.ros import topics, wire
from mario_sim.ros.follower import Follower, OverlayPublisher
from mario_sim.settings import Settings
from mario_sim.snapshot import Snapshot


class Choice(Settings):
    agent: str = Field(description="a built-in agent, or module:Class")


def _arguments_of(found: Any) -> list[str]:
    parameters = inspect.signature(found).parameters.values()
    return [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY) and p.name != "agent"]


class AgentNode(Follower):
    """Its parameters are the fields of the class's `Settings`, if it has them, and the arguments that it takes."""

    def __init__(self) -> None:
        super().__init__("agent", topics.ACTION)
        self._name = self.declare(Choice).agent
        found = agent_class(self._name)
        self.task, settings = found.task, {}
        for name in _arguments_of(found):
            descriptor = ParameterDescriptor(
                description=f"an argument of {self._name}", read_only=True, dynamic_typing=True
            )
            value: Any = self.declare_parameter(name, "", descriptor).value
            if value != "":
                settings[name] = value
        if hasattr(found, "Settings"):
            defaults = found.defaults(self._name) if hasattr(found, "defaults") else None
            settings |= dict(self.declare(found.Settings, defaults))
        self._agent: Any = make_agent(self._name, settings)
        self._viewers = OverlayPublisher(self) if hasattr(self._agent, "overlay") else None
        self._told_of: int | None = None
        if hasattr(self._agent, "begin"):
            topics.SPEC.subscribe(self, self._on_spec)
        self.follow()

    @classmethod
    def setting_names(cls, parameters: dict[str, Any]) -> set[str]:
        found = agent_class(parameters.get("agent", ""))
        return {"agent", *_arguments_of(found), *(found.Settings.model_fields if hasattr(found, "Settings") else ())}

    def _on_spec(self, message: Any) -> None:
        from mario_sim.tasks.spec import EpisodeSpec

        try:
            text, episode = wire.spec_from_string(message)
            self._agent.begin(EpisodeSpec.from_facts(text))
            self._told_of = episode
        except InputError as error:
            self.warn(f"ignored a spec: {error}")

    def is_ready_for(self, snapshot: Snapshot) -> bool:
        return not hasattr(self._agent, "begin") or self._told_of == snapshot.episode

    def decide(self, snapshot: Snapshot, header: Any, *inputs: Any) -> Any:
        action = self._agent.act(snapshot)
        if self._viewers:
            self._viewers.publish(self._agent.overlay, snapshot, header)
        return wire.keys_to_joy(
            int(ACTION_KEYS[checked_action(action) if snapshot.outcome == "playing" else IDLE]), header
        )
