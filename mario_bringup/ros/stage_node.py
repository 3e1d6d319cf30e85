"""The node that runs any stage of any agent, ours or a user's, or all the stages of one."""

import gc
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

import yaml
from pydantic import Field

from mario_bringup.agents import check_can_play
from mario_bringup.executables import STAGE_SETTINGS, STAGES
from mario_bringup.parts import Part
from mario_bringup.pipeline import Pipeline
from mario_sim.agent_spec import REPLACEABLE, ROLES
from mario_sim.controls import checked_action
from mario_sim.errors import InputError
from mario_sim.outputs import claimed
from mario_sim.ros import topics, wire
from mario_sim.ros.follower import Follower
from mario_sim.ros.overlays import OverlayPublisher, PlanPublisher
from mario_sim.settings import Settings
from mario_sim.snapshot import Snapshot
from mario_sim.tasks import task_named

_TOPICS = {topic.name: topic for topic in topics.ANSWERS}


class Choice(Settings):
    agent: str = Field(description="a built-in agent, or module:Class")
    task: str | None = Field(default=None, description="the one to get ready for; it plays whichever comes")


class Overwriting(Settings):
    overwrite: bool = Field(default=False, description="replace outputs that exist")


class StageNode(Follower):
    """It has a parameter for each of its stage's settings."""

    def __init__(self, executable: str) -> None:
        role, default_agent = STAGES[executable]
        super().__init__(role, _TOPICS[ROLES[role].output])
        choice = self.declare(Choice, Choice(agent=default_agent) if default_agent else None)
        self._part = part = Part(choice.agent, role)
        self._take_settings(part)
        self._claims = ExitStack()
        overwrite = bool(part.spec.outputs) and self.declare(Overwriting).overwrite
        self._claims.enter_context(claimed(part.outputs(), part.weight_files(), overwrite))
        self._make_ready_for(choice.task if choice.task in part.spec.tasks else part.spec.tasks[0])
        pipeline = self._pipeline
        self._declare_settings(part.on(self._task))
        self._action_keys = {task: task_named(task).action_keys for task in part.spec.tasks}
        self._viewers = {
            role: (PlanPublisher if role == "planner" else OverlayPublisher)(self, names)
            for role, names in pipeline.overlay_parts.items()
        }
        self._specs: dict[int, Any] = {}
        self._begun: int | None = None
        self._spec: Any = None
        if pipeline.needs_specs:
            topics.SPEC.subscribe(self, self._on_spec)
        if not part.source_files():  # a user's objects must be collected, for their open files to be flushed
            gc.freeze()
        self.follow(*(_TOPICS[name] for name in pipeline.inputs))

    def _make_ready_for(self, task: str) -> None:
        self._task, self._pipeline = task, Pipeline([self._part], task)
        self._pipeline.warm_up()

    def _take_settings(self, part: Part) -> None:
        text = self.declare_one(STAGE_SETTINGS, "", "YAML: settings, also of kinds that no parameter can hold")
        try:
            part.settings = dict(yaml.safe_load(text) or {})
        except (yaml.YAMLError, TypeError, ValueError, AttributeError):
            raise InputError(f"{STAGE_SETTINGS} is not a YAML mapping") from None
        own = ("executable", "package", *["overwrite"] * bool(part.spec.outputs))
        given = {key: value for key, value in self.undeclared_overrides().items() if key not in own}
        given = {key: value for key, value in given.items() if value != ""}
        part.replace_stages(given)
        part.change({key: value for key, value in given.items() if part.takes(key)})

    def _declare_settings(self, part: Part) -> None:
        """With the values that are in effect, for `ros2 param get`."""
        known = part.known_settings()
        values = {name: setting.default for name, setting in known.items()}
        for made in self._pipeline.stages.values():
            if isinstance(settings := getattr(made, "settings", None), Settings):
                values |= dict(settings)
        # An agent that writes files would lose what it has learned, and another class has other parameters.
        live = [] if part.spec.outputs else [name for name in values | part.settings if name not in REPLACEABLE]
        for name, value in (values | part.settings).items():
            if name and not self.has_parameter(name):
                self.declare_one(name, value, known[name].description if name in known else "a setting", name in live)
        self.obey(live, self._change_settings)

    def _change_settings(self, changes: dict[str, Any]) -> None:
        """The stage is made anew, as if its node had been restarted. If that fails, the old one plays on."""
        part = replace(
            self._part, settings={key: old for key, old in self._part.settings.items() if key not in changes}
        )
        part.change({key: value for key, value in changes.items() if value is not None})
        try:
            pipeline = Pipeline([part], self._task)
            pipeline.warm_up()
            if self._spec:
                pipeline.begin(self._spec)
        except (InputError, OSError):
            raise
        except Exception as error:  # a user's class may refuse a value in any way
            raise InputError(f"{part.agent} raised {error!r}") from None
        self._part, self._pipeline = part, pipeline

    def _on_spec(self, message: Any) -> None:
        from mario_sim.tasks.spec import EpisodeSpec

        try:
            facts, episode = wire.spec_from_string(message)
            self._specs[episode] = EpisodeSpec.from_facts(facts)
        except InputError as error:
            self.warn(f"ignored a spec: {error}")

    def is_ready_for(self, snapshot: Snapshot) -> bool:
        check_can_play(self._part.agent, snapshot.task)
        if self._part.spec.stages_for(snapshot.task) != self._part.spec.stages_for(self._task):
            self._make_ready_for(snapshot.task)
        if snapshot.episode in self._specs and (snapshot.step == 0 or snapshot.episode != self._begun):
            self._spec, self._begun = self._specs.pop(snapshot.episode), snapshot.episode
            self._pipeline.begin(self._spec)
        return not self._pipeline.needs_specs or self._begun == snapshot.episode

    def decide(self, snapshot: Snapshot, header: Any, *inputs: Any) -> Any:
        answer = self._pipeline.act(snapshot, *(wire.cell_from_point(each.point, snapshot.height) for each in inputs))
        for role, viewers in self._viewers.items():
            viewers.publish(self._pipeline.overlay_of(role), snapshot, header, self._pipeline.stages[role])
        if self._pipeline.output != "action":
            return wire.cell_to_stamped(answer, snapshot.height, header)
        keys = self._action_keys[snapshot.task]
        if snapshot.outcome != "playing":  # the answer is not played, so it may be anything
            answer = keys.index(min(keys))
        return wire.keys_to_joy(keys[checked_action(answer, len(keys))], header)

    def close(self) -> None:
        self._claims.close()
