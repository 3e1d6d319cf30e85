"""An agent's stages as objects, deciding one after another. A node has some of them, and one process has them all."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from mario_bringup.agents import BUILT_IN, running_code_of
from mario_bringup.parts import Part
from mario_sim.agent import EXPLANATIONS, OBJECT_PARTS, PLAN_PARTS, Overlay
from mario_sim.agent_spec import ROLES
from mario_sim.errors import InputError
from mario_sim.snapshot import Snapshot
from mario_sim.tiles import checked_cell


class _Call(NamedTuple):
    agent: str
    method: Callable[..., Any]
    inputs: list[str]
    output: str


class Pipeline:
    def __init__(self, parts: Sequence[Part], task: str | None = None) -> None:
        self.stages: dict[str, Any] = {}
        """By role."""
        self.inputs: list[str] = []
        """What its stages need from others than themselves."""
        self.overlay_parts: dict[str, Sequence[str]] = {}
        """Which fields of the overlay each role tells."""
        self._calls: list[_Call] = []
        self._answers: dict[str, Any] = {}
        verdicts = set()
        for part in (part.on(task) for part in parts):
            for stage in part.stages:
                made = self.stages[stage.role] = part.make(stage)
                self._add(part, stage.role, made)
                declared = None if part.is_replaced(stage.role) else part.spec.independent_episodes
                verdicts.add(getattr(made, "independent_episodes", None) if declared is None else declared)
        self.output = self._calls[-1].output
        self.independent_episodes = False if False in verdicts else None if None in verdicts else True
        self._told = [(call.agent, made) for call, made in zip(self._calls, self.stages.values(), strict=True)]
        self._told = [(agent, made) for agent, made in self._told if hasattr(made, "begin")]

    def _add(self, part: Part, role: str, made: Any) -> None:
        method, roles = getattr(made, ROLES[role].method), [stage.role for stage in part.spec.stages]
        inputs = [name for name in ROLES[role].inputs if any(ROLES[other].output == name for other in roles)]
        author, offered = part.author_of(role), ", ".join(["snapshot", *inputs])
        while not _accepts(method, 1 + len(inputs)):
            if not inputs:
                raise InputError(f"{author} cannot be called as {ROLES[role].method}({offered})")
            inputs.pop()
        self.inputs += [name for name in inputs if name not in (*self.inputs, *(call.output for call in self._calls))]
        self._calls.append(_Call(author, method, inputs, ROLES[role].output))
        if role == "planner":
            self.overlay_parts[role] = PLAN_PARTS if "objective" in roles else (*PLAN_PARTS, "label")
        elif role != "controller" and any(hasattr(made, name) for name in EXPLANATIONS):
            self.overlay_parts[role] = OBJECT_PARTS if role == "objective" else Overlay._fields

    @property
    def needs_specs(self) -> bool:
        return bool(self._told)

    def warm_up(self) -> None:
        for made in self.stages.values():
            if hasattr(made, "warm_up"):
                made.warm_up()

    def begin(self, spec: Any) -> None:
        for agent, made in self._told:
            with running_code_of(agent):
                made.begin(spec)

    def act(self, snapshot: Snapshot, *inputs: Any) -> Any:
        """The last stage's answer."""
        self._answers = answers = dict(zip(self.inputs, inputs, strict=True)) if inputs else {}
        for agent, method, names, output in self._calls:
            if agent in BUILT_IN:
                answers[output] = method(snapshot, *map(answers.__getitem__, names))
                continue
            with running_code_of(agent):
                answer = method(snapshot, *map(answers.__getitem__, names))
            answers[output] = answer if output == "action" or answer is None else checked_cell(answer, output)
        return answers[self.output]

    def overlay_of(self, role: str) -> Overlay:
        """A planner that keeps none is shown by its waypoint."""
        made, waypoint = self.stages[role], self._answers.get("waypoint")
        overlay = getattr(made, "overlay", None) or (Overlay((waypoint,), (1.0,)) if waypoint else Overlay())
        reason = getattr(made, "replan_reason", "")
        return overlay._replace(replan_reason=str(reason)) if reason else overlay

    @property
    def overlay(self) -> Overlay:
        told = ((self.overlay_of(role), names) for role, names in self.overlay_parts.items())
        return Overlay(**{name: getattr(overlay, name) for overlay, names in told for name in names})


def _accepts(method: Callable[..., Any], arguments: int) -> bool:
    try:
        inspect.signature(method).bind(*range(arguments))
    except TypeError:
        return False
    except ValueError:  # a method that is written in C may have no signature
        pass
    return True


def whole_agent(parts: Sequence[Part], task: str | None = None) -> Pipeline:
    """Of parts that need nothing but snapshots, and end in an action."""
    roles = [stage.role for part in parts for stage in part.on(task).stages]
    outputs = [ROLES[role].output for role in roles]
    if len(set(outputs)) == len(outputs) and "action" in outputs and not (pipeline := Pipeline(parts, task)).inputs:
        return pipeline
    raise InputError(f"these stages do not make one agent: {', '.join(roles) or 'there are none'}")


def make_agent(name: str, settings: Mapping[str, Any] | None = None, task: str | None = None) -> Pipeline:
    part = Part(name)
    part.change(settings or {})
    return whole_agent([part], task)
