"""The options that several subcommands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from mario_sim.tasks.options import WorldOptions

AgentName = Annotated[
    str, typer.Argument(metavar="AGENT", help="A built-in agent such as svp, module:Class, or a graph file.")
]
Weights = Annotated[Path | None, typer.Option(metavar="DIR", help="Trained weights, in place of the shipped ones.")]
AgentSettings = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting of the agent. May be repeated.")
]
Results = Annotated[Path | None, typer.Option(metavar="FILE", help="Write a JSON line for each episode.")]
Fast = Annotated[bool, typer.Option("--fast", help="Go as fast as the nodes can, and not in real time.")]
Gif = Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the first episodes as a GIF.")]
Namespace = Annotated[
    str | None, typer.Option(metavar="NAME", help="A ROS namespace. [default: the root, if it is free]")
]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Use the workers of this Dask scheduler.")]
Jobs = Annotated[int | None, typer.Option(min=1, max=1024, metavar="N", help="Worker processes. [default: every core]")]

# Named here, not read from mario_sim.tasks.worlds.WorldOptions, because importing that would load Numba for --help.
WORLD_OPTIONS: dict[str, tuple[type, str | None, str]] = {
    "maze": (str, "SEEDS", "Our own mazes: 7 or 0-999."),
    "family": (str, "NAME", "Their terrain: a family, or familiar, held-out or paper."),
    "tasks": (Path, "FILE", "A file of navigation tasks."),
    "id": (int, "N", "One task from that file."),
    "level": (Path, "FILE", "A level file."),
    "seed": (str, "SEEDS", "Generated courses: 121 or 0-999."),
    "difficulty": (int, "D", "Their difficulty, from 0."),
    "theme": (str, "T", "Their theme: overground, underground or castle."),
    "cannons": (bool, None, "Let them have cannons."),
    "instance": (int, "N", "The competition's practice instance, 0 to 9."),
    "physics": (Path, "FILE", "A YAML file of changes to the task's physics."),
    "time_limit": (float, "SECONDS", "Game time for an episode."),
    "episodes": (int, "N", "How many times to play each level."),
}


def with_world(command: Callable[..., None]) -> Callable[..., None]:
    """Put the WORLD options in the place of a command's `world` parameter, which then receives those given.

    An option that the command declares for itself is left to it.
    """
    own = inspect.signature(command).parameters
    added = [
        inspect.Parameter(
            name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None,
            annotation=Annotated[kind | None, typer.Option(f"--{name.replace('_', '-')}", metavar=metavar, help=text)],
        )
        for name, (kind, metavar, text) in WORLD_OPTIONS.items()
        if name not in own
    ]

    @functools.wraps(command)
    def gather(**options: Any) -> None:
        chosen = {option.name: value for option in added if (value := options.pop(option.name)) is not None}
        command(world=chosen, **options)

    parameters = [parameter for name, parameter in own.items() if name != "world"] + added
    gather.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    gather.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return gather


def agent_settings(assignments: list[str] | None, weights: Path | None = None) -> dict[str, Any]:
    """What `--set` and `--weights` say. Values are read as YAML, so they may be numbers or lists."""
    import yaml

    from mario_sim.errors import InputError

    settings: dict[str, Any] = {"weights": str(weights)} if weights else {}
    for assignment in assignments or ():
        key, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"--set takes KEY=VALUE, not '{assignment}'")
        try:
            settings[key.strip()] = yaml.safe_load(value)
        except yaml.YAMLError:
            settings[key.strip()] = value
    return settings


def checked_world(options: dict[str, Any]) -> "WorldOptions":
    """For a command that is about to play in this process."""
    from mario_sim.jit import announce_compiling
    from mario_sim.tasks.options import WorldOptions

    announce_compiling()
    return WorldOptions(**options)
